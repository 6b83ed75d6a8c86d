#include "generate/header_facts.hpp"

#include <algorithm>

#include "symshape/detail/formula_text.hpp"

namespace symshape::detail {
namespace {

std::span<const Interval> header_ranges(const Results& results, const Blueprint& plan) {
  const std::span ranges = plan.arena.make_array<Interval>(results.input_symbol_count);
  for (SymbolId id = 0; id < ranges.size(); ++id) {
    const Interval inferred = results.algebra.symbol(id).range;
    const Interval given = id < plan.ranges.size() ? plan.ranges[id] : Interval();
    ranges[id] = {std::max(inferred.low, given.low), std::min(inferred.high, given.high)};
  }
  return ranges;
}

std::span<const std::string_view> header_symbol_names(const Results& results, Arena& arena) {
  const std::span names = arena.make_array<std::string_view>(results.symbols.size());
  CNames identifiers(arena);
  for (size_t i = 0; i < names.size(); ++i)
    names[i] = (Text(arena) << "@_SIZE_" << identifiers.make(results.symbols[i].name)).keep();
  return names;
}

class HeaderSurvey {
 public:
  using Id = HeaderFacts::Id;

  explicit HeaderSurvey(HeaderFacts& facts) : facts_(facts) {}

  void survey() {
    facts_.list_ends.push_back(0);
    list_values();
    for (const ValueId id : facts_.values) facts_.dims_of.push_back(dims_of(id));
    for (const Symbol& symbol : results_.symbols.view().subspan(results_.input_symbol_count)) {
      const Expr high = results_.upper_bound(symbol.expr);
      const Expr bounds[] = {symbol.low, high.known() ? high : results_.algebra.constant(INT64_MAX)};
      facts_.bounds_of.push_back(list_of(bounds));
    }
    if (!plan_.is_fixed) list_factors();
    // Requirements were derived under the assumptions, so a broken one means nothing unless those hold.
    for (const bool is_requirement : {false, true}) {
      for (const Check& check : results_.checks) {
        if ((check.requirement != nullptr) == is_requirement) add_condition(check);
      }
    }
    find_doubtful_dims();
    formulas_.place();
  }

 private:
  void list_values() {
    Vec<bool> is_listed(arena_);
    if (!is_listed.resize(model_.values.size())) return;
    const auto add = [&](ValueId id) { is_listed[id] = facts_.values.push_back(id); };
    for (const PlannedValue& planned : plan_.storage.values) add(planned.value);
    for (const ValueId id : plan_.unsized) is_listed[id] = true;
    for (ValueId id = 0; id < model_.values.size(); ++id) {
      const NodeId producer = model_.values[id].producer;
      if (is_listed[id] || producer == none || !results_.type_of(id) || results_.role_of(producer) != Role::sizes)
        continue;
      add(id);
      facts_.elements_of.push_back(list_of(results_.elements_of(id)));
    }
    facts_.values.append(plan_.unsized);
    for (ValueId id = 0; id < model_.values.size(); ++id) {
      if (!is_listed[id] && results_.type_of(id)) add(id);
    }
  }

  int64_t dims_of(ValueId id) {
    const TypeNode* type = results_.type_of(id);
    return type && type->has_rank ? list_of(type->dims) : 0;
  }

  int64_t list_of(std::span<const Expr> list) {
    Vec<Id> items(arena_);
    uint64_t hash = 0;
    for (const Expr formula : list) {
      if (items.push_back(formulas_.keep(formulas_.add(formula)))) hash = mix(hash, uint64_t{items.back()} + 1);
    }
    if (arena_.failed()) return 0;
    const uint32_t* found =
        lists_.find(hash, [&](uint32_t other) { return same_items(items_of(other), items.view()); });
    if (found) return *found;
    const auto number = static_cast<uint32_t>(facts_.list_ends.size());
    facts_.list_items.append(items);
    facts_.list_ends.push_back(std::ssize(facts_.list_items));
    lists_.insert(hash, number);
    return number;
  }

  std::span<const Id> items_of(size_t list) const {
    return {facts_.list_items.data() + facts_.list_ends[list - 1], facts_.list_items.data() + facts_.list_ends[list]};
  }

  // A tensor's factors are mostly its dims, which are listed anyway. That is far less code than each product.
  void list_factors() {
    if (!facts_.factors_of.resize(plan_.sizes.size()) || !facts_.bits_of_element.resize(plan_.sizes.size())) return;
    for (size_t i = 0; i < plan_.block_of.size(); ++i) {
      const uint32_t size = plan_.blocks[plan_.block_of[i]].size;
      if (facts_.factors_of[size] != 0) continue;
      const TypeNode& type = *results_.type_of(plan_.storage.values[i].value);
      Vec<Expr> factors(arena_);
      for (const Expr dim : type.dims) factors.push_back(results_.upper_bound(dim));
      if (type.is_container()) factors.push_back(plan_.sizes[size].formula);
      facts_.factors_of[size] = list_of(factors);
      facts_.bits_of_element[size] = type.is_container() ? 8 : bits_of(type.dtype);
    }
  }

  void add_condition(const Check& check) {
    const std::span<const Comparison> comparisons = comparisons_of(results_.algebra, check.clause);
    const std::span alternatives = arena_.make_array<HeaderFacts::Alternative>(comparisons.size());
    for (size_t i = 0; i < alternatives.size(); ++i) {
      const auto& [left, kind, right] = alternatives[i] = {formulas_.add(comparisons[i].left), comparisons[i].kind,
                                                           formulas_.add(comparisons[i].right)};
      if (arena_.failed()) return;
      for (const Id side : {left, right}) {
        if (formulas_.may_fail(side)) formulas_.keep(side);
      }
      if (kind == Comparison::Kind::at_most && !formulas_.may_fail(left) && !formulas_.may_fail(right) &&
          formulas_.range_of(left).high <= formulas_.range_of(right).low)
        return;
    }
    facts_.conditions.push_back({&check, alternatives});
  }

  // A formula in a subgraph that does not run may give anything.
  void find_doubtful_dims() {
    Vec<bool> is_seen(arena_);
    for (size_t i = 0; i < facts_.values.size() && !arena_.failed(); ++i) {
      if (model_.values[facts_.values[i]].graph != main_graph || facts_.dims_of[i] == 0) continue;
      for (const Id dim : items_of(static_cast<size_t>(facts_.dims_of[i]))) {
        if (formulas_.range_of(dim).low >= 0 || (dim >= is_seen.size() && !is_seen.resize(dim + 1))) continue;
        if (!std::exchange(is_seen[dim], true)) facts_.doubtful_dims.push_back(dim);
      }
    }
  }

  HeaderFacts& facts_;
  const Results& results_ = facts_.results;
  const ModelData& model_ = results_.model;
  const Blueprint& plan_ = facts_.plan;
  CFormulas& formulas_ = facts_.formulas;
  Arena& arena_ = facts_.arena;
  HashTable<uint32_t> lists_{arena_};
};

}  // namespace

HeaderFacts::HeaderFacts(const Results& inferred, const Blueprint& blueprint)
    : results(inferred),
      plan(blueprint),
      ranges(header_ranges(inferred, blueprint)),
      symbol_names(header_symbol_names(inferred, arena)),
      formulas(inferred, arena, ranges, symbol_names) {
  if (!arena.failed()) HeaderSurvey(*this).survey();
}

}  // namespace symshape::detail
