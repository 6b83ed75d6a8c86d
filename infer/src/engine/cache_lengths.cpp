// The symbols must exist before any rule runs, so this follows the inputs' axes through the few operators that
// exporters put before the append. A wrong answer costs no soundness: it only widens or narrows a listed range.
#include "engine/cache_lengths.hpp"

#include <algorithm>

#include "registry/row.hpp"

namespace symshape::detail {
namespace {

enum class CacheUse : uint8_t { other, measures, hands_on, permutes, selects, drops_axes, concatenates, attends };

struct CacheUser {
  std::string_view domain;
  std::string_view op;
  CacheUse use = CacheUse::other;
  uint8_t first_past = 0;  // of an attention operator: its caches, whose length is their last axis but one
  uint8_t last_past = 0;
};

constexpr CacheUser cache_users[] = {
    {onnx_domain, "Shape", CacheUse::measures},
    {onnx_domain, "Size", CacheUse::measures},
    {onnx_domain, "Identity", CacheUse::hands_on},
    {onnx_domain, "Cast", CacheUse::hands_on},
    {onnx_domain, "Transpose", CacheUse::permutes},
    {onnx_domain, "Gather", CacheUse::selects},
    {onnx_domain, "Split", CacheUse::selects},
    {onnx_domain, "Squeeze", CacheUse::drops_axes},
    {onnx_domain, "Concat", CacheUse::concatenates},
    {onnx_domain, "Attention", CacheUse::attends, 4, 5},
    {microsoft_domain, "Attention", CacheUse::attends, 4, 4},
    {microsoft_domain, "QAttention", CacheUse::attends, 8, 8},
    {microsoft_domain, "GroupQueryAttention", CacheUse::attends, 3, 4},
    {microsoft_domain, "MultiHeadAttention", CacheUse::attends, 6, 7},
};

class CacheFinder {
 public:
  CacheFinder(const ModelData& model, Arena& arena) : model_(model), arena_(arena) {}

  NameTable find(std::span<const GraphInput> inputs) {
    NameTable caches(arena_);
    if (!classify_operators() || !track_inputs(inputs)) return caches;
    for (const GraphRecord& graph : model_.graphs) {
      if (graph.function == none) visit(graph);
    }
    NameTable others(arena_);
    for (const InputDim& dim : dims_) {
      if (dim.has_other_use && !others.find(dim.name)) others.add(dim.name);
    }
    for (const InputDim& dim : dims_) {
      if (dim.is_appended_to && !others.find(dim.name) && !caches.find(dim.name)) caches.add(dim.name);
    }
    return caches;
  }

 private:
  struct InputDim {
    std::string_view name;
    bool is_appended_to = false;
    bool has_other_use = false;
  };
  /// For each axis of a value, its place in `dims_`, or `none`.
  using Axes = std::span<const uint32_t>;

  // False if nothing in the model appends.
  bool classify_operators() {
    bool appends = false;
    for (const OperatorRecord& op : model_.operators) {
      const auto* found = std::ranges::find_if(cache_users, [&](const CacheUser& user) {
        return same_text(user.op, op.name) && same_text(user.domain, op.domain);
      });
      users_.push_back(found == std::end(cache_users) ? nullptr : found);
      appends |= found != std::end(cache_users) && found->use >= CacheUse::concatenates;
    }
    return appends && !arena_.failed();
  }

  bool track_inputs(std::span<const GraphInput> inputs) {
    if (!place_of_.resize(model_.values.size())) return false;
    for (const GraphInput& input : inputs) {
      Vec<uint32_t> axes(arena_);
      for (const DimRecord& dim : input.type.dims) {
        axes.push_back(dim.size < 0 ? static_cast<uint32_t>(dims_.size()) : none);
        if (dim.size < 0) dims_.push_back({dim.name});
      }
      track(input.id, arena_.copy(axes.view()));
    }
    return !dims_.empty() && !arena_.failed();
  }

  void track(ValueId value, Axes axes) {
    if (value != none && tracked_.push_back(axes)) place_of_[value] = static_cast<uint32_t>(tracked_.size());
  }

  void visit(const GraphRecord& graph) {
    for (const NodeId id : graph.nodes) {
      const std::span<const ValueId> inputs = model_.inputs_of(model_.nodes[id]);
      for (size_t i = 0; i < inputs.size(); ++i) {
        if (inputs[i] != none && place_of_[inputs[i]] != 0) use(id, i, tracked_[place_of_[inputs[i]] - 1]);
      }
    }
  }

  // Marks one axis as appended to, and the others as used. Out of range, it is none of them.
  void mark(Axes axes, int64_t appended) {
    for (int64_t axis = 0; const uint32_t dim : axes) {
      const bool is_appended = axis == appended || axis - std::ssize(axes) == appended;
      if (dim != none) (is_appended ? dims_[dim].is_appended_to : dims_[dim].has_other_use) = true;
      ++axis;
    }
  }

  void use(NodeId id, size_t input, Axes axes) {
    constexpr int64_t no_axis = INT64_MAX;
    const CacheUser* user = users_[model_.nodes[id].op];
    const Node node(&model_, id);
    const CacheUse use = user ? user->use : CacheUse::other;
    if (use == CacheUse::measures) return;
    if (use == CacheUse::attends)
      return mark(axes, input >= user->first_past && input <= user->last_past ? -2 : no_axis);
    if (use == CacheUse::concatenates) {
      return mark(axes, input == 0 && node.inputs().size() > 1 ? node.attribute("axis").integer(1) : no_axis);
    }
    const std::optional<Axes> moved = use == CacheUse::other || input != 0 ? std::nullopt : moved_axes(node, use, axes);
    if (!moved) return mark(axes, no_axis);
    for (const ValueId output : model_.outputs_of(model_.nodes[id])) track(output, *moved);
  }

  // Exporters stack keys and values on a first axis, and take them apart by Gather, or by Split and Squeeze.
  std::optional<Axes> moved_axes(Node node, CacheUse use, Axes axes) {
    if (use == CacheUse::hands_on) return axes;
    if (use == CacheUse::permutes) {
      Vec<uint32_t> permuted(arena_);
      for (const int64_t axis : node.attribute("perm").integers()) {
        if (axis >= 0 && axis < std::ssize(axes)) permuted.push_back(axes[static_cast<size_t>(axis)]);
      }
      return permuted.size() == axes.size() ? std::optional<Axes>(arena_.copy(permuted.view())) : std::nullopt;
    }
    if (axes.empty() || node.attribute("axis").integer() != 0) return std::nullopt;
    if (use == CacheUse::drops_axes) return axes[0] == none ? std::optional(axes.subspan(1)) : std::nullopt;
    mark(axes.first(1), INT64_MAX);
    const Value index = node.op_type() == "Gather" ? node.inputs()[1] : Value();
    const Tensor constant = index.initializer() ? index.initializer() : index.producer().attribute("value").tensor();
    return constant && constant.dims().empty() ? axes.subspan(1) : axes;
  }

  const ModelData& model_;
  Arena& arena_;
  Vec<const CacheUser*> users_{arena_};  // by OperatorId
  Vec<InputDim> dims_{arena_};
  Vec<Axes> tracked_{arena_};
  Vec<uint32_t> place_of_{arena_};  // by ValueId: its place in `tracked_`, plus 1
};

}  // namespace

NameTable find_cache_lengths(const ModelData& model, std::span<const GraphInput> inputs, Arena& arena) {
  return CacheFinder(model, arena).find(inputs);
}

}  // namespace symshape::detail
