# shellcheck shell=bash
# For the steps that build firmware.

# The linker's option that goes with no_heap.c.
# shellcheck disable=SC2034
no_heap=-Wl,--wrap=malloc,--wrap=calloc,--wrap=realloc

# The flags that docs/embedding.md gives for the amalgamation.
# shellcheck disable=SC2034
small=(-std=c++20 -Os -fno-exceptions -fno-rtti -fno-asynchronous-unwind-tables -ffunction-sections -fdata-sections)

# model_as_c FILE: prints the array that firmware.c declares.
model_as_c() {
  printf '#include <stddef.h>\nconst unsigned char model_bytes[] = {\n'
  od -An -v -tu1 "$1" | sed 's/[0-9][0-9]*/&,/g'
  printf '};\nconst size_t model_size = sizeof model_bytes;\n'
}

cortex_m4=(-mcpu=cortex-m4 -mthumb -Os -ffunction-sections -fdata-sections)

need_cortex_m4() {
  need arm-none-eabi-gcc=gcc-arm-none-eabi /usr/lib/arm-none-eabi/newlib/libc.a=libnewlib-arm-none-eabi \
    qemu-system-arm=qemu-system-arm
}

# link_for_cortex_m4 OUT ARGUMENT...: semihosting gives the program its standard output and exit status.
link_for_cortex_m4() {
  arm-none-eabi-gcc "${cortex_m4[@]}" --specs=rdimon.specs tests/cross/cortex_m4_vectors.c "${@:2}" \
    -Wl,--gc-sections,--undefined=vectors,--section-start=.vectors=0 -o "$1"
}

run_on_cortex_m4() {
  timeout 120 qemu-system-arm -machine mps2-an386 -display none -nic none -semihosting -kernel "$1" </dev/null 2>&1 |
    sed '/^qemu-system-arm: warning: nic/d'
}
