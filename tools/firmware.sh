# shellcheck shell=bash
# For the steps that build tests/consumers/firmware.

# The linker's option that goes with no_heap.c.
# shellcheck disable=SC2034
no_heap=-Wl,--wrap=malloc,--wrap=calloc,--wrap=realloc

# model_as_c FILE: prints the array that firmware.c declares.
model_as_c() {
  printf '#include <stddef.h>\nconst unsigned char model_bytes[] = {\n'
  od -An -v -tu1 "$1" | sed 's/[0-9][0-9]*/&,/g'
  printf '};\nconst size_t model_size = sizeof model_bytes;\n'
}
