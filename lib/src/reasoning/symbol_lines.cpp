// Writes the values that one symbol may take as the clauses that a person would write.
#include "reasoning/reasoning.hpp"

namespace symshape::detail::symbolic {
namespace {

constexpr size_t most_listed_values = 8;

Poly remainder_of(Poly value, int64_t modulus) { return value - floor_by(value, modulus) * modulus; }

// The allowed remainder that follows the only gap in their cycle. Nothing if there are several gaps.
std::optional<int64_t> start_of_only_run(const Residues& residues) {
  std::optional<int64_t> start;
  for (const int64_t member : residues.members) {
    if (residues.allows(member - 1)) continue;
    if (start) return std::nullopt;
    start = member;
  }
  return start;
}

// Of a symbol that is known to lie above `low`, `x == low` reads better than `x <= low`.
Claim up_to(Poly symbol, int64_t high, int64_t least) {
  return high == least ? Claim{symbol - high, Claim::Kind::zero} : nonnegative(-symbol + high);
}

}  // namespace

// `h % 4 in (0, 3)`, `h % 4 != 1`, or for a long run of remainders `(h + 15) % 32 <= 15`.
void add_residue_claims(Vec<Claim>& alternatives, const Atom* symbol, const Residues& residues) {
  const int64_t modulus = residues.modulus();
  const int64_t count = std::ssize(residues.members);
  const std::optional<int64_t> start = start_of_only_run(residues);
  const Poly remainder = remainder_of(symbol->self, modulus);
  if (count > 1 && count == modulus - 1) {
    alternatives.push_back({remainder - residue_of(*start - 1, modulus), Claim::Kind::nonzero});
  } else if (start && residues.members.size() > most_listed_values) {
    const bool ends_cycle = *start + count == modulus;
    alternatives.push_back(
        nonnegative(ends_cycle ? remainder - *start
                               : -remainder_of(symbol->self + residue_of(-*start, modulus), modulus) + (count - 1)));
  } else {
    for (const int64_t member : residues.members) alternatives.push_back({remainder - member, Claim::Kind::zero});
  }
}

// The stretches 1 to 4, and 5 onward with some remainders, give `h % 32 in (0, 29, 30, 31) or h <= 4`.
Vec<std::span<const Claim>> clauses_for_stretches(const Atom* symbol, std::span<const Stretch> stretches) {
  const Poly value = symbol->self;
  Arena& arena = arena_of(value);
  Vec<std::span<const Claim>> clauses(arena);
  Vec<Claim> alternatives(arena);
  const auto end_clause = [&] {
    clauses.push_back(arena.copy(alternatives.view()));
    alternatives.clear();
  };

  int64_t next = next_in_stretches(stretches, stretches[0].low);
  const int64_t least = next;
  for (; alternatives.size() < most_listed_values && next < stretches.back().high;
       next = next_in_stretches(stretches, next + 1)) {
    alternatives.push_back({value - next, Claim::Kind::zero});
  }
  if (alternatives.size() < most_listed_values && next_in_stretches(stretches, next) == next &&
      next == stretches.back().high) {
    alternatives.push_back({value - next, Claim::Kind::zero});
    end_clause();
    return clauses;
  }
  alternatives.clear();

  for (size_t i = 0; i < stretches.size(); ++i) {
    const Stretch& stretch = stretches[i];
    const int64_t gap = i == 0 ? 0 : stretch.low - stretches[i - 1].high - 1;
    if (gap == 1) alternatives.push_back({value - (stretch.low - 1), Claim::Kind::nonzero});
    if (gap > 1) {
      alternatives.push_back(up_to(value, stretches[i - 1].high, least));
      alternatives.push_back(nonnegative(value - next_in_stretches(stretches, stretch.low)));
    }
    if (gap > 0) end_clause();
    if (!stretch.residues || stretch.residues->modulus() == 1) continue;
    add_residue_claims(alternatives, symbol, *stretch.residues);
    if (i > 0) alternatives.push_back(up_to(value, stretches[i - 1].high, least));
    if (i + 1 < stretches.size())
      alternatives.push_back(nonnegative(value - next_in_stretches(stretches, stretches[i + 1].low)));
    end_clause();
  }
  return clauses;
}

}  // namespace symshape::detail::symbolic
