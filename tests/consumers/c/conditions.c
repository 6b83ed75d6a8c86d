/* Prints what a model requires in prefix notation, from the formulas' trees. */
#include <stdio.h>
#include <symshape/symshape.h>

static void print_tree(symshape_tree tree) {
  static const char* const operations[] = {"?", "", "", "-", "+", "-", "*", "div", "mod", "min", "max"};
  symshape_tree_info info = {.struct_size = sizeof info};
  symshape_tree operand;
  symshape_get_tree(tree, &info);
  if (info.operand_count == 0) {
    printf(" %s", symshape_expr_text(info.leaf));
    return;
  }
  printf(" (%s", operations[info.kind]);
  for (size_t i = 0; !symshape_get_operand(tree, i, &operand); ++i) print_tree(operand);
  printf(")");
}

static symshape_status print_comparison(symshape_comparison comparison) {
  static const char* const relations[] = {"=", "distinct", "<="};
  symshape_tree left, right;
  symshape_status status = symshape_tree_of(comparison.left, &left);
  if (!status) status = symshape_tree_of(comparison.right, &right);
  if (status) return status;
  printf(" (%s", relations[comparison.kind]);
  print_tree(left);
  print_tree(right);
  printf(")");
  return SYMSHAPE_OK;
}

int main(int argc, char** argv) {
  symshape_model* model = NULL;
  symshape_inference* inference = NULL;
  symshape_comparison alternatives[16];
  size_t count;
  symshape_status status = symshape_model_open(argc > 1 ? argv[1] : "-", NULL, &model, NULL);
  if (!status) status = symshape_infer(model, NULL, &inference, NULL);
  for (size_t i = 0; !status && !symshape_requirement_alternatives(inference, i, alternatives, 16, &count); ++i) {
    if (count > 16) status = SYMSHAPE_LIMIT;
    printf("(or");
    for (size_t j = 0; !status && j < count; ++j) status = print_comparison(alternatives[j]);
    printf(")\n");
  }
  symshape_inference_free(inference);
  symshape_model_free(model);
  return status != SYMSHAPE_OK;
}
