infer_test_sources = files(
  'analysis/evaluator_test.cpp',
  'analysis/explain_test.cpp',
  'analysis/footprint_test.cpp',
  'analysis/nearest_test.cpp',
  'c_api/custom_test.cpp',
  'c_api/evaluating_test.cpp',
  'c_api/failures_test.cpp',
  'c_api/inferring_test.cpp',
  'c_api/reading_test.cpp',
  'c_api/translating_test.cpp',
  'c_api/walking_test.cpp',
  'context/reals_test.cpp',
  'control/branching_test.cpp',
  'control/looping_test.cpp',
  'control/series_test.cpp',
  'custom/custom_rules_test.cpp',
  'engine/calls_test.cpp',
  'engine/declarations_test.cpp',
  'engine/engine_test.cpp',
  'engine/equal_nodes_test.cpp',
  'engine/forks_test.cpp',
  'engine/stored_assumptions_test.cpp',
  'engine/input_values_test.cpp',
  'engine/inputs_test.cpp',
  'engine/trust_test.cpp',
  'engine/imports_test.cpp',
  'engine/naming_faults_test.cpp',
  'fold/functions_test.cpp',
  'registry/attribute_names_test.cpp',
  'registry/operators_test.cpp',
  'registry/traits_test.cpp',
  'results/results_test.cpp',
  'registry/rule_sources.cpp',
  'rules/onnx/containers_test.cpp',
  'rules/onnx/creation_test.cpp',
  'rules/onnx/elementwise_test.cpp',
  'rules/onnx/indexing_test.cpp',
  'rules/onnx/matrices_test.cpp',
  'rules/onnx/networks_test.cpp',
  'rules/onnx/preview_test.cpp',
  'rules/onnx/reduction_test.cpp',
  'rules/onnx/reshaping_test.cpp',
  'rules/onnx/resizing_test.cpp',
  'rules/onnx/signal_test.cpp',
  'rules/onnx/slicing_test.cpp',
  'rules/onnx/windows_test.cpp',
  'rules/others/ml_test.cpp',
  'rules/runs_test.cpp',
  'support.cpp',
)
if get_option('rules_microsoft')
  infer_test_sources += files(
    'rules/microsoft/blocked_layout_test.cpp',
    'rules/microsoft/channels_last_test.cpp',
    'rules/microsoft/decoder_layers_test.cpp',
    'rules/microsoft/extensions_test.cpp',
    'rules/microsoft/other_test.cpp',
    'rules/microsoft/selected_attention_test.cpp',
    'rules/microsoft/tensorrt_test.cpp',
  )
  infer_test_sources += files('rules/microsoft/microsoft_test.cpp')
endif
if get_option('rules_aten')
  infer_test_sources += files('rules/others/aten_test.cpp')
endif

infer_tests = executable(
  'infer-tests', infer_test_sources,
  include_directories: infer_private_include,
  dependencies: [test_dep, infer_dep],
  kwargs: test_settings,
)
test('infer', infer_tests, kwargs: run_settings)
