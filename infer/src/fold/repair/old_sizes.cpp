#include "fold/repair/old_sizes.hpp"

namespace symshape::detail {

OldSizes::OldSizes(const Results& results, std::span<const FreedDim> dims, Arena& arena)
    : algebra_(results.algebra), arena_(arena) {
  for (const FreedDim& dim : dims) {
    const NamedSize* named = results.input_names.find(dim.name);
    const std::optional<SymbolId> symbol = named ? algebra_.as_symbol(named->size) : std::nullopt;
    if (!symbol) continue;
    if (dim.leads_an_input) leading_ |= 1U << freed_.size();
    freed_.push_back({dim.name, *symbol, dim.old_size});
  }
}

OldSizes::Entry OldSizes::entry(Expr size) {
  if (!size.known() || size.constant()) return {size, size};
  const uint64_t hash = mix(1, size.node());
  if (const Entry* found = entries_.find(hash, [&](const Entry& other) { return other.size == size; })) return *found;
  Entry made{size, size};
  Vec<SymbolId> symbols(arena_);
  algebra_.collect_symbols(size, symbols);
  for (size_t i = 0; i < freed_.size(); ++i) {
    if (!symbols.contains(freed_[i].symbol)) continue;
    made.dims |= 1U << i;
    made.old = algebra_.substitute(made.old, freed_[i].symbol, algebra_.constant(freed_[i].old_size));
  }
  entries_.insert(hash, made);
  return made;
}

uint32_t OldSizes::dims_in(Clause clause) {
  uint32_t dims = 0;
  for (const Relation& relation : clause) dims |= dims_in(relation.value);
  return dims;
}

bool OldSizes::pins(Clause clause) {
  // The step keeps the remainder by the usual strides and windows, as a height of 513 must.
  constexpr int64_t step = 256 * 3 * 5 * 7;
  constexpr struct {
    int64_t times;
    int64_t plus;
    int64_t over;
  } probes[] = {{2, 0, 1}, {2, -1, 1}, {1, step, 1}, {1, 0, 2}, {1, 1, 2}};
  const uint32_t dims = dims_in(clause);
  for (const auto [times, plus, over] : probes) {
    for (Relation relation : clause) {
      bool is_other = true;
      for (size_t i = 0; i < freed_.size(); ++i) {
        if ((dims >> i & 1) == 0) continue;
        const Expr size = floor_div(algebra_.constant(freed_[i].old_size) * times + plus, over);
        is_other = is_other && !size.is(0) && !size.is(1) && !size.is(freed_[i].old_size);
        relation.value = algebra_.substitute(relation.value, freed_[i].symbol, size);
      }
      if (is_other && algebra_.holds(relation) != Answer::no) return false;
    }
  }
  return dims != 0;
}

void OldSizes::append_names(Text& text, uint32_t dims) const {
  const char* separator = "";
  for (size_t i = 0; i < freed_.size(); ++i) {
    if ((dims >> i & 1) != 0) text << std::exchange(separator, ", ") << abridged(freed_[i].name);
  }
}

}  // namespace symshape::detail
