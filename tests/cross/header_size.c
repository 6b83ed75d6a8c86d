/* Keeps all of a generated header, model.h, but for the values' names. */
#include "model.h"

void (*const functions[])(void) = {(void (*)(void))model_prepare,    (void (*)(void))model_fault_text,
                                   (void (*)(void))model_dims,       (void (*)(void))model_elements,
                                   (void (*)(void))model_offset,     (void (*)(void))model_bytes,
                                   (void (*)(void))model_arena_bytes};

/* The compiler may call this for a loop, and any firmware has it. */
void* memset(void* bytes, int value, size_t size) {
  for (volatile char* at = bytes; size > 0; --size) *at++ = (char)value;
  return bytes;
}
