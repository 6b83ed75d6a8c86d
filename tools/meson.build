command_sources = files(
  'command/acceptance.cpp',
  'command/arguments.cpp',
  'command/check.cpp',
  'command/console.cpp',
  'command/escape.cpp',
  'command/explain.cpp',
  'command/infer.cpp',
  'command/job.cpp',
  'command/json.cpp',
  'command/json_parts.cpp',
  'command/main.cpp',
  'command/memory.cpp',
  'command/names.cpp',
  'command/ops.cpp',
  'command/options.cpp',
  'command/refusal.cpp',
  'command/shared_name.cpp',
  'command/show.cpp',
  'command/subcommands.cpp',
  'command/summary.cpp',
  'command/terminal.cpp',
  'command/wording.cpp',
)

symshape_command = executable(
  'symshape', command_sources,
  cpp_args: '-DSYMSHAPE_VERSION="@0@"'.format(meson.project_version()),
  # Loading the C++ runtime as a shared library takes longer than inferring a small model.
  link_args: get_option('b_sanitize') == 'none' ? cpp.get_supported_link_arguments('-static-libstdc++', '-static-libgcc') : [],
  dependencies: infer_dep,
  install: true,
)
