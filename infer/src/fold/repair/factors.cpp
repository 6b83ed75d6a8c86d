#include "fold/repair/factors.hpp"

#include <bit>

namespace symshape::detail {

bool AxisFactors::regroup(std::span<const Expr> from, std::span<const Expr> old_dims, Vec<Expr>& dims) {
  pending_.clear();
  for (size_t axis = from.size(); axis-- > 0;) {
    if (old_.of(from[axis]).is(1) && !from[axis].is(1)) return false;
    if (!from[axis].is(1)) pending_.push_back(from[axis]);
  }
  while (dims.size() < old_dims.size() && !arena_.failed()) {
    Vec<Expr> taken(arena_);
    if (!take(old_dims[dims.size()], taken)) {
      if (!taken.empty() || !split_free(old_dims.subspan(dims.size()), dims)) return false;
      continue;
    }
    Expr size = algebra_.constant(1);
    for (const Expr factor : taken) size = size * factor;
    size = algebra_.simplify(size);
    if (taken.size() > 1 && old_.is_free(size)) remember(size, taken);
    dims.push_back(size);
  }
  return pending_.empty() && !arena_.failed();
}

// It stops at a free factor that reaches past what is wanted.
bool AxisFactors::take(Expr wanted, Vec<Expr>& taken) {
  constexpr size_t most_steps = 256;
  for (size_t step = 0; !wanted.is(1); ++step) {
    if (pending_.empty() || step == most_steps) return false;
    const Expr factor = pending_.back();
    if (const Expr rest = whole_quotient(wanted, old_.of(factor)); rest.known()) {
      taken.push_back(factor);
      pending_.pop_back();
      wanted = rest;
    } else if (const Merge* merge = find_merge(factor); merge && !merge->factors.empty()) {
      pending_.pop_back();
      for (size_t i = merge->factors.size(); i-- > 0;) pending_.push_back(merge->factors[i]);
    } else if (old_.is_free(factor)) {
      return false;
    } else if (const Expr left = whole_quotient(factor, wanted); left.known()) {
      taken.push_back(wanted);
      pending_.back() = left;
      return true;
    } else {
      // Fixed neighbours may be cut anywhere, as [4, 6] is into [6, 4].
      pending_.pop_back();
      if (pending_.empty() || old_.is_free(pending_.back())) {
        taken.push_back(factor);
        return false;
      }
      pending_.back() = pending_.back() * factor;
    }
  }
  return true;
}

// Cuts the next factor into windows: all of its parts but one keep their size. The last may go on into later factors.
bool AxisFactors::split_free(std::span<const Expr> old_dims, Vec<Expr>& dims) {
  if (pending_.empty()) return false;
  const Expr factor = pending_.back();
  const Expr count = old_dims[0];
  const Expr window = whole_quotient(old_.of(factor), count);
  if (!window.constant() || !count.constant() || find_merge(factor) || !std::has_single_bit(old_.dims_in(factor)))
    return false;
  if (frees_last_part_.ask()) {
    pending_.back() = floor_div(factor, count);
    return dims.push_back(count);
  }
  pending_.back() = window;
  return dims.push_back(floor_div(factor, window));
}

Expr AxisFactors::whole_quotient(Expr a, Expr b) const {
  const std::optional<int64_t> x = a.constant();
  const std::optional<int64_t> y = b.constant();
  if (x && y) return *x > 0 && *y > 0 && *x % *y == 0 ? algebra_.constant(*x / *y) : Expr();
  return algebra_.exact_quotient(a, b);
}

AxisFactors::Merge* AxisFactors::find_merge(Expr size) const {
  Merge* const* found = merges_.find(mix(1, size.node()), [&](const Merge* merge) { return merge->size == size; });
  return found ? *found : nullptr;
}

void AxisFactors::remember(Expr size, std::span<const Expr> factors) {
  Vec<Expr> plain(arena_);
  const auto append = [&](Expr factor) {
    if (plain.empty() || old_.is_free(factor) || old_.is_free(plain.back())) {
      plain.push_back(factor);
    } else {
      plain.back() = plain.back() * factor;
    }
  };
  for (const Expr factor : factors) {
    const Merge* inner = find_merge(factor);
    for (const Expr part : inner && !inner->factors.empty() ? inner->factors : std::span(&factor, 1)) append(part);
  }
  if (Merge* earlier = find_merge(size)) {
    if (!same_items(earlier->factors, plain.view())) earlier->factors = {};
  } else if (Merge* merge = arena_.make<Merge>(size, arena_.copy(plain.view()))) {
    merges_.insert(mix(1, size.node()), merge);
  }
}

}  // namespace symshape::detail
