project(
  'symshape', 'cpp',
  version: '0.2.0',
  license: 'MIT',
  meson_version: '>=1.0.0',
  default_options: ['cpp_std=c++20', 'warning_level=3', 'buildtype=release', 'default_library=static'],
)

cpp = meson.get_compiler('cpp')
add_project_arguments(cpp.get_supported_arguments('-Wshadow', '-Wconversion'), language: 'cpp')

if get_option('gmp') == 'none'
  gmp_dep = declare_dependency(compile_args: '-DSYMSHAPE_NO_GMP')
elif get_option('gmp') == 'mini'
  gmp_dep = subproject('mini-gmp').get_variable('mini_gmp_dep')
else
  gmp_dep = dependency('gmp', not_found_message: 'Install GMP (libgmp-dev), or configure with -Dgmp=none.')
endif

nanopb_dep = dependency('', required: false)
nanopb_is_fetched = import('fs').exists('subprojects/nanopb/pb_decode.c')
if get_option('nanopb') == 'system' or (get_option('nanopb') == 'auto' and not nanopb_is_fetched)
  nanopb_header = cpp.has_header('nanopb/pb_decode.h') ? 'nanopb/pb_decode.h' : 'pb_decode.h'
  nanopb_dep = cpp.find_library('protobuf-nanopb', has_headers: nanopb_header, required: get_option('nanopb') == 'system')
endif
if not nanopb_dep.found()
  nanopb_dep = subproject('nanopb').get_variable('nanopb_dep')
endif

math_dep = cpp.find_library('m', required: false)

# Users see these too, so that their code can tell which parts were left out.
feature_args = []
foreach option, macro : {
  'text_readers': 'SYMSHAPE_NO_TEXT',
  'file_access': 'SYMSHAPE_NO_FILES',
  'rules_microsoft': 'SYMSHAPE_NO_MICROSOFT',
  'rules_aten': 'SYMSHAPE_NO_ATEN',
  'rules_ml': 'SYMSHAPE_NO_ML',
}
  if not get_option(option)
    feature_args += '-D' + macro
  endif
endforeach

choice_args = get_option('operators') == [] ? [] : ['-DSYMSHAPE_OPERATORS=' + ','.join(get_option('operators'))]

# Unwind tables are a sixth of the library, which throws nothing. Without them a backtrace needs debug information.
size_args = get_option('optimization') == 's' ? ['-fno-asynchronous-unwind-tables'] : []

is_windows = host_machine.system() == 'windows'
dll_args = is_windows and get_option('default_library') != 'static' ? ['-DSYMSHAPE_BUILDING_DLL'] : []

# Each module is compiled apart, with only the include paths that it may use: lib <- ir <- infer <- tools.
module_settings = {
  'cpp_args': feature_args + choice_args + dll_args + cpp.get_supported_arguments(
    '-fno-exceptions', '-fno-rtti', '-ffunction-sections', '-fdata-sections', size_args,
  ),
  'gnu_symbol_visibility': 'inlineshidden',
  'implicit_include_directories': false,
  # Instrumenting the headers' functions again for each file is much of a fuzzing build's time.
  # Meson 1.0 asks for a piece too many where this size divides a module's number of sources.
  'override_options': ['cpp_std=c++20'] + (get_option('fuzz_engine') == '' ? [] : ['unity=on', 'unity_size=17']),
  'build_by_default': false,
}
subdir('lib')
subdir('ir')
subdir('infer')

# Whatever compiler flags the library's dependencies carry would be written into symshape.pc.
linked_deps = []
foreach linked : [gmp_dep, nanopb_dep, math_dep]
  linked_deps += linked.partial_dependency(links: true, link_args: true)
endforeach

symshape_library = library(
  'symshape',
  objects: [
    lib_module.extract_all_objects(recursive: false),
    ir_module.extract_all_objects(recursive: false),
    infer_module.extract_all_objects(recursive: false),
  ],
  dependencies: linked_deps,
  include_directories: ['lib/include', 'ir/include', 'infer/include'],  # for symshape-uninstalled.pc
  link_args: cpp.get_supported_link_arguments('-Wl,--version-script=' + meson.current_source_dir() / 'packaging/exports.map'),
  link_depends: 'packaging/exports.map',
  version: meson.project_version(),
  soversion: '0',
  # A parent's programs need a shared library when they run, but nothing of a static one.
  install: not meson.is_subproject() or get_option('default_library') != 'static',
)
symshape_dep = declare_dependency(
  link_with: symshape_library,
  dependencies: infer_dep.partial_dependency(includes: true, compile_args: true),
)
meson.override_dependency('symshape', symshape_dep)

if not meson.is_subproject()
  subdir('packaging')
  # The command and the benchmark read files in every format.
  build_tools = get_option('tools') and get_option('file_access') and get_option('text_readers')
  if build_tools
    subdir('tools')
    if not is_windows
      subdir('tests/bench')
    endif
  endif
  if get_option('python')
    subdir('python')
  endif
  build_harnesses = get_option('text_readers') and (get_option('tests') or get_option('fuzz_engine') != '')
  # The tests and the fuzzers check the algebra against GMP, also where the library does without it.
  reference_dep = gmp_dep
  if get_option('gmp') == 'none' and (build_harnesses or get_option('tests'))
    reference_dep = dependency('gmp', fallback: ['mini-gmp', 'mini_gmp_dep'])
  endif
  if build_harnesses
    subdir('fuzz')
  endif
  if get_option('tests')
    subdir('tests')
  endif
endif
