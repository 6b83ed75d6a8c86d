lib_test_sources = files(
  'algebra/integer_test.cpp',
  'algebra/program_test.cpp',
  'algebra/property_test.cpp',
  'algebra_trial.cpp',
  'random_formulas.cpp',
  'reasoning/facts_test.cpp',
  'reasoning/corner_cases_test.cpp',
  'reasoning/one_symbol_test.cpp',
  'reasoning/simplify_test.cpp',
  'reference.cpp',
  'support/compiler_test.cpp',
  'support/memory_test.cpp',
  'syntax/comparison_test.cpp',
  'syntax/text_test.cpp',
  'syntax/tree_test.cpp',
)

lib_tests = executable(
  'lib-tests', lib_test_sources,
  include_directories: lib_private_include,
  dependencies: [test_dep, lib_dep, reference_dep],
  kwargs: test_settings,
)
test('lib', lib_tests, kwargs: run_settings)

# The arithmetic of -Dgmp=none, with each width of limb, whatever the library itself uses.
foreach bits : ['32', '64']
  test(
    'integer-' + bits,
    executable(
      'integer-@0@-tests'.format(bits), 'algebra/integer_test.cpp', integer_sources, support_sources,
      cpp_args: ['-DSYMSHAPE_NO_GMP', '-DSYMSHAPE_LIMB_TYPE=uint@0@_t'.format(bits)],
      include_directories: lib_private_include,
      dependencies: [test_dep, lib_dep.partial_dependency(includes: true, compile_args: true), reference_dep],
      kwargs: test_settings,
    ),
    kwargs: run_settings,
  )
endforeach
