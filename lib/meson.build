support_sources = files(
  'src/support/arena.cpp',
  'src/support/hash_table.cpp',
  'src/support/status.cpp',
  'src/support/strings.cpp',
  'src/support/text.cpp',
  'src/support/vec.cpp',
)
integer_sources = files('src/algebra/integer.cpp')

lib_sources = support_sources + integer_sources + files(
  'src/algebra/algebra.cpp',
  'src/algebra/division.cpp',
  'src/algebra/expr.cpp',
  'src/algebra/extremum.cpp',
  'src/algebra/floor.cpp',
  'src/algebra/intern.cpp',
  'src/algebra/operations.cpp',
  'src/algebra/polynomial.cpp',
  'src/algebra/program.cpp',
  'src/reasoning/bounds.cpp',
  'src/reasoning/claim.cpp',
  'src/reasoning/clauses.cpp',
  'src/reasoning/conjuncts.cpp',
  'src/reasoning/equality.cpp',
  'src/reasoning/facts.cpp',
  'src/reasoning/idle_cases.cpp',
  'src/reasoning/interval.cpp',
  'src/reasoning/periodic.cpp',
  'src/reasoning/piecewise.cpp',
  'src/reasoning/prover.cpp',
  'src/reasoning/residues.cpp',
  'src/reasoning/sample.cpp',
  'src/reasoning/simplify.cpp',
  'src/reasoning/solutions.cpp',
  'src/reasoning/solved_form.cpp',
  'src/reasoning/suppositions.cpp',
  'src/reasoning/symbol_lines.cpp',
  'src/syntax/parse.cpp',
  'src/syntax/print.cpp',
  'src/syntax/print_clause.cpp',
  'src/syntax/spelling.cpp',
  'src/syntax/tree.cpp',
  'src/syntax/unspelling.cpp',
)

lib_private_include = include_directories('src')
lib_module = static_library(
  'symshape_lib', lib_sources,
  include_directories: ['include', lib_private_include],
  dependencies: gmp_dep,
  kwargs: module_settings,
)
lib_dep = declare_dependency(include_directories: 'include', compile_args: feature_args, link_with: lib_module)
