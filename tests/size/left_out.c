/* Firmware whose exit status is 0 if the first unknown of its model is a Sigmoid that has no rule. */
#include <string.h>

#include "pool.h"

int main(void) {
  symshape_model* model;
  symshape_inference* inference;
  /* The model is annotated, and an operator without a rule would take the declared types. */
  const symshape_options options = {.struct_size = sizeof options, .declared = SYMSHAPE_DECLARED_IGNORE};
  symshape_finding unknown = {.struct_size = sizeof unknown};
  return load_into_pool(&model) || symshape_infer(model, &options, &inference, NULL) ||
         symshape_get_unknown(inference, 0, &unknown) || !strstr(unknown.text, "no rule for Sigmoid");
}
