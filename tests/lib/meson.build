lib_test_sources = files(
  'algebra_trial.cpp',
  'facts_test.cpp',
  'integer_test.cpp',
  'memory_test.cpp',
  'program_test.cpp',
  'property_test.cpp',
  'random_formulas.cpp',
  'reference.cpp',
  'simplify_test.cpp',
  'text_test.cpp',
)

lib_tests = executable(
  'lib-tests', lib_test_sources,
  include_directories: lib_private_include,
  dependencies: [test_dep, lib_dep, gmp_dep],
  kwargs: test_settings,
)
test('lib', lib_tests, kwargs: run_settings)
