// Changes the rules harness's inputs as graphs, so that nearly all load and many are valid.
#include <cstring>

#include "node_maker.hpp"
#include "symshape/inference.hpp"
#include "symshape/text_format.hpp"

namespace symshape::fuzz {
namespace {

// New values are numbered from here, and those of a second model from twice this.
constexpr size_t first_new_index = 1000;

template <typename Items>
auto place(Items& items, size_t index) {
  return items.begin() + static_cast<ptrdiff_t>(index);
}

Draft read_draft(const uint8_t* data, size_t size, size_t first_index) {
  const Result<Bytes> bytes = read_text_model({reinterpret_cast<const char*>(data), size});
  const Result<Model> model = Model::load(bytes ? bytes->view() : "");
  return model ? draft_of(*model, first_index) : Draft();
}

void rename(DraftGraph& graph, const std::string& from, const std::string& to) {
  const auto replace = [&](Words& names) {
    for (std::string& name : names) name = name == from ? to : name;
  };
  replace(graph.outputs);
  for (DraftNode& node : graph.nodes) {
    replace(node.inputs);
    for (DraftAttribute& attribute : node.attributes) rename(attribute.graph, from, to);
  }
}

class Mutator {
 public:
  Mutator(Draft& draft, Dice& dice) : draft_(draft), dice_(dice), maker_(dice, draft, first_new_index) {}

  void mutate() {
    const size_t choice = dice_.below(32);
    if (choice < 11 && !draft_.graph.values.empty()) return change_value(dice_.among(draft_.graph.values));
    if (choice == 11) return void(draft_.opset = 1 + static_cast<int64_t>(dice_.below(28)));
    maker_.visible.clear();
    change_graph(draft_.graph);
  }

 private:
  void change_list(Words& items, const std::string& item, size_t rarity_of_resizing) {
    if (!items.empty() && !dice_.one_in(rarity_of_resizing)) {
      dice_.among(items) = item;
    } else if (!items.empty() && dice_.one_in(2)) {
      items.erase(place(items, dice_.below(items.size())));
    } else {
      items.insert(place(items, dice_.below(items.size() + 1)), item);
    }
  }

  void change_constant(DraftValue& value) {
    const size_t count = value.elements.size();
    change_list(value.elements, maker_.element(value.dtype), value.dims.size() == 1 ? 5 : 40);
    if (count != value.elements.size() || dice_.one_in(24)) value.dims = {std::to_string(value.elements.size())};
    if (value.elements.size() == 1 && dice_.one_in(12)) value.dims.clear();
    if (dice_.one_in(24)) value.dims.insert(place(value.dims, dice_.below(value.dims.size() + 1)), "1");
    if (dice_.one_in(16)) value.dtype = dice_.word({"int64", "int32", "float", "double"});
  }

  // Equal dims stay equal, which keeps most nodes valid.
  void change_dim_everywhere(const std::string from) {
    const std::string to = maker_.dim();
    for (DraftValue& value : draft_.graph.values) {
      for (std::string& dim : value.dims) dim = dim == from && !value.is_constant ? to : dim;
    }
  }

  void make_constant(DraftValue& value) {
    size_t count = 1;
    for (std::string& dim : value.dims) {
      if (dim.size() > 1 || dim[0] > '3') dim = "2";
      count *= static_cast<size_t>(dim[0] - '0');
    }
    if (count > 32 || !value.has_rank || !value.containers.empty()) return;
    value.dtype = dice_.word({"int64", "int64", "float", "bool"});
    value.is_constant = true;
    value.elements.resize(count);
    for (std::string& element : value.elements) element = maker_.element(value.dtype);
  }

  void change_value(DraftValue& value) {
    const size_t choice = dice_.below(24);
    if (choice == 0) return value.is_constant ? void(value.is_constant = false) : make_constant(value);
    if (value.is_constant) return change_constant(value);
    if (choice == 1) return void(value.has_rank = !value.has_rank);
    if (choice == 2) return void(value.dtype = maker_.dtype());
    if (choice == 3)
      return void(value.containers =
                      value.containers.empty() ? Words{dice_.word({"seq(", "optional(", "map(int64, "})} : Words());
    if (choice < 12 && !value.dims.empty()) return change_dim_everywhere(dice_.among(value.dims));
    change_list(value.dims, maker_.dim(), 4);
  }

  void change_attributes(DraftNode& node) {
    const Operator* op = maker_.operator_of(node);
    if (op && !op->signature->attributes.empty() && (node.attributes.empty() || dice_.one_in(3))) {
      DraftAttribute added = maker_.attribute(dice_.among(op->signature->attributes));
      std::erase_if(node.attributes, [&](const DraftAttribute& other) { return other.name == added.name; });
      node.attributes.push_back(std::move(added));
      return;
    }
    if (node.attributes.empty()) return change_inputs(node);
    const size_t index = dice_.below(node.attributes.size());
    DraftAttribute& attribute = node.attributes[index];
    if (dice_.one_in(10)) return void(node.attributes.erase(place(node.attributes, index)));
    if (attribute.kind == AttributeKind::tensor) return change_constant(attribute.value);
    if (attribute.kind == AttributeKind::graph) return change_list(attribute.graph.outputs, maker_.any_value(), 4);
    if (!is_list(attribute.kind)) return void(attribute.items = {maker_.item(attribute)});
    change_list(attribute.items, maker_.item(attribute), 6);
  }

  void change_inputs(DraftNode& node) {
    const Operator* op = maker_.operator_of(node);
    const size_t index = dice_.below(node.inputs.size() + (dice_.one_in(3) ? 1 : 0));
    if (index == node.inputs.size()) node.inputs.emplace_back();
    std::string& input = node.inputs[index];
    for (const DraftValue& value : draft_.graph.values) {
      if (value.name == input && value.is_constant && dice_.below(8))
        return void(input = maker_.computed(DraftValue(value)));
    }
    if (!input.empty() && dice_.one_in(3)) return void(input = maker_.resized(input));
    input = dice_.one_in(8) ? "" : maker_.operand(op ? op->signature->inputs[index].text : "");
    while (!node.inputs.empty() && node.inputs.back().empty()) node.inputs.pop_back();
  }

  // A neighbouring row is of the same family, and takes much the same operands.
  void change_operator(DraftNode& node) {
    const std::vector<Operator>& all = all_operators();
    const Operator* op = maker_.operator_of(node);
    const size_t near =
        op ? static_cast<size_t>(op - all.data()) + all.size() + dice_.below(17) - 8 : dice_.below(all.size());
    DraftNode other = maker_.node(all[near % all.size()], node.inputs);
    if (!node.outputs.empty()) other.outputs[0] = node.outputs[0];
    if (other.op != "ATen" && node.op != "ATen" && dice_.one_in(2)) other.attributes = node.attributes;
    node = std::move(other);
  }

  // A copy of the node, alone in a graph.
  DraftGraph graph_of(DraftNode node) {
    for (std::string& output : node.outputs) output = maker_.new_name();
    return {{}, {node}, node.outputs};
  }

  void wrap_in_if(DraftNode& node) {
    DraftNode choice{"If", {dice_.one_in(3) ? maker_.new_input() : maker_.condition({}, dice_.below(2))}, node.outputs};
    for (const char* name : {"then_branch", "else_branch"}) {
      choice.attributes.push_back({name, graph_of(node)});
      change_attributes(node);
    }
    node = std::move(choice);
  }

  // The first input is carried, and the first output too, or it is gathered.
  void wrap_in_loop(DraftNode& node) {
    if (node.inputs.empty() || node.outputs.empty()) return;
    DraftGraph body = graph_of(node);
    for (int i = 0; i < 3; ++i) body.values.push_back({maker_.new_name(), ""});
    rename(body, node.inputs[0], body.values[2].name);
    const bool is_carried = dice_.below(3) != 0;
    body.outputs = {body.values[1].name, is_carried ? body.outputs[0] : body.values[2].name, body.outputs[0]};
    const Words inputs = {maker_.size({}, dice_.below(2)), dice_.one_in(4) ? maker_.condition({}, 0) : "",
                          node.inputs[0]};
    const Words outputs =
        is_carried ? Words{node.outputs[0], maker_.new_name()} : Words{maker_.new_name(), node.outputs[0]};
    node = {"Loop", inputs, outputs, {{"body", body}}};
  }

  void wrap_in_function(DraftNode& node) {
    DraftFunction function{"f" + std::to_string(draft_.functions.size()), graph_of(node)};
    DraftNode& inner = function.body.nodes[0];
    for (std::string& input : inner.inputs) function.body.values.push_back({input = maker_.new_name(), ""});
    for (DraftAttribute& attribute : inner.attributes) attribute.reference = attribute.name;
    node.op = function.name;
    node.domain = "local";
    draft_.functions.push_back(std::move(function));
  }

  void remove_node(DraftGraph& graph, size_t index) {
    const DraftNode node = std::move(graph.nodes[index]);
    graph.nodes.erase(place(graph.nodes, index));
    for (const std::string& output : node.outputs) {
      if (!output.empty())
        rename(graph, output, node.inputs.empty() || node.inputs[0].empty() ? maker_.new_input() : node.inputs[0]);
    }
  }

  void change_node(DraftNode& node) {
    const size_t choice = dice_.below(32);
    if (choice < 10) return change_attributes(node);
    if (choice < 22) return change_inputs(node);
    if (choice < 27) return change_operator(node);
    if (choice == 27) return wrap_in_if(node);
    if (choice == 28) return wrap_in_loop(node);
    if (choice == 29 && dice_.one_in(2)) return wrap_in_function(node);
    if (choice == 30 && node.outputs.size() > 1) return node.outputs.pop_back();
    node.outputs.push_back(maker_.new_name());
  }

  void change_graph(DraftGraph& graph) {
    const bool appends = graph.nodes.empty() || dice_.one_in(6);
    const size_t index = appends ? graph.nodes.size() : dice_.below(graph.nodes.size());
    for (const DraftValue& value : graph.values) {
      if (!value.is_constant || dice_.one_in(4)) maker_.visible.push_back(value.name);
    }
    for (size_t i = 0; i < index; ++i) {
      for (const std::string& output : graph.nodes[i].outputs) maker_.visible.push_back(output);
    }
    if (appends) {
      graph.nodes.push_back(maker_.node(dice_.among(all_operators()), {}));
      if (!graph.outputs.empty() && dice_.one_in(2)) graph.outputs.back() = graph.nodes.back().outputs[0];
    } else if (dice_.one_in(8)) {
      return remove_node(graph, index);
    } else {
      for (DraftAttribute& attribute : graph.nodes[index].attributes) {
        if (attribute.kind == AttributeKind::graph && dice_.below(3)) return change_graph(attribute.graph);
      }
      change_node(graph.nodes[index]);
    }
    graph.nodes.insert(place(graph.nodes, index), maker_.nodes.begin(), maker_.nodes.end());
    maker_.nodes.clear();
  }

  Draft& draft_;
  Dice& dice_;
  NodeMaker maker_;
};

bool can_run(const Draft& draft) {
  const Result<Bytes> bytes = read_text_model(text_of(draft));
  const Result<Model> model = Model::load(bytes ? bytes->view() : "");
  if (!model) return false;
  const Result<Inference> inference = infer(*model);
  return inference && inference->status().ok();
}

Draft mutated(Draft draft, Dice& dice) {
  Mutator mutator(draft, dice);
  do {
    mutator.mutate();
  } while (dice.one_in(3));
  return draft;
}

size_t write_out(const Draft& draft, uint8_t* out, size_t capacity) {
  const std::string text = text_of(draft);
  if (text.size() > capacity) return 0;
  std::memcpy(out, text.data(), text.size());
  return text.size();
}

}  // namespace
}  // namespace symshape::fuzz

extern "C" size_t LLVMFuzzerCustomMutator(uint8_t* data, size_t size, size_t capacity, unsigned seed) {
  using namespace symshape::fuzz;
  Dice dice(seed);
  const Draft original = dice.one_in(32) ? Draft() : read_draft(data, size, 0);
  Draft draft = mutated(original, dice);
  // Only a graph that can run tests the formulas.
  for (size_t tries = dice.below(4); tries > 0 && !can_run(draft); --tries) draft = mutated(original, dice);
  const size_t written = write_out(draft, data, capacity);
  return written ? written : write_out({}, data, capacity);
}

// The second graph goes on from the first one's last value.
extern "C" size_t LLVMFuzzerCustomCrossOver(const uint8_t* first_data, size_t first_size, const uint8_t* second_data,
                                            size_t second_size, uint8_t* out, size_t capacity, unsigned seed) {
  using namespace symshape::fuzz;
  Dice dice(seed);
  // The engine would cross every other time, which mostly gives long graphs that fail.
  if (!dice.one_in(6)) return 0;
  Draft first = read_draft(first_data, first_size, 0);
  Draft second = read_draft(second_data, second_size, 2 * first_new_index);
  if (first.graph.nodes.empty() || first.graph.nodes.back().outputs.empty() || second.graph.values.empty()) return 0;
  rename(second.graph, dice.among(second.graph.values).name, first.graph.nodes.back().outputs[0]);
  first.graph.values.insert(first.graph.values.end(), second.graph.values.begin(), second.graph.values.end());
  first.graph.nodes.insert(first.graph.nodes.end(), second.graph.nodes.begin(), second.graph.nodes.end());
  if (first.functions.empty()) first.functions = second.functions;
  return write_out(first, out, capacity);
}
