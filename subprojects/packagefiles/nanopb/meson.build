project('nanopb', 'c', version: '0.4.7', license: 'Zlib', default_options: ['warning_level=0', 'werror=false'])

# PB_BUFFER_ONLY makes decoding much faster, but changes what the functions expect. They get other names, so that a
# program can also link a nanopb of its own.
nanopb_args = ['-DPB_BUFFER_ONLY']
foreach name : [
  'close_string_substream', 'decode', 'decode_bool', 'decode_ex', 'decode_fixed32', 'decode_fixed64', 'decode_svarint',
  'decode_tag', 'decode_varint', 'decode_varint32', 'default_field_callback', 'field_iter_begin',
  'field_iter_begin_const', 'field_iter_begin_extension', 'field_iter_begin_extension_const', 'field_iter_find',
  'field_iter_find_extension', 'field_iter_next', 'istream_from_buffer', 'make_string_substream', 'read',
  'release', 'skip_field',
]
  nanopb_args += '-Dpb_@0@=symshape_pb_@0@'.format(name)
endforeach

nanopb_dep = declare_dependency(
  compile_args: nanopb_args,
  include_directories: include_directories('.', is_system: true),
  link_with: static_library(
    'nanopb', 'pb_common.c', 'pb_decode.c',
    c_args: nanopb_args + meson.get_compiler('c').get_supported_arguments('-ffunction-sections', '-fdata-sections'),
    gnu_symbol_visibility: 'hidden',
  ),
)
