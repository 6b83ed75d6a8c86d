lib_sources = files(
  'src/algebra.cpp',
  'src/arena.cpp',
  'src/bounds.cpp',
  'src/claim.cpp',
  'src/clauses.cpp',
  'src/division.cpp',
  'src/equality.cpp',
  'src/expr.cpp',
  'src/extremum.cpp',
  'src/facts.cpp',
  'src/floor.cpp',
  'src/integer.cpp',
  'src/intern.cpp',
  'src/interval.cpp',
  'src/operations.cpp',
  'src/parse.cpp',
  'src/periodic.cpp',
  'src/polynomial.cpp',
  'src/print.cpp',
  'src/program.cpp',
  'src/prover.cpp',
  'src/sample.cpp',
  'src/simplify.cpp',
  'src/solved_form.cpp',
  'src/spelling.cpp',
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
