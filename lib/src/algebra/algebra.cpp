// Algebra's members. The state is null if the arena failed at the start, and then every formula is unknown.
#include "symshape/detail/algebra.hpp"

#include "algebra/operations.hpp"
#include "syntax/print.hpp"

namespace symshape::detail {

using symbolic::Poly;

namespace {

constexpr SymbolRecord absent_symbol{};

}  // namespace

Relation negation(Relation relation) {
  const symbolic::Claim claim = negated(symbolic::claim_of(relation));
  return {claim.value.expr(), claim.kind};
}

Algebra::Algebra(Arena& arena, const Budgets& budgets)
    : arena_(arena), state_(arena.make<AlgebraState>(arena, budgets)) {}

Algebra::~Algebra() {
  if (state_) state_->~AlgebraState();
}

Expr Algebra::constant(int64_t value) {
  return state_ ? symbolic::constant(*state_, symbolic::Integer::exactly(arena_, value)).expr() : Expr();
}

uint32_t Algebra::overruns() const { return state_ ? state_->overruns : 0; }

Expr Algebra::add_symbol(const SymbolRecord& record) {
  const Poly symbol = state_ ? symbolic::new_symbol(*state_, record) : Poly();
  if (symbol) symbolic::index_name(*state_, symbol->summary.lowest);
  return symbol.expr();
}

size_t Algebra::symbol_count() const { return state_ ? state_->symbols.size() : 0; }

const SymbolRecord& Algebra::symbol(SymbolId id) const {
  return id < symbol_count() ? state_->symbols[id].record : absent_symbol;
}

Expr Algebra::symbol_expr(SymbolId id) const {
  return id < symbol_count() ? state_->symbols[id].atom->self.expr() : Expr();
}

void Algebra::rename(SymbolId id, std::string_view name) {
  if (id >= symbol_count()) return;
  state_->symbols[id].record.name = name;
  ++state_->names_version;
  symbolic::index_name(*state_, id);
}

std::optional<SymbolId> Algebra::as_symbol(Expr expr) const {
  const symbolic::Atom* atom = Poly(expr).as_atom();
  return atom && atom->is_symbol() ? std::optional(atom->id()) : std::nullopt;
}

bool Algebra::mentions_since(Expr expr, SymbolId first) const {
  return Poly(expr).varies() && expr.node()->summary.newest >= first;
}

bool Algebra::may_absorb(Expr whole, Expr part) const {
  return whole.known() && part.known() && whole.node()->summary.has(symbolic::Summary::cases) &&
         (part.node()->summary.mask & ~whole.node()->summary.mask) == 0;
}

void Algebra::collect_symbols(Expr expr, Vec<SymbolId>& found) const {
  if (!expr.known()) return;
  for (const symbolic::Term& term : expr.node()->terms) {
    for (const symbolic::Atom* atom : term.monomial->atoms) {
      if (atom->is_symbol() && !found.contains(atom->id())) found.push_back(atom->id());
      for (const Poly argument : atom->arguments) collect_symbols(argument.expr(), found);
    }
  }
}

void Algebra::collect_terms(Expr expr, Vec<Expr>& terms) const {
  if (!expr.known()) return;
  for (const symbolic::Term& term : expr.node()->terms) terms.push_back(poly_of(*state_, term).expr());
}

int64_t Algebra::content_of(Expr expr) const {
  if (!expr.known()) return 1;
  const symbolic::Integer common = gcd(arena_, content(Poly(expr)), expr.node()->constant);
  return common.is_small() && common.is_positive() ? common.clamped() : 1;
}

void Algebra::collect_switches(Expr expr, Vec<Expr>& switches) const {
  if (!expr.known()) return;
  for (const symbolic::Term& term : expr.node()->terms) {
    for (const symbolic::Atom* atom : term.monomial->atoms) {
      for (const Poly argument : atom->arguments) {
        if (atom->kind == symbolic::AtomKind::max0) switches.push_back(argument.expr());
        collect_switches(argument.expr(), switches);
      }
    }
  }
}

Expr Algebra::substitute(Expr expr, SymbolId id, Expr value) {
  if (id >= symbol_count() || !mentions(Poly(expr), state_->symbols[id].atom)) return expr;
  if (!value.known()) return {};
  return counted(*state_, fold_halves(with_substitution(Poly(expr), state_->symbols[id].atom, Poly(value))));
}

Expr Algebra::indicator(Relation relation) {
  return relation.value.known() ? counted(*state_, indicator_of(symbolic::claim_of(relation))) : Expr();
}

Expr Algebra::select(Expr condition, Expr if_true, Expr if_false) {
  const Poly result = selection_of(Poly(condition), Poly(if_true), Poly(if_false));
  return condition.known() && if_true.known() && if_false.known() ? counted(*state_, result) : result.expr();
}

Expr Algebra::truncating_div(Expr a, Expr b) {
  if (!a.known() || !b.known() || b.is(0)) return {};
  return counted(*state_, truncated_quotient_of(Poly(a), Poly(b)));
}

Expr Algebra::exact_quotient(Expr a, Expr b) { return exact_quotient_of(Poly(a), Poly(b)).expr(); }
Expr Algebra::exact_root(Expr a) { return exact_root_of(Poly(a)).expr(); }

Answer Algebra::holds(Relation relation) { return decide(symbolic::claim_of(relation)); }

bool Algebra::proves(Relation relation) { return confirm(symbolic::claim_of(relation)); }

bool Algebra::proves_any(Clause alternatives) {
  Vec<symbolic::Claim> claims(arena_);
  for (const Relation& relation : alternatives) {
    if (proves(relation)) return true;
    if (relation.value.known()) claims.push_back(symbolic::claim_of(relation));
  }
  return !claims.empty() && is_implied(*state_, claims);
}

Interval Algebra::rough_interval(Expr expr) const {
  if (const auto value = expr.constant()) return {*value, *value};
  return expr.known() ? symbolic::rough_interval(Poly(expr)) : Interval();
}

Interval Algebra::interval(Expr expr) {
  if (const auto value = expr.constant()) return {*value, *value};
  return interval_of(symbolic::simplify(Poly(expr)));
}

Expr Algebra::upper_bound(Expr expr, SymbolId first) { return bound_of(Poly(expr), first, true).expr(); }
Expr Algebra::lower_bound(Expr expr, SymbolId first) { return bound_of(Poly(expr), first, false).expr(); }

uint32_t Algebra::version() const { return state_ ? state_->version : 0; }
Algebra::Mark Algebra::mark() const { return state_ ? symbolic::mark_facts(*state_) : Mark(); }

void Algebra::roll_back(Mark mark) {
  if (state_) symbolic::roll_back_facts(*state_, mark);
}

Lesson Algebra::assume(Clause clause) { return state_ ? symbolic::assume_clause(*state_, clause) : Lesson(); }
Expr Algebra::simplify(Expr expr) { return symbolic::simplify(Poly(expr)).expr(); }
Expr Algebra::shorten(Expr expr) { return symbolic::polish(without_idle_cases(symbolic::simplify(Poly(expr)))).expr(); }
Expr Algebra::polish(Expr expr) { return symbolic::polish(Poly(expr)).expr(); }

}  // namespace symshape::detail
