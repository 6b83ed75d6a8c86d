infer_sources = files(
  'src/analysis/evaluation.cpp',
  'src/analysis/evaluator.cpp',
  'src/analysis/explain.cpp',
  'src/analysis/footprint.cpp',
  'src/analysis/timeline.cpp',
  'src/annotate.cpp',
  'src/c_api/bridge.cpp',
  'src/c_api/custom.cpp',
  'src/c_api/evaluating.cpp',
  'src/c_api/inferring.cpp',
  'src/c_api/loading.cpp',
  'src/c_api/reading.cpp',
  'src/c_api/walking.cpp',
  'src/calls.cpp',
  'src/contents.cpp',
  'src/context.cpp',
  'src/context_attributes.cpp',
  'src/context_lists.cpp',
  'src/context_requirements.cpp',
  'src/custom/rule_context.cpp',
  'src/custom/rule_table.cpp',
  'src/custom/rules_file.cpp',
  'src/custom/text_rule.cpp',
  'src/declarations.cpp',
  'src/describe.cpp',
  'src/element_math.cpp',
  'src/engine.cpp',
  'src/engine_records.cpp',
  'src/float_constants.cpp',
  'src/inference.cpp',
  'src/input.cpp',
  'src/input_symbols.cpp',
  'src/node_cache.cpp',
  'src/operators.cpp',
  'src/output.cpp',
  'src/reals.cpp',
  'src/registry.cpp',
  'src/report_conditions.cpp',
  'src/report_unknowns.cpp',
  'src/results.cpp',
  'src/scope.cpp',
  'src/signature.cpp',
  'src/single_node.cpp',
  'src/symbol_ranges.cpp',
  'src/types.cpp',
  'src/rules/common.cpp',
  'src/rules/creation.cpp',
  'src/rules/elementwise.cpp',
  'src/rules/families.cpp',
  'src/rules/windows.cpp',
  'src/rules/matrices.cpp',
  'src/rules/normalization.cpp',
  'src/rules/attention.cpp',
  'src/rules/signal.cpp',
  'src/rules/indexing.cpp',
  'src/rules/selection.cpp',
  'src/rules/resizing.cpp',
  'src/rules/reduction.cpp',
  'src/rules/reshaping.cpp',
  'src/rules/slicing.cpp',
  'src/rules/branching.cpp',
  'src/rules/containers.cpp',
  'src/rules/joining.cpp',
  'src/rules/loop_condition.cpp',
  'src/rules/looping.cpp',
  'src/rules/members.cpp',
  'src/rules/preview.cpp',
  'src/rules/recurrence.cpp',
  'src/rules/sequence_map.cpp',
  'src/rules/subgraph.cpp',
)

microsoft_sources = files(
  'src/rules/microsoft_attention.cpp',
  'src/rules/microsoft_fused.cpp',
  'src/rules/microsoft_other.cpp',
)

aten_sources = files(
  'src/rules/aten.cpp',
)

ml_sources = files(
  'src/rules/ml.cpp',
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
