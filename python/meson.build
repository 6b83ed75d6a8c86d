assert(build_tools, 'The Python package needs the options tools, file_access and text_readers.')
python = import('python').find_installation(pure: false)

# nanobind's Python package holds its source, which each extension compiles for itself.
nanobind_folder = run_command(python, '-c', 'import nanobind; print(nanobind.__path__[0])', check: true).stdout().strip()
nanobind_headers = declare_dependency(
  compile_args: ['-isystem' + nanobind_folder / 'include', '-DNB_COMPACT_ASSERTIONS', '-DNB_DOMAIN=symshape'],
  dependencies: python.dependency().as_system(),
)
nanobind = static_library(
  'nanobind', nanobind_folder / 'src/nb_combined.cpp',
  cpp_args: [
    '-isystem' + nanobind_folder / 'ext/robin_map/include',
    cpp.get_supported_arguments('-w', '-fno-strict-aliasing', '-ffunction-sections', '-fdata-sections'),
  ],
  dependencies: nanobind_headers,
  gnu_symbol_visibility: 'hidden',
)

native_module = python.extension_module(
  '_native',
  files(
    'native/analyses.cpp',
    'native/conversions.cpp',
    'native/file_watch.cpp',
    'native/formulas.cpp',
    'native/inferring.cpp',
    'native/module.cpp',
    'native/reading.cpp',
    'native/rule_calls.cpp',
    'native/writing.cpp',
  ),
  cpp_args: '-DSYMSHAPE_VERSION="@0@"'.format(meson.project_version()),
  link_args: cpp.get_supported_link_arguments('-Wl,--exclude-libs,ALL', '-Wl,--gc-sections'),
  link_with: nanobind,
  dependencies: [infer_dep, report_dep, text_dep, nanobind_headers],
  gnu_symbol_visibility: 'hidden',
  install: true,
  subdir: 'symshape',
)
install_subdir(
  'symshape',
  install_dir: python.get_install_dir(),
  install_tag: 'python-runtime',
  exclude_directories: '__pycache__',
)

alias_target('python-package', native_module, symshape_command)
