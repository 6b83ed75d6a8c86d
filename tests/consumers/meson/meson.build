project('app', 'cpp', default_options: ['cpp_std=c++20'])

symshape = dependency(
  'symshape',
  default_options: [
    'gmp=mini', 'file_access=false', 'text_readers=false',
    'rules_microsoft=false', 'rules_aten=false', 'rules_ml=false',
  ],
)
executable('app', 'main.cpp', dependencies: symshape)
