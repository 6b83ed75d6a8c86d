/* Infers a model that lies in a byte array, with a fixed buffer for all memory. */
#include <stdio.h>
#include <symshape/symshape.h>

extern const unsigned char model_bytes[];
extern const size_t model_size;

static int64_t pool[128 * 1024 / 8];
static size_t used;

static void* allocate(void* user, size_t size) {
  const size_t words = size / 8 + 1;
  (void)user;
  if (words > sizeof pool / 8 - used) return NULL;
  used += words;
  return &pool[used - words];
}

static int fail(const symshape_error* error) {
  puts(error->message);
  return 1;
}

int main(void) {
  const symshape_load_options options = {.struct_size = sizeof options, .allocator = {.allocate = allocate}};
  symshape_error error;
  symshape_model* model;
  symshape_inference* inference;
  symshape_evaluator* evaluator;
  if (symshape_model_load(model_bytes, model_size, &options, &model, &error) ||
      symshape_infer(model, NULL, &inference, &error) || symshape_evaluator_create(inference, &evaluator, &error)) {
    return fail(&error);
  }

  const int64_t dims[] = {1, 1, 48, 64};
  const symshape_shape image = {dims, 4};
  int64_t buffer[128];
  const symshape_request* request;
  if (symshape_evaluate(evaluator, &image, 1, buffer, 128, &request, &error)) return fail(&error);

  symshape_id features;
  symshape_size size;
  if (symshape_find_value(model, "features", &features) || symshape_request_dim(request, features, 1, &size)) return 1;
  printf("%ld\n", (long)size.value);
  return 0;
}
