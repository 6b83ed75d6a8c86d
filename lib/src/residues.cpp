// One spelling for the floors of a symbol that agree on all the remainders that it may leave. Where H % 32 is 0 or
// above 24, (H + 7)//8 and 2*((H + 15)//16) both become 4*((H + 31)//32), and polishing takes that back.
#include "reasoning.hpp"

namespace symshape::detail::symbolic {
namespace {

// a - (b.divisor/a.divisor)*b, if that is the same for all the remainders. The quotient is exact.
std::optional<int64_t> constant_gap(const ShiftedFloor& a, const ShiftedFloor& b) {
  const Residues& residues = *a.symbol->facts.residues;
  std::optional<int64_t> gap;
  for (int64_t r = residues.first; r < residues.modulus(); ++r) {
    if (!residues.allows(r)) continue;
    const int64_t here = (r + a.offset) / a.divisor - b.divisor / a.divisor * ((r + b.offset) / b.divisor);
    if (gap && here != *gap) return std::nullopt;
    gap = here;
    if (residues.count == 1) break;
  }
  return gap;
}

// The floor by `divisor` that steps up right after the last remainder at which `fine` still has its least value.
ShiftedFloor coarser_candidate(const ShiftedFloor& fine, int64_t divisor) {
  const Residues& residues = *fine.symbol->facts.residues;
  int64_t least = divisor;
  int64_t most = 0;
  for (int64_t r = 0; r < residues.modulus(); ++r) {
    if (residues.allows(r) && r % divisor < least) least = r % divisor;
    if (residues.allows(r) && r % divisor > most) most = r % divisor;
  }
  int64_t last = least;
  for (int64_t r = 0; r < residues.modulus(); ++r) {
    const bool is_level = (r % divisor + fine.offset) / fine.divisor == (least + fine.offset) / fine.divisor;
    if (residues.allows(r) && is_level && r % divisor > last) last = r % divisor;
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
  if (!residues || residues->modulus() % divisor != 0) return {};
  return {symbol, dividend->constant.clamped(), divisor};
}

Poly coarsest_form(const ShiftedFloor& floor) {
  const int64_t modulus = floor.symbol->facts.residues->modulus();
  for (int64_t divisor = modulus; divisor >= floor.divisor; divisor -= floor.divisor) {
    if (modulus % divisor != 0) continue;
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
