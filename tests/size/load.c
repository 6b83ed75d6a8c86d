/* Firmware that only loads a model. Its exit status is 0 if it finds the model's output. */
#include "pool.h"

int main(void) {
  symshape_model* model;
  symshape_id scores;
  return load_into_pool(&model) || symshape_find_value(model, "scores", &scores);
}
