#include "engine/stored_assumptions.hpp"
#include "results/conclude.hpp"

namespace symshape {

Result<Inference> infer(const Model& model, const Options& options) {
  detail::Budgets budgets;
  budgets.terms = options.limits.formula_terms;
  budgets.weight = options.limits.formula_size;
  auto* results = detail::create<detail::Results>(model.data().arena.remaining(), model.data(), budgets);
  if (!results) return detail::out_of_memory();
  Inference inference(results);
  detail::Engine engine(*results, options);
  detail::StoredAssumptions stored(engine);
  if (const Status status = stored.adopt(); !status.ok()) return status;
  if (const Status status = engine.run(); !status.ok()) return stored.explain(status);
  detail::conclude(engine);
  stored.mark_in_results();
  detail::store_assumptions(engine, options);
  if (results->arena.failed()) return results->arena.status();
  return inference;
}

}  // namespace symshape
