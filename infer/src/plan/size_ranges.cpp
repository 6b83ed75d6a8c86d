#include "plan/size_ranges.hpp"

#include <algorithm>

namespace symshape::detail {

Status SizeRanges::assume(std::span<const SymbolRange> ranges) {
  Algebra& algebra = results_.algebra;
  if (!given_.resize(results_.input_symbol_count)) return {};
  for (const auto& [name, low, high] : ranges) {
    const auto refuse = [&](Code code, std::string_view fault) {
      return Status(code, {"the range ", abridged(name), "=", Decimal(low), ":", Decimal(high), fault});
    };
    const NamedSize* named = results_.input_names.find(name);
    if (!named) return refuse(Code::invalid_argument, " names no symbol of the inputs");
    if (low < 0 || low > high) return refuse(Code::invalid_argument, " must go from 0 or more upwards");
    if (const std::optional<SymbolId> symbol = algebra.as_symbol(named->size)) {
      const Interval inferred = algebra.symbol(*symbol).range;
      if (low < inferred.low || high > inferred.high)
        return refuse(Code::invalid_argument, " goes past the sizes for which the model was inferred");
      given_[*symbol] = {std::max(low, given_[*symbol].low), std::min(high, given_[*symbol].high)};
    }
    for (const Relation bound : {at_least(named->size, low), at_most(named->size, high)}) {
      if (algebra.assume(bound).kind == Lesson::Kind::contradiction)
        return refuse(Code::rejected, " has no size that the model accepts");
    }
  }
  return {};
}

Result<int64_t> SizeRanges::most_bytes(Expr bytes, ValueId value) {
  const TypeNode& type = *results_.type_of(value);
  if (!most_of_type_.resize(results_.types.size())) return arena_.status();
  if (most_of_type_[type.id]) return *most_of_type_[type.id];
  Algebra& algebra = results_.algebra;
  Vec<SymbolId> symbols(arena_);
  algebra.collect_symbols(algebra.polish(bytes), symbols);
  for (const SymbolId id : symbols) {
    const bool is_open = id < given_.size() && given_[id].high == INT64_MAX &&
                         algebra.interval(algebra.symbol_expr(id)).high >=
                             std::min<int64_t>(algebra.symbol(id).range.high, INT32_MAX / 2);
    if (is_open && algebra.symbol(id).range.high >= INT32_MAX / 2) {
      return Status(Code::invalid_argument,
                    {"the bytes of '", abridged(results_.model.values[value].name), "' depend on ",
                     abridged(algebra.symbol(id).name), ", which has no range"});
    }
  }
  const int64_t most = algebra.interval(bytes).high;
  // Multiplying out can lose what the dims show: `(n - 1)*(m - 1)` has `-n`, whose interval pulls the other way.
  Expr bits = algebra.constant(bits_of(type.dtype));
  for (const Expr dim : type.dims) bits = bits * std::max<int64_t>(algebra.interval(results_.upper_bound(dim)).high, 0);
  if (type.is_container()) return std::max<int64_t>(most, 0);
  return most_of_type_[type.id].emplace(
      std::max<int64_t>(std::min(most, ceil_div(bits, 8).constant().value_or(INT64_MAX)), 0));
}

// The first symbol is mostly the batch. The others grow together, and then each in its own way.
int64_t SizeRanges::sample_size(size_t sample, SymbolId symbol) {
  constexpr int64_t together[] = {64, 16, 256};
  constexpr int64_t apart[] = {4, 96, 32};
  const size_t turn = sample + symbol;
  const int64_t size = symbol == 0 && results_.input_symbol_count > 1 && sample != 3 ? 2
                       : sample < std::size(together)                                ? together[sample]
                                                                                     : apart[turn % std::size(apart)];
  const Interval accepted = results_.algebra.interval(results_.algebra.symbol_expr(symbol));
  return std::max(std::min(size + (size < accepted.low && accepted.low < INT32_MAX ? accepted.low : 0), accepted.high),
                  accepted.low);
}

}  // namespace symshape::detail
