#include "random_formulas.hpp"

#include <algorithm>

namespace symshape::reference {
namespace {

using detail::Relation;

constexpr std::array<detail::Interval, 6> ranges = {
    {{1, INT32_MAX}, {0, INT32_MAX}, {1, 12}, {-9, 9}, {INT64_MIN, INT64_MAX}, {0, INT64_MAX}}};
constexpr std::array<int64_t, 18> constants = {1, 2, 0,  3,  4,  -1, 2,   8,         7,
                                               5, 6, -2, 16, -3, 12, 100, INT64_MAX, INT64_MIN};

Big or_one(const Big& divisor) { return divisor == 0 ? 1 : divisor; }

template <typename Function>
Sample combine(const char* name, Expr expr, const Sample& a, const Sample& b, Function function) {
  Sample result{expr, {}, std::string(name) + "(" + a.recipe + ", " + b.recipe + ")"};
  if (result.recipe.size() > 400) result.recipe = "{" + std::string(expr.text()) + "}";
  for (size_t i = 0; i < point_count; ++i) result.values.push_back(function(a.values[i], b.values[i]));
  return result;
}

Sample difference(const Sample& a, const Sample& b) {
  return combine("sub", a.expr - b.expr, a, b, [](const Big& x, const Big& y) { return x - y; });
}

}  // namespace

// Most values are small, so that equalities and residues hold at some of the points.
void RandomFormulas::add_symbols() {
  uint64_t state = choices_.below(256);
  for (size_t id = 0; id < names.size(); ++id) {
    const bool is_opaque = id + 1 == names.size();
    detail::SymbolRecord record{names[id],
                                is_opaque ? detail::SymbolKind::opaque : detail::SymbolKind::named,
                                is_opaque ? ranges.back() : ranges[choices_.below(ranges.size())],
                                {},
                                {}};
    const bool is_bounded = is_opaque && algebra_.symbol(0).range.low >= 0 && choices_.below(2) == 1;
    if (is_bounded) record.high = pool_[0].expr * 2;
    Sample sample{algebra_.add_symbol(record), {}, std::string(names[id])};
    for (size_t i = 0; i < point_count; ++i) {
      state = state * 6364136223846793005U + 1442695040888963407U;
      const uint64_t spread = i < 16 ? 4 : (i < 30 ? 17 : (i < 38 ? 70 : 1U << 31));
      const int64_t low =
          record.range.low < 0 ? std::max(record.range.low, -static_cast<int64_t>(spread / 2)) : record.range.low;
      Big value = std::min(low + static_cast<int64_t>((state >> 33) % spread), record.range.high);
      if (is_bounded) value = std::min(value, points_[i][0] * 2);
      points_[i].push_back(value);
      sample.values.push_back(value);
    }
    log_ += sample.recipe + " in " + std::to_string(record.range.low) + ".." + std::to_string(record.range.high) +
            (is_bounded ? ", at most 2*a\n" : "\n");
    pool_.push_back(sample);
  }
}

Sample RandomFormulas::constant(int64_t value) {
  return {algebra_.constant(value), std::vector<Big>(point_count, value), std::to_string(value)};
}

Sample RandomFormulas::random_constant() { return constant(constants[choices_.below(constants.size())]); }

Sample RandomFormulas::leaf() {
  const uint32_t kind = choices_.below(8);
  if (kind < 3) return pool_[0];
  if (kind == 7) return random_constant();
  const Sample& earlier = pool_[choices_.below(static_cast<uint32_t>(pool_.size()))];
  return earlier.expr.known() ? earlier : pool_[1];
}

Sample RandomFormulas::formula(int depth) {
  const uint32_t kind = depth > 0 ? choices_.below(16) : 0;
  if (kind < 2) return leaf();
  if (kind == 15) return selection(depth);
  const Sample a = formula(depth - 1);
  const bool divides = kind >= 9;
  const Sample b = choices_.below(divides ? 5 : 2) == 1 ? formula(depth - 1) : random_constant();
  using Value = const Big&;
  switch (kind) {
    case 2:
    case 3: return combine("add", a.expr + b.expr, a, b, [](Value x, Value y) { return x + y; });
    case 4: return difference(a, b);
    case 5:
    case 6: return combine("mul", a.expr * b.expr, a, b, [](Value x, Value y) { return x * y; });
    case 7: return combine("min", min(a.expr, b.expr), a, b, [](Value x, Value y) { return std::min(x, y); });
    case 8: return combine("max", max(a.expr, b.expr), a, b, [](Value x, Value y) { return std::max(x, y); });
    case 9:
    case 10: return combine("mod", mod(a.expr, b.expr), a, b, [](Value x, Value y) { return x % or_one(y); });
    case 11:
      return combine("ceil", ceil_div(a.expr, b.expr), a, b, [](Value x, Value y) { return 0 - (0 - x) / or_one(y); });
    case 12:
      return combine("trunc", algebra_.truncating_div(a.expr, b.expr), a, b,
                     [](Value x, Value y) { return truncated(x, or_one(y)); });
    default: return combine("floor", floor_div(a.expr, b.expr), a, b, [](Value x, Value y) { return x / or_one(y); });
  }
}

Sample RandomFormulas::selection(int depth) {
  const Condition test = condition(depth - 1);
  const bool is_plain = choices_.below(2) == 0;
  const Sample if_true = is_plain ? constant(1) : formula(depth - 1);
  Sample result = is_plain ? constant(0) : formula(depth - 1);
  const Expr flag = algebra_.indicator(test.relation);
  result.expr = is_plain ? flag : algebra_.select(flag, if_true.expr, result.expr);
  result.recipe = "select(" + test.recipe + ", " + if_true.recipe + ", " + result.recipe + ")";
  for (size_t i = 0; i < point_count; ++i) {
    if (test.truths[i]) result.values[i] = if_true.values[i];
  }
  return result;
}

// It is often moved to be tight at some live point, where mistakes of one show.
Condition RandomFormulas::condition(int depth) {
  Sample value = formula(depth);
  if (choices_.below(2) == 1) value = difference(value, formula(depth));
  std::vector<Big> seen;
  for (size_t i = 0; i < point_count; ++i) {
    if (live_[i] && value.values[i].bits() < 60) seen.push_back(value.values[i]);
  }
  if (const uint32_t shift = choices_.below(4); shift > 0 && !seen.empty()) {
    const Big offset = shift == 1 ? *std::min_element(seen.begin(), seen.end()) + choices_.below(2)
                                  : seen[choices_.below(static_cast<uint32_t>(seen.size()))];
    value = difference(value, constant(std::stoll(offset.text())));
  }
  const uint32_t kind = choices_.below(5);
  Condition result{{value.expr, Relation::Kind::nonnegative}, {}, value.recipe};
  if (kind >= 2) result.relation.kind = kind == 4 ? Relation::Kind::nonzero : Relation::Kind::zero;
  result.recipe += kind < 2 ? " >= 0" : (kind == 4 ? " != 0" : " == 0");
  for (size_t i = 0; i < point_count; ++i) {
    result.truths[i] = kind < 2 ? value.values[i] >= 0 : (value.values[i] == 0) == (kind != 4);
  }
  return result;
}

}  // namespace symshape::reference
