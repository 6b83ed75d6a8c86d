#include "analysis/node_work.hpp"

#include "registry/row.hpp"
#include "symshape/attributes.hpp"

namespace symshape::detail {

ValueId Work::input(size_t index) const {
  return index < record_.input_count ? results_.model.inputs_of(record_)[index] : none;
}

ValueId Work::output(size_t index) const {
  return index < record_.output_count ? results_.model.outputs_of(record_)[index] : none;
}

size_t Work::rank(size_t index) const {
  const TypeNode* type = has_input(index) ? results_.type_of(input(index)) : nullptr;
  return type ? type->dims.size() : 0;
}

Expr Work::dim_of(ValueId id, int64_t axis) {
  const TypeNode* type = id == none ? nullptr : results_.type_of(id);
  const int64_t rank = type ? std::ssize(type->dims) : 0;
  if (!type || axis < -rank || axis >= rank) return {};
  const Expr size = results_.settled(type->dims[static_cast<size_t>(axis < 0 ? axis + rank : axis)]);
  return size.is_closed() ? size : at_most(results_.upper_bound(size));
}

Expr Work::count_of(ValueId id, size_t first_axis) {
  const TypeNode* type = id == none ? nullptr : results_.type_of(id);
  if (!type || !type->has_rank) return {};
  Expr product = constant(1);
  for (size_t axis = first_axis; axis < type->dims.size(); ++axis)
    product = product * dim_of(id, static_cast<int64_t>(axis));
  return product;
}

Expr Work::scalar(size_t index) const {
  const std::span<const Expr> elements =
      has_input(index) ? results_.elements_of(input(index)) : std::span<const Expr>();
  return elements.size() == 1 && elements[0].is_closed() ? elements[0] : Expr();
}

namespace {

bool is_flagged(const Work& work, std::string_view name) {
  return integer_attribute(work.node(), name).value_or(0) != 0;
}

// Each output meets one filter. That holds for either order of the filter's axes.
Expr convolution_work(Work& work) { return work.output_count() * work.count(work.weights(), 1); }
// Each input meets one filter.
Expr transposed_convolution_work(Work& work) { return work.count(0) * work.count(work.weights(), 1); }

Expr product_work(Work& work) {
  const bool is_transposed = work.rank(0) > 1 && is_flagged(work, "transA");
  return work.output_count() * work.dim(0, !is_transposed ? -1 : is_flagged(work, "transBatchA") ? 0 : -2);
}

// Every weight is used once for each step of each row. The input has those two axes first, in either order.
Expr recurrent_work(Work& work) { return work.dim(0, 0) * work.dim(0, 1) * (work.count(1) + work.count(2)); }

// Each element of the query meets one of each key, and each of the output one of each value. Masks save nothing.
Expr attention_work(Work& work, Expr query_count, Expr keys) { return keys * (query_count + work.output_count()); }

Expr standard_attention_work(Work& work) {
  return attention_work(work, work.count(0), work.dim(1, -2) + (work.has_input(4) ? work.dim(4, 2) : work.constant(0)));
}

// A buffer that the past and the present share has room for all keys.
Expr keys_with_cache(Work& work, Expr fresh, size_t cache, bool shares_buffer) {
  if (!work.has_input(cache)) return fresh;
  return shares_buffer ? work.at_most(work.dim(cache, -2)) : work.dim(cache, -2) + fresh;
}

// One matrix projects the input to the query, a key of the same width, and the value.
template <size_t Cache>
Expr projected_attention_work(Work& work) {
  const Expr query_count = work.dim(0, 0) * work.dim(0, 1) * floor_div(work.dim(1, 1) - work.output_dim(0, 2), 2);
  const Expr keys = keys_with_cache(work, work.dim(0, 1), Cache, is_flagged(work, "past_present_share_buffer"));
  return work.count(0) * work.dim(1, 1) + attention_work(work, query_count, keys);
}

template <size_t Cache>
Expr multi_head_work(Work& work) {
  const bool is_packed = !work.has_input(1);
  if (!is_packed && work.rank(1) == 0) return {};
  const Expr fresh = is_packed ? work.dim(0, 1) : work.dim(1, work.rank(1) == 4 ? 2 : 1);
  const bool shares_buffer = Cache == 6 ? work.has_input(8) : is_flagged(work, "past_present_share_buffer");
  return attention_work(work, is_packed ? work.output_count() : work.count(0),
                        keys_with_cache(work, fresh, Cache, shares_buffer));
}

Expr group_query_work(Work& work) {
  const Expr total = work.scalar(6);
  return attention_work(work, work.output_count(), total.known() ? total : work.at_most(work.output_dim(1, 2)));
}

// The operands are multiplied from left to right. Each step sums over the labels that nothing later has.
class EinsumWork {
 public:
  explicit EinsumWork(Work& work) : work_(work) {}

  Expr count() {
    std::string_view equation = string_attribute(work_.node(), "equation").value_or("");
    const size_t arrow = equation.find("->");
    const std::string_view result = slice(equation, arrow);
    equation = slice(equation, 0, arrow);
    size_t terms = 0;
    for (; work_.has_input(terms); ++terms) {
      if (!read(take_until(equation, ','), terms)) return {};
    }
    Expr sum = work_.constant(0);
    for (size_t step = 1; step < terms; ++step) {
      Expr product = work_.constant(1);
      for (const Label& label : labels_) {
        const bool is_output = label.name > 'z' || (arrow == std::string_view::npos
                                                        ? label.uses == 1
                                                        : result.find(static_cast<char>(label.name)) != result.npos);
        if (label.first_term <= step && (step == 1 || label.last_term >= step || is_output))
          product = product * label.size;
      }
      sum = sum + product;
    }
    return sum;
  }

 private:
  /// The axes under an ellipsis have names past 'z', from the back.
  struct Label {
    int64_t name;
    Expr size;
    size_t first_term;
    size_t last_term;
    size_t uses;
  };

  bool read(std::string_view term, size_t index) {
    int64_t hidden = static_cast<int64_t>(work_.rank(index));
    for (const char c : term) hidden -= is_letter(c) ? 1 : 0;
    if (!work_.count(index).known() || hidden < 0) return false;
    int64_t axis = 0;
    for (const char c : term) {
      if (is_letter(c)) add(c, work_.dim(index, axis++), index);
      for (; c == '.' && hidden > 0; --hidden) add('z' + hidden, work_.dim(index, axis++), index);
    }
    return true;
  }

  void add(int64_t name, Expr size, size_t term) {
    for (Label& label : labels_) {
      if (label.name != name) continue;
      // The two broadcast: 1 and n give n, even for 0.
      if (size != label.size && !size.is(1))
        label.size = label.size.is(1) ? size : max(label.size, size) * min(min(label.size, size), 1);
      label.last_term = term;
      ++label.uses;
      return;
    }
    labels_.push_back({name, size, term, term, 1});
  }

  Work& work_;
  Vec<Label> labels_{work_.scratch()};
};

Expr einsum_work(Work& work) { return EinsumWork(work).count(); }

struct WorkRow {
  std::string_view domain;
  std::string_view names;
  Expr (*count)(Work& work);
};

// Beside those whose traits say that they are convolutions or products.
constexpr WorkRow work_rows[] = {
    {onnx_domain, "Einsum", einsum_work},
    {onnx_domain, "GRU LSTM RNN", recurrent_work},
    {microsoft_domain, "DynamicQuantizeLSTM", recurrent_work},
    {onnx_domain, "CausalConvWithState", convolution_work},
    {microsoft_domain, "CausalConvWithState", convolution_work},
    {onnx_domain, "Attention", standard_attention_work},
    {"ai.onnx.preview", "FlexAttention", standard_attention_work},
    {microsoft_domain, "Attention DecoderMaskedSelfAttention", projected_attention_work<4>},
    {microsoft_domain, "QAttention", projected_attention_work<8>},
    {microsoft_domain, "MultiHeadAttention", multi_head_work<6>},
    {microsoft_domain, "DecoderMaskedMultiHeadAttention", multi_head_work<5>},
    {microsoft_domain, "GroupQueryAttention", group_query_work},
};

// In any domain. They are heavy, but their work depends on contents or on the runtime's algorithm.
constexpr std::string_view uncounted_operators =
    "ATen AttnLSTM BeamSearch DFT DecoderAttention Det DisentangledAttention_TRT DynamicSparseAttention GRUUnit "
    "Gradient "
    "GreedySearch Inverse LinearAttention LinearClassifier LinearRegressor LongformerAttention MatMulNBitsMlp "
    "MatMulNBitsQkv MoE MultiScaleDeformableAttnTRT PackedAttention PackedMultiHeadAttention "
    "PackedSparseAttentionIndexer PagedAttention PythonOp QMoE QOrderedAttention QOrderedLongformerAttention STFT "
    "SVMClassifier SVMRegressor Sampling SparseAttention SparseAttentionIndexer SparsePagedAttention "
    "SparseToDenseMatMul VarlenCausalConvWithState WhisperBeamSearch WordConvEmbedding CDist";

bool is_among(std::string_view names, std::string_view name) {
  while (!names.empty()) {
    if (same_text(take_until(names, ' '), name)) return true;
  }
  return false;
}

}  // namespace

WorkRule work_rule_of(const OperatorRecord& op) {
  if (is_among(uncounted_operators, op.name)) return {nullptr, false};
  for (const WorkRow& row : work_rows) {
    if (same_text(row.domain, op.domain) && is_among(row.names, op.name)) return {row.count, false};
  }
  switch (traits_of(op.domain, op.name).axes) {
    case AxisFlow::convolution: return {convolution_work, false};
    case AxisFlow::transposed_convolution: return {transposed_convolution_work, false};
    case AxisFlow::matrix_product:
    case AxisFlow::packed_product: return {product_work, false};
    default: return {};
  }
}

}  // namespace symshape::detail
