/* Firmware for cnn.onnxtxt, with no library and no heap. First run:
 *
 *     symshape generate cnn.onnxtxt --share in-place --prefix cnn -o cnn.h
 */
#include "cnn.h"
#include "kernels.h"

static const float filters[] = {1, 0, -1, 2, 0, -2, 1, 0, -1, 1, 2, 1, 0, 0, 0, -1, -2, -1};
static const float classes[] = {1, 0.5f, -1, -0.25f, 0.5f, 2};
static const int64_t zeros[] = {0, 0}, ones[] = {1, 1}, twos[] = {2, 2}, threes[] = {3, 3};

/* These kernels need only a float's alignment. */
static float arena[8 * 1024];
static cnn_request request;

static tensor value(int id) {
  tensor found = {arena + cnn_offset(&request, id) / (ptrdiff_t)sizeof(float), 0, {0}};
  found.rank = cnn_dims(&request, id, found.dims);
  return found;
}

int main(void) {
  for (int i = 0; i < REQUESTS; ++i) {
    const int64_t sizes[CNN_SIZES] = {
        [CNN_SIZE_batch] = images[i][0], [CNN_SIZE_height] = images[i][2], [CNN_SIZE_width] = images[i][3]};
    const int fault = cnn_prepare(&request, sizes);
    if (fault != CNN_OK || cnn_arena_bytes(&request) > (ptrdiff_t)sizeof arena) {
      printf("refused: %s\n", fault != CNN_OK ? cnn_fault_text(fault) : "the arena is too small");
      continue;
    }
    draw(value(CNN_VALUE_image));
    conv(value(CNN_VALUE_image), filters, (window){threes, twos, ones}, value(CNN_VALUE_edges));
    relu(value(CNN_VALUE_edges), value(CNN_VALUE_rising));
    max_pool(value(CNN_VALUE_rising), (window){twos, twos, zeros}, value(CNN_VALUE_pooled));
    /* `rows` is a view, and lies where `pooled` does. */
    max_of_last_axis(value(CNN_VALUE_rows), value(CNN_VALUE_strongest));
    matmul(value(CNN_VALUE_strongest), classes, value(CNN_VALUE_scores));
    print_scores(value(CNN_VALUE_scores), cnn_arena_bytes(&request));
  }
  return 0;
}
