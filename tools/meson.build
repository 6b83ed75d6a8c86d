command_sources = files(
)

if command_sources.length() > 0
  symshape_command = executable(
    'symshape', command_sources,
    cpp_args: '-DSYMSHAPE_VERSION="@0@"'.format(meson.project_version()),
    dependencies: infer_dep,
    install: true,
  )
endif
