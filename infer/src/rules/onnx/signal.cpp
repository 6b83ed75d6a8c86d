// Sound, text and encoded images.
#include "rules/common.hpp"

namespace symshape::detail {
namespace {

Expr one_sided_bins(Expr length) { return floor_div(length, 2) + 1; }

// Unknown if it is an input that is not a constant.
std::optional<int64_t> transformed_axis(Context& op) {
  if (!op.input(2)) return op.opset() < 20 ? op.integer("axis") : -2;
  return op.input(2).has_integers() ? std::optional(op.input(2).integer()) : std::nullopt;
}

void fourier_transform(Context& op) {
  Dims dims = op.input(0).dims_at_least(2);
  std::optional<int64_t> given = transformed_axis(op);
  if (dims.size() == 2 && !op.by_specification() && given != 0 && given != -2) {
    // ONNX Runtime transforms each row of a matrix as a real signal.
    if (!given) op.give_up(Reason::contents, "the rank of a matrix's transform depends on its axis");
    given = op.axis(given.value_or(1), 2);
    dims.push_back(op.constant(1));
  }
  op.require({equal(dims[-1], 1), equal(dims[-1], 2)}, "the last dim must be 1 for real numbers or 2 for complex ones");
  const bool one_sided = op.flag("onesided");
  const bool to_real = one_sided && op.flag("inverse");
  dims[-1] = op.constant(to_real ? 1 : 2);
  const Input length_input = op.input(1);
  if (!given && dims.size() > 2) {
    const bool keeps_sizes = !one_sided && !length_input;
    op.output(0).set_shape(keeps_sizes ? dims : op.repeat(Expr(), dims.size() - 1) + dims.slice(-1));
    return;
  }

  const int64_t axis = op.axis(given.value_or(-2), dims.size());
  op.check(axis < dims.size() - 1, "the last axis cannot be transformed");
  const Expr length = length_input ? length_input.scalar() : to_real ? (dims[axis] - 1) * 2 : dims[axis];
  dims[axis] = one_sided && !to_real ? one_sided_bins(length) : length;
  op.output(0).set_shape(dims);
}

void short_time_fourier_transform(Context& op) {
  // Exporters leave out the last axis of a real signal, and runtimes accept that.
  const Dims dims = op.input(0).dims(op.input(0).type().dims.size() == 2 ? 2 : 3);
  const Expr step = op.input(1).scalar();
  const Expr window = op.input(2) ? first_dims<1>(op, op.input(2))[0] : Expr();
  Expr frame = op.input(2) ? window : dims[1];
  if (op.input(3)) frame = op.merge(op.input(3).scalar(), window, "frame_length and the window's length");
  op.require_at_least(step, 1, "frame_step");
  op.require_at_least(dims[1], frame, "the signal's length");
  op.output(0).set_shape(
      {dims[0], floor_div(dims[1] - frame, step) + 1, op.flag("onesided") ? one_sided_bins(frame) : frame, 2});
}

void window_function(Context& op) { op.output(0).set_shape({op.input(0).scalar()}); }

void mel_weights(Context& op) { op.output(0).set_shape({one_sided_bins(op.input(1).scalar()), op.input(0).scalar()}); }

Dims texts_of(Context& op) {
  Dims dims = op.input(0).dims_at_least(1);
  op.check(dims.size() <= 2, "the input must have rank 1 or 2");
  return dims;
}

void string_normalizer(Context& op) {
  Dims dims = texts_of(op);
  if (dims.size() == 2) dims[0] = op.merge(dims[0], 1, "the number of rows and 1");
  op.runtime_needs({at_least(dims[-1], 1)}, "an input without strings");
  const AttributeRecord* stopwords = op.find_attribute("stopwords");
  // If no string is left, an empty one stands in.
  const Expr most = max(dims[-1], 1);
  dims[-1] = stopwords && stopwords->count > 0 ? op.opaque(1, most) : most;
  op.output(0).set_shape(dims);
}

void string_split(Context& op) {
  op.output(1).set_shape_of(op.input(0));
  Dims dims = op.input(0).dims();
  const int64_t splits = op.integer("maxsplit", -1);
  dims.push_back(op.opaque(0, op.input(0).count().is(0) ? op.constant(0)
                              : splits < 0              ? Expr()
                                                        : op.constant(splits) + 1));
  op.output(0).set_shape(dims);
}

void tf_idf(Context& op) {
  const bool is_one_token = !op.by_specification() && op.input(0).rank() == 0;
  Dims dims = is_one_token ? op.dims({1}) : texts_of(op);
  if (dims.size() == 2) op.runtime_needs({at_least(dims[0], 1)}, "an empty batch");
  int64_t last = -1;
  for (const int64_t index : op.integers("ngram_indexes")) last = index > last ? index : last;
  dims[-1] = op.constant(last) + 1;
  op.output(0).set_shape(dims);
}

void image_decoder(Context& op) {
  const bool is_gray = op.choice("pixel_format", {"Grayscale", "RGB", "BGR"}) == 0;
  op.output(0).set_shape({op.opaque(0, Expr()), op.opaque(0, Expr()), is_gray ? 1 : 3});
}

constexpr Row signal_rows[] = {
    {"DFT", 17, 19, "input dft_length? -> $0", "axis=1 inverse=0 onesided=0", fourier_transform},
    {"DFT", 20, latest, "input dft_length? axis? -> $0", "inverse=0 onesided=0", fourier_transform},
    {"STFT", 17, latest, "signal frame_step window? frame_length? -> $0", "onesided=1", short_time_fourier_transform},
    {"BlackmanWindow", 17, latest, "size -> @output_datatype", "output_datatype=1", window_function},
    {"HammingWindow", 17, latest, "size -> @output_datatype", "output_datatype=1", window_function},
    {"HannWindow", 17, latest, "size -> @output_datatype", "output_datatype=1", window_function},
    {"MelWeightMatrix", 17, latest,
     "num_mel_bins dft_length sample_rate lower_edge_hertz upper_edge_hertz -> @output_datatype", "output_datatype=1",
     mel_weights},
    {"StringNormalizer", 10, latest, "X -> string", "stopwords:strings", string_normalizer},
    {"StringSplit", 20, latest, "X -> string int64", "maxsplit:int", string_split},
    {"TfIdfVectorizer", 9, latest, "X -> float", "ngram_indexes:ints", tf_idf},
    {"ImageDecoder", 20, latest, "encoded_stream -> uint8", "pixel_format='RGB'", image_decoder},
};

}  // namespace

constinit const Family signal_rules = family_of<onnx_domain, signal_rows>();

}  // namespace symshape::detail
