/* Linked with --wrap for each of these, it ends a program whose own objects use the heap. */
#include <stdlib.h>

void __wrap_malloc(void) { abort(); }
void __wrap_calloc(void) { abort(); }
void __wrap_realloc(void) { abort(); }
