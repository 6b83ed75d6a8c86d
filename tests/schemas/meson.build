executable(
  'registry-rows', 'rows.cpp',
  include_directories: infer_private_include,
  dependencies: infer_dep,
  kwargs: test_settings,
)
executable('attribute-defaults', 'defaults.cpp', dependencies: infer_dep, kwargs: test_settings)
