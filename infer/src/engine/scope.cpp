#include "engine/scope.hpp"

namespace symshape::detail {

Scope::Scope(Engine& engine)
    : engine_(engine),
      facts_(engine.algebra.mark()),
      first_symbol_(static_cast<SymbolId>(engine.algebra.symbol_count())),
      outer_path_(engine.ledger.path()),
      start_(engine.ledger.mark()) {
  engine.cache_.open_scope();
}

Scope::~Scope() {
  engine_.cache_.close_scope();
  engine_.algebra.roll_back(facts_);
  engine_.ledger.return_to(outer_path_);

  // With its skip conditions in it, a requirement is a fact outside too.
  for (const Condition& condition : conditions()) {
    bool holds_outside = binds_outside(condition);
    for (const Relation& relation : condition.clause) {
      holds_outside = holds_outside && !engine_.algebra.mentions_since(relation.value, first_symbol_);
    }
    if (holds_outside) engine_.algebra.assume(condition.clause);
  }
}

bool Scope::assume(Relation condition) {
  if (!condition.value.known()) {
    engine_.ledger.branch_on_contents(outer_path_);
    return true;
  }
  const Lesson lesson = engine_.algebra.assume(condition);
  if (lesson.kind == Lesson::Kind::learned) engine_.ledger.skip_where(negation(lesson.clause[0]));
  return lesson.kind != Lesson::Kind::contradiction;
}

std::string_view Scope::first_error() const {
  const std::span<const DiagnosticRecord> errors = engine_.ledger.errors();
  return start_.errors < errors.size() ? errors[start_.errors].text : std::string_view();
}

bool Scope::has_type_error() const {
  const std::span<const DiagnosticRecord> errors = engine_.ledger.errors();
  return start_.errors < errors.size() && errors[start_.errors].kind == Diagnostic::Kind::type;
}

}  // namespace symshape::detail
