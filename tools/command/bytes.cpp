#include "bytes.hpp"

#include "json_parts.hpp"
#include "wording.hpp"

namespace symshape::command {

std::string amount_of(int64_t bytes) {
  const std::string exact = concat({std::to_string(bytes), bytes == 1 ? " byte" : " bytes"});
  if (bytes < 1024) return exact;
  std::string_view units = "KMGTPE";
  double scaled = static_cast<double>(bytes) / 1024;
  for (; scaled >= 1024; scaled /= 1024) units.remove_prefix(1);
  const auto tenths = static_cast<int>(scaled * 10 + 0.5);  // NOLINT(bugprone-incorrect-roundings): it is positive
  return concat(
      {exact, " (", std::to_string(tenths / 10), ".", std::to_string(tenths % 10), " ", units.substr(0, 1), "iB)"});
}

std::string_view at_most(bool is_bound) { return is_bound ? "at most " : ""; }

std::string why_unsized(const Inference& inference, Value value) {
  if (const Unknown* cause = inference.cause_of(value)) return std::string(cause->text);
  return concat({"the size of a ", inference.text_of(inference.type_of(value)), " depends on what it holds"});
}

std::string arena_text(const Plan& plan) {
  if (const std::optional<Layout> fixed = plan.fixed_layout()) return amount_of(fixed->arena_bytes());
  const auto [formula, is_bound] = plan.arena_formula();
  return formula.known() ? concat({at_most(is_bound), formula.text(), " bytes"}) : "its formula is past the limits";
}

void write_arena(Json& json, const Plan& plan) {
  const std::optional<Layout> fixed = plan.fixed_layout();
  json.key("arena_bytes").value(fixed ? std::optional(fixed->arena_bytes()) : std::nullopt);
  write_formula(json.key("arena_formula"), plan.arena_formula().formula);
  json.key("is_bound").value(plan.arena_formula().is_bound);
}

std::string describe_unsized(const Model& model, const Inference& inference, const Plan& plan) {
  const std::span<const uint32_t> unsized = plan.unsized_values();
  if (unsized.empty()) return {};
  const Value first = model.value(unsized[0]);
  const std::string others =
      unsized.size() > 1 ? concat({" (nor do ", std::to_string(unsized.size() - 1), " more)"}) : "";
  return concat({"'", first.name(), "' has no bound on its size", others, ": ", why_unsized(inference, first)});
}

std::optional<Failure> check_sizes(Console& console, const Model& model, const Inference& inference, const Plan& plan) {
  if (plan.unsized_values().empty()) return {};
  std::string message = describe_unsized(model, inference, plan);
  console.error(message, model.value(plan.unsized_values()[0]).producer());
  return Failure{Code::rejected, std::move(message)};
}

size_t rows_shown(size_t count, bool verbose) {
  constexpr size_t most_rows = 20;
  return verbose || count <= most_rows + 1 ? count : most_rows;
}

void add_rest(Table& table, size_t count, bool verbose) {
  const size_t rest = count - rows_shown(count, verbose);
  if (rest > 0) table.row({concat({"and ", std::to_string(rest), " more; -v lists all"})});
}

}  // namespace symshape::command
