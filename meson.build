project(
  'symshape', 'cpp',
  version: '0.1.0',
  license: 'MIT',
  meson_version: '>=1.0.0',
  default_options: ['cpp_std=c++20', 'warning_level=3', 'buildtype=release', 'default_library=static'],
)

cpp = meson.get_compiler('cpp')
library_args = ['-fno-exceptions', '-fno-rtti']
gmp_dep = dependency('gmp')
nanopb_dep = cpp.find_library('protobuf-nanopb')

subdir('lib')
