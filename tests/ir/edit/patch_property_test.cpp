// Random models get random patches that keep their meaning. Names come from a small stock, so that they often clash.
#include <algorithm>
#include <map>
#include <random>
#include <set>

#include "ir/edit/patching.hpp"

namespace symshape::test::patching {
namespace {

using NameList = std::vector<std::string>;

class RandomModel {
 public:
  explicit RandomModel(uint32_t seed) : random_(seed) {}

  size_t below(size_t count) { return random_() % count; }

  std::string text() {
    std::string functions;
    for (; functions_ < 3; ++functions_) {
      functions +=
          " <domain: \"l\"> F" + std::to_string(functions_) + " <k: int = 9> (v0, v1)" + graph({"v0", "v1"}, 1, true);
    }
    return "g (v1, v2)" + graph({"v1", "v2"}, 0, false) + functions;
  }

 private:
  std::string unused_name(const NameList& visible) {
    for (size_t stock = 4;; ++stock) {
      std::string name = "v" + std::to_string(below(stock)) + (below(5) ? "" : "_1");
      if (std::find(visible.begin(), visible.end(), name) == visible.end()) return name;
    }
  }

  // From the arrow on, with two outputs. A node's outputs are hidden from its subgraphs, which may reuse their names.
  std::string graph(NameList visible, int depth, bool in_function) {
    const auto pair = [&] {
      const std::string& first = visible[visible.size() - 1 - below(2)];
      return "(" + first + ", " + visible[below(visible.size())] + ")";
    };
    std::string nodes;
    for (size_t i = 0, count = below(5) + (depth ? 0 : 2); i < count; ++i) {
      std::string rest = pair();
      const size_t kind = below(4);
      if (kind == 0 && depth < 3) {
        rest = "If" + rest + " <then_branch = t ()" + graph(visible, depth + 1, in_function);
        rest += ", else_branch = e ()" + graph(visible, depth + 1, in_function) + ">";
      } else if (kind == 1 && functions_ > 0) {
        rest = "l.F" + std::to_string(below(functions_)) + rest;
        if (below(2)) rest += " <k = " + std::to_string(i) + ">";
      } else {
        rest = "Op" + std::to_string(below(100)) + rest + (in_function ? " <k: int = @k>" : "");
      }
      nodes += " [n" + std::to_string(i) + "] " + visible.emplace_back(unused_name(visible));
      nodes += ", " + visible.emplace_back(unused_name(visible)) + " = " + rest;
    }
    return " => " + pair() + " {" + nodes + " }";
  }

  std::mt19937 random_;
  size_t functions_ = 0;
};

/// A hash of how each output is computed, if every If takes its first branch.
std::vector<uint64_t> meaning_of(Graph graph, std::map<uint32_t, uint64_t> values, int64_t k) {
  for (const Node node : graph.nodes()) {
    const Attribute attribute = node.attribute("k");
    const int64_t own_k = attribute.reference().empty() ? attribute.integer(9) : k;
    std::vector<uint64_t> results;
    if (node.op_type() == "If") {
      results = meaning_of(node.attribute("then_branch").graph(), values, k);
    } else if (const Graph body = node.function().body()) {
      std::map<uint32_t, uint64_t> arguments;
      for (size_t i = 0; i < 2; ++i) arguments[body.inputs()[i].index()] = values.at(node.inputs()[i].index());
      results = meaning_of(body, arguments, own_k);
    } else if (node.op_type() == "Identity") {
      results = {values.at(node.inputs()[0].index())};
    } else {
      std::string term = std::string(node.op_type()) + (attribute ? " " + std::to_string(own_k) : "");
      for (const Value input : node.inputs()) term += ',' + std::to_string(values.at(input.index()));
      results = {std::hash<std::string>()(term), std::hash<std::string>()(term + '!')};
    }
    for (size_t i = 0; i < node.outputs().size(); ++i) values[node.outputs()[i].index()] = results[i];
  }
  return {values.at(graph.outputs()[0].index()), values.at(graph.outputs()[1].index())};
}

std::vector<uint64_t> meaning_of(const Model& model) {
  return meaning_of(model.graph(), {{model.find_value("v1").index(), 1}, {model.find_value("v2").index(), 2}}, 0);
}

/// As ONNX's checker and ONNX Runtime want it: nodes in order with distinct names, and no value named like a visible
/// one.
bool is_well_formed(Graph graph, std::set<std::string_view> visible = {}) {
  std::set<std::string_view> node_names;
  bool is_fine = true;
  for (const Value input : graph.inputs()) visible.insert(input.name());
  Node previous;
  for (const Node node : graph.nodes()) {
    is_fine &= !previous || previous.index() < node.index();
    is_fine &= node.name().empty() || node_names.insert(node.name()).second;
    for (const Attribute attribute : node.attributes()) is_fine &= is_well_formed(attribute.graph(), visible);
    for (const Value output : node.outputs()) is_fine &= visible.insert(output.name()).second;
    previous = node;
  }
  return is_fine;
}

void edit_at_random(const Model& model, Node node, Patch& patch, RandomModel& random) {
  if (node.op_type() == "If" || node.function()) {
    if (random.below(3) == 0) return;
    patch.inline_graph(node, node.function() ? node.function().body() : node.attribute("then_branch").graph());
  } else if (random.below(4) == 0 && node.inputs().size() == 2 && node.attributes().empty()) {
    patch.remove_node(node);
    patch.add_node(node.graph(), node.op_type(), {node.inputs()[0].name(), node.inputs()[1].name()},
                   {node.outputs()[0].name(), node.outputs()[1].name()});
  }
  if (random.below(4) == 0) {
    const Value value = node.outputs()[0];
    const std::string_view copy = patch.fresh_name(model.value(random.below(model.value_count())).name());
    patch.add_node(node.graph(), "Identity", {value.name()}, {copy});
    patch.redirect(value, copy);
  }
}

}  // namespace

TEST_CASE("random patches keep a model's meaning and its form") {
  for (uint32_t seed = 0; seed < 150; ++seed) {
    RandomModel random(seed);
    const std::string text = random.text();
    INFO("seed ", seed, ": ", text);
    Model model = parsed(text);
    REQUIRE(is_well_formed(model.graph()));
    const std::vector<uint64_t> meaning = meaning_of(model);
    for (int round = 0; round < 2; ++round) {
      std::string bytes;
      {
        Patch patch(model);
        for (size_t i = 0; i < model.node_count(); ++i) edit_at_random(model, model.node(i), patch, random);
        bytes = written(patch);
      }
      model = wire::loaded(bytes);
      REQUIRE(meaning_of(model) == meaning);
      REQUIRE(is_well_formed(model.graph()));
      for (size_t i = 0; i < model.function_count(); ++i) REQUIRE(is_well_formed(model.function(i).body()));
    }
  }
}

}  // namespace symshape::test::patching
