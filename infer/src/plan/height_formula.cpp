// The height of a stacking is that of its highest pile. Sizes that are multiples of one formula are counted in that
// unit, so a pile is a vector of counts, and one that has no more of any unit than another pile is never the highest.
#include <algorithm>
#include <functional>

#include "plan/blueprint.hpp"

namespace symshape::detail {
namespace {

constexpr size_t most_sizes_rounded = 3;
constexpr size_t most_units = 256;
constexpr size_t most_piles_at_a_block = 8;
constexpr size_t most_piles_in_the_formula = 3;

class HeightFinder {
 public:
  HeightFinder(const Results& results, const Blueprint& plan) : algebra_(results.algebra), plan_(plan) {}

  ByteCount find() {
    units_.push_back(algebra_.constant(1));
    weights_.push_back(1);
    for (const Blueprint::Bytes& bytes : plan_.sizes) multiples_.push_back(multiple_of(bytes));
    if (units_.size() > most_units || !piles_of_.resize(plan_.blocks.size()) || arena_.failed()) return {};
    Vec<int64_t> highest(arena_);
    Vec<int64_t> piles(arena_);
    for (size_t place = 0; place < plan_.stacking.order().size() && !arena_.failed(); ++place) {
      const uint32_t block = plan_.stacking.order()[place];
      piles.clear();
      for (const uint32_t other : plan_.stacking.beneath(place))
        add_all(piles_of_[other], piles, most_piles_at_a_block);
      if (piles.empty() && !piles.resize(units_.size())) return {};
      const auto [unit, count, padding] = multiples_[plan_.blocks[block].size];
      for (size_t at = 0; at < piles.size(); at += units_.size()) {
        if (std::max(piles[at], piles[at + unit]) > INT64_MAX / 2 - count) return {};
        piles[at + unit] += count;
        piles[at] += padding;
      }
      piles_of_[block] = shared(piles);
      add_all(piles, highest, most_piles_at_a_block);
    }
    // A shorter formula is worth a little room.
    while (highest.size() > units_.size()) {
      const bool is_long = highest.size() > most_piles_in_the_formula * units_.size();
      if (!absorb_one(highest, is_long ? 1e300 : typical_height(highest) / 50)) break;
    }
    return {formula_of(highest), is_bound_};
  }

 private:
  struct Multiple {
    size_t unit = 0;
    int64_t count = 0;
    int64_t padding = 0;  // in the first unit, which is 1
  };

  // Aligned to 16, 4*n is 16 of the unit (n + 3)//4. Among many such, 4 of n and 12 of 1 are far easier to read.
  Multiple multiple_of(const Blueprint::Bytes& bytes) {
    Expr formula = bytes.is_conditional ? max(bytes.formula, 0) : bytes.formula;
    if (formula.constant() || plan_.sizes.size() <= most_sizes_rounded)
      formula = ceil_div(formula, plan_.alignment) * plan_.alignment;
    const int64_t count = formula.is(0) ? 0 : algebra_.content_of(formula);
    const Expr unit = count == 0 ? units_[0] : floor_div(formula, count);
    const int64_t padding = count % plan_.alignment == 0 ? 0 : plan_.alignment - (count & -count);
    is_bound_ = is_bound_ || padding > 0;
    const auto place = static_cast<size_t>(std::ranges::find(units_, unit) - units_.begin());
    if (place == units_.size() && place <= most_units) {
      units_.push_back(unit);
      weights_.push_back(static_cast<double>(std::max<int64_t>(typical(unit), 1)));
    }
    return {place, count, padding};
  }

  int64_t typical(Expr formula) {
    Vec<SymbolId> symbols(arena_);
    algebra_.collect_symbols(formula, symbols);
    for (const SymbolId symbol : symbols) formula = algebra_.substitute(formula, symbol, algebra_.constant(64));
    return formula.constant().value_or(1);
  }

  // Repeated layers have the same piles.
  std::span<const int64_t> shared(std::span<const int64_t> piles) {
    uint64_t hash = 0;
    for (const int64_t count : piles) hash = mix(hash, static_cast<uint64_t>(count));
    if (const auto* found = lists_.find(hash, [&](std::span<const int64_t> other) { return same_items(other, piles); }))
      return *found;
    const std::span<const int64_t> kept = arena_.copy(piles);
    lists_.insert(hash, kept);
    return kept;
  }

  // What `pile` has beyond `other`, at typical sizes.
  double excess(const int64_t* pile, const int64_t* other) const {
    double sum = 0;
    for (size_t unit = 0; unit < units_.size(); ++unit)
      sum += pile[unit] > other[unit] ? static_cast<double>(pile[unit] - other[unit]) * weights_[unit] : 0;
    return sum;
  }

  void add_all(std::span<const int64_t> added, Vec<int64_t>& piles, size_t most) {
    for (size_t at = 0; at < added.size(); at += units_.size()) add(added.subspan(at, units_.size()), piles, most);
  }

  void add(std::span<const int64_t> pile, Vec<int64_t>& piles, size_t most) {
    const size_t width = units_.size();
    const auto covers = [&](const int64_t* a, const int64_t* b) {
      return std::equal(a, a + width, b, std::greater_equal());
    };
    for (size_t at = 0; at < piles.size(); at += width) {
      if (covers(&piles[at], pile.data())) return;
    }
    for (size_t at = piles.size(); at > 0;) {
      at -= width;
      if (covers(pile.data(), &piles[at])) remove(piles, at);
    }
    if (piles.append(pile) && piles.size() > most * width) absorb_one(piles, 1e300);
  }

  void remove(Vec<int64_t>& piles, size_t at) const {
    std::copy(piles.end() - units_.size(), piles.end(), &piles[at]);
    piles.truncate(piles.size() - units_.size());
  }

  double typical_height(std::span<const int64_t> piles) const {
    double height = 0;
    for (size_t at = 0; at < piles.size(); at += units_.size()) {
      double sum = 0;
      for (size_t unit = 0; unit < units_.size(); ++unit) sum += static_cast<double>(piles[at + unit]) * weights_[unit];
      height = std::max(height, sum);
    }
    return height;
  }

  // Takes the pile that sticks out least from another into that one, unless it sticks out further than this.
  bool absorb_one(Vec<int64_t>& piles, double most_excess) {
    const size_t width = units_.size();
    size_t absorbed = 0;
    size_t absorbing = width;
    double least = excess(&piles[0], &piles[width]);
    for (size_t a = 0; a < piles.size(); a += width) {
      for (size_t b = 0; b < piles.size(); b += width) {
        const double loss = a == b ? least : excess(&piles[a], &piles[b]);
        if (loss >= least) continue;
        least = loss;
        absorbed = a;
        absorbing = b;
      }
    }
    if (least > most_excess) return false;
    for (size_t unit = 0; unit < width; ++unit)
      piles[absorbing + unit] = std::max(piles[absorbing + unit], piles[absorbed + unit]);
    remove(piles, absorbed);
    is_bound_ = true;
    return true;
  }

  Expr formula_of(std::span<const int64_t> piles) {
    Expr height = algebra_.constant(0);
    for (size_t at = 0; at < piles.size(); at += units_.size()) {
      Expr sum = algebra_.constant(0);
      for (size_t unit = 0; unit < units_.size(); ++unit)
        sum = piles[at + unit] ? sum + units_[unit] * piles[at + unit] : sum;
      height = at == 0 ? sum : max(height, sum);
    }
    return algebra_.polish(height);
  }

  Algebra& algebra_;
  const Blueprint& plan_;
  Arena& arena_ = plan_.arena;
  Vec<Expr> units_{arena_};
  Vec<double> weights_{arena_};                     // by unit
  Vec<Multiple> multiples_{arena_};                 // by size
  Vec<std::span<const int64_t>> piles_of_{arena_};  // by block: those that end in it, one after another
  HashTable<std::span<const int64_t>> lists_{arena_};
  bool is_bound_ = false;
};

}  // namespace

ByteCount height_formula(const Results& results, const Blueprint& blueprint) {
  if (blueprint.is_fixed) return {results.algebra.constant(blueprint.arena_bytes)};
  return HeightFinder(results, blueprint).find();
}

}  // namespace symshape::detail
