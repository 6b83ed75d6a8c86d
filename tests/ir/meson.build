ir_test_sources = files(
  'decode/decoder_test.cpp',
  'decode/robustness_test.cpp',
  'encode/encoder_test.cpp',
  'model/bytes_test.cpp',
  'model/model_test.cpp',
  'model/tensor_data_test.cpp',
)

if get_option('file_access')
  ir_test_sources += files('file/file_test.cpp', 'file/posix_test.cpp', 'file/windows_test.cpp')
endif

if get_option('text_readers')
  ir_test_sources += files(
    'edit/builder_test.cpp',
    'edit/inlining_test.cpp',
    'edit/outline_test.cpp',
    'edit/patch_property_test.cpp',
    'edit/patch_test.cpp',
    'model/uses_test.cpp',
    'text/onnx_syntax_test.cpp',
    'proto_dump.cpp',
    'text/proto_text_test.cpp',
    'text/real_number_test.cpp',
    'text/text_format_test.cpp',
  )
endif

ir_tests = executable(
  'ir-tests', ir_test_sources,
  include_directories: ir_private_include,
  dependencies: [test_dep, ir_dep, nanopb_dep],
  kwargs: test_settings,
)
test('ir', ir_tests, kwargs: run_settings)
