# The scripts become one module in the page, so their imports are dropped, and each follows those that it imports.
page_files = {
  'MARKUP': ['index.html'],
  'STYLE': ['style.css'],
  'SCRIPTS': [
    'formulas.js', 'acceptance.js', 'nearest.js', 'memory.js', 'wording.js', 'dom.js', 'chart.js', 'table.js', 'controls.js',
    'verdict_view.js', 'summary_view.js', 'memory_view.js', 'cost_view.js', 'values_view.js', 'main.js',
  ],
}

# MSVC limits a literal to 16 kB, and adjacent ones to 64 kB in all. So a line is a literal, and a file an item.
embedded = configuration_data()
foreach key, names : page_files
  items = []
  foreach name : names
    literals = []
    foreach line : import('fs').read('page' / name).strip().split('\n')
      if line.startswith('import ')
        assert(line.strip().endswith(';'), name + ': an import must be one line')
      else
        literals += 'R"page(' + line + ')page" "\\n"'
      endif
    endforeach
    items += '\n'.join(literals)
  endforeach
  embedded.set(key, ',\n'.join(items))
endforeach

configure_file(input: 'page_files.inc.in', output: 'page_files.inc', configuration: embedded)

report_dep = declare_dependency(
  include_directories: '.',
  link_with: static_library(
    'symshape-report', 'formula_table.cpp', 'page.cpp', 'page_data.cpp', 'whole_cost.cpp',
    dependencies: [infer_dep.partial_dependency(includes: true, compile_args: true), text_dep],
    gnu_symbol_visibility: 'hidden',
  ),
)
