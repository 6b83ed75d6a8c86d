#include "page_data.hpp"

#include <algorithm>

#include "escape.hpp"
#include "formula_table.hpp"
#include "labels.hpp"

namespace symshape::report {
namespace {

// JSON would hand a character that reorders text back to the script as it was.
std::string shown(std::string_view bytes) {
  std::string text;
  append_printable(text, bytes);
  return text;
}

// A script's numbers have 53 bits.
std::string digits_of(int64_t number) { return std::to_string(number); }

std::span<const Symbol> input_symbols(const Inference& inference) {
  const std::span<const Symbol> all = inference.symbols();
  return {all.begin(), std::ranges::find_if(all, [](const Symbol& symbol) { return symbol.cause != nullptr; })};
}

class DataWriter : PageSubject {
 public:
  DataWriter(Json& json, const PageSubject& subject) : PageSubject(subject), json_(json) {
    for (const Symbol& symbol : inference.symbols().subspan(symbols_.size())) bounds_[symbol.expr.node()] = symbol.high;
  }

  void write() {
    write_model();
    json_.key("symbols").objects(symbols_, [&](const Symbol& symbol) { write_symbol(symbol); });
    write_conditions();
    write_remarks();
    write_values();
    write_lifetimes();
    json_.key("plan").object([&] { write_plan(); });
    json_.key("cost").object([&] { write_cost(); });
    // These two lists grow until here.
    json_.key("types").objects(types_, [&](Type type) { write_type(type); });
    formulas_.write(json_.key("formulas"));
  }

 private:
  void write_list(std::string_view key, const auto& items, const auto& write_item) {
    json_.key(key).array([&] {
      for (const auto& item : items) write_item(item);
    });
  }

  void write_steps(std::span<const uint32_t> steps) {
    write_list("steps", steps, [&](uint32_t node) { model.node(node) ? json_.value(node) : json_.null(); });
  }

  void write_model() {
    json_.key("title").value(shown(options.title.empty() ? model.graph().name() : options.title));
    json_.key("slotCount").value(evaluator.buffer_size());
    write_list("opsets", model.opsets(),
               [&](OpsetImport opset) { json_.tuple(shown(opset.domain), digits_of(opset.version)); });
    json_.key("nodes").array([&] {
      for (size_t index = 0; index < model.node_count(); ++index) json_.value(shown(short_label_of(model.node(index))));
    });
    write_list("inputs", evaluator.inputs(), [&](Value input) { json_.value(input.index()); });
    write_list("outputs", model.graph().outputs(), [&](Value output) {
      if (output) json_.value(output.index());
    });
  }

  void write_symbol(const Symbol& symbol) {
    json_.key("name").value(shown(symbol.name));
    json_.key("size").value(formulas_.add(symbol.expr));
    json_.key("low").value(digits_of(symbol.low.constant().value_or(0)));
    json_.key("high").value(digits_of(symbol.high.constant().value_or(INT64_MAX)));
    if (formulas_.follows(symbol)) json_.key("follows").value(shown(symbol.determined.text()));
    if (const auto size = std::ranges::find(options.sizes, symbol.name, &SymbolSize::name); size != options.sizes.end())
      json_.key("start").value(digits_of(size->size));
    if (const auto range = std::ranges::find(options.ranges, symbol.name, &SymbolRange::name);
        range != options.ranges.end())
      json_.key("range").tuple(digits_of(range->low), digits_of(range->high));
  }

  void write_condition(const auto& condition, std::span<const Node> nodes) {
    constexpr std::string_view relations[] = {"==", "!=", "<="};  // in the order of Comparison::Kind
    json_.key("text").value(shown(condition.text));
    json_.key("conditional").value(condition.conditional);
    write_list("nodes", nodes, [&](Node node) { json_.value(node.index()); });
    write_list("alternatives", condition.alternatives, [&](const Comparison& comparison) {
      const size_t left = formulas_.add(comparison.left);
      json_.tuple(left, relations[static_cast<size_t>(comparison.kind)], formulas_.add(comparison.right));
    });
  }

  void write_conditions() {
    json_.key("requirements").objects(inference.requirements(), [&](const Requirement& requirement) {
      write_condition(requirement, requirement.nodes);
    });
    json_.key("assumptions").objects(inference.assumptions(), [&](const Assumption& assumption) {
      write_condition(assumption, {&assumption.node, assumption.node ? 1U : 0U});
      json_.key("refuses").value(assumption.kind == Assumption::Kind::stored ||
                                 assumption.kind == Assumption::Kind::given);
    });
  }

  void write_remarks() {
    json_.key("unknowns").objects(inference.unknowns(), [&](const Unknown& unknown) {
      json_.key("text").value(shown(unknown.text));
      json_.key("value").value(shown(unknown.first_value.name()));
      json_.key("count").value(unknown.value_count);
    });
    write_list("warnings", inference.diagnostics(), [&](const Diagnostic& each) { json_.value(shown(each.text)); });
  }

  size_t type_index(Type type) {
    const auto [entry, is_new] = type_indices_.try_emplace(type.node(), types_.size());
    if (is_new) types_.push_back(type);
    return entry->second;
  }

  void write_type(Type type) {
    json_.key("text").value(shown(inference.text_of(type)));
    json_.key("exact").value(type.is_exact());
    if (!type.has_rank()) return;
    write_list("dims", type.dims(), [&](Expr dim) {
      const auto bound = bounds_.find(dim.node());
      const bool is_bound = bound != bounds_.end();
      json_.tuple(formulas_.add(is_bound ? bound->second : dim), is_bound);
    });
  }

  void write_values() {
    json_.key("values").array([&] {
      for (size_t index = 0; index < model.value_count(); ++index) {
        const Value value = model.value(index);
        const Type type = inference.type_of(value);
        const auto [bytes, is_bound] = footprint.bytes_of(value);
        if (type.kind() == TypeKind::unknown && !inference.cause_of(value)) {
          json_.null();
        } else {
          json_.tuple(shown(value.name()), shown(source_of(value)), type_index(type), formulas_.add(bytes), is_bound,
                      value.graph() == model.graph());
        }
      }
    });
  }

  void write_lifetimes() {
    json_.key("weightBytes").value(digits_of(footprint.weights().bytes));
    write_steps(footprint.steps());
    write_list("activations", footprint.activations(), [&](Value value) {
      const auto [first, last] = footprint.lifetime_of(value);
      json_.tuple(value.index(), first, last);
    });
  }

  void write_plan() {
    // A block lives as long as any value in it.
    std::map<uint32_t, PlannedValue> blocks;
    for (const PlannedValue& value : plan.values()) {
      PlannedValue& block = blocks.try_emplace(plan.block_of(value), value).first->second;
      block.last_step = std::max(block.last_step, value.last_step);
    }
    json_.key("alignment").value(options.alignment);
    json_.key("unsized").value(plan.unsized_values().size());
    write_steps(plan.steps());
    const std::optional<Layout> fixed = plan.fixed_layout();
    write_list("blocks", blocks, [&](const auto& entry) {
      const PlannedValue& block = entry.second;
      json_.array([&] {
        for (const uint32_t number : {block.owner, block.first_step, block.last_step}) json_.value(number);
        json_.value(digits_of(fixed ? fixed->place_of(block.owner).value_or(Place()).offset : 0));
        for (const uint32_t beneath : plan.blocks_beneath(entry.first)) json_.value(beneath);
      });
    });
  }

  void write_count(MultiplyAdds count) {
    json_.key("text").value(shown(count.formula.text()));
    json_.key("formula").value(formulas_.add(count.formula));
    json_.key("isBound").value(count.is_bound);
  }

  void write_cost() {
    json_.key("total").object([&] { write_count(cost.total()); });
    json_.key("parameters").value(digits_of(parameter_count));
    json_.key("nodes").objects(cost.nodes(), [&](const NodeCost& each) {
      json_.key("label").value(shown(short_label_of(each.node)));
      json_.key("operator").value(shown(operator_of(each.node)));
      write_count(each.multiply_adds);
    });
    std::map<std::pair<std::string, std::string_view>, size_t> groups;
    for (const auto& [node, reason] : cost.uncounted()) ++groups[{operator_of(node), reason}];
    write_list("uncounted", groups,
               [&](const auto& group) { json_.tuple(shown(group.first.first), group.first.second, group.second); });
  }

  Json& json_;
  std::span<const Symbol> symbols_ = input_symbols(inference);
  FormulaTable formulas_{symbols_};
  std::map<const void*, Expr> bounds_;  // of the opaque symbols
  std::map<const void*, size_t> type_indices_;
  std::vector<Type> types_;
};

}  // namespace

void write_page_data(Json& json, const PageSubject& subject) {
  json.object([&] { DataWriter(json, subject).write(); });
}

}  // namespace symshape::report
