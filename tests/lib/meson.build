lib_test_sources = files(
  'facts_test.cpp',
  'simplify_test.cpp',
)

lib_tests = executable(
  'lib-tests', lib_test_sources,
  include_directories: lib_private_include,
  dependencies: [test_dep, lib_dep, gmp_dep],
  kwargs: test_settings,
)
test('lib', lib_tests, kwargs: run_settings)
