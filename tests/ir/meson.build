ir_test_sources = files(
  'bytes_test.cpp',
)

ir_tests = executable(
  'ir-tests', ir_test_sources,
  include_directories: ir_private_include,
  dependencies: [test_dep, ir_dep, nanopb_dep],
  kwargs: test_settings,
)
test('ir', ir_tests, kwargs: run_settings)
