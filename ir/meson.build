ir_sources = files(
  'src/decode/attribute.cpp',
  'src/decode/constants.cpp',
  'src/decode/dependencies.cpp',
  'src/decode/foreign_format.cpp',
  'src/decode/graph.cpp',
  'src/decode/model.cpp',
  'src/decode/names.cpp',
  'src/decode/type.cpp',
  'src/edit/builder.cpp',
  'src/edit/draft_writer.cpp',
  'src/edit/drafting.cpp',
  'src/edit/inlining.cpp',
  'src/edit/linking.cpp',
  'src/edit/message_tree.cpp',
  'src/edit/naming.cpp',
  'src/edit/outline.cpp',
  'src/edit/patch.cpp',
  'src/edit/rope.cpp',
  'src/encode/encoder.cpp',
  'src/encode/splicer.cpp',
  'src/encode/type_encoder.cpp',
  'src/model/bytes.cpp',
  'src/model/data_type.cpp',
  'src/model/external_location.cpp',
  'src/model/handles.cpp',
  'src/model/model.cpp',
  'src/model/node_description.cpp',
  'src/model/node_source.cpp',
  'src/model/tensor_data.cpp',
  'src/model/tensor_header.cpp',
  'src/model/uses.cpp',
  'src/wire/wire_reader.cpp',
)

ir_file_sources = files(
  'src/file/data_folders.cpp',
  'src/file/data_protection.cpp',
  'src/file/open_model.cpp',
  'src/file/output_file.cpp',
  'src/file/system.cpp',
  'src/file/system_posix.cpp',
  'src/file/system_posix_output.cpp',
  'src/file/system_windows.cpp',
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
