/* Prints all that a generated header, model.h, gives. Each line of standard input is a request: its sizes, and then
 * pairs of an opaque symbol's number and its size. The answer is a line with the fault's text or the arena's bytes, a
 * line for each value, and an empty line. */
#include <inttypes.h>
#include <stdio.h>
#include <stdlib.h>

#include "model.h"

static void print_list(int count, const int64_t* numbers) {
  printf(count < 0 ? "\tnull" : "\t[");
  for (int i = 0; i < count; ++i) printf("%s%" PRId64, i > 0 ? "," : "", numbers[i]);
  if (count >= 0) printf("]");
}

static int prepare(model_request* request, char* line) {
  int64_t sizes[MODEL_SIZES + 1] = {0};
  for (int i = 0; i < MODEL_SIZES; ++i) sizes[i] = strtoll(line, &line, 10);
  int fault = model_prepare(request, sizes);
#ifdef SETTLES
  while (fault == MODEL_OK && *line == ' ') {
    const int symbol = (int)strtol(line, &line, 10);
    fault = model_settle(request, symbol, strtoll(line, &line, 10));
  }
#endif
  return fault;
}

int main(void) {
  static char line[1 << 16];
  static model_request request;
  while (fgets(line, sizeof line, stdin)) {
    const int fault = prepare(&request, line);
    if (fault != MODEL_OK) {
      printf("%s\n\n", model_fault_text(fault));
      continue;
    }
    printf("%td\n", model_arena_bytes(&request));
    for (int value = 0; value < MODEL_VALUES; ++value) {
      int64_t dims[MODEL_MAX_RANK], elements[MODEL_MAX_ELEMENTS];
      printf("%s", model_name(value));
      print_list(model_dims(&request, value, dims), dims);
      print_list(model_elements(&request, value, elements), elements);
      printf("\t%td\t%td\n", model_offset(&request, value), model_bytes(&request, value));
    }
    printf("\n");
  }
  return 0;
}
