/* Firmware that loads, infers and evaluates examples/runtime/cnn.onnxtxt. Its exit status is 0 if the sizes are right.
 */
#include "pool.h"

static symshape_model* model;
static symshape_evaluator* evaluator;

/* The last dim of the value `rows`, or -1 if the model refuses the image. */
static int64_t row_length(int64_t height, int64_t width) {
  const int64_t dims[] = {2, 1, height, width};
  const symshape_shape image = {dims, 4};
  int64_t buffer[128];
  const symshape_request* request;
  symshape_id rows;
  symshape_size size;
  if (symshape_evaluate(evaluator, &image, 1, buffer, 128, &request, NULL)) return -1;
  if (symshape_find_value(model, "rows", &rows) || symshape_request_dim(request, rows, 2, &size)) return -2;
  return size.value;
}

int main(void) {
  symshape_inference* inference;
  if (load_into_pool(&model) || symshape_infer(model, NULL, &inference, NULL) ||
      symshape_evaluator_create(inference, &evaluator, NULL)) {
    return 1;
  }
  return row_length(48, 64) == 12 * 16 && row_length(7, 10) == 2 * 2 && row_length(0, 64) == -1 ? 0 : 2;
}
