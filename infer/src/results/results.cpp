#include "results/results.hpp"

namespace symshape::detail {
namespace {

// A loop's iteration number, for one, has no name unless a dim mentions it.
bool has_only_listed_symbols(const Results& results, Expr formula) {
  if (formula.is_closed()) return true;
  Vec<SymbolId> symbols(results.arena);
  results.algebra.collect_symbols(formula, symbols);
  for (const SymbolId id : symbols) {
    if (!results.find_symbol(id)) return false;
  }
  return formula.known();
}

std::span<const Expr> list_elements(const Results& results, const Contents& contents, size_t count) {
  Vec<Element> elements(results.arena, contents.elements);
  if (contents.unread && !read_integer_elements(results.model, *contents.unread, results.algebra, elements).ok())
    return {};
  if (elements.empty()) elements.resize(count, contents.uniform);
  Vec<Expr> formulas(results.arena);
  bool has_any = false;
  for (const Element element : elements) {
    const bool is_given = has_only_listed_symbols(results, element.integer);
    formulas.push_back(is_given ? element.integer : Expr());
    has_any |= is_given;
  }
  return has_any && formulas.size() == count ? results.arena.copy(formulas.view()) : std::span<const Expr>();
}

}  // namespace

Status Results::verdict() const {
  const bool has_error = !diagnostics.empty() && diagnostics[0].severity == Diagnostic::Severity::error;
  return has_error ? Status(Code::contradiction, {diagnostics[0].text}) : Status();
}

std::span<const Expr> Results::elements_of(ValueId id) const {
  const InferredValue* value = values[id];
  if (!value || !value->contents || !value->type->has_rank || !is_integer(value->type->dtype)) return {};
  const int64_t count = count_up_to(value->type->dims, most_folded_elements(value->type->dtype));
  if (count <= 0 || (value->serial >= element_lists.size() && !element_lists.resize(size_t{value->serial} + 1)))
    return {};
  std::span<const Expr>& list = element_lists[value->serial];
  if (list.empty()) list = list_elements(*this, *value->contents, static_cast<size_t>(count));
  return list;
}

std::span<const Expr> Results::size_elements_of(ValueId id) const {
  const NodeId producer = model.values[id].producer;
  if (producer == none || role_of(producer) != Role::sizes) return {};
  const std::span<const Expr> elements = elements_of(id);
  Vec<SymbolId> mentioned(arena);
  for (const Expr element : elements) {
    if (!element.known()) return {};
    if (!element.is_closed()) algebra.collect_symbols(element, mentioned);
  }
  // A runtime can set an opaque symbol only if it is reported, and if its node is one that surely runs.
  for (const SymbolId symbol_id : mentioned) {
    if (symbol_id < input_symbol_count) continue;
    const Symbol* symbol = find_symbol(symbol_id);
    if (!symbol || !symbol->node || role_of(symbol->node.index()) <= Role::sizes) return {};
  }
  return elements;
}

bool Results::may_run(GraphId graph) const {
  for (; graph != none; graph = model.layouts[graph].parent) {
    if (is_ruled_out[graph]) return false;
  }
  return true;
}

const Symbol* Results::find_symbol(SymbolId id) const {
  return id < place_of_symbol.size() && place_of_symbol[id] != none ? &symbols[place_of_symbol[id]] : nullptr;
}

Expr Results::upper_bound(Expr size) const {
  if (size.is_closed() || !size.known()) return size;
  // The report's bound was found under all facts, those about opaque symbols included.
  const Symbol* symbol = find_symbol(algebra.as_symbol(size).value_or(none));
  const Expr bound = symbol ? symbol->high : algebra.polish(algebra.upper_bound(size));
  return bound.is_closed() ? bound : Expr();
}

}  // namespace symshape::detail
