#include "fold/repair/lanes.hpp"

#include <algorithm>

#include "fold/repair/edits.hpp"

namespace symshape::detail {
namespace {

// Beside those that have the trait.
constexpr std::string_view further_elementwise_operators =
    " BiasGelu Binarizer Dropout FastGelu Gelu Identity LabelEncoder QLinearAdd QLinearLeakyRelu QLinearMul"
    " QLinearSigmoid QuickGelu ";

// The first input and every output have the samples on axis 0, and a further axis.
constexpr std::string_view batch_first_operators =
    " ArrayFeatureExtractor AveragePool BatchNormalization Col2Im Conv ConvInteger ConvTranspose DepthToSpace"
    " GlobalAveragePool GlobalLpPool GlobalMaxPool GroupNorm GroupNormalization Imputer InstanceNormalization LRN"
    " LinearClassifier LinearRegressor LpPool MaxPool NhwcConv NhwcMaxPool Normalizer OneHotEncoder QLinearAveragePool"
    " QLinearConv QLinearGlobalAveragePool ReorderInput ReorderOutput STFT SVMClassifier SVMRegressor Scaler"
    " SpaceToDepth TreeEnsemble TreeEnsembleClassifier TreeEnsembleRegressor Upsample ZipMap ";

/// A digit for each operand is the samples' axis, and '-' says that it has none.
struct SampleAxes {
  std::string_view ops;
  std::string_view inputs;
  std::string_view outputs;
};

constexpr SampleAxes sample_axes[] = {
    {" LSTM GRU RNN DynamicQuantizeLSTM ", "1---011", "211"},
    {" GridSample ", "00", "0"},
    {" FusedConv ", "0--0", "0"},
    {" Attention ", "0--010", "01"},
    {" QAttention ", "0----0--1", "01"},
    {" MultiHeadAttention ", "000-0000", "000"},
    {" GroupQueryAttention ", "000000---00", "000"},
    {" EmbedLayerNormalization ", "00-----00", "000"},
    {" QEmbedLayerNormalization ", "00-----0", "00"},
    {" SkipLayerNormalization SkipSimplifiedLayerNormalization ", "00", "0000"},
};

class LaneFinder {
 public:
  LaneFinder(const Results& results, Node node, Vec<Lane>& lanes) : results_(results), node_(node), lanes_(lanes) {}

  void find() {
    const OperatorTraits traits = results_.traits_of(results_.model.nodes[node_.index()].op);
    if (traits.has(OperatorTraits::elementwise) || is_listed(op_, further_elementwise_operators))
      return elementwise(input_count_);
    if (op_ == "Expand" || op_ == "CastLike") return elementwise(1);
    if (is_listed(op_, batch_first_operators)) return batch_first();
    if (op_ == "Attention" && node_.domain().empty()) return by_digits(rank_of(3) == 4 ? "0000000" : "000-000", "0000");
    if (op_ == "RotaryEmbedding") return rotary();
    for (const SampleAxes& entry : sample_axes) {
      if (!is_listed(op_, entry.ops)) continue;
      return attribute("layout", 0) ? by_digits("0---000", "000") : by_digits(entry.inputs, entry.outputs);
    }
    if (is_listed(op_, " MatMul MatMulInteger FusedMatMul DynamicQuantizeMatMul MatMulIntegerToFloat "))
      return product(1);
    if (op_ == "QLinearMatMul") return product(3);
    if (op_ == "Gemm" || op_ == "FusedGemm") return product(1, 2);
    if (op_ == "QGemm") return product(3, 6);
    if (op_ == "Einsum") return einsum();
    if (op_ == "Transpose") return transpose();
    if (starts_with(op_, "Reduce") || is_listed(op_, " ArgMax ArgMin Squeeze Unsqueeze ")) return change_of_rank();
    if (op_ == "Gather") return gather();
    if (op_ == "GatherND" || op_ == "ScatterND") return by_tuples();
    if (op_ == "OneHot") return one_hot();
    for (int32_t axis = 0; axis < rank_; ++axis) in_place(axis);
  }

 private:
  int32_t rank_of(Value value) const {
    const TypeNode* type = value ? results_.type_of(value.index()) : nullptr;
    return type ? static_cast<int32_t>(type->dims.size()) : 0;
  }
  int32_t rank_of(size_t input) const { return rank_of(node_.inputs()[input]); }
  Expr dim_of(size_t input, int32_t axis) const {
    if (axis < 0 || axis >= rank_of(input)) return {};
    return results_.type_of(node_.inputs()[input].index())->dims[static_cast<size_t>(axis)];
  }
  std::span<const Expr> elements_of(size_t input) const {
    return node_.inputs()[input] ? results_.elements_of(node_.inputs()[input].index()) : std::span<const Expr>();
  }
  int64_t attribute(std::string_view name, int64_t fallback) const { return node_.attribute(name).integer(fallback); }
  static int32_t from_front(int64_t axis, int32_t rank) { return static_cast<int32_t>(axis < 0 ? axis + rank : axis); }
  int32_t own_axis(int64_t fallback) const { return from_front(attribute("axis", fallback), rank_); }

  // From an attribute, or else from an input. False if they are not known.
  bool read_list(std::string_view name, size_t input, Vec<int64_t>& list) const {
    list.append(node_.attribute(name).integers());
    for (const Expr element : elements_of(input)) {
      if (!element.constant()) return false;
      list.push_back(element.constant().value_or(0));
    }
    return !node_.inputs()[input] || !list.empty() || dim_of(input, 0).is(0);
  }

  // Starts a lane on this axis of every output that has it.
  void add(int32_t output_axis, Lane::Kind kind = Lane::Kind::exact) {
    Vec<int32_t> axes(lanes_.arena());
    axes.resize(input_count_ + node_.outputs().size(), Lane::absent);
    axes_ = lanes_.arena().copy(axes.view());
    lanes_.push_back({kind, axes_});
    for (size_t i = 0; i < node_.outputs().size(); ++i) set_output(i, output_axis);
  }
  void set(size_t input, int32_t axis) {
    if (input < input_count_ && input < axes_.size() && axis >= 0 && axis < rank_of(input)) axes_[input] = axis;
  }
  void set_output(size_t output, int32_t axis) {
    if (input_count_ + output < axes_.size())
      axes_[input_count_ + output] = axis >= 0 && axis < rank_of(node_.outputs()[output]) ? axis : Lane::absent;
  }
  void add_through(int32_t axis, size_t inputs = 1, Lane::Kind kind = Lane::Kind::exact) {
    add(axis, kind);
    for (size_t i = 0; i < inputs; ++i) set(i, axis);
  }

  void elementwise(size_t inputs) {
    for (int32_t axis = 0; axis < result_rank_; ++axis) {
      add(axis, Lane::Kind::broadcast);
      for (size_t i = 0; i < inputs; ++i) set(i, axis - result_rank_ + rank_of(i));
    }
  }

  // A pool's indices count through the whole tensor, and a training step's statistics are over the batch.
  void batch_first() {
    const bool mixes = is_listed(op_, " MaxPool BatchNormalization ") && node_.outputs()[1];
    if (rank_ < 2 || mixes) return;
    add_through(0);
    if (op_ == "Conv" && !node_.domain().empty()) set(3, 0);
  }

  void by_digits(std::string_view inputs, std::string_view outputs) {
    add(Lane::absent);
    for (size_t i = 0; i < inputs.size(); ++i) set(i, inputs[i] - '0');
    for (size_t i = 0; i < outputs.size(); ++i) set_output(i, outputs[i] - '0');
  }

  void rotary() {
    if (node_.domain().empty()) return by_digits(node_.inputs()[3] ? "0--0" : "000", "0");
    by_digits(rank_of(1) == 2 ? "00" : "0", "0");
  }

  void product(size_t right, size_t bias = SIZE_MAX) {
    if (attribute("transBatchA", 0) || attribute("transBatchB", 0)) return;
    const bool has_rows = rank_ > 1;
    const bool has_columns = rank_of(right) > 1;
    const int32_t stacked = result_rank_ - has_rows - has_columns;
    for (int32_t axis = 0; axis < result_rank_; ++axis) {
      add(axis, Lane::Kind::broadcast);
      set(bias, axis - result_rank_ + rank_of(bias));
      if (axis < stacked) {
        set(0, axis - stacked + rank_ - 2);
        set(right, axis - stacked + rank_of(right) - 2);
      } else if (axis == stacked && has_rows) {
        set(0, rank_ - (attribute("transA", 0) ? 1 : 2));
      } else {
        set(right, rank_of(right) - (attribute("transB", 0) ? 2 : 1));
      }
    }
  }

  // The axis of each term that has a label; those under an ellipsis are labelled by their distance from its end.
  void einsum() {
    Vec<char> equation(lanes_.arena());
    for (const char c : node_.attribute("equation").string()) {
      if (c != ' ') equation.push_back(c);
    }
    const std::string_view text(equation.data(), equation.size());
    const size_t arrow = text.find("->");
    if (arrow == text.npos) return;
    const auto label_of = [](std::string_view term, int32_t axis, int32_t rank) -> int32_t {
      const size_t dots = term.find("...");
      const auto from_end = static_cast<size_t>(rank - axis);
      if (dots == term.npos || std::cmp_less(axis, dots))
        return std::cmp_less(axis, term.size()) ? term[static_cast<size_t>(axis)] : 0;
      const size_t after = term.size() - dots - 3;
      return from_end <= after ? term[term.size() - from_end] : -static_cast<int32_t>(from_end - after);
    };
    for (int32_t axis = 0; axis < result_rank_; ++axis) {
      const int32_t label = label_of(slice(text, arrow + 2), axis, result_rank_);
      add(axis, Lane::Kind::broadcast);
      std::string_view terms = slice(text, 0, arrow);
      for (size_t i = 0; i < input_count_; ++i) {
        const std::string_view term = take_until(terms, ',');
        int32_t count = 0;
        for (int32_t own = 0; own < rank_of(i); ++own) {
          if (label_of(term, own, rank_of(i)) != label) continue;
          set(i, own);
          if (++count > 1) set_output(0, Lane::absent);  // a diagonal
        }
      }
    }
  }

  void transpose() {
    const std::span<const int64_t> perm = node_.attribute("perm").integers();
    for (int32_t axis = 0; axis < rank_; ++axis) {
      add(axis);
      set(0, std::cmp_less(axis, perm.size()) ? from_front(perm[static_cast<size_t>(axis)], rank_) : rank_ - 1 - axis);
    }
  }

  // The listed axes are those of the side with the higher rank.
  void change_of_rank() {
    Vec<int64_t> listed(lanes_.arena());
    if (starts_with(op_, "Arg")) listed.push_back(attribute("axis", 0));
    if (!read_list("axes", 1, listed)) return;
    const int32_t higher = std::max(rank_, result_rank_);
    int32_t kept = 0;
    for (int32_t axis = 0; axis < higher; ++axis) {
      const bool by_default = op_ == "Squeeze" ? !dim_of(0, axis).constant() || dim_of(0, axis).is(1)
                                               : !attribute("noop_with_empty_axes", 0);
      if (listed.empty() && op_ == "Squeeze" && !dim_of(0, axis).constant()) return;
      if (listed.empty() ? by_default : listed.contains(axis) || listed.contains(axis - higher)) continue;
      add(result_rank_ == higher ? axis : kept);
      set(0, rank_ == higher ? axis : kept);
      ++kept;
    }
  }

  void gather() {
    const int32_t along = own_axis(0);
    for (int32_t axis = 0; axis < rank_; ++axis) {
      if (axis == along) continue;
      add(axis < along ? axis : axis + rank_of(1) - 1);
      set(0, axis);
    }
    for (int32_t axis = 0; axis < rank_of(1); ++axis) {
      add(along + axis);
      set(1, axis);
      // Where the data has one row for each sample, index 0 may as well mean the first sample.
      if (!dim_of(1, axis).is(1) || dim_of(0, along).is(1)) continue;
      add(along + axis, Lane::Kind::indexed);
      set(0, along);
      set(1, axis);
    }
  }

  void by_tuples() {
    const bool scatters = op_ == "ScatterND";
    const int32_t listing = rank_of(1) - 1;
    const int32_t shared = from_front(attribute("batch_dims", 0), rank_);
    const auto width = static_cast<int32_t>(dim_of(1, listing).constant().value_or(0));
    if (width == 0) return;
    const auto add_lane = [&](int32_t data_axis, int32_t picked_axis, Lane::Kind kind) {
      add(scatters ? data_axis : picked_axis, kind);
      set(0, data_axis);
      if (picked_axis < listing) set(1, picked_axis);
      set(2, picked_axis);
    };
    for (int32_t axis = shared + width; axis < rank_; ++axis)
      add_lane(axis, listing + axis - shared - width, Lane::Kind::exact);
    for (int32_t axis = 0; axis < listing; ++axis) {
      if (!scatters) add_lane(axis < shared ? axis : Lane::absent, axis, Lane::Kind::exact);
      for (int32_t addressed = 0; addressed < width && shared == 0 && dim_of(1, axis).is(1); ++addressed) {
        if (dim_of(0, addressed).is(1) && width > 1) add_lane(addressed, axis, Lane::Kind::indexed);
      }
    }
  }

  void one_hot() {
    const int32_t added = from_front(attribute("axis", -1), result_rank_);
    for (int32_t axis = 0; axis < rank_; ++axis) {
      add(axis < added ? axis : axis + 1);
      set(0, axis);
    }
  }

  // Operators whose results have their first input's axes.
  void in_place(int32_t axis) {
    if (is_listed(op_, " Concat Split ")) {
      const Lane::Kind kind = axis == own_axis(0) ? Lane::Kind::end_to_end : Lane::Kind::exact;
      add_through(axis, op_ == "Concat" ? input_count_ : 1, kind);
    } else if (is_listed(op_, " GatherElements ScatterElements Scatter ")) {
      if (axis != own_axis(0)) add_through(axis, input_count_);
    } else if (op_ == "Slice") {
      slice_along(axis);
    } else if (leaves_alone(axis)) {
      add_through(axis);
    }
  }

  void slice_along(int32_t axis) {
    const std::span<const int64_t> listed = node_.attribute("axes").integers();
    if (input_count_ == 1) {
      const bool is_cut =
          listed.empty() ? std::cmp_less(axis, node_.attribute("ends").size())
                         : std::ranges::any_of(listed, [&](int64_t other) { return from_front(other, rank_) == axis; });
      if (!is_cut) add_through(axis);
      return;
    }
    const auto count = static_cast<size_t>(dim_of(1, 0).constant().value_or(0));
    if (count == 0 || (node_.inputs()[3] && elements_of(3).size() != count)) return;
    const std::optional<size_t> bound =
        bound_on_axis(elements_of(3), count, static_cast<size_t>(axis), static_cast<size_t>(rank_));
    if (!bound) return add_through(axis);
    if (elements_of(1).size() != count || elements_of(2).size() != count) return;
    if (node_.inputs()[4] && (elements_of(4).size() != count || !elements_of(4)[*bound].is(1))) return;
    if (result_rank_ != rank_) return;
    if (results_.type_of(node_.outputs()[0].index())->dims[static_cast<size_t>(axis)] != dim_of(0, axis))
      return add_through(axis, 1, Lane::Kind::end_to_end);
    // `x[:1]` alone may mean the first sample. Beside other bounds, it is a converter's way to say "all".
    if (count > 1 || elements_of(2)[*bound].constant().value_or(0) >= INT32_MAX) add_through(axis);
  }

  bool leaves_alone(int32_t axis) const {
    constexpr int64_t opset_with_one_softmax_axis = 13;
    const auto at = static_cast<size_t>(axis);
    if (is_listed(op_, " Softmax LogSoftmax Hardmax "))
      return node_.opset() >= opset_with_one_softmax_axis ? axis != own_axis(-1) : axis < own_axis(1);
    if (is_listed(op_, " LayerNormalization SimplifiedLayerNormalization RMSNormalization "))
      return axis < own_axis(-1) && axis < rank_ - std::max(rank_of(1), rank_of(2));
    if (is_listed(op_, " TopK LpNormalization ")) return axis != own_axis(-1);
    if (is_listed(op_, " QuantizeLinear DequantizeLinear "))
      return rank_of(1) == 0 || (rank_of(1) == 1 && (dim_of(1, 0).is(1) || axis != own_axis(1)));
    if (op_ == "DynamicQuantizeLinear") return true;  // the samples share a scale, as in a dynamic export
    if (op_ == "MatMulNBits") return axis + 1 < rank_;
    if (op_ == "Trilu") return axis + 2 < rank_;
    if (op_ == "Tile") return at < elements_of(1).size() && elements_of(1)[at].is(1);
    if (op_ == "Resize") return axis == 0 && !node_.attribute("axes") ? rank_ > 2 : is_unlisted(axis);
    Vec<int64_t> list(lanes_.arena());
    if (op_ == "CumSum") return read_list("axis", 1, list) && list.size() == 1 && axis != from_front(list[0], rank_);
    if (op_ != "Pad" || node_.inputs()[3]) return false;
    const size_t end = at + static_cast<size_t>(rank_);
    const std::span<const int64_t> pads = node_.attribute("pads").integers();
    if (end < pads.size()) return pads[at] == 0 && pads[end] == 0;
    return end < elements_of(1).size() && elements_of(1)[at].is(0) && elements_of(1)[end].is(0);
  }

  bool is_unlisted(int32_t axis) const {
    const std::span<const int64_t> axes = node_.attribute("axes").integers();
    return !axes.empty() && std::ranges::none_of(axes, [&](int64_t other) { return from_front(other, rank_) == axis; });
  }

  const Results& results_;
  Node node_;
  Vec<Lane>& lanes_;
  std::string_view op_ = built_in_name(results_, node_);
  size_t input_count_ = node_.inputs().size();
  int32_t rank_ = rank_of(size_t{0});
  int32_t result_rank_ = rank_of(node_.outputs()[0]);
  std::span<int32_t> axes_;  // of the latest lane
};

}  // namespace

void find_lanes(const Results& results, Node node, Vec<Lane>& lanes) { LaneFinder(results, node, lanes).find(); }

std::optional<size_t> bound_on_axis(std::span<const Expr> axes, size_t bound_count, size_t axis, size_t rank) {
  if (axes.empty()) return axis < bound_count ? std::optional(axis) : std::nullopt;
  const auto number = static_cast<int64_t>(axis);
  for (size_t i = 0; i < axes.size() && i < bound_count; ++i) {
    if (axes[i].is(number) || axes[i].is(number - static_cast<int64_t>(rank))) return i;
  }
  return std::nullopt;
}

}  // namespace symshape::detail
