driver_settings = {'include_directories': include_directories('../../tools/command'), 'dependencies': [infer_dep, text_dep]}
executable('symshape-bench', 'bench.cpp', kwargs: driver_settings)
executable('symshape-evaluate', 'evaluate.cpp', build_by_default: false, kwargs: driver_settings)
executable('symshape-layout', 'layout.cpp', build_by_default: false, kwargs: driver_settings)
