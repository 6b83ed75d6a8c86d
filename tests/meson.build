# Tests are compiled without optimisation, which would take longer than it saves.
test_settings = {'override_options': ['optimization=0', 'b_lto=false']}
# Tests run in the project's root.
run_settings = {'workdir': meson.project_source_root(), 'timeout': 600}

if cpp.check_header('doctest/doctest.h')
  doctest_dep = declare_dependency()
else
  doctest_dep = subproject('doctest').get_variable('doctest_dep')
endif
# An emulator or a sanitizer makes everything ten times as slow, and adds nothing to long seeded runs or to timings.
is_slowed = meson.is_cross_build() or get_option('b_sanitize') != 'none'
doctest_dep = declare_dependency(
  compile_args: ['-DDOCTEST_CONFIG_SUPER_FAST_ASSERTS', '-DSYMSHAPE_IS_SLOWED=@0@'.format(is_slowed)],
  dependencies: doctest_dep,
)
if build_harnesses
  doctest_dep = declare_dependency(compile_args: unsteered, dependencies: doctest_dep)
endif

test_dep = declare_dependency(
  include_directories: '.',
  link_with: static_library('test_main', 'main.cpp', dependencies: doctest_dep, kwargs: test_settings),
  dependencies: [doctest_dep, dependency('threads')],
)

subdir('lib')
subdir('ir')
subdir('infer')
if build_harnesses
  subdir('robustness')
endif
subdir('command')
subdir('schemas')
