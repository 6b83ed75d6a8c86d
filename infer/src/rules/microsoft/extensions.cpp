// The common operators of onnxruntime-extensions: tokenizers, strings, codecs and fusions.
#include "rules/common.hpp"

namespace symshape::detail {
namespace {

Expr any_length(Context& op) { return op.opaque(0, Expr()); }
void vector_of_any_length(Context& op) { op.output(0).set_shape({any_length(op)}); }

// Each text gets a row of tokens, as long as the longest unless the attribute says otherwise.
void tokenize_to_rows(Context& op) {
  Dims shape = op.input(0).dims();
  const int64_t padded = op.integer("padding_length", -1);
  shape.push_back(padded > 0 ? op.constant(padded) : any_length(op));
  for (const int64_t index : {0, 1}) op.output(index).set_shape(shape);
  op.output(2).set_shape(shape + op.dims({2}));
}

// One text, or a pair, gives one sequence.
template <int64_t LeadingAxes>
void tokenize_for_bert(Context& op) {
  const Expr tokens = any_length(op);
  for (const int64_t index : {0, 1, 2}) op.output(index).set_shape(op.repeat(1, LeadingAxes) + op.dims({tokens}));
  op.output(3).set_shape({tokens, 2});
}

// The texts' tokens are joined, and the second output has the offset of each text and of the end.
void tokenize_to_pieces(Context& op) {
  const Expr tokens = any_length(op);
  for (const int64_t index : {0, 2}) op.output(index).set_shape({tokens});
  op.output(1).set_shape({op.input(0).count() + 1});
}

void one_text(Context& op) { op.output(0).set_shape({1}); }

// These operators give a vector of one string where a scalar would be left.
void set_texts_without(Context& op, Dims dims, int64_t axis) {
  dims.erase(axis);
  op.output(0).set_shape(dims.empty() ? op.dims({1}) : dims);
}

void decode_rows(Context& op) { set_texts_without(op, op.input(0).dims(), -1); }

void join_strings(Context& op) {
  const Dims dims = op.input(0).dims();
  op.output(0).set_rank(std::max<int64_t>(dims.size() - 1, 1));
  set_texts_without(op, dims, dims.size() > 1 ? op.input(0).axis(op.input(2).integer()) : 0);
}

// A sparse matrix: the words' places, the words, and the dense shape.
void split_strings(Context& op) {
  const Expr words = any_length(op);
  op.output(0).set_shape({words, 2});
  op.output(1).set_shape({words});
  op.output(2).set_shape({2});
}

void split_with_offsets(Context& op) {
  const Expr words = any_length(op);
  for (const int64_t index : {0, 1, 2}) op.output(index).set_shape({words});
  op.output(3).set_shape({op.input(0).dim(0) + 1});
}

void ragged_to_sparse(Context& op) {
  op.output(0).set_shape({any_length(op), 2});
  op.output(1).set_shape({2});
}

void ragged_to_dense(Context& op) { op.output(0).set_shape({op.input(3).count() - 1, any_length(op)}); }

void decode_picture(Context& op) { op.output(0).set_shape({any_length(op), any_length(op), 3}); }
void decode_audio(Context& op) { op.output(0).set_shape({1, any_length(op)}); }
void spectrogram(Context& op) { op.output(0).set_shape({1, any_length(op), any_length(op)}); }

// These do not broadcast as the standard does: the operand with more elements gives the shape, and `first` in a tie.
void take_larger_shape(Context& op, int64_t output, int64_t first, int64_t second) {
  const Expr excess = op.input(first).count() - op.input(second).count();
  if (op.proves(at_least(excess, 0))) return op.output(output).set_shape_of(op.input(first));
  if (op.proves(less(excess, 0))) return op.output(output).set_shape_of(op.input(second));
  if (excess.known()) op.blame(Reason::undecided, "its shape is that of the operand with more elements");
}

void compare_strings(Context& op) { take_larger_shape(op, 0, 0, 1); }

// Each output combines the first input with one of the others.
void fused_pairs(Context& op) {
  for (int64_t i = 0; i < op.output_count(); ++i) take_larger_shape(op, i, i + 1, 0);
}

void transpose_and_cast(Context& op) {
  const auto [rows, columns] = op.input(0).dims<2>();
  op.output(0).set_shape({columns, rows});
}

void scatter_into_shape(Context& op) { op.output(0).set_shape(op.input(0).sizes()); }

constexpr const char* row_tokenizer = "input_text -> int64 int64? int64?";
constexpr const char* bert_tokenizer = "text -> int64 int64 int64 int64?";

constexpr std::string_view contrib_domain = "ai.onnx.contrib";
constexpr std::string_view extensions_domain = "com.microsoft.extensions";

constexpr Row extension_rows[] = {
    {"GPT2Tokenizer", 1, latest, row_tokenizer, "padding_length=-1", tokenize_to_rows, Evidence::definition},
    {"CLIPTokenizer", 1, latest, row_tokenizer, "padding_length=-1", tokenize_to_rows, Evidence::definition},
    {"RobertaTokenizer", 1, latest, row_tokenizer, "padding_length=-1", tokenize_to_rows, Evidence::definition},
    {"SpmTokenizer", 1, latest, row_tokenizer, "padding_length=-1", tokenize_to_rows, Evidence::definition},
    {"BertTokenizer", 1, latest, bert_tokenizer, "", tokenize_for_bert<0>, Evidence::definition},
    {"HfBertTokenizer", 1, latest, bert_tokenizer, "", tokenize_for_bert<1>, Evidence::definition},
    {"SentencepieceTokenizer", 1, latest,
     "inputs nbest_size alpha add_bos add_eos reverse fairseq? -> int32 int64 int32?", "", tokenize_to_pieces,
     Evidence::definition},
    {"BpeDecoder", 1, latest, "ids -> string", "", decode_rows, Evidence::definition},
    {"BertTokenizerDecoder", 1, latest, "ids position -> string", "", vector_of_any_length, Evidence::definition},
    {"SentencepieceDecoder", 1, latest, "ids fairseq? -> string", "", one_text, Evidence::definition},

    {"StringLower", 1, latest, "input -> string", "", same_shape, Evidence::definition},
    {"StringUpper", 1, latest, "input -> string", "", same_shape, Evidence::definition},
    {"StringStrip", 1, latest, "input -> string", "", same_shape, Evidence::definition},
    {"StringMapping", 1, latest, "input -> string", "", same_shape, Evidence::definition},
    {"StringConcat", 1, latest, "input_1 input_2 -> string", "", same_shape, Evidence::definition},
    {"StringRegexReplace", 1, latest, "text pattern rewrite -> string", "", same_shape, Evidence::definition},
    {"StringECMARegexReplace", 1, latest, "text pattern rewrite -> string", "", same_shape, Evidence::definition},
    {"StringLength", 1, latest, "data -> int64", "", same_shape, Evidence::definition},
    {"StringToHashBucket", 1, latest, "input num_buckets -> int64", "", same_shape, Evidence::definition},
    {"StringToHashBucketFast", 1, latest, "input num_buckets -> int64", "", same_shape, Evidence::definition},
    {"StringEqual", 1, latest, "x y -> bool", "", compare_strings, Evidence::definition},
    {"StringJoin", 1, latest, "input separator axis -> string", "", join_strings, Evidence::definition},
    {"StringSplit", 1, latest, "input delimiter skip_empty -> int64 string int64", "", split_strings,
     Evidence::definition},
    {"StringRegexSplitWithOffsets", 1, latest, "text pattern keep_pattern -> string int64 int64 int64", "",
     split_with_offsets, Evidence::definition},
    {"RaggedTensorToSparse", 1, latest, "offsets -> int64 int64", "", ragged_to_sparse, Evidence::definition},
    {"RaggedTensorToDense", 1, latest, "shape values missing offsets -> $1", "", ragged_to_dense, Evidence::definition},

    {"DecodeImage", 1, latest, "encoded -> uint8", "", decode_picture, Evidence::definition},
    {"ImageDecoder", 1, latest, "encoded -> uint8", "", decode_picture, Evidence::definition},
    {"EncodeImage", 1, latest, "image -> uint8", "", vector_of_any_length, Evidence::definition},
    {"DrawBoundingBoxes", 1, latest, "image boxes -> uint8", "", same_shape, Evidence::definition},
    {"AudioDecoder", 1, latest, "audio_stream format? -> float", "", decode_audio, Evidence::definition},
    {"StftNorm", 1, latest, "pcm_wave n_fft hop_length window frame_size -> float", "", spectrogram,
     Evidence::definition},

    {"FastGelu", 1, latest, "X bias? -> $0", "", same_shape, Evidence::definition},
    {"MulSigmoid", 1, latest, "X -> $0", "", same_shape, Evidence::definition},
    {"NegXPlus1", 1, latest, "X -> $0", "", same_shape, Evidence::definition},
    {"MulMulSigmoid", 1, latest, "X Y -> $", "", fused_pairs, Evidence::definition},
    {"AddSharedInput", 1, latest, "A B C -> $ $", "", fused_pairs, Evidence::definition},
    {"MulSharedInput", 1, latest, "A B C -> $ $", "", fused_pairs, Evidence::definition},
    {"Transpose2DCastFP16", 1, latest, "X -> float16", "", transpose_and_cast, Evidence::definition},
    {"Transpose2DCastFP32", 1, latest, "X -> float", "", transpose_and_cast, Evidence::definition},
    {"ScatterNDOfShape", 1, latest, "shape indices updates -> $2", "", scatter_into_shape, Evidence::definition},
};

}  // namespace

// The library registers its operators in two domains.
constinit const Family extension_rules[2] = {family_of<contrib_domain, extension_rows>(),
                                             family_of<extensions_domain, extension_rows>()};

}  // namespace symshape::detail
