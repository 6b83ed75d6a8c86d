/* Prints the type of each node's outputs, and what the model requires. */
#include <stdio.h>
#include <symshape/symshape.h>

static void print_outputs(const symshape_model* model, const symshape_inference* inference, symshape_id id) {
  symshape_node_info node = {.struct_size = sizeof node};
  symshape_get_node(model, id, &node);
  for (size_t i = 0; i < node.outputs.count; ++i) {
    symshape_value_info value = {.struct_size = sizeof value};
    symshape_type type;
    const char* text;
    if (symshape_get_value(model, node.outputs.ids[i], &value)) continue; /* it is left out */
    if (symshape_type_of(inference, node.outputs.ids[i], &type) || symshape_type_text(inference, type, &text)) continue;
    printf("%.*s: %s\n", (int)value.name.size, value.name.data, text);
  }
}

int main(int argc, char** argv) {
  symshape_model* model = NULL;
  symshape_inference* inference = NULL;
  symshape_error error;
  symshape_status status = symshape_model_open(argc > 1 ? argv[1] : "-", NULL, &model, &error);
  if (!status) status = symshape_infer(model, NULL, &inference, &error);
  if (!status) status = symshape_inference_status(inference, &error);
  if (!status) {
    symshape_graph_info graph = {.struct_size = sizeof graph};
    symshape_finding requirement = {.struct_size = sizeof requirement};
    symshape_get_graph(model, SYMSHAPE_MAIN_GRAPH, &graph);
    for (size_t i = 0; i < graph.nodes.count; ++i) print_outputs(model, inference, graph.nodes.ids[i]);
    for (size_t i = 0; !symshape_get_requirement(inference, i, &requirement); ++i) puts(requirement.text);
  } else {
    fprintf(stderr, "%s\n", error.message);
  }
  symshape_inference_free(inference);
  symshape_model_free(model);
  return status != SYMSHAPE_OK;
}
