/* Starts a program on qemu's mps2-an386 board, which has 4 MB of memory at address 0. Newlib does the rest. */
#include <stdint.h>

void _start(void);

__attribute__((section(".vectors"), used)) const struct {
  uintptr_t stack;
  void (*reset)(void);
} vectors = {0x400000, _start};
