# The engine should be steered by the library's branches, not by the harnesses' own.
unsteered = get_option('fuzz_engine') == '' ? [] : cpp.get_supported_arguments('-fno-sanitize=fuzzer-no-link')
harness_settings = {
  'include_directories': [infer_private_include, lib_private_include],
  'dependencies': [infer_dep, reference_dep],
  'override_options': unsteered == [] ? ['optimization=0', 'b_lto=false', 'unity=off'] : [],
}

algebra_trial = static_library(
  'algebra_trial', '../tests/lib/algebra_trial.cpp', '../tests/lib/random_formulas.cpp', '../tests/lib/reference.cpp',
  cpp_args: unsteered,
  kwargs: harness_settings,
)
harnesses = static_library(
  'harnesses', 'algebra.cpp', 'decoder.cpp', 'draft.cpp', 'fold.cpp', 'plan.cpp', 'rules.cpp', 'text.cpp',
  'trials.cpp', 'use_results.cpp',
  'oracle/agreement.cpp', 'oracle/dataflow.cpp', 'oracle/exemptions.cpp', 'oracle/tally.cpp', 'oracle/valuation.cpp',
  cpp_args: unsteered,
  link_with: algebra_trial,
  kwargs: harness_settings,
)
harnesses_dep = declare_dependency(include_directories: '.', link_with: harnesses, dependencies: [infer_dep, reference_dep])

mutator = static_library(
  'mutator', 'mutator.cpp', 'node_maker.cpp',
  cpp_args: unsteered == [] ? [] : '-fno-sanitize=all',
  kwargs: harness_settings,
)

# Without an engine these are never built. They are declared all the same, so that the linters see them.
fuzzer_settings = {
  'dependencies': harnesses_dep,
  'build_by_default': get_option('fuzz_engine') != '',
}
engine = get_option('fuzz_engine').split()
foreach name : ['algebra', 'decoder', 'fold', 'plan', 'rules', 'text']
  executable(
    'fuzz-' + name, 'entry.cpp',
    cpp_args: '-DHARNESS=try_' + name,
    link_whole: name in ['fold', 'plan', 'rules'] ? [mutator] : [],
    link_args: engine,
    kwargs: fuzzer_settings,
  )
endforeach
executable('unpack-seeds', 'unpack_seeds.cpp', cpp_args: unsteered, kwargs: fuzzer_settings)

# The rules harness again, with a copy of the rules that counts lines. The linker prefers it to the library's.
if get_option('fuzz_engine') != ''
  rule_sources = []
  foreach source : infer_sources
    if ['rules', 'onnx', 'microsoft', 'others', 'control'].contains(import('fs').name(import('fs').parent(source)))
      rule_sources += source
    endif
  endforeach
  executable(
    'rules-coverage', 'entry.cpp', rule_sources,
    cpp_args: ['-DHARNESS=try_rules', '-O0', '-fno-sanitize=all', '-fprofile-instr-generate', '-fcoverage-mapping'],
    include_directories: infer_private_include,
    link_args: engine + ['-fprofile-instr-generate', '-Wl,--allow-multiple-definition'],
    dependencies: harnesses_dep,
    build_by_default: false,
  )
endif
