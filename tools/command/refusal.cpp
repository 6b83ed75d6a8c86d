#include "refusal.hpp"

#include <algorithm>
#include <map>

#include "pins.hpp"
#include "shared_name.hpp"
#include "wording.hpp"

namespace symshape::command {
namespace {

Sizes differences(const Sizes& variant, const Sizes& sizes) {
  Sizes changed;
  for (size_t i = 0; i < sizes.size(); ++i) {
    if (variant[i].size != sizes[i].size) changed.push_back(variant[i]);
  }
  return changed;
}

// A diagnostic on a declaration has a node, unless it is about the metadata.
bool involves_stored_assumptions(const Inference& inference) {
  const auto is_about_metadata = [](const Diagnostic& diagnostic) {
    return diagnostic.kind == Diagnostic::Kind::declaration && !diagnostic.node;
  };
  return std::ranges::any_of(inference.diagnostics(), is_about_metadata) ||
         std::ranges::count(inference.assumptions(), Assumption::Kind::stored, &Assumption::kind) > 0;
}

Sizes within_ranges(const Inference& inference, Sizes sizes) {
  std::map<std::string_view, const Symbol*> symbols;
  for (const Symbol& symbol : inference.symbols()) symbols[symbol.name] = &symbol;
  for (auto& [name, size] : sizes) {
    const Symbol* symbol = symbols[name];
    if (symbol)
      size = std::clamp(size, symbol->low.constant().value_or(0), symbol->high.constant().value_or(INT64_MAX));
  }
  return sizes;
}

}  // namespace

SizeVerdict::SizeVerdict(const Job& job, const Sizes& sizes) : symbolic(job.infer_covering(sizes)) {
  if (!symbolic.status().ok()) return;
  Acceptance acceptance(symbolic);
  const Evaluation request = acceptance.evaluate(sizes);
  unmet = request.broken_assumption();
  broken = request.broken_requirement();
  if (broken) culprits = acceptance.culprits(sizes);
  // Of the assumptions, only those that the model stores refuse sizes. One that is a bound has become a symbol's range.
  const bool is_stored =
      unmet ? unmet->kind == Assumption::Kind::stored : !request.ok() && involves_stored_assumptions(symbolic);
  if (!broken && !is_stored) return;
  for (const Sizes& variant : acceptance.nearest(within_ranges(symbolic, sizes))) {
    if (job.infer(variant).status().ok()) nearest.push_back(differences(variant, sizes));
  }
}

std::string SizeVerdict::reason() const {
  return concat({text_of(culprits), culprits.size() == 1 ? " breaks " : " break ", broken->text, ", which ",
                 describe(broken->nodes[0]), " requires"});
}

std::string SizeVerdict::nearest_text() const {
  std::string text;
  for (const Sizes& variant : nearest) {
    text += concat({text.empty()                                  ? ""
                    : variant.size() > 1 || nearest[0].size() > 1 ? "; or "
                                                                  : " or ",
                    text_of(variant)});
  }
  return text;
}

std::optional<Failure> diagnose(Console& console, const Job& job, const Inference& inference,
                                const SizeVerdict* known_verdict) {
  const Arguments& arguments = console.arguments;
  const std::optional<Failure> failure = job.print_diagnostics(inference);
  if (!failure) {
    if (!arguments.input_shapes.empty()) warn_of_freed_but_pinned(console, job, inference);
  } else if (!arguments.sizes.empty()) {
    std::optional<SizeVerdict> own;
    const SizeVerdict& verdict = known_verdict ? *known_verdict : own.emplace(job, arguments.sizes);
    if (verdict.broken) console.note(verdict.reason());
    if (!verdict.nearest.empty()) console.note("the nearest sizes that pass: " + verdict.nearest_text());
  } else if (!arguments.assumptions.empty()) {
    console.note("this is under --assume; without it, symshape check lists what the model requires");
  }
  if (failure && involves_stored_assumptions(inference)) {
    console.note(
        "--declared ignore drops the stored assumptions; with infer -o, it writes shapes that hold without them");
    console.note("if symshape fold wrote the model, its nodes rest on them too: start again from the original");
  }
  warn_of_shared_name(console, job, inference);
  return failure;
}

}  // namespace symshape::command
