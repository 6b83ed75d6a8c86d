# These start the built command, which a cross build cannot do.
if build_tools and not meson.is_cross_build()
  interposer = host_machine.system() != 'linux' ? [] : [
    shared_module('interposer', 'interposer.cpp', override_options: ['b_sanitize=none']),
  ]
  command_environment = environment({'SYMSHAPE_COMMAND': symshape_command.full_path()})
  foreach module : interposer
    command_environment.set('SYMSHAPE_INTERPOSER', module.full_path())
  endforeach
  test(
    'command',
    executable(
      'command-tests', 'shell.cpp', 'advice_test.cpp', 'documents_test.cpp', 'fold_test.cpp', 'output_test.cpp',
      'generate_test.cpp', 'plan_test.cpp', 'ranges_test.cpp', 'report_test.cpp', 'safety_test.cpp', 'sizes_test.cpp',
      'usage_test.cpp',
      dependencies: test_dep,
      kwargs: test_settings,
    ),
    env: command_environment,
    depends: [symshape_command, interposer],
    kwargs: run_settings,
  )
endif
