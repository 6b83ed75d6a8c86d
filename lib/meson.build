lib_sources = files(
  'src/arena.cpp',
  'src/status.cpp',
  'src/text.cpp',
  'src/vec.cpp',
)
lib_include = include_directories('include')
lib_module = static_library('symshape_lib', lib_sources, include_directories: lib_include, dependencies: gmp_dep, cpp_args: library_args)
