project(
  'mini-gmp', 'c',
  version: '6.2.1',
  license: 'LGPL-3.0-or-later OR GPL-2.0-or-later',
  default_options: ['warning_level=0', 'werror=false'],
)

mini_gmp_dep = declare_dependency(
  include_directories: include_directories('mini-gmp', is_system: true),
  link_with: static_library(
    'mini-gmp', 'mini-gmp/mini-gmp.c',
    c_args: ['-DNDEBUG'] + meson.get_compiler('c').get_supported_arguments('-ffunction-sections', '-fdata-sections'),
    gnu_symbol_visibility: 'hidden',
  ),
)
