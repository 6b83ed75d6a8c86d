/* on_library MODEL: a runtime for models like cnn.onnxtxt, in binary form. The library finds the nodes to run, their
 * parameters, and each value's dims and place. A real runtime would also check what its kernels cannot do. */
#include <stdlib.h>
#include <string.h>
#include <symshape/symshape.h>

#include "kernels.h"

enum { BUFFER = 512 };

static symshape_error error;
static symshape_model* model;
static const symshape_request* request;
static const symshape_layout* layout;
static const symshape_resolved* resolved;
static char* arena;

static void must(symshape_status status) {
  if (status == SYMSHAPE_OK) return;
  fprintf(stderr, "error %d: %s\n", (int)status, error.message);
  exit(1);
}

static tensor value(symshape_id id) {
  tensor found;
  symshape_size_list dims;
  symshape_place place;
  must(symshape_request_dims(request, id, found.dims, MAX_RANK, &dims));
  must(dims.count <= MAX_RANK ? symshape_layout_place(layout, id, &place) : SYMSHAPE_LIMIT);
  found.data = (float*)(arena + place.offset);
  found.rank = (int)dims.count;
  return found;
}

/* Valid until the next call. */
static const float* weights(symshape_id id) {
  static float copy[1024];
  const symshape_tensor* constant;
  symshape_tensor_info info = {.struct_size = sizeof info};
  must(symshape_constant_of(model, id, &constant));
  must(symshape_get_tensor(model, constant, &info));
  must((uint64_t)info.byte_size <= sizeof copy ? SYMSHAPE_OK : SYMSHAPE_LIMIT);
  must(symshape_read_tensor(model, constant, copy, (size_t)info.byte_size, &error));
  return copy;
}

static window window_of(symshape_id node) {
  window found;
  size_t count;
  must(symshape_resolved_parameter(resolved, node, SYMSHAPE_PARAMETER_KERNEL_SHAPE, &found.size, &count));
  must(symshape_resolved_parameter(resolved, node, SYMSHAPE_PARAMETER_STRIDES, &found.strides, &count));
  must(symshape_resolved_parameter(resolved, node, SYMSHAPE_PARAMETER_PADS, &found.pads, &count));
  return found;
}

static bool is(symshape_string name, const char* wanted) {
  return name.size == strlen(wanted) && memcmp(name.data, wanted, name.size) == 0;
}

/* Shape and Concat never get here: they only compute sizes, so they are no steps. */
static void run(symshape_id id) {
  symshape_node_info node = {.struct_size = sizeof node};
  must(symshape_get_node(model, id, &node));
  const tensor x = value(node.inputs.ids[0]), y = value(node.outputs.ids[0]);
  if (is(node.op_type, "Conv")) {
    conv(x, weights(node.inputs.ids[1]), window_of(id), y);
  } else if (is(node.op_type, "Relu")) {
    relu(x, y);
  } else if (is(node.op_type, "MaxPool")) {
    max_pool(x, window_of(id), y);
  } else if (is(node.op_type, "ReduceMax")) {
    max_of_last_axis(x, y);
  } else if (is(node.op_type, "MatMul")) {
    matmul(x, weights(node.inputs.ids[1]), y);
  } else if (x.data != y.data || !is(node.op_type, "Reshape")) {
    fprintf(stderr, "error: a node has no kernel\n");
    exit(1);
  }
}

int main(int count, char** words) {
  const symshape_plan_options options = {.struct_size = sizeof options, .sharing = SYMSHAPE_SHARE_IN_PLACE};
  symshape_graph_info graph = {.struct_size = sizeof graph};
  symshape_plan_info planned = {.struct_size = sizeof planned};
  symshape_inference* inference;
  symshape_evaluator* evaluator;
  symshape_parameters* parameters;
  symshape_plan* plan;
  must(symshape_model_open(count == 2 ? words[1] : NULL, NULL, &model, &error));
  must(symshape_get_graph(model, SYMSHAPE_MAIN_GRAPH, &graph));
  must(symshape_infer(model, NULL, &inference, &error));
  must(symshape_evaluator_create(inference, &evaluator, &error));
  must(symshape_parameters_create(inference, &parameters, &error));
  must(symshape_plan_create(inference, &options, &plan, &error));
  must(symshape_get_plan(plan, &planned));
  symshape_inference_free(inference);

  for (int i = 0; i < REQUESTS; ++i) {
    static int64_t buffers[3][BUFFER];
    const symshape_shape shape = {images[i], 4};
    int64_t bytes;
    if (symshape_evaluate(evaluator, &shape, 1, buffers[0], BUFFER, &request, &error) != SYMSHAPE_OK) {
      printf("refused: %s\n", error.message);
      continue;
    }
    must(symshape_resolve(parameters, request, buffers[1], BUFFER, &resolved, &error));
    must(symshape_plan_layout(plan, request, buffers[2], BUFFER, &layout, &error));
    must(symshape_layout_bytes(layout, &bytes));
    must((arena = malloc((size_t)bytes)) ? SYMSHAPE_OK : SYMSHAPE_OUT_OF_MEMORY);
    draw(value(graph.inputs.ids[0]));
    for (size_t step = 0; step < planned.steps.count; ++step) run(planned.steps.ids[step]);
    print_scores(value(graph.outputs.ids[0]), bytes);
    free(arena);
  }

  symshape_plan_free(plan);
  symshape_parameters_free(parameters);
  symshape_evaluator_free(evaluator);
  symshape_model_free(model);
  return 0;
}
