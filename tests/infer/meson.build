infer_test_sources = files(
  'c_api_test.cpp',
  'creation_test.cpp',
  'custom_rules_test.cpp',
  'declarations_test.cpp',
  'elementwise_test.cpp',
  'engine_test.cpp',
  'indexing_test.cpp',
  'matrices_test.cpp',
  'networks_test.cpp',
  'operators_test.cpp',
  'reduction_test.cpp',
  'reshaping_test.cpp',
  'resizing_test.cpp',
  'signal_test.cpp',
  'slicing_test.cpp',
  'windows_test.cpp',
  'branching_test.cpp',
  'calls_test.cpp',
  'containers_test.cpp',
  'looping_test.cpp',
  'ml_test.cpp',
  'preview_test.cpp',
  'evaluator_test.cpp',
  'explain_test.cpp',
  'footprint_test.cpp',
  'support.cpp',
)
if get_option('rules_microsoft')
  infer_test_sources += files('microsoft_test.cpp')
endif
if get_option('rules_aten')
  infer_test_sources += files('aten_test.cpp')
endif

infer_tests = executable(
  'infer-tests', infer_test_sources,
  include_directories: infer_private_include,
  dependencies: [test_dep, infer_dep],
  kwargs: test_settings,
)
test('infer', infer_tests, kwargs: run_settings)
