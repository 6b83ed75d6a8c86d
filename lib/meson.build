lib_sources = files(
  'src/arena.cpp',
  'src/status.cpp',
  'src/text.cpp',
  'src/vec.cpp',
)

lib_private_include = include_directories('src')
lib_module = static_library(
  'symshape_lib', lib_sources,
  include_directories: ['include', lib_private_include],
  dependencies: gmp_dep,
  kwargs: module_settings,
)
lib_dep = declare_dependency(include_directories: 'include', compile_args: feature_args, link_with: lib_module)
