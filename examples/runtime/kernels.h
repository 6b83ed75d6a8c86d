/* The few kernels that cnn.onnxtxt needs, on floats in row-major order, and the requests that both programs make. */
#ifndef KERNELS_H
#define KERNELS_H

#include <float.h>
#include <stdint.h>
#include <stdio.h>

enum { MAX_RANK = 4 };

typedef struct tensor {
  float* data;
  int rank;
  int64_t dims[MAX_RANK];
} tensor;

/* Each has a number for the height and one for the width. `pads` are those at the beginning. */
typedef struct window {
  const int64_t *size, *strides, *pads;
} window;

static int64_t count_of(tensor x) {
  int64_t count = 1;
  for (int axis = 0; axis < x.rank; ++axis) count *= x.dims[axis];
  return count;
}

/* Place `k` of the window for output `i`, in that plane of x. */
static float in_window(tensor x, int64_t plane, window w, tensor y, int64_t i, int64_t k, float outside) {
  const int64_t row = i / y.dims[3] % y.dims[2] * w.strides[0] - w.pads[0] + k / w.size[1];
  const int64_t column = i % y.dims[3] * w.strides[1] - w.pads[1] + k % w.size[1];
  if (row < 0 || row >= x.dims[2] || column < 0 || column >= x.dims[3]) return outside;
  return x.data[(plane * x.dims[2] + row) * x.dims[3] + column];
}

static float larger(float a, float b) { return a > b ? a : b; }

static void conv(tensor x, const float* filters, window w, tensor y) {
  const int64_t channels = x.dims[1], area = w.size[0] * w.size[1];
  for (int64_t i = 0; i < count_of(y); ++i) {
    const int64_t plane = i / (y.dims[2] * y.dims[3]), image = plane / y.dims[1], filter = plane % y.dims[1];
    y.data[i] = 0;
    for (int64_t k = 0; k < channels * area; ++k)
      y.data[i] +=
          filters[filter * channels * area + k] * in_window(x, image * channels + k / area, w, y, i, k % area, 0);
  }
}

static void max_pool(tensor x, window w, tensor y) {
  for (int64_t i = 0; i < count_of(y); ++i) {
    y.data[i] = -FLT_MAX;
    for (int64_t k = 0; k < w.size[0] * w.size[1]; ++k)
      y.data[i] = larger(y.data[i], in_window(x, i / (y.dims[2] * y.dims[3]), w, y, i, k, -FLT_MAX));
  }
}

static void relu(tensor x, tensor y) {
  for (int64_t i = 0; i < count_of(y); ++i) y.data[i] = larger(x.data[i], 0);
}

static void max_of_last_axis(tensor x, tensor y) {
  const int64_t length = x.dims[x.rank - 1];
  for (int64_t i = 0; i < count_of(y); ++i) {
    y.data[i] = -FLT_MAX;
    for (int64_t k = 0; k < length; ++k) y.data[i] = larger(y.data[i], x.data[i * length + k]);
  }
}

static void matmul(tensor x, const float* matrix, tensor y) {
  const int64_t inner = x.dims[1], columns = y.dims[1];
  for (int64_t i = 0; i < count_of(y); ++i) {
    y.data[i] = 0;
    for (int64_t k = 0; k < inner; ++k)
      y.data[i] += x.data[i / columns * inner + k] * matrix[k * columns + i % columns];
  }
}

/* The last one is empty, and is refused. */
enum { REQUESTS = 4 };
static const int64_t images[REQUESTS][4] = {{1, 1, 8, 8}, {2, 1, 21, 30}, {1, 1, 64, 48}, {1, 1, 0, 8}};

static void draw(tensor image) {
  for (int64_t i = 0; i < count_of(image); ++i) image.data[i] = (float)(i * i % 97 + i / 50);
}

static void print_scores(tensor scores, int64_t arena_bytes) {
  for (int64_t i = 0; i < count_of(scores); ++i) printf("%g ", (double)scores.data[i]);
  printf("in %ld bytes\n", (long)arena_bytes);
}

#endif
