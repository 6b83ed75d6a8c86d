/* Loads the model that lies in flash, with a fixed buffer for all memory. */
#include <symshape/symshape.h>

extern const unsigned char model_bytes[];
extern const size_t model_size;

static void* allocate(void* user, size_t size) {
  static int64_t pool[256 * 1024 / 8];
  static size_t used;
  const size_t words = size / 8 + 1;
  (void)user;
  if (words > sizeof pool / 8 - used) return NULL;
  used += words;
  return &pool[used - words];
}

static symshape_status load_into_pool(symshape_model** model) {
  const symshape_load_options options = {.struct_size = sizeof options, .allocator = {.allocate = allocate}};
  return symshape_model_load(model_bytes, model_size, &options, model, NULL);
}
