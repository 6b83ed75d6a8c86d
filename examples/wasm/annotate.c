/* A WebAssembly module that writes a model's inferred types into it. annotate.mjs is its host. */
#include <stdlib.h>
#include <symshape/symshape.h>

__attribute__((import_module("host"), import_name("write"))) void host_write(const void* bytes, size_t size);

static bool write_piece(void* user, const void* bytes, size_t size) {
  (void)user;
  host_write(bytes, size);
  return true;
}

/* Passes the annotated model to the host, piece by piece. Returns null, or a message. */
__attribute__((export_name("annotate"))) const char* annotate(const char* bytes, size_t size, bool is_text) {
  static symshape_error error;
  symshape_model* model = NULL;
  symshape_inference* inference = NULL;
  symshape_status status = is_text ? symshape_model_load_text(bytes, size, NULL, &model, &error)
                                   : symshape_model_load(bytes, size, NULL, &model, &error);
  if (!status) status = symshape_infer(model, NULL, &inference, &error);
  if (!status) status = symshape_inference_status(inference, &error);
  if (!status) status = symshape_write(inference, write_piece, NULL, &error);
  symshape_inference_free(inference);
  symshape_model_free(model);
  return status ? error.message : NULL;
}

__attribute__((export_name("allocate"))) void* allocate(size_t size) { return malloc(size); }
__attribute__((export_name("release"))) void release(void* bytes) { free(bytes); }
