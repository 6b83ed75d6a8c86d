# These start the built command, which a cross build cannot do.
if build_tools and not meson.is_cross_build()
  test(
    'command',
    executable(
      'command-tests', 'shell.cpp', 'documents_test.cpp', 'output_test.cpp', 'sizes_test.cpp', 'usage_test.cpp',
      dependencies: test_dep,
      kwargs: test_settings,
    ),
    env: {'SYMSHAPE_COMMAND': symshape_command.full_path()},
    depends: symshape_command,
    kwargs: run_settings,
  )
endif
