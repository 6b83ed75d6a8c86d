infer_sources = files(
)

microsoft_sources = files(
)

aten_sources = files(
)

ml_sources = files(
)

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
