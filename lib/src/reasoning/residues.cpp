// One spelling for the floors of a symbol that agree on all the remainders that it may leave. Where H % 32 is 0 or
// above 24, (H + 7)//8 and 2*((H + 15)//16) both become 4*((H + 31)//32), and polishing takes that back.
#include "reasoning/reasoning.hpp"

namespace symshape::detail::symbolic {
namespace {

// a - (b.divisor/a.divisor)*b, if that is the same for all the remainders. The quotient is exact. Where `h % 8` is 0 or
// 7, `(h + 1)//2` is 0 or 4 and `(h + 7)//8` is 0 or 1, so the gap is 0.
std::optional<int64_t> constant_gap(const ShiftedFloor& a, const ShiftedFloor& b) {
  const int64_t ratio = floor_quotient(b.divisor, a.divisor);
  std::optional<int64_t> gap;
  for (const int64_t remainder : a.symbol->facts.residues->members) {
    const int64_t here = a.at(remainder) - ratio * b.at(remainder);
    if (gap && here != *gap) return std::nullopt;
    gap = here;
  }
  return gap;
}

// The floor by `divisor` that steps up right after the last remainder at which `fine` still has its least value.
ShiftedFloor coarser_candidate(const ShiftedFloor& fine, int64_t divisor) {
  const std::span<const int64_t> members = fine.symbol->facts.residues->members;
  int64_t least = divisor;
  int64_t most = 0;
  for (const int64_t member : members) {
    const int64_t remainder = residue_of(member, divisor);
    if (remainder < least) least = remainder;
    if (remainder > most) most = remainder;
  }
  int64_t last = least;
  for (const int64_t member : members) {
    const int64_t remainder = residue_of(member, divisor);
    if (remainder > last && fine.at(remainder) == fine.at(least)) last = remainder;
  }
  return {fine.symbol, last == most ? 0 : divisor - 1 - last, divisor};
}

}  // namespace

Poly ShiftedFloor::poly() const {
  if (divisor == 1) return symbol->self;
  return intern_atom(AtomKind::floor, {symbol->self + offset, constant(*symbol->self->state, divisor)});
}

ShiftedFloor as_shifted_floor(const Atom* atom) {
  if (!atom->is_floor_by_constant() || atom->summary.depth != 1 || atom->arguments[0]->terms.size() != 1) return {};
  const Poly dividend = atom->arguments[0];
  const Atom* symbol = dividend->terms[0].coefficient.is(1) ? dividend->terms[0].linear_atom() : nullptr;
  const Residues* residues = symbol ? symbol->facts.residues : nullptr;
  const int64_t divisor = atom->divisor().clamped();
  if (!residues || residue_of(residues->modulus(), divisor) != 0) return {};
  return {symbol, dividend->constant.clamped(), divisor};
}

Poly coarsest_form(const ShiftedFloor& floor) {
  const int64_t modulus = floor.symbol->facts.residues->modulus();
  for (int64_t divisor = modulus; divisor >= floor.divisor; divisor -= floor.divisor) {
    if (residue_of(modulus, divisor) != 0) continue;
    const ShiftedFloor coarse = coarser_candidate(floor, divisor);
    if (const auto gap = constant_gap(floor, coarse)) return coarse.poly() * (divisor / floor.divisor) + *gap;
  }
  return floor.poly();
}

std::optional<int64_t> refine(ShiftedFloor& floor, int64_t factor) {
  const int64_t divisor = floor.divisor / factor;
  const ShiftedFloor fine{floor.symbol, floor.offset % divisor, divisor};
  const auto gap = constant_gap(fine, floor);
  if (gap) floor = fine;
  return gap;
}

}  // namespace symshape::detail::symbolic
