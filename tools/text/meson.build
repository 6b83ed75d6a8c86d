# What the command, the page's writer and the Python package share.
text_dep = declare_dependency(
  include_directories: '.',
  link_with: static_library(
    'symshape-text', 'escape.cpp', 'json.cpp', 'labels.cpp', 'words.cpp',
    dependencies: infer_dep.partial_dependency(includes: true, compile_args: true),
    gnu_symbol_visibility: 'hidden',
  ),
)
