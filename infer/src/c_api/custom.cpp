// Custom rules that are written in C.
#include "c_api/bridge.hpp"
#include "context/context.hpp"

struct symshape_rule_context {
  const symshape::RuleContext& node;
};

namespace symshape::detail::c_api {
namespace {

constexpr size_t most_demanded_dims = 64;

void call_back(const RuleContext& node, void* user) {
  const auto& callback = *static_cast<const symshape_rules::Callback*>(user);
  symshape_rule_context context{node};
  callback.infer(&context, callback.user);
}

/// Empty if memory has run out.
template <typename Given>
auto converted(const symshape_rule_context& context, const Given* given, size_t count) {
  const std::span items = context.node.context().arena().make_array<decltype(from_c(*given))>(count);
  for (size_t i = 0; i < items.size(); ++i) items[i] = from_c(given[i]);
  return items;
}

bool is_dtype(int32_t dtype) { return dtype >= 0; }

}  // namespace

extern "C" {

SYMSHAPE_API symshape_status symshape_rules_create(const symshape_allocator* allocator, symshape_rules** rules) {
  if (!rules) return bad_argument;
  const Allocator chosen = allocator ? from_c(*allocator) : Allocator();
  void* place = allocate_from(chosen, sizeof(symshape_rules));
  *rules = place ? new (place) symshape_rules{chosen, Rules({chosen}), nullptr} : nullptr;
  return place ? SYMSHAPE_OK : SYMSHAPE_OUT_OF_MEMORY;
}

SYMSHAPE_API void symshape_rules_free(symshape_rules* rules) {
  if (!rules) return;
  while (auto* callback = rules->callbacks) {
    rules->callbacks = callback->next;
    release_to(rules->allocator, callback, sizeof *callback);
  }
  free_handle(rules);
}

SYMSHAPE_API symshape_status symshape_rules_add(symshape_rules* rules, const symshape_rule* rule,
                                                symshape_error* error) {
  if (!rules || !rule) return tell_null_argument(error);
  if (const Status status = check_struct_size(rule, sizeof *rule); !status.ok()) return tell(status, error);
  if (!rule->op_type || !rule->infer) return tell_null_argument(error);
  void* place = allocate_from(rules->allocator, sizeof(symshape_rules::Callback));
  if (!place) return tell(out_of_memory(), error);
  rules->callbacks = new (place) symshape_rules::Callback{rules->callbacks, rule->infer, rule->user};
  CustomRule custom{rule->domain ? rule->domain : "", rule->op_type, call_back, rules->callbacks};
  if (rule->first_opset != 0) custom.first_opset = rule->first_opset;
  if (rule->last_opset != 0) custom.last_opset = rule->last_opset;
  return tell(rules->rules.add(custom), error);
}

SYMSHAPE_API symshape_status symshape_rules_add_text(symshape_rules* rules, const char* text, symshape_error* error) {
  return rules && text ? tell(rules->rules.add_text(text), error) : tell_null_argument(error);
}

SYMSHAPE_API symshape_status symshape_rule_node(symshape_rule_context* context, symshape_id* node) {
  return context ? give(node, context->node.node().index()) : bad_argument;
}

SYMSHAPE_API symshape_status symshape_rule_attribute(symshape_rule_context* context, const char* name,
                                                     symshape_id* attribute) {
  return context && name ? give(attribute, context->node.attribute(name).index()) : bad_argument;
}

SYMSHAPE_API symshape_status symshape_rule_model(symshape_rule_context* context, const symshape_model** model) {
  return context ? give(model, handle_of(context->node.context().model())) : bad_argument;
}

SYMSHAPE_API symshape_status symshape_rule_input(symshape_rule_context* context, size_t input, symshape_type* type) {
  return context ? give(type, to_c(context->node.input(input))) : bad_argument;
}

SYMSHAPE_API symshape_status symshape_rule_dims(symshape_rule_context* context, size_t input, symshape_expr* dims,
                                                size_t rank) {
  if (!context || (!dims && rank != 0) || rank > most_demanded_dims) return bad_argument;
  for (const Expr dim : context->node.dims(input, rank)) *dims++ = to_c(dim);
  return SYMSHAPE_OK;
}

SYMSHAPE_API symshape_status symshape_rule_elements(symshape_rule_context* context, size_t input,
                                                    symshape_expr* elements, size_t capacity, size_t* count) {
  if (!context || (!elements && capacity != 0) || !count) return bad_argument;
  return give_list(context->node.elements(input), elements, capacity, count);
}

SYMSHAPE_API symshape_expr symshape_rule_constant(symshape_rule_context* context, int64_t value) {
  return to_c(context ? context->node.constant(value) : Expr());
}

SYMSHAPE_API symshape_expr symshape_rule_opaque(symshape_rule_context* context, symshape_expr low, symshape_expr high) {
  return to_c(context ? context->node.opaque(from_c(low), from_c(high)) : Expr());
}

SYMSHAPE_API symshape_expr symshape_rule_broadcast(symshape_rule_context* context, symshape_expr a, symshape_expr b) {
  return to_c(context ? context->node.broadcast(from_c(a), from_c(b)) : Expr());
}

SYMSHAPE_API symshape_status symshape_rule_require_equal(symshape_rule_context* context, symshape_expr a,
                                                         symshape_expr b) {
  if (!context) return bad_argument;
  context->node.require_equal(from_c(a), from_c(b));
  return SYMSHAPE_OK;
}

SYMSHAPE_API symshape_status symshape_rule_require_at_least(symshape_rule_context* context, symshape_expr a,
                                                            symshape_expr b) {
  if (!context) return bad_argument;
  context->node.require_at_least(from_c(a), from_c(b));
  return SYMSHAPE_OK;
}

SYMSHAPE_API symshape_status symshape_rule_require_any(symshape_rule_context* context,
                                                       const symshape_comparison* alternatives, size_t count,
                                                       const char* message) {
  if (!context || (!alternatives && count != 0) || !message) return bad_argument;
  for (const symshape_comparison& given : std::span(alternatives, count)) {
    if (given.kind < SYMSHAPE_COMPARISON_EQUAL || given.kind > SYMSHAPE_COMPARISON_AT_MOST) return bad_argument;
  }
  const std::span comparisons = converted(*context, alternatives, count);
  if (comparisons.size() != count) return SYMSHAPE_OUT_OF_MEMORY;
  context->node.require_any(comparisons, message);
  return SYMSHAPE_OK;
}

SYMSHAPE_API symshape_status symshape_rule_set_shape(symshape_rule_context* context, size_t output, int32_t dtype,
                                                     const symshape_expr* dims, size_t rank) {
  if (!context || (!dims && rank != 0) || !is_dtype(dtype)) return bad_argument;
  const std::span shape = converted(*context, dims, rank);
  if (shape.size() != rank) return SYMSHAPE_OUT_OF_MEMORY;
  context->node.set_output(output, static_cast<DataType>(dtype), shape);
  return SYMSHAPE_OK;
}

SYMSHAPE_API symshape_status symshape_rule_set_tensor(symshape_rule_context* context, size_t output, int32_t dtype,
                                                      const symshape_expr* dims, size_t rank,
                                                      const symshape_expr* elements, size_t count) {
  if (!context || (!dims && rank != 0) || (!elements && count != 0) || !is_dtype(dtype)) return bad_argument;
  const std::span shape = converted(*context, dims, rank);
  const std::span contents = converted(*context, elements, count);
  if (shape.size() != rank || contents.size() != count) return SYMSHAPE_OUT_OF_MEMORY;
  context->node.set_output(output, static_cast<DataType>(dtype), shape, contents);
  return SYMSHAPE_OK;
}

SYMSHAPE_API symshape_status symshape_rule_set_dtype(symshape_rule_context* context, size_t output, int32_t dtype) {
  if (!context || !is_dtype(dtype)) return bad_argument;
  context->node.set_output(output, static_cast<DataType>(dtype));
  return SYMSHAPE_OK;
}

SYMSHAPE_API symshape_status symshape_rule_set_type(symshape_rule_context* context, size_t output, symshape_type type) {
  if (!context) return bad_argument;
  context->node.set_output(output, from_c(type));
  return SYMSHAPE_OK;
}

SYMSHAPE_API symshape_status symshape_rule_fail(symshape_rule_context* context, const char* message) {
  if (!context || !message) return bad_argument;
  context->node.fail(message);
  return SYMSHAPE_OK;
}

}  // extern "C"
}  // namespace symshape::detail::c_api
