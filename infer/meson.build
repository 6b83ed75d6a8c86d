infer_sources = files(
  'src/analysis/axis_origin.cpp',
  'src/analysis/evaluation.cpp',
  'src/analysis/evaluator.cpp',
  'src/analysis/explain.cpp',
  'src/analysis/footprint.cpp',
  'src/analysis/nearest.cpp',
  'src/analysis/timeline.cpp',
  'src/c_api/bridge.cpp',
  'src/c_api/custom.cpp',
  'src/c_api/evaluating.cpp',
  'src/c_api/explaining.cpp',
  'src/c_api/inferring.cpp',
  'src/c_api/listing.cpp',
  'src/c_api/loading.cpp',
  'src/c_api/measuring.cpp',
  'src/c_api/nearest_sizes.cpp',
  'src/c_api/reading.cpp',
  'src/c_api/trees.cpp',
  'src/c_api/walking.cpp',
  'src/context/context.cpp',
  'src/context/context_attributes.cpp',
  'src/context/context_lists.cpp',
  'src/context/context_requirements.cpp',
  'src/context/element_math.cpp',
  'src/context/float_constants.cpp',
  'src/context/input.cpp',
  'src/context/output.cpp',
  'src/context/reals.cpp',
  'src/control/branching.cpp',
  'src/control/flex_attention.cpp',
  'src/control/loop_condition.cpp',
  'src/control/looping.cpp',
  'src/control/recurrence.cpp',
  'src/control/sequence_map.cpp',
  'src/control/series.cpp',
  'src/control/subgraph.cpp',
  'src/custom/rule_context.cpp',
  'src/custom/rule_table.cpp',
  'src/custom/rules_file.cpp',
  'src/custom/text_rule.cpp',
  'src/engine/cache_lengths.cpp',
  'src/engine/calls.cpp',
  'src/engine/declarations.cpp',
  'src/engine/engine.cpp',
  'src/engine/engine_records.cpp',
  'src/engine/equal_nodes.cpp',
  'src/engine/forks.cpp',
  'src/engine/imports.cpp',
  'src/engine/infer.cpp',
  'src/engine/input_symbols.cpp',
  'src/engine/input_values.cpp',
  'src/engine/ledger.cpp',
  'src/engine/naming_faults.cpp',
  'src/engine/node_cache.cpp',
  'src/engine/scope.cpp',
  'src/engine/single_node.cpp',
  'src/engine/stored_assumptions.cpp',
  'src/engine/symbol_ranges.cpp',
  'src/engine/trust.cpp',
  'src/fold/branches.cpp',
  'src/fold/census.cpp',
  'src/fold/equivalents.cpp',
  'src/fold/folding.cpp',
  'src/fold/functions.cpp',
  'src/fold/idle_nodes.cpp',
  'src/fold/lost_conditions.cpp',
  'src/fold/open_dims.cpp',
  'src/fold/operands.cpp',
  'src/fold/real_constants.cpp',
  'src/fold/rewrite.cpp',
  'src/fold/rounds.cpp',
  'src/fold/simplify.cpp',
  'src/fold/size_facts.cpp',
  'src/fold/size_maker.cpp',
  'src/fold/size_ways.cpp',
  'src/fold/stage.cpp',
  'src/registry/families.cpp',
  'src/registry/operators.cpp',
  'src/registry/registry.cpp',
  'src/registry/signature.cpp',
  'src/registry/traits.cpp',
  'src/results/annotate.cpp',
  'src/results/conclude.cpp',
  'src/results/counterexample.cpp',
  'src/results/dead_graphs.cpp',
  'src/results/inference.cpp',
  'src/results/report_conditions.cpp',
  'src/results/report_conflicts.cpp',
  'src/results/report_unknowns.cpp',
  'src/results/report_varying_ranks.cpp',
  'src/results/results.cpp',
  'src/results/roles.cpp',
  'src/results/store_assumptions.cpp',
  'src/rules/common.cpp',
  'src/rules/joining.cpp',
  'src/rules/members.cpp',
  'src/rules/runs.cpp',
  'src/rules/onnx/attention.cpp',
  'src/rules/onnx/containers.cpp',
  'src/rules/onnx/creation.cpp',
  'src/rules/onnx/elementwise.cpp',
  'src/rules/onnx/indexing.cpp',
  'src/rules/onnx/matrices.cpp',
  'src/rules/onnx/normalization.cpp',
  'src/rules/onnx/reduction.cpp',
  'src/rules/onnx/reshaping.cpp',
  'src/rules/onnx/resizing.cpp',
  'src/rules/onnx/selection.cpp',
  'src/rules/onnx/signal.cpp',
  'src/rules/onnx/slicing.cpp',
  'src/rules/onnx/training.cpp',
  'src/rules/onnx/windows.cpp',
  'src/values/contents.cpp',
  'src/values/types.cpp',
)

microsoft_sources = files(
  'src/rules/microsoft/attention.cpp',
  'src/rules/microsoft/blocked_layout.cpp',
  'src/rules/microsoft/channels_last.cpp',
  'src/rules/microsoft/decoder_layers.cpp',
  'src/rules/microsoft/extensions.cpp',
  'src/rules/microsoft/fused.cpp',
  'src/rules/microsoft/other.cpp',
  'src/rules/microsoft/selected_attention.cpp',
  'src/rules/microsoft/tensorrt.cpp',
)

aten_sources = files(
  'src/rules/others/aten.cpp',
)

ml_sources = files(
  'src/rules/others/ml.cpp',
)

if get_option('file_access')
  infer_sources += files('src/c_api/files.cpp')
endif
if get_option('text_readers')
  infer_sources += files('src/c_api/text.cpp')
endif
if get_option('rules_microsoft')
  infer_sources += microsoft_sources
endif
if get_option('rules_aten')
  infer_sources += aten_sources
endif
if get_option('rules_ml')
  infer_sources += ml_sources
endif

infer_private_include = include_directories('src')
infer_module = static_library(
  'symshape_infer', infer_sources,
  include_directories: ['include', infer_private_include],
  dependencies: ir_dep,
  kwargs: module_settings,
)
infer_dep = declare_dependency(include_directories: 'include', link_with: infer_module, dependencies: ir_dep)
