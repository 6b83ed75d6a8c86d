ir_test_sources = files(
  'bytes_test.cpp',
  'decoder_test.cpp',
  'encoder_test.cpp',
  'model_test.cpp',
  'robustness_test.cpp',
  'tensor_data_test.cpp',
)

if get_option('file_access')
  ir_test_sources += files('file_test.cpp')
endif

if get_option('text_readers')
  ir_test_sources += files(
    'builder_test.cpp',
    'onnx_syntax_test.cpp',
    'proto_dump.cpp',
    'proto_text_test.cpp',
    'real_number_test.cpp',
    'text_format_test.cpp',
  )
endif

ir_tests = executable(
  'ir-tests', ir_test_sources,
  include_directories: ir_private_include,
  dependencies: [test_dep, ir_dep, nanopb_dep],
  kwargs: test_settings,
)
test('ir', ir_tests, kwargs: run_settings)
