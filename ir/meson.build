ir_sources = files(
  'src/bytes.cpp',
)

ir_file_sources = files(
)

ir_text_sources = files(
)

if get_option('file_access')
  ir_sources += ir_file_sources
endif
if get_option('text_readers')
  ir_sources += ir_text_sources
endif

ir_private_include = include_directories('src')
ir_module = static_library(
  'symshape_ir', ir_sources,
  include_directories: ['include', ir_private_include],
  dependencies: [lib_dep, nanopb_dep],
  kwargs: module_settings,
)
ir_dep = declare_dependency(include_directories: 'include', link_with: ir_module, dependencies: lib_dep)
