executable(
  'symshape-bench', 'bench.cpp',
  objects: symshape_command.extract_objects('command/escape.cpp'),
  include_directories: '../../tools/command',
  dependencies: infer_dep,
)
