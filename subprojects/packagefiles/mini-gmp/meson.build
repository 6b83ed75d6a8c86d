project(
  'mini-gmp', 'c',
  version: '6.2.1',
  license: 'LGPL-3.0-or-later OR GPL-2.0-or-later',
  default_options: ['warning_level=0', 'werror=false'],
)

# Its symbols get other names, so that a program can also link a mini-gmp of its own, with limbs of any type.
renames = ['-Dmp_bits_per_limb=symshape_mp_bits_per_limb']
foreach line : import('fs').read('mini-gmp/mini-gmp.h').split('\n')
  if line.contains(' (') and not line.startswith('#')
    foreach word : line.split('(')[0].replace('*', ' ').split()
      if word.split('_')[0] in ['mp', 'mpn', 'mpz'] and line.contains(word + ' (')
        renames += '-D@0@=symshape_@0@'.format(word)
      endif
    endforeach
  endif
endforeach

mini_gmp_dep = declare_dependency(
  compile_args: ['-DSYMSHAPE_MINI_GMP', renames],
  include_directories: include_directories('mini-gmp', is_system: true),
  link_with: static_library(
    'mini-gmp', 'mini-gmp/mini-gmp.c',
    c_args: ['-DNDEBUG', renames] + meson.get_compiler('c').get_supported_arguments('-ffunction-sections', '-fdata-sections'),
    gnu_symbol_visibility: 'hidden',
  ),
)
