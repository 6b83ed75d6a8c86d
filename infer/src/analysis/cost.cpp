// Adds up the nodes' work over branches and loops, and counts the parameters.
#include "symshape/cost.hpp"

#include <algorithm>

#include "analysis/node_work.hpp"
#include "analysis/weights.hpp"
#include "plan/size_ranges.hpp"

namespace symshape {
namespace detail {

struct CostData {
  explicit CostData(const Memory& memory) : arena(memory) {}

  Arena arena;
  MultiplyAdds total;
  Vec<NodeCost> nodes{arena};
  Vec<UncountedNode> uncounted{arena};
  int64_t parameter_count = 0;
};

namespace {

MultiplyAdds times(MultiplyAdds a, MultiplyAdds b) { return {a.formula * b.formula, a.is_bound || b.is_bound}; }

class WorkCounter {
 public:
  WorkCounter(const Results& results, Arena& scratch, CostData& data)
      : results_(results), scratch_(scratch), data_(data) {}

  void count() {
    for (OperatorId op = 0; op < model_.operators.size(); ++op)
      rules_.push_back(results_.has_built_in_rule[op] ? work_rule_of(model_.operators[op]) : WorkRule{nullptr, false});
    if (!entry_of_.resize(model_.graphs.size()) || scratch_.failed()) return;
    for (const EntryCondition& entry : results_.entry_conditions) entry_of_[entry.graph] = &entry;
    data_.total = of_graph(main_graph, {algebra_.constant(1)});
    data_.total.formula = algebra_.polish(data_.total.formula);
    sort_nodes();
  }

 private:
  // `runs` is how often it runs in a run of the model, and the result is for all of those.
  MultiplyAdds of_graph(GraphId graph, MultiplyAdds runs) {
    MultiplyAdds sum{algebra_.constant(0)};
    for (const NodeId node : model_.graphs[graph].nodes) {
      for (const MultiplyAdds part : {of_node(node, runs), of_subgraphs(node, runs)})
        sum = {sum.formula + part.formula, sum.is_bound || part.is_bound};
    }
    return sum;
  }

  MultiplyAdds of_node(NodeId id, MultiplyAdds runs) {
    const OperatorId op = model_.nodes[id].op;
    const MultiplyAdds nothing{algebra_.constant(0)};
    if (rules_[op].is_light) return nothing;
    Work work(results_, scratch_, id);
    const Expr once = rules_[op].count ? rules_[op].count(work) : Expr();
    const MultiplyAdds all = times({once, work.is_bound}, runs);
    if (all.formula.known()) {
      if (!all.formula.is(0)) data_.nodes.push_back({work.node(), {algebra_.polish(all.formula), all.is_bound}});
      return all.formula.is(0) ? nothing : all;
    }
    const bool is_call = !results_.has_built_in_rule[op] && model_.operators[op].function != none;
    data_.uncounted.push_back({work.node(), is_call                 ? "it calls a function"
                                            : !rules_[op].count     ? "there is no count for this operator"
                                            : !runs.formula.known() ? "its loop's trips have no bound"
                                                                    : "a size has no bound"});
    return nothing;
  }

  MultiplyAdds of_subgraphs(NodeId id, MultiplyAdds runs) {
    MultiplyAdds sum{algebra_.constant(0)};
    model_.for_each_subgraph(model_.nodes[id], [&](GraphId graph) {
      if (!results_.may_run(graph) || !rules_[model_.nodes[id].op].is_light) return;
      const EntryCondition* entry = entry_of_[graph];
      const bool contents_choose = entry && !entry->trips && !entry->relation.value.is_closed();
      MultiplyAdds each{algebra_.constant(1), contents_choose};
      if (entry && entry->trips) each = {results_.upper_bound(*entry->trips), !entry->trips->is_closed()};
      if (entry && !entry->trips && !contents_choose) each.formula = algebra_.indicator(entry->relation);
      const MultiplyAdds part = of_graph(graph, times(runs, each));
      sum = {contents_choose ? max(sum.formula, part.formula) : sum.formula + part.formula,
             sum.is_bound || part.is_bound};
    });
    return sum;
  }

  void sort_nodes() {
    Vec<Expr> formulas(scratch_);
    Vec<int64_t> typical(scratch_);  // by NodeId
    for (const NodeCost& cost : data_.nodes) formulas.push_back(cost.multiply_adds.formula);
    SizeRanges ranges(results_, scratch_);
    if (!typical.resize(model_.nodes.size(), -1) || scratch_.failed()) return;
    ranges.for_samples(formulas, [&](std::span<const int64_t> values) {
      for (size_t i = 0; i < values.size(); ++i) {
        int64_t& first = typical[data_.nodes[i].node.index()];
        if (first < 0) first = values[i] == Program::overflowed ? INT64_MAX : std::max<int64_t>(values[i], 0);
      }
    });
    std::ranges::sort(data_.nodes, {},
                      [&](const NodeCost& cost) { return std::pair(-typical[cost.node.index()], cost.node.index()); });
  }

  const Results& results_;
  Arena& scratch_;
  CostData& data_;
  const ModelData& model_ = results_.model;
  Algebra& algebra_ = results_.algebra;
  Vec<WorkRule> rules_{scratch_};                  // by OperatorId
  Vec<const EntryCondition*> entry_of_{scratch_};  // by GraphId
};

Expr count_parameters(const Results& results, Arena& scratch) {
  const ModelData& model = results.model;
  Vec<Expr> unpacked(scratch);  // by ValueId
  if (!unpacked.resize(model.values.size())) return {};
  for (NodeId id = 0; id < model.nodes.size(); ++id) {
    const NodeRecord& node = model.nodes[id];
    const OperatorTraits traits = node.input_count > 2 ? results.traits_of(node.op) : OperatorTraits();
    Work work(results, scratch, id);
    if (traits.axes == AxisFlow::packed_product && traits.weights == 1 && work.has_input(1))
      unpacked[model.inputs_of(node)[1]] = work.dim(0, -1) * work.output_dim(0, -1);
  }

  Expr sum = results.algebra.constant(0);
  const auto add = [&](DataType dtype, Expr count) {
    if (dtype != DataType::int64 && dtype != DataType::boolean && dtype != DataType::string && count.known())
      sum = sum + count;
  };
  for (ValueId id = 0; id < model.values.size(); ++id) {
    const TypeNode* type = results.type_of(id);
    if (!type || !type->has_rank || !is_weight(results, id)) continue;
    Expr count = results.algebra.constant(1);
    for (const Expr dim : type->dims) count = count * dim;
    add(type->dtype, unpacked[id].constant() ? unpacked[id] : count);
  }
  for (const auto& [dtype, count] : weights_of_functions(results, scratch)) add(dtype, count);
  return sum;
}

}  // namespace
}  // namespace detail

Result<Cost> Cost::create(const Inference& inference) {
  if (const Status status = inference.status(); !status.ok()) return status;
  const detail::Results& results = inference.results();
  detail::Arena scratch(results.arena.remaining());
  Cost cost(detail::create<detail::CostData>(results.arena.remaining()));
  if (!cost.data_) return detail::out_of_memory();
  const std::optional<int64_t> parameters = detail::count_parameters(results, scratch).constant();
  detail::WorkCounter(results, scratch, *cost.data_).count();
  for (const detail::Arena* arena : {&scratch, &cost.data_->arena}) {
    if (const Status status = results.memory_status(*arena); !status.ok()) return status;
  }
  if (!parameters) return Status(Code::overflow, {"the number of parameters does not fit in 63 bits"});
  cost.data_->parameter_count = *parameters;
  return cost;
}

Cost::Cost(Cost&& other) noexcept : data_(std::exchange(other.data_, nullptr)) {}

Cost& Cost::operator=(Cost&& other) noexcept {
  std::swap(data_, other.data_);
  return *this;
}

Cost::~Cost() { detail::destroy(data_); }

MultiplyAdds Cost::total() const { return data_->total; }
std::span<const NodeCost> Cost::nodes() const { return data_->nodes; }
std::span<const UncountedNode> Cost::uncounted() const { return data_->uncounted; }
int64_t Cost::parameter_count() const { return data_->parameter_count; }

}  // namespace symshape
