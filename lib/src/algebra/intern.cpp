// Makes each distinct sum, product and atom once, and enforces the budgets on their size.
#include "algebra/polynomial.hpp"

namespace symshape::detail::symbolic {
namespace {

template <typename T>
int three_way(T a, T b) {
  return a < b ? -1 : (b < a ? 1 : 0);
}

// Gives a new atom its monomial and its formula.
const Atom* complete_atom(AlgebraState& state, const Atom& draft) {
  struct Parts {
    Atom atom;
    Monomial monomial;
    const Atom* factor = nullptr;
  };
  Parts* parts = state.arena.make<Parts>(draft, Monomial());
  if (!parts) return nullptr;
  parts->factor = &parts->atom;
  parts->monomial = {draft.summary, {&parts->factor, 1}};
  parts->atom.serial = state.atom_count++;
  parts->atom.monomial = &parts->monomial;
  const Term term{1, &parts->monomial};
  parts->atom.self = intern_sum(state, 0, {&term, 1});
  return parts->atom.self ? &parts->atom : nullptr;
}

uint8_t own_traits(const Atom& atom) {
  if (atom.is_floor_by_constant()) {
    return divides(arena_of(atom.arguments[0]), 2, atom.divisor()) ? Summary::even_floor : 0;
  }
  const bool has_cases = atom.kind == AtomKind::max0 || atom.kind == AtomKind::step;
  return has_cases ? Summary::cases | Summary::not_periodic : Summary::not_periodic;
}

}  // namespace

void Summary::include(const Summary& part) {
  mask |= part.mask;
  if (part.lowest < lowest) lowest = part.lowest;
  if (part.newest > newest) newest = part.newest;
  if (part.depth > depth) depth = part.depth;
  if (add_overflows(weight, part.weight, weight)) weight = UINT32_MAX;
  traits |= part.traits;
}

int compare_atoms(const Atom* a, const Atom* b) {
  if (const int order = three_way(a->summary.lowest, b->summary.lowest)) return order;
  if (const int order = three_way(a->summary.depth, b->summary.depth)) return order;
  if (const int order = three_way(a->kind, b->kind)) return order;
  if (const int order = three_way(a->summary.hash, b->summary.hash)) return order;
  return three_way(a->serial, b->serial);
}

int compare_monomials(const Monomial* a, const Monomial* b) {
  if (a == b) return 0;
  if (const int order = three_way(b->atoms.size(), a->atoms.size())) return order;
  size_t i = 0;
  while (i + 1 < a->atoms.size() && a->atoms[i] == b->atoms[i]) ++i;
  return compare_atoms(a->atoms[i], b->atoms[i]);
}

Poly intern_constant(AlgebraState& state, Integer value) {
  return state.recent_constant(value.clamped()) = intern_sum(state, value, {});
}

Poly intern_sum(AlgebraState& state, Integer constant, std::span<const Term> terms) {
  if (!constant.valid() || terms.size() > state.budgets.terms || state.arena.failed()) return {};
  uint64_t hash = mix(1, constant.hash());
  for (const Term& term : terms) hash = mix(mix(hash, term.coefficient.hash()), term.monomial->summary.hash);
  const auto matches = [&](const ExprNode* node) {
    return node->constant == constant && same_items(node->terms, terms);
  };
  if (const auto* found = state.nodes.find(hash, matches)) return Poly(*found);

  Summary summary;
  summary.hash = hash;
  summary.weight = terms.empty() || !constant.is(0) ? 1 : 0;
  for (const Term& term : terms) {
    if (!term.coefficient.valid()) return {};
    if (!term.coefficient.is_unit()) ++summary.weight;
    summary.include(term.monomial->summary);
    if (summary.weight > state.budgets.weight) return {};
  }
  const ExprNode* node = state.arena.make<ExprNode>(&state, constant, state.arena.copy(terms), summary,
                                                    ExprNode::Cache(), Algebra::Mark());
  return !state.arena.failed() && state.nodes.insert(hash, node) ? Poly(node) : Poly();
}

const Monomial* intern_product(AlgebraState& state, std::span<const Atom* const> atoms) {
  if (state.arena.failed()) return nullptr;
  if (atoms.empty()) return &state.unit;
  if (atoms.size() == 1) return atoms[0]->monomial;
  if (atoms.size() > state.budgets.degree) return nullptr;
  uint64_t hash = 2;
  for (const Atom* atom : atoms) hash = mix(hash, atom->summary.hash);
  const auto matches = [&](const Monomial* monomial) { return same_items(monomial->atoms, atoms); };
  if (const auto* found = state.monomials.find(hash, matches)) return *found;

  Summary summary;
  summary.hash = hash;
  summary.traits = Summary::not_periodic;
  for (const Atom* atom : atoms) summary.include(atom->summary);
  const Monomial* monomial = state.arena.make<Monomial>(summary, state.arena.copy(atoms));
  return !state.arena.failed() && state.monomials.insert(hash, monomial) ? monomial : nullptr;
}

Poly intern_atom(AtomKind kind, std::span<const Poly> arguments) {
  if (arguments.empty()) return {};
  uint64_t hash = mix(3, static_cast<uint64_t>(kind));
  for (const Poly argument : arguments) {
    if (!argument) return {};
    hash = mix(hash, argument->summary.hash);
  }
  AlgebraState& state = *arguments[0]->state;
  const auto matches = [&](const Atom* atom) { return atom->kind == kind && same_items(atom->arguments, arguments); };
  if (const auto* found = state.atoms.find(hash, matches)) return (*found)->self;

  Atom draft;
  draft.kind = kind;
  draft.summary.hash = hash;
  for (const Poly argument : arguments) draft.summary.include(argument->summary);
  if (++draft.summary.depth > state.budgets.depth || draft.summary.weight > state.budgets.weight) return {};
  draft.arguments = state.arena.copy(arguments);
  if (state.arena.failed()) return {};
  draft.summary.traits |= own_traits(draft);
  const Atom* atom = complete_atom(state, draft);
  return atom && state.atoms.insert(hash, atom) ? atom->self : Poly();
}

Poly new_symbol(AlgebraState& state, const SymbolRecord& record) {
  const auto id = static_cast<SymbolId>(state.symbols.size());
  const uint8_t traits = record.kind == SymbolKind::opaque ? Summary::opaque : 0;
  Atom draft;
  draft.summary = {mix(4, uint64_t{id}), uint64_t{1} << (id % 64), id, id, 1, 0, traits};
  draft.facts.range = record.range;
  const Atom* atom = complete_atom(state, draft);
  return atom && state.symbols.push_back({record, atom}) ? atom->self : Poly();
}

}  // namespace symshape::detail::symbolic
