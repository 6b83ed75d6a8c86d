bench_sources = files(
)

if bench_sources.length() > 0
  executable('symshape-bench', bench_sources, dependencies: infer_dep)
endif
