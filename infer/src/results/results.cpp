#include "results/results.hpp"

#include "engine/declarations.hpp"

namespace symshape::detail {
namespace {

// Facts learned late improve early shapes. The inputs keep the names that the user knows them by.
void polish_types(Results& results) {
  const ModelData& model = results.model;
  Vec<bool> is_inferred(results.arena);
  Vec<const TypeNode*> polished(results.arena);
  if (!is_inferred.resize(model.graphs.size()) || !polished.resize(results.types.size()) ||
      !results.final_types.resize(model.values.size())) {
    return;
  }
  for (const GraphId graph : results.inferred_graphs) is_inferred[graph] = true;

  for (size_t id = 0; id < model.values.size(); ++id) {
    const ValueRecord& value = model.values[id];
    if (!results.values[id] || !is_inferred[value.graph]) continue;
    const TypeNode* type = results.values[id]->type;
    if (value.producer != none || value.graph != main_graph) {
      const TypeNode*& better = polished[type->id];
      if (!better) better = results.polished(type);
      type = better;
    }
    results.final_types[id] = type;
  }
}

void report_diagnostics(Results& results) {
  for (const DiagnosticRecord& error : results.findings.errors) {
    results.diagnostics.push_back(
        {Diagnostic::Severity::error, error.text, Node(&results.model, error.node), error.kind});
  }
  for (const DiagnosticRecord& warning : results.findings.warnings) {
    results.diagnostics.push_back(
        {Diagnostic::Severity::warning, warning.text, Node(&results.model, warning.node), warning.kind});
  }
}

}  // namespace

void Results::conclude() {
  polish_types(*this);
  if (stopped()) return;
  report_unknowns(*this);
  // Sizes that the caller replaced make the declarations stale as a matter of course, which deserves no warning.
  const bool is_resized = !options.input_shapes.empty() || !options.sizes.empty();
  const bool compares = options.declared == Declared::strict || (options.declared == Declared::refine && !is_resized);
  const bool has_conflicts = compares && report_conflicts(*this, final_types);
  declarations_are_stale = has_conflicts || is_resized || options.declared == Declared::ignore;
  report_conditions(*this);
  report_diagnostics(*this);
}

void Results::restore_facts() {
  for (const Check& check : checks) {
    if (check.requirement) algebra.assume(check.clause);
  }
}

}  // namespace symshape::detail
