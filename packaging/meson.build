foreach module : ['lib', 'ir', 'infer']
  install_subdir('..' / module / 'include/symshape', install_dir: get_option('includedir'), exclude_directories: 'detail')
endforeach

# What a program needs beside the static library, which already holds the objects of a subproject.
# Only a hardened or sanitized build refers to the C++ runtime, but a C program would not link it unasked.
uses_libcxx = cpp.get_define('_LIBCPP_VERSION', prefix: '#include <cstddef>') != ''
runtime_libraries = [uses_libcxx ? 'c++' : 'stdc++'] + (math_dep.found() ? ['m'] : [])
found_libraries = (nanopb_dep.type_name() == 'library' ? ['protobuf-nanopb'] : []) + (get_option('gmp') == 'system' ? ['gmp'] : [])

runtime_flags = []
foreach name : runtime_libraries
  runtime_flags += '-l' + name
endforeach
is_static = get_option('default_library') == 'static'
import('pkgconfig').generate(
  symshape_library,
  description: 'Symbolic shape inference for ONNX models',
  extra_cflags: feature_args,
  libraries: is_static ? runtime_flags : [],
  libraries_private: is_static ? [] : runtime_flags,
)

cmake_folder = get_option('libdir') / 'cmake/symshape'
foreach name : ['symshapeConfig.cmake', 'symshapeConfigVersion.cmake']
  configure_file(
    input: name + '.in',
    output: name,
    configuration: {
      'version': meson.project_version(),
      'pointer_size': cpp.sizeof('void*'),
      'library_type': is_static ? 'STATIC' : 'SHARED',
      'library_file': import('fs').name(symshape_library.full_path()),
      'library_folder': get_option('prefix') / get_option('libdir'),
      'include_folder': get_option('prefix') / get_option('includedir'),
      'compile_options': ';'.join(feature_args),
      'found_libraries': is_static ? ';'.join(found_libraries) : '',
      'runtime_libraries': is_static ? ';'.join(runtime_libraries) : '',
    },
    install_dir: cmake_folder,
  )
endforeach
