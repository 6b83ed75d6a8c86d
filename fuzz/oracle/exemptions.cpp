#include "oracle/exemptions.hpp"

#include <algorithm>
#include <cctype>

#include "results/results.hpp"

namespace symshape::fuzz {
namespace {

// The evaluator skips a condition that has an opaque symbol, such as `nonzero_0 == max(n, 2)`.
bool has_only_input_symbols(const Inference& inference, std::string_view condition) {
  const auto is_letter = [](char c) { return std::isalnum(static_cast<unsigned char>(c)) || c == '_'; };
  for (size_t start = 0, end = 0; start < condition.size(); start = end + 1) {
    for (end = start; end < condition.size() && is_letter(condition[end]);) ++end;
    const std::string_view word = condition.substr(start, end - start);
    if (word.empty() || std::isdigit(static_cast<unsigned char>(word[0]))) continue;
    if (word != "min" && word != "max" && word != "or" && word != "and" && !is_input_symbol(inference, word))
      return false;
  }
  return true;
}

// With every size given, only these can still have formulas.
bool has_open_sizes(const Inference& inference, Node node) {
  return std::ranges::any_of(node.outputs(), [&](Value value) {
    const Type type = inference.type_of(value);
    const auto is_formula = [](Expr expr) { return expr.known() && !expr.constant(); };
    return value &&
           (!type.has_rank() || std::ranges::any_of(type.dims(), is_formula) ||
            std::ranges::any_of(contents_of(inference, value).elements, is_formula, &detail::Element::integer));
  });
}

}  // namespace

Exemptions::Exemptions(const Inferred& general, const Inferred& specific, Valuation& at_sizes)
    : general_(general), specific_(specific), flow_(general.model) {
  find_overflows(at_sizes);
  find_limits();
  find_lost_ranks();
  find_guesses();
}

std::optional<Exemption> Exemptions::for_outputs_of(Node node) const {
  return find(may_differ_, flow_.places_of(node));
}

std::optional<Exemption> Exemptions::for_requirement_of(std::span<const Node> nodes) const {
  Places places;
  for (const Node node : nodes) places.merge(flow_.places_of(node));
  return find(unchecked_, places);
}

std::optional<Exemption> Exemptions::for_error(const Diagnostic& error) const {
  // Such a model is invalid at every size, but inference on sizes may skip the branch or the operand that shows it.
  if (error.kind == Diagnostic::Kind::type) return Exemption::type_error;
  const Places places = flow_.places_of(error.node);
  if (const std::optional<Exemption> why = find(unchecked_, places)) return why;
  // A contradiction shows at the later of two nodes, whichever of them is in doubt.
  const Places around = flow_.connected(places);
  if (const std::optional<Exemption> why = find(guessing_, around)) return why;
  return error.kind == Diagnostic::Kind::sizes ? find(unchecked_, around) : std::nullopt;
}

void Exemptions::cover_downstream(Node node, Exemption why) {
  add(may_differ_, flow_.downstream(flow_.places_of(node)), why);
}

void Exemptions::cover_connected(Node node, Exemption why) {
  add(may_differ_, flow_.connected(flow_.places_of(node)), why);
}

// On sizes alone, a loop of no trips can leave a rank unknown. What a reader requires of that operand may rule the
// sizes out, and so justify a formula that differs at them, for the loop's other outputs too.
void Exemptions::find_lost_ranks() {
  for (const Node node : general_.model.graph().nodes()) {
    for (const Value value : node.outputs()) {
      const Value twin = value ? specific_.model.find_value(value.name()) : Value();
      if (!twin || !general_.inference.type_of(value).has_rank() || specific_.inference.type_of(twin).has_rank())
        continue;
      add(unchecked_, flow_.downstream(flow_.places_of(node)), Exemption::lost_rank);
      if (!flow_.readers_of(value).empty()) cover_downstream(node, Exemption::lost_rank);
    }
  }
}

void Exemptions::find_limits() {
  for (const Unknown& unknown : specific_.inference.unknowns()) {
    if (unknown.reason == Reason::limit)
      cover_unchecked(Dataflow(specific_.model).places_of(unknown.node), Exemption::limit);
  }
  // A requirement that is past the limit on terms, such as the sum of a long list, is dropped without naming its node.
  if (specific_.inference.results().algebra.overruns() == 0) return;
  const HandleList<Node> nodes = specific_.model.graph().nodes();
  for (size_t place = 0; place < nodes.size(); ++place) {
    if (has_open_sizes(specific_.inference, nodes[place])) add(unchecked_, flow_.downstream({place}), Exemption::limit);
  }
}

// Nothing is promised where arithmetic on symbolic sizes overflows.
void Exemptions::find_overflows(Valuation& at_sizes) {
  for (size_t i = 0; i < general_.model.value_count(); ++i) {
    const Value value = general_.model.value(i);
    if (at_sizes.overflows(value))
      cover_unchecked(flow_.places_of(value.producer() ? value.producer() : value.graph().owner()),
                      Exemption::overflow);
  }
}

void Exemptions::find_guesses() {
  for (const Assumption& assumption : general_.inference.assumptions()) {
    if (assumption.kind != Assumption::Kind::guess) continue;
    const Places places = flow_.places_of(assumption.node);
    add(guessing_, places, Exemption::unchecked_guess);
    if (has_only_input_symbols(general_.inference, assumption.text)) continue;
    add(may_differ_, flow_.connected(places), Exemption::unchecked_guess);
    add(unchecked_, flow_.connected(places), Exemption::unchecked_guess);
  }
}

void Exemptions::cover_unchecked(const Places& places, Exemption why) {
  const Places affected = flow_.downstream(places);
  add(may_differ_, affected, why);
  add(unchecked_, affected, why);
}

void Exemptions::add(Cover& cover, const Places& places, Exemption why) {
  for (const size_t place : places) cover.emplace(place, why);
}

std::optional<Exemption> Exemptions::find(const Cover& cover, const Places& places) {
  for (const size_t place : places) {
    if (const auto found = cover.find(place); found != cover.end()) return found->second;
  }
  return std::nullopt;
}

}  // namespace symshape::fuzz
