infer_test_sources = files(
  'support.cpp',
)

infer_tests = executable(
  'infer-tests', infer_test_sources,
  include_directories: infer_private_include,
  dependencies: [test_dep, infer_dep],
  kwargs: test_settings,
)
test('infer', infer_tests, kwargs: run_settings)
