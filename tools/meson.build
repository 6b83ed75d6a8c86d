subdir('text')
subdir('report')

command_sources = files(
  'command/acceptance.cpp',
  'command/advice.cpp',
  'command/arguments.cpp',
  'command/bytes.cpp',
  'command/check.cpp',
  'command/check_ranges.cpp',
  'command/console.cpp',
  'command/cost.cpp',
  'command/explain.cpp',
  'command/fold.cpp',
  'command/forbidden.cpp',
  'command/generate.cpp',
  'command/infer.cpp',
  'command/job.cpp',
  'command/json_parts.cpp',
  'command/main.cpp',
  'command/memory.cpp',
  'command/memory_budget.cpp',
  'command/names.cpp',
  'command/ops.cpp',
  'command/options.cpp',
  'command/output.cpp',
  'command/plan.cpp',
  'command/pins.cpp',
  'command/refusal.cpp',
  'command/report.cpp',
  'command/shared_name.cpp',
  'command/show.cpp',
  'command/spoilage.cpp',
  'command/subcommands.cpp',
  'command/summary.cpp',
  'command/system_posix.cpp',
  'command/system_windows.cpp',
  'command/terminal.cpp',
  'command/wording.cpp',
)

# Loading the C++ runtime as a shared library takes longer than inferring a small model.
command_link_args = get_option('b_sanitize') == 'none' ? cpp.get_supported_link_arguments('-static-libstdc++', '-static-libgcc') : []
if is_windows and cpp.get_argument_syntax() == 'gcc'
  command_link_args += '-municode'  # starts at wmain()
endif

symshape_command = executable(
  'symshape', command_sources,
  cpp_args: '-DSYMSHAPE_VERSION="@0@"'.format(meson.project_version()),
  link_args: command_link_args,
  dependencies: [infer_dep, text_dep, report_dep],
  install: true,
)
