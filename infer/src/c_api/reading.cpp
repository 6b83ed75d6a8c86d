// Reads an inference's types, formulas and report.
#include "c_api/bridge.hpp"
#include "results/results.hpp"

namespace symshape::detail::c_api {
namespace {

/// Null if the inference is, or if the index is out of range.
template <typename Item>
const Item* report_item(const symshape_inference* inference, std::span<const Item> (Inference::*list)() const,
                        size_t index) {
  const std::span<const Item> items = inference ? (inference->inference.*list)() : std::span<const Item>();
  return index < items.size() ? &items[index] : nullptr;
}

}  // namespace

extern "C" {

SYMSHAPE_API symshape_status symshape_type_of(const symshape_inference* inference, symshape_id value,
                                              symshape_type* type) {
  if (!inference || value >= inference->model.values.size()) return bad_argument;
  return give(type, to_c(inference->inference.type_of(Value(&inference->model, value))));
}

SYMSHAPE_API symshape_status symshape_get_type(symshape_type type, symshape_type_info* info) {
  const Type found = from_c(type);
  return fill(info, {0, static_cast<int32_t>(found.kind()), static_cast<int32_t>(found.dtype()), found.has_rank(),
                     found.is_exact(), found.dims().size(), to_c(found.element())});
}

SYMSHAPE_API symshape_status symshape_get_dim(symshape_type type, size_t axis, symshape_expr* dim) {
  const std::span<const Expr> dims = from_c(type).dims();
  return axis < dims.size() ? give(dim, to_c(dims[axis])) : bad_argument;
}

SYMSHAPE_API symshape_status symshape_type_text(const symshape_inference* inference, symshape_type type,
                                                const char** text) {
  if (!inference || !text) return bad_argument;
  *text = c_string(inference->inference.text_of(from_c(type)));
  return inference->inference.results().arena.failed() ? SYMSHAPE_OUT_OF_MEMORY : SYMSHAPE_OK;
}

SYMSHAPE_API symshape_status symshape_elements_of(const symshape_inference* inference, symshape_id value,
                                                  symshape_expr* elements, size_t capacity, size_t* count) {
  if (!inference || value >= inference->model.values.size()) return bad_argument;
  return give_list(inference->inference.elements_of(Value(&inference->model, value)), elements, capacity, count);
}

SYMSHAPE_API symshape_status symshape_get_expr(symshape_expr expr, symshape_expr_info* info) {
  const Expr found = from_c(expr);
  const std::optional<int64_t> value = found.constant();
  return fill(info, {0, found.known(), found.is_closed(), value.has_value(), value.value_or(0)});
}

SYMSHAPE_API const char* symshape_expr_text(symshape_expr expr) { return c_string(from_c(expr).text()); }

SYMSHAPE_API symshape_expr symshape_add(symshape_expr a, symshape_expr b) { return to_c(from_c(a) + from_c(b)); }
SYMSHAPE_API symshape_expr symshape_subtract(symshape_expr a, symshape_expr b) { return to_c(from_c(a) - from_c(b)); }
SYMSHAPE_API symshape_expr symshape_multiply(symshape_expr a, symshape_expr b) { return to_c(from_c(a) * from_c(b)); }
SYMSHAPE_API symshape_expr symshape_floor_div(symshape_expr a, symshape_expr b) {
  return to_c(floor_div(from_c(a), from_c(b)));
}
SYMSHAPE_API symshape_expr symshape_mod(symshape_expr a, symshape_expr b) { return to_c(mod(from_c(a), from_c(b))); }
SYMSHAPE_API symshape_expr symshape_min(symshape_expr a, symshape_expr b) { return to_c(min(from_c(a), from_c(b))); }
SYMSHAPE_API symshape_expr symshape_max(symshape_expr a, symshape_expr b) { return to_c(max(from_c(a), from_c(b))); }

SYMSHAPE_API symshape_status symshape_role_of(const symshape_inference* inference, symshape_id node, int32_t* role) {
  if (!inference || node >= inference->model.nodes.size()) return bad_argument;
  return give(role, static_cast<int32_t>(inference->inference.role_of(Node(&inference->model, node))));
}

SYMSHAPE_API symshape_status symshape_may_run(const symshape_inference* inference, symshape_id graph, bool* may_run) {
  if (!inference || graph >= inference->model.graphs.size()) return bad_argument;
  return give(may_run, inference->inference.may_run(Graph(&inference->model, graph)));
}

SYMSHAPE_API symshape_status symshape_get_report(const symshape_inference* inference, symshape_report_info* info) {
  if (!inference) return bad_argument;
  const Inference& found = inference->inference;
  return fill(info, {0, found.symbols().size(), found.requirements().size(), found.assumptions().size(),
                     found.unknowns().size(), found.diagnostics().size()});
}

SYMSHAPE_API symshape_status symshape_get_symbol(const symshape_inference* inference, size_t index,
                                                 symshape_symbol_info* info) {
  const Symbol* symbol = report_item(inference, &Inference::symbols, index);
  if (!symbol) return bad_argument;
  return fill(info, {0, c_string(symbol->name), to_c(symbol->expr), to_c(symbol->low), to_c(symbol->high),
                     symbol->cause ? c_string(symbol->cause->text) : nullptr});
}

SYMSHAPE_API symshape_status symshape_determined_size(const symshape_inference* inference, size_t index,
                                                      symshape_expr* size) {
  if (!inference || index >= inference->inference.symbols().size()) return bad_argument;
  return give(size, to_c(inference->inference.symbols()[index].determined));
}

SYMSHAPE_API symshape_status symshape_get_requirement(const symshape_inference* inference, size_t index,
                                                      symshape_finding* finding) {
  const Requirement* found = report_item(inference, &Inference::requirements, index);
  if (!found) return bad_argument;
  const symshape_id node = found->nodes.empty() ? none : found->nodes[0].index();
  return fill(finding, {0, node, false, found->conditional, c_string(found->text)});
}

SYMSHAPE_API symshape_status symshape_get_assumption(const symshape_inference* inference, size_t index,
                                                     symshape_finding* finding) {
  const Assumption* found = report_item(inference, &Inference::assumptions, index);
  return found ? fill(finding, {0, found->node.index(), false, found->conditional, c_string(found->text)})
               : bad_argument;
}

SYMSHAPE_API symshape_status symshape_get_unknown(const symshape_inference* inference, size_t index,
                                                  symshape_finding* finding) {
  const Unknown* found = report_item(inference, &Inference::unknowns, index);
  return found ? fill(finding, {0, found->node.index(), false, false, c_string(found->text)}) : bad_argument;
}

SYMSHAPE_API symshape_status symshape_deciding_condition(const symshape_inference* inference, size_t index,
                                                         const char** condition) {
  const Unknown* found = report_item(inference, &Inference::unknowns, index);
  return found ? give(condition, c_string(found->deciding_condition)) : bad_argument;
}

SYMSHAPE_API symshape_status symshape_get_diagnostic(const symshape_inference* inference, size_t index,
                                                     symshape_finding* finding) {
  const Diagnostic* found = report_item(inference, &Inference::diagnostics, index);
  if (!found) return bad_argument;
  const bool is_error = found->severity == Diagnostic::Severity::error;
  return fill(finding, {0, found->node.index(), is_error, false, c_string(found->text)});
}

SYMSHAPE_API symshape_status symshape_requirement_alternatives(const symshape_inference* inference, size_t index,
                                                               symshape_comparison* alternatives, size_t capacity,
                                                               size_t* count) {
  const Requirement* found = report_item(inference, &Inference::requirements, index);
  return found ? give_list(found->alternatives, alternatives, capacity, count) : bad_argument;
}

SYMSHAPE_API symshape_status symshape_assumption_alternatives(const symshape_inference* inference, size_t index,
                                                              symshape_comparison* alternatives, size_t capacity,
                                                              size_t* count) {
  const Assumption* found = report_item(inference, &Inference::assumptions, index);
  return found ? give_list(found->alternatives, alternatives, capacity, count) : bad_argument;
}

SYMSHAPE_API symshape_status symshape_diagnostic_kind(const symshape_inference* inference, size_t index,
                                                      int32_t* kind) {
  const Diagnostic* found = report_item(inference, &Inference::diagnostics, index);
  return found ? give(kind, static_cast<int32_t>(found->kind)) : bad_argument;
}

}  // extern "C"
}  // namespace symshape::detail::c_api
