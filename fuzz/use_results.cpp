#include <vector>

#include "harnesses.hpp"
#include "symshape/cost.hpp"
#include "symshape/evaluator.hpp"
#include "symshape/explain.hpp"
#include "symshape/footprint.hpp"
#include "symshape/generate.hpp"
#include "symshape/parameters.hpp"

namespace symshape::fuzz {
namespace {

constexpr size_t values_explained = 3;

// Copying lets a sanitizer see a view that dangles.
void read_report(const Model& model, const Inference& inference) {
  std::string copy;
  for (size_t i = 0; i < model.value_count(); ++i) {
    copy = inference.text_of(inference.type_of(model.value(i)));
    if (const Unknown* cause = inference.cause_of(model.value(i))) copy = cause->text;
  }
  for (const Symbol& symbol : inference.symbols())
    copy.assign(symbol.name).append(symbol.low.text()).append(symbol.high.text());
  for (const Requirement& requirement : inference.requirements())
    copy.assign(requirement.text).append(requirement.nodes[0].name());
  for (const Assumption& assumption : inference.assumptions()) copy = assumption.text;
  for (const Diagnostic& diagnostic : inference.diagnostics()) copy = diagnostic.text;
}

Status explain_last_values(const Model& model, const Inference& inference) {
  for (size_t back = 1; back <= values_explained && back <= model.value_count(); ++back) {
    const Value value = model.value(model.value_count() - back);
    Derivation steps[8];
    const Status status = explain(inference, value, inference.type_of(value).dims().size() / back - 1, steps).status();
    if (status.code() == Code::out_of_memory) return status;
  }
  return {};
}

Status evaluate(const Model& model, const Inference& inference) {
  const Result<Evaluator> evaluator = Evaluator::create(inference);
  if (!evaluator) return evaluator.status();
  const Result<Footprint> footprint = Footprint::create(inference);
  if (!footprint) return footprint.status();
  const Result<NodeParameters> parameters = NodeParameters::create(inference);
  if (!parameters) return parameters.status();
  const Result<Plan> plan = Plan::create(inference, {.sharing = Sharing::in_place});
  if (plan.status().code() == Code::out_of_memory) return plan.status();

  if (const Status status = Cost::create(inference).status(); status.code() == Code::out_of_memory) return status;
  std::vector<SymbolRange> ranges;
  for (const Symbol& symbol : inference.symbols()) {
    if (!symbol.cause) ranges.push_back({symbol.name, 1, 64});
  }
  if (const Status status = footprint->peak_in_ranges(ranges).status(); status.code() == Code::out_of_memory)
    return status;
  const Status generated = generate_header(inference, {}, {[](void*, const void*, size_t) { return true; }});
  if (generated.code() == Code::out_of_memory) return generated;

  std::vector<int64_t> buffer(evaluator->buffer_size());
  std::vector<int64_t> numbers(parameters->buffer_size());
  std::vector<int64_t> offsets(plan ? plan->buffer_size() : 0);
  for (const int64_t size : {int64_t{32}, int64_t{INT32_MAX}}) {
    std::vector<std::vector<int64_t>> shapes;
    for (const Value input : evaluator->inputs()) {
      shapes.emplace_back();
      for (const Expr dim : inference.type_of(input).dims()) shapes.back().push_back(dim.constant().value_or(size));
    }
    const std::vector<std::span<const int64_t>> views(shapes.begin(), shapes.end());
    const Evaluation request = evaluator->for_shapes(views, buffer);
    for (const Value output : model.graph().outputs()) request.dim(output, 0);
    if (plan) static_cast<void>(plan->layout(request, offsets));
    if (const Result<ResolvedParameters> resolved = parameters->resolve(request, numbers)) {
      for (size_t node = 0; node < model.node_count(); ++node) resolved->of(node, Parameter::pads);
    }
    LiveValue largest[2];
    const Status status = footprint->peak(request, largest).status();
    if (status.code() == Code::out_of_memory) return status;
  }
  return {};
}

}  // namespace

Status use_results(const Model& model, const Inference& inference) {
  read_report(model, inference);
  if (const Status status = explain_last_values(model, inference); !status.ok()) return status;
  const Status status = evaluate(model, inference);
  return status.code() == Code::out_of_memory ? status : Status();
}

}  // namespace symshape::fuzz
