if get_option('b_sanitize') == 'thread'
  robustness_sources = files('threads_test.cpp')
  robustness_dep = infer_dep
else
  robustness_sources = files(
    '../infer/support.cpp',
    'oracle_test.cpp',
    'out_of_memory_test.cpp',
    'replay_test.cpp',
    'scale_test.cpp',
    'threads_test.cpp',
  )
  robustness_dep = harnesses_dep
endif

robustness_tests = executable(
  'robustness-tests', robustness_sources,
  include_directories: infer_private_include,
  dependencies: [test_dep, robustness_dep],
  kwargs: test_settings,
)
test('robustness', robustness_tests, kwargs: run_settings)
