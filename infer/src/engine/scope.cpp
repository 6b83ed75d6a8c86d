#include "engine/scope.hpp"

namespace symshape::detail {

Scope::Scope(Engine& engine)
    : engine_(engine),
      facts_(engine.algebra.mark()),
      first_symbol_(static_cast<SymbolId>(engine.algebra.symbol_count())),
      outer_conditional_(engine.conditional_),
      skip_conditions_(engine.skip_conditions_.size()),
      requirements_(engine.findings.requirements.size()),
      assumptions_(engine.findings.assumptions.size()),
      errors_(engine.findings.errors.size()),
      error_count_(engine.findings.error_count),
      warnings_(engine.findings.warnings.size()),
      graphs_(engine.inferred_graphs.size()) {
  engine.cache_.open_scope();
}

Scope::~Scope() {
  engine_.cache_.close_scope();
  engine_.algebra.roll_back(facts_);
  engine_.skip_conditions_.truncate(skip_conditions_);
  engine_.conditional_ = outer_conditional_;

  // With its conditions in it, a requirement is a fact outside too.
  for (size_t i = requirements_; i < engine_.findings.requirements.size(); ++i) {
    const RequirementRecord& requirement = engine_.findings.requirements[i];
    bool holds_outside = binds_outside(requirement);
    for (const Relation& relation : requirement.clause) {
      holds_outside = holds_outside && !engine_.algebra.mentions_since(relation.value, first_symbol_);
    }
    if (holds_outside) engine_.algebra.assume(requirement.clause);
  }
}

bool Scope::assume(Relation condition) {
  if (!condition.value.known()) {
    make_conditional();
    return true;
  }
  const Lesson lesson = engine_.algebra.assume(condition);
  if (lesson.kind == Lesson::Kind::learned) engine_.skip_conditions_.push_back(negation(condition));
  return lesson.kind != Lesson::Kind::contradiction;
}

void Scope::recall(size_t first, size_t end) { make_certain(engine_, first, end, false); }

void Scope::make_certain(Engine& engine, size_t first, size_t end, bool was_conditional) {
  for (size_t i = first; i < end; ++i) {
    RequirementRecord& requirement = engine.findings.requirements[i];
    if (was_conditional) --requirement.conditional;
    if (requirement.conditional <= engine.conditional_) engine.algebra.assume(requirement.clause);
  }
}

std::string_view Scope::first_error() const {
  return errors_ < engine_.findings.errors.size() ? engine_.findings.errors[errors_].text : std::string_view();
}

void Scope::discard() {
  Findings& findings = engine_.findings;
  findings.requirements.truncate(requirements_);
  findings.assumptions.truncate(assumptions_);
  findings.errors.truncate(errors_);
  findings.error_count = error_count_;
  findings.warnings.truncate(warnings_);
  engine_.inferred_graphs.truncate(graphs_);
}

}  // namespace symshape::detail
