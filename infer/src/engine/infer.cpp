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
  if (const Status status = engine.run(); !status.ok()) return status;
  detail::conclude(engine);
  if (results->arena.failed()) return results->arena.status();
  return inference;
}

}  // namespace symshape
