// What rules demand of sizes: equality, bounds, divisibility and broadcasting.
#include "context/context.hpp"
#include "engine/engine.hpp"

namespace symshape::detail {

bool Context::try_require(Clause alternatives) {
  for (const Relation& relation : alternatives) {
    const std::optional<int64_t> value = relation.value.constant();
    if (value ? is_satisfied(relation.kind, *value) : !relation.value.known()) return true;
  }
  return !usable() || engine_.require(node_id_, alternatives);
}

void Context::require(Clause alternatives, Words expected) {
  if (!try_require(alternatives)) fail(Diagnostic::Kind::sizes) << expected;
}

void Context::runtime_needs(std::initializer_list<Relation> alternatives, Words refusal) {
  if (by_specification() || !usable()) return;
  for (const Relation& relation : alternatives) {
    // Only sizes that are set can be refused, so no proof is tried.
    const std::optional<int64_t> value = algebra().simplify(relation.value).constant();
    if (!value || is_satisfied(relation.kind, *value)) return;
  }
  Text text(arena_);
  describe_operator(describe_node(text, model(), node_id_) << " (", model().operators[node_.op]);
  engine_.ledger.add_warning(Diagnostic::Kind::runtime, engine_.site_of(node_id_),
                             text << "): ONNX Runtime refuses " << refusal);
}

void Context::forbid_annotation(Words obstacle) {
  if (!usable() || engine_.results.obstacle_to_annotation) return;
  Text text(arena_);
  describe_operator(describe_node(text, model(), node_id_) << " (", model().operators[node_.op]);
  text << "): ONNX Runtime runs " << obstacle << ", but does not load a model that declares its sizes";
  engine_.results.obstacle_to_annotation =
      Diagnostic{Diagnostic::Severity::warning, (text << "; a written model keeps its shapes as they were").keep(),
                 Node(&model(), engine_.site_of(node_id_)), Diagnostic::Kind::runtime};
}

Expr Context::merge(Operand first, Operand second, Words what) {
  const Expr a = algebra().expr(first);
  const Expr b = algebra().expr(second);
  if (a == b || !b.known()) return a;
  if (!a.known()) return b;
  const Relation same = equal(a, b);
  if (!try_require({&same, 1}))
    fail(Diagnostic::Kind::sizes) << what << " must be equal, but are " << engine_.polished(a) << " and "
                                  << engine_.polished(b);
  const Expr simple_a = algebra().simplify(a);
  const Expr simple_b = algebra().simplify(b);
  const bool b_is_better = simple_b.constant() || (simple_b.is_closed() && !simple_a.is_closed()) ||
                           (simple_b.is_closed() && algebra().as_symbol(simple_b) && !simple_a.constant());
  return b_is_better ? simple_b : simple_a;
}

Dims Context::merge(const Dims& a, const Dims& b, Words what) {
  if (a.size() != b.size()) fail() << what << " must have one rank, but have " << a.size() << " and " << b.size();
  Dims result = a;
  for (int64_t i = 0; i < a.size(); ++i) result[i] = merge(a[i], b[i], what);
  return result;
}

void Context::require_at_least(Operand size, Operand least, Words what) {
  const Expr value = algebra().expr(size);
  if (least.is_integer() && algebra().rough_interval(value).low >= least.integer()) return;
  // Rules ask this of one size with -1, 0 and 1, and one proof settles all three.
  if (least.is_integer() && least.integer() < 1 && proves(at_least(value, 1))) return;
  const Relation enough = at_least(value, least);
  if (!try_require({&enough, 1}))
    fail(Diagnostic::Kind::sizes) << what << " is " << engine_.polished(value) << ", but must be at least "
                                  << engine_.polished(algebra().expr(least));
}

void Context::require_at_most(Operand size, Operand most, Words what) {
  const Expr value = algebra().expr(size);
  const Relation within = at_most(value, most);
  if (!try_require({&within, 1}))
    fail(Diagnostic::Kind::sizes) << what << " is " << engine_.polished(value) << ", but must be at most "
                                  << engine_.polished(algebra().expr(most));
}

void Context::require_valid_dim(Expr dim) {
  if (!dim.known() || dim.constant().value_or(-1) >= 0) return;
  if (!algebra().mentions_since(dim, 0)) require_at_most(dim, INT64_MAX, "an output dim");
  require_at_least(dim, 0, "an output dim");
}

Expr Context::divide_exactly(Operand size, Operand divisor, Words what) {
  const Expr whole = algebra().expr(size);
  const Expr part = algebra().expr(divisor);
  if (part.is(1)) return whole;
  const Relation positive = at_least(part, 1);
  if (try_require({&positive, 1})) {
    const Expr quotient = floor_div(whole, part);
    const Relation exact = equal(quotient * part, whole);
    if (try_require({&exact, 1})) return algebra().simplify(quotient);
  }
  fail(Diagnostic::Kind::sizes) << what << " is " << engine_.polished(whole) << ", but must be a multiple of "
                                << engine_.polished(part);
  return {};
}

Expr Context::broadcast(Expr a, Expr b) {
  if (a == b || b.is(1)) return a;
  if (a.is(1)) return b;
  if (!a.known() || !b.known()) {
    const Expr other = a.known() ? a : b;
    return proves(unequal(other, 1)) ? other : Expr();
  }
  KnownBroadcast& known = engine_.broadcasts_[mix(mix(0, a.node()), b.node()) % std::size(engine_.broadcasts_)];
  if (known.a == a && known.b == b && known.version == algebra().version()) return known.result;
  const Expr result = broadcast_afresh(a, b);
  if (usable() && result.known()) known = {a, b, result, algebra().version()};
  return result;
}

Expr Context::broadcast_afresh(Expr a, Expr b) {
  const Relation cases[] = {equal(a, b), equal(a, 1), equal(b, 1)};
  if (proves(cases[0])) return merge(a, b, "dims");
  const bool may_guess = options().auto_merge && usable() && !a.constant() && !b.constant();
  if (may_guess && engine_.assume(Assumption::Kind::guess, node_id_, {cases, 1})) return merge(a, b, "dims");
  if (!try_require(cases))
    fail(Diagnostic::Kind::sizes) << "dims " << engine_.polished(a) << " and " << engine_.polished(b)
                                  << " do not broadcast";

  const auto wins = [&](Expr winner, Expr loser) { return proves(unequal(winner, 1)) || proves(equal(loser, 1)); };
  if (wins(a, b)) return wins(b, a) ? merge(a, b, "dims") : a;
  if (wins(b, a)) return b;
  // The result of an earlier broadcast is 1 only where its operands are.
  for (const auto& [winner, loser] : {std::pair(a, b), std::pair(b, a)}) {
    const Relation ways[] = {unequal(winner, 1), equal(loser, 1)};
    if (algebra().may_absorb(winner, loser) && algebra().proves_any(ways)) return winner;
  }
  // Either may be 1, so the larger wins: (1, 5) gives 5*1. But 0 beats 1, and (0, 1) gives 1*0. Where neither can be 0,
  // the second factor is 1 and goes.
  return max(a, b) * min(min(a, b), 1);
}

Dims Context::broadcast(const Dims& a, const Dims& b) {
  Dims result = a.size() >= b.size() ? a : b;
  for (int64_t back = a.size() < b.size() ? a.size() : b.size(); back > 0; --back) {
    result[-back] = broadcast(a[-back], b[-back]);
  }
  return result;
}

void Context::require_broadcasts_to(const Dims& dims, const Dims& target, Words what) {
  if (dims.size() > target.size()) {
    fail() << what << " has rank " << dims.size() << ", which does not broadcast to rank " << target.size();
  }
  for (int64_t back = dims.size(); back > 0; --back) {
    const Expr dim = dims[-back];
    if (dim == target[-back] || dim.is(1)) continue;
    const Relation cases[] = {equal(dim, target[-back]), equal(dim, 1)};
    if (!try_require(cases))
      fail(Diagnostic::Kind::sizes) << what << " has a dim " << engine_.polished(dim)
                                    << ", which does not broadcast to " << engine_.polished(target[-back]);
  }
}

void Context::assume(Assumption::Kind kind, Relation claim) {
  if (!usable() || !claim.value.known()) return;
  // A bound of this kind is seldom provable, and sizes large enough to refute it are not among the prover's samples.
  if (claim.kind == Relation::Kind::nonnegative && algebra().rough_interval(claim.value).low >= 0) return;
  if (engine_.ledger.has_just_assumed(kind, claim)) return;
  engine_.ledger.add_assumption(kind, engine_.site_of(node_id_), {&claim, 1});
}

}  // namespace symshape::detail
