#include "analysis/weights.hpp"

namespace symshape::detail {
namespace {

bool is_constant_holder(const ModelData& model, const NodeRecord& node) {
  const OperatorRecord& op = model.operators[node.op];
  return traits_of(op.domain, op.name).has(OperatorTraits::holds_constant);
}

class FunctionWeightFinder {
 public:
  FunctionWeightFinder(const Results& results, Vec<FunctionWeight>& weights) : results_(results), weights_(weights) {}

  void find() {
    Vec<bool> is_called(weights_.arena());
    Vec<GraphId> graphs(weights_.arena());
    if (model_.functions.empty() || !is_called.resize(model_.functions.size())) return;
    graphs.push_back(main_graph);
    for (size_t next = 0; next < graphs.size(); ++next) {
      const GraphRecord& graph = model_.graphs[graphs[next]];
      for (const ValueId id : graph.function == none ? std::span<const ValueId>() : graph.initializers) {
        add(model_.values[id].initializer->dtype, model_.values[id].initializer->dims);
      }
      for (const NodeId id : graph.nodes) {
        const NodeRecord& node = model_.nodes[id];
        const FunctionId callee = results_.has_built_in_rule[node.op] ? none : model_.operators[node.op].function;
        if (graph.function != none && is_constant_holder(model_, node)) add_constant(node);
        if (callee != none) add_tensors(model_.attributes_of(node));
        if (callee != none && !std::exchange(is_called[callee], true)) {
          add_tensors(model_.functions[callee].defaults);
          graphs.push_back(model_.functions[callee].body);
        }
        model_.for_each_subgraph(node, [&](GraphId inner) {
          if (results_.may_run(inner)) graphs.push_back(inner);
        });
      }
    }
  }

 private:
  void add(DataType dtype, std::span<const int64_t> dims) {
    Expr count = results_.algebra.constant(1);
    for (const int64_t dim : dims) count = dim < 0 ? Expr() : count * dim;
    weights_.push_back({dtype, count});
  }

  void add_tensors(std::span<const AttributeId> attributes) {
    for (const AttributeId id : attributes) {
      const AttributeRecord& attribute = model_.attributes[id];
      for (const auto tensors : {attribute.tensors(), attribute.sparse_tensors()}) {
        for (const TensorRecord& tensor : tensors) add(tensor.dtype, tensor.dims);
      }
    }
  }

  void add_constant(const NodeRecord& node) {
    add_tensors(model_.attributes_of(node));
    for (const AttributeId id : model_.attributes_of(node)) {
      const AttributeRecord& attribute = model_.attributes[id];
      const int64_t count[] = {static_cast<int64_t>(attribute.count)};
      if (!attribute.integers().empty()) add(DataType::int64, count);
      if (!attribute.reals().empty()) add(DataType::float32, count);
      if (!attribute.strings().empty()) add(DataType::string, count);
    }
  }

  const Results& results_;
  const ModelData& model_ = results_.model;
  Vec<FunctionWeight>& weights_;
};

}  // namespace

bool is_weight(const Results& results, ValueId id) {
  const NodeId producer = results.model.values[id].producer;
  return producer == none ? results.is_initialized(id)
                          : is_constant_holder(results.model, results.model.nodes[producer]);
}

Vec<FunctionWeight> weights_of_functions(const Results& results, Arena& arena) {
  Vec<FunctionWeight> weights(arena);
  FunctionWeightFinder(results, weights).find();
  return weights;
}

}  // namespace symshape::detail
