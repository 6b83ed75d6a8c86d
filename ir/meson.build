ir_sources = files(
  'src/builder.cpp',
  'src/bytes.cpp',
  'src/message_tree.cpp',
)

ir_file_sources = files(
)

ir_text_sources = files(
  'src/text/onnx_syntax.cpp',
  'src/text/onnx_terms.cpp',
  'src/text/proto_schema.cpp',
  'src/text/proto_text.cpp',
  'src/text/real_number.cpp',
  'src/text/scanner.cpp',
  'src/text/text_format.cpp',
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
