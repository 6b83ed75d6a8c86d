// Every step here replaces a set of clauses by an equivalent one.
#include "symshape/detail/solved_form.hpp"

#include "reasoning/reasoning.hpp"

namespace symshape::detail {
namespace symbolic {
namespace {

// Each line is tested against the others, which takes quadratic time.
constexpr size_t most_compared_lines = 48;

using Sources = std::span<const uint32_t>;

struct SolvedLine {
  std::span<const Claim> alternatives;
  Sources sources;
  uint64_t mask = 0;
  bool is_limit = false;  // a bound on one symbol, or its residues
  bool is_dropped = false;
};

// One part of a given clause that is a limit on one symbol.
struct LimitSource {
  SymbolLimits limits;
  Sources sources;
  size_t next = 0;  // of the same symbol; 0 at the end
};

struct MergedLimits {
  const Atom* symbol = nullptr;
  Interval range;
  const Residues* residues = nullptr;
  size_t first = 0;
  size_t last = 0;
};

class ClauseSolver {
 public:
  explicit ClauseSolver(AlgebraState& state) : state_(state), arena_(state.arena) {}

  void add(const SolvedLine& line) { add_parts(line.alternatives, line.sources, 0); }

  Vec<SolvedLine> finish() {
    solve_single_symbols();
    for (const MergedLimits& merged : merged_) add_limit_lines(merged);
    polish_others();
    if (lines_.size() <= most_compared_lines && !was_split_) {
      const bool keeps_limits = needs_limits();
      // A line that has lost an alternative may imply one that was looked at before.
      for (bool again = true; std::exchange(again, false);) {
        for (size_t i = lines_.size(); i-- > 0;) {
          SolvedLine& line = lines_[i];
          const size_t count = line.alternatives.size();
          if (!line.is_dropped && (!keeps_limits || !line.is_limit)) compare_with_others(line);
          again = again || (!line.is_dropped && line.alternatives.size() < count);
        }
      }
    }
    Vec<SolvedLine> kept(arena_);
    for (const SolvedLine& line : lines_) {
      if (!line.is_dropped) kept.push_back(line);
    }
    return kept;
  }

  /// Whether a line fell into parts, which a further round must merge and compare.
  bool was_split() const { return was_split_; }

 private:
  enum class Side : uint8_t { low, high, both, residues };

  // A minimum that is not negative is several clauses, and a maximum several alternatives.
  void add_parts(std::span<const Claim> clause, Sources source, int depth) {
    const bool is_inequality = clause.size() == 1 && clause[0].kind == Claim::Kind::nonnegative;
    const Term* max0 = is_inequality && depth < 2 ? linear_term(clause[0].value, AtomKind::max0) : nullptr;
    Vec<Claim> parts(arena_);
    if (max0) {
      for (const Poly value : extremum_values(clause[0].value, *max0)) parts.push_back(nonnegative(tighten(value)));
    }
    if (parts.empty() || parts.contains(nonnegative({}))) return add_part(clause, source);
    if (max0->coefficient.is_positive()) return add_part(parts.view(), source);
    for (const Claim& part : parts) add_parts({&part, 1}, source, depth + 1);
  }

  void add_part(std::span<const Claim> clause, Sources source) {
    // Without its floor, a bound needs no walk through a period.
    const bool is_bound = clause.size() == 1 && clause[0].kind == Claim::Kind::nonnegative;
    const Claim bound = nonnegative(is_bound && periodic_symbol(clause[0].value) ? tighten(clause[0].value) : Poly());
    if (merge(periodic_limits(bound.value.varies() ? std::span(&bound, 1) : clause), source)) return;
    others_.push_back({arena_.copy(clause), source});
  }

  // Clauses on one symbol that are more than a bound or residues are solved together, under that symbol's limits.
  void solve_single_symbols() {
    Vec<const Atom*> symbols(arena_);
    for (const SolvedLine& line : others_) {
      const Atom* symbol = symbol_of_clause(line.alternatives);
      if (symbol && symbols.size() < most_compared_lines && !symbols.contains(symbol)) symbols.push_back(symbol);
    }
    for (const Atom* symbol : symbols) solve_symbol(symbol);
  }

  void solve_symbol(const Atom* symbol) {
    const Trial trial(state_);
    const size_t place = symbol->id() < place_of_.size() ? place_of_[symbol->id()] : 0;
    if (place != 0 && !learn(SymbolLimits{symbol, merged_[place - 1].range, merged_[place - 1].residues})) return;
    Vec<uint32_t> sources(arena_);
    size_t kept = 0;
    for (const SolvedLine& line : others_) {
      const SymbolLimits limits =
          symbol_of_clause(line.alternatives) == symbol ? limits_from(line.alternatives) : SymbolLimits();
      const Algebra::Mark before = mark_facts(state_);
      const Interval range = symbol->facts.range;
      const bool is_solved = limits.symbol && limits.says_all();
      if (!is_solved || !learn(limits)) {
        roll_back_facts(state_, before);
        others_[kept++] = line;
        continue;
      }
      // The ends are limits like any other, and so are the residues once a single stretch is left.
      SymbolLimits ends{symbol, {}, limits.exact ? limits.residues : nullptr, true};
      if (limits.range.low > range.low) ends.range.low = limits.range.low;
      if (limits.range.high < range.high) ends.range.high = limits.range.high;
      if (!merge(ends, line.sources)) others_[kept++] = line;
      if (!limits.exact) sources.append(line.sources);
    }
    others_.truncate(kept);
    const std::span<const Stretch> stretches = symbol->facts.stretches;
    if (stretches.empty() || sources.empty()) return;
    for (const std::span<const Claim> clause : clauses_for_stretches(symbol, stretches))
      add_line(clause, arena_.copy(sources.view()), true);
  }

  bool merge(const SymbolLimits& limits, Sources source) {
    if (!limits.exact || !place_of_.resize(state_.symbols.size())) return false;
    size_t& place = place_of_[limits.symbol->id()];
    MergedLimits merged = place != 0 ? merged_[place - 1] : MergedLimits{limits.symbol, {}, nullptr, parts_.size()};
    merged.residues = intersect(arena_, merged.residues, limits.residues);
    if (limits.residues && (!merged.residues || merged.residues->members.empty())) return false;
    if (limits.range.low > merged.range.low) merged.range.low = limits.range.low;
    if (limits.range.high < merged.range.high) merged.range.high = limits.range.high;
    if (!parts_.push_back({limits, source}) || !merged_.reserve(merged_.size() + 1)) return false;
    if (place != 0) parts_[merged.last].next = parts_.size() - 1;
    merged.last = parts_.size() - 1;
    if (place == 0) {
      merged_.push_back(merged);
      place = merged_.size();
    }
    merged_[place - 1] = merged;
    return true;
  }

  Sources sources_of(const MergedLimits& merged, Side side) {
    Vec<uint32_t> sources(arena_);
    size_t decisive = 0;
    size_t at = merged.first;
    do {
      const auto& [limits, own_sources, next] = parts_[at];
      const bool on_low = (side == Side::low || side == Side::both) && limits.range.low != INT64_MIN;
      const bool on_high = (side == Side::high || side == Side::both) && limits.range.high != INT64_MAX;
      const bool on_residues = side == Side::residues && limits.residues;
      const bool is_repeat = !sources.empty() && sources.back() == own_sources[0];
      const bool decides =
          (on_low && limits.range.low == merged.range.low) || (on_high && limits.range.high == merged.range.high);
      if (decides || on_residues) decisive = is_repeat ? sources.size() - 1 : sources.size();
      if (on_low || on_high || on_residues) sources.append(own_sources.subspan(is_repeat ? 1 : 0));
      at = next;
    } while (at != 0);
    for (size_t i = decisive; i > 0 && i < sources.size(); --i) std::swap(sources[i], sources[i - 1]);
    return arena_.copy(sources.view());
  }

  void add_line(std::span<const Claim> alternatives, Sources sources, bool is_limit) {
    SolvedLine line{arena_.copy(alternatives), sources, 0, is_limit};
    for (const Claim& claim : alternatives) {
      if (!claim.value) return;
      line.mask |= claim.value->summary.mask;
    }
    lines_.push_back(line);
  }

  void add_limit(const MergedLimits& merged, Side side, Claim claim) {
    if (!confirm(claim)) add_line({&claim, 1}, sources_of(merged, side), true);
  }

  void add_limit_lines(const MergedLimits& merged) {
    const Poly symbol = merged.symbol->self;
    const auto [low, high] = merged.residues ? snapped(merged.range, *merged.residues) : merged.range;
    const Interval given = interval_of(merged.symbol);
    if (low == high || (low == given.high && high == INT64_MAX) || (high == given.low && low == INT64_MIN)) {
      add_limit(merged, Side::both, {symbol - (low == INT64_MIN ? high : low), Claim::Kind::zero});
    } else {
      if (low != INT64_MIN) add_limit(merged, Side::low, nonnegative(symbol - low));
      if (high != INT64_MAX) add_limit(merged, Side::high, nonnegative(-symbol + high));
    }
    if (merged.residues && merged.residues->modulus() > 1) add_residue_line(merged);
  }

  void add_residue_line(const MergedLimits& merged) {
    Vec<Claim> alternatives(arena_);
    add_residue_claims(alternatives, merged.symbol, *merged.residues);
    add_line(alternatives.view(), sources_of(merged, Side::residues), true);
  }

  // H//8 == W//8 reads better as H == W, and a remainder is 0 rather than at most 0.
  static Claim polished(Claim claim) {
    if (claim.kind == Claim::Kind::nonnegative && linear_term(claim.value, AtomKind::floor) &&
        prove_nonnegative(-claim.value))
      claim.kind = Claim::Kind::zero;
    Poly best = restore_symbols(claim.value);
    for (const Atom* atom : atoms_of(claim.value)) {
      if (!symbol_behind(atom)) continue;
      const Poly scaled = restore_symbols(claim.value * atom->divisor());
      if (scaled && scaled->summary.weight < best->summary.weight) best = scaled;
    }
    return {best, claim.kind};
  }

  // The limits stay, so the other clauses may be simplified under them.
  void polish_others() {
    if (others_.empty()) return;
    const Trial trial(state_);
    for (const SolvedLine& line : lines_) {
      const Algebra::Mark before = mark_facts(state_);
      if (!learn_clause(state_, line.alternatives)) roll_back_facts(state_, before);
    }
    for (const SolvedLine& line : others_) {
      Vec<Claim> open(arena_);
      bool is_implied = false;
      for (const Claim& claim : line.alternatives) {
        const Claim plain = reduce(claim);
        const Answer answer = decide(plain);
        is_implied = is_implied || answer == Answer::yes;
        if (answer == Answer::unknown) open.push_back(polished(plain));
      }
      if (!is_implied && (open.size() != 1 || !add_conjuncts(reduce(open[0]), line.sources)))
        add_line(open.empty() ? line.alternatives : open.view(), line.sources, false);
    }
  }

  // A clause that the limits have left one alternative may now fall into plainer ones. They stay, like the limits.
  bool add_conjuncts(Claim claim, Sources sources) {
    if (!claim.value.varies() || symbol_of_clause({&claim, 1}) || conjuncts_of(claim).empty()) return false;
    const Algebra::Mark before = mark_facts(state_);
    Vec<Claim> parts(arena_);
    if (!learn_in_parts(claim, parts)) {
      roll_back_facts(state_, before);
      return false;
    }
    for (const Claim& part : parts) add_line({&part, 1}, sources, false);
    was_split_ = true;
    return true;
  }

  // The limits come first, so they can keep a later line's divisor from being 0.
  bool needs_limits() const {
    for (const SolvedLine& line : lines_) {
      for (const Claim& claim : line.alternatives) {
        if (!line.is_limit && may_divide_by_zero(claim.value)) return true;
      }
    }
    return false;
  }

  void compare_with_others(SolvedLine& line) {
    // Of a symbol's limits, only the residues can imply another one.
    const auto is_related = [&](const SolvedLine& other) {
      return &other != &line && !other.is_dropped && (other.mask & line.mask) != 0;
    };
    bool is_worth_trying = false;
    for (const SolvedLine& other : lines_) {
      const bool may_imply = !line.is_limit || !other.is_limit || !is_residue_line(line);
      is_worth_trying = is_worth_trying || (is_related(other) && may_imply);
    }
    if (!is_worth_trying) return;
    const Trial trial(state_);
    for (const SolvedLine& other : lines_) {
      if (is_related(other) && !learn_clause(state_, other.alternatives)) return;
    }
    if (!line.is_limit) {
      Vec<Claim> alternatives(arena_, line.alternatives);
      prune_alternatives(state_, alternatives, true);
      line.alternatives = arena_.copy(alternatives.view());
    }
    for (const Claim& claim : line.alternatives) line.is_dropped = line.is_dropped || !learn(negated(claim));
  }

  static bool is_residue_line(const SolvedLine& line) {
    return !line.alternatives.empty() && line.alternatives[0].value->summary.depth > 0;
  }

  AlgebraState& state_;
  Arena& arena_;
  Vec<LimitSource> parts_{arena_};
  Vec<MergedLimits> merged_{arena_};
  Vec<size_t> place_of_{arena_};  // by symbol: its index in merged_, plus 1
  Vec<SolvedLine> others_{arena_};
  Vec<SolvedLine> lines_{arena_};
  bool was_split_ = false;
};

// A clause that has lost alternatives may have become a limit on one symbol.
bool has_unmerged_limit(const Vec<SolvedLine>& lines) {
  for (const SolvedLine& line : lines) {
    const SymbolLimits limits = line.is_limit ? SymbolLimits() : limits_from(line.alternatives);
    if (limits.says_all()) return true;
  }
  return false;
}

Vec<SolvedLine> lines_of(Arena& arena, std::span<const Clause> clauses) {
  Vec<SolvedLine> lines(arena);
  for (uint32_t i = 0; i < clauses.size(); ++i) {
    Vec<Claim> alternatives(arena);
    bool is_known = true;
    for (const Relation& relation : clauses[i]) {
      is_known = is_known && relation.value.known();
      alternatives.push_back(claim_of(relation));
    }
    const SolvedLine line{arena.copy(alternatives.view()), arena.copy(std::span(&i, 1))};
    if (is_known && !arena.failed()) lines.push_back(line);
  }
  return lines;
}

}  // namespace
}  // namespace symbolic

void solve_clauses(Algebra& algebra, std::span<const Clause> clauses, Vec<SolvedClause>& solved) {
  constexpr int most_rounds = 8;
  if (!algebra.state() || clauses.empty()) return;
  Arena& arena = algebra.arena();
  Vec<symbolic::SolvedLine> lines = symbolic::lines_of(arena, clauses);
  for (int round = 0; round < most_rounds && !arena.failed(); ++round) {
    symbolic::ClauseSolver solver(*algebra.state());
    for (const symbolic::SolvedLine& line : lines) solver.add(line);
    lines = solver.finish();
    if (!solver.was_split() && !symbolic::has_unmerged_limit(lines)) break;
  }
  for (const symbolic::SolvedLine& line : lines) {
    const Clause clause = symbolic::keep_clause(arena, line.alternatives);
    if (!arena.failed()) solved.push_back({clause, line.sources});
  }
}

}  // namespace symshape::detail
