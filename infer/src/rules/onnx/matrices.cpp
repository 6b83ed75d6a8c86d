// Matrix products and their kin.
#include "rules/onnx/matrices.hpp"

#include "rules/common.hpp"

namespace symshape::detail {

Dims matrix_product(Context& op, const Dims& a, const Dims& b) {
  op.check(!a.empty() && !b.empty(), "a scalar cannot be multiplied as a matrix");
  op.merge(a[-1], b[b.size() > 1 ? -2 : -1], "the inner dims");
  Dims shape = op.broadcast(a.slice(0, -2), b.slice(0, -2));
  if (a.size() > 1) shape.push_back(a[-2]);
  if (b.size() > 1) shape.push_back(b[-1]);
  return shape;
}

Dims general_product(Context& op, const Input& a, const Input& b, const Input& bias) {
  // To ONNX Runtime, a vector is one row.
  const bool is_row = !op.by_specification() && a.type().dims.size() == 1;
  Dims left = is_row ? op.dims({1, a.dim(0)}) : a.dims(2);
  Dims right = b.dims(2);
  if (op.flag("transA")) std::swap(left[0], left[1]);
  if (op.flag("transB")) std::swap(right[0], right[1]);
  Dims shape = matrix_product(op, left, right);
  if (bias.has_rank()) op.require_broadcasts_to(bias.dims(), shape, "the bias");
  return shape;
}

namespace {

template <int64_t Second>
void matmul(Context& op) {
  const Dims a = op.input(0).dims();
  op.output(0).set_shape(matrix_product(op, a, op.input(Second).dims()));
}

void gemm(Context& op) { op.output(0).set_shape(general_product(op, op.input(0), op.input(1), op.input(2))); }

void determinant(Context& op) {
  const Dims dims = op.input(0).dims_at_least(2);
  op.merge(dims[-1], dims[-2], "the matrix's dims");
  op.output(0).set_shape(dims.slice(0, -2));
}

void triangle(Context& op) {
  same_shape(op);
  op.input(0).dims_at_least(2);
}

// The labels of one term of an Einsum equation.
struct EinsumTerm {
  List<char> labels;
  int64_t ellipsis = -1;  // its place among the labels
};

EinsumTerm parse_term(Context& op, std::string_view text) {
  EinsumTerm term{op.list<char>()};
  for (; !text.empty(); text.remove_prefix(1)) {
    const char c = text[0];
    if (is_letter(c)) {
      term.labels.push_back(c);
    } else if (starts_with(text, "...") && term.ellipsis < 0) {
      term.ellipsis = term.labels.size();
      text.remove_prefix(2);
    } else {
      op.fail() << "the equation holds an unexpected '" << c << '\'';
    }
  }
  return term;
}

struct EinsumAxes {
  static constexpr int64_t label_count = 128;
  Dims sizes;     // by label
  Integers uses;  // by label
  Dims batch;     // under the ellipses
};

void bind_term(Context& op, const EinsumTerm& term, const Input& input, EinsumAxes& axes) {
  const int64_t count = term.labels.size();
  const Dims dims = term.ellipsis < 0 ? input.dims(count) : input.dims_at_least(count);
  const int64_t hidden = dims.size() - count;
  if (term.ellipsis >= 0) axes.batch = op.broadcast(axes.batch, dims.slice(term.ellipsis, term.ellipsis + hidden));
  for (int64_t i = 0; i < count; ++i) {
    const char label = term.labels[i];
    const Expr dim = dims[i < term.ellipsis ? i : i + hidden];
    const bool is_diagonal = term.labels.slice(0, i).contains(label);
    if (is_diagonal) {
      int64_t first = 0;
      while (term.labels[first] != label) ++first;
      op.merge(dims[first < term.ellipsis ? first : first + hidden], dim, "the dims of a diagonal");
    }
    axes.sizes[label] = axes.uses[label]++ == 0 ? dim : op.broadcast(axes.sizes[label], dim);
  }
}

void einsum(Context& op) {
  Text unspaced(op.arena());
  for (const char c : op.string("equation")) {
    if (c != ' ') unspaced << c;
  }
  const std::string_view equation = unspaced.view();
  const size_t arrow = equation.find("->");
  std::string_view operands = slice(equation, 0, arrow);
  EinsumAxes axes{op.repeat(Expr(), EinsumAxes::label_count), op.list<int64_t>(), op.dims()};
  axes.uses.resize(EinsumAxes::label_count);
  int64_t terms = 1;
  for (const char c : operands) terms += c == ',';
  op.check(terms == op.input_count(), "the equation must have one term for each input");
  for (int64_t i = 0; i < op.input_count() && op.usable(); ++i) {
    bind_term(op, parse_term(op, take_until(operands, ',')), op.input(i), axes);
  }

  // Without an arrow, the output has the ellipsis and then the labels used once, in alphabetical order.
  EinsumTerm result = parse_term(op, arrow == std::string_view::npos ? "..." : slice(equation, arrow + 2));
  for (char label = 'A'; arrow == std::string_view::npos && label <= 'z'; ++label) {
    if (axes.uses[label] == 1) result.labels.push_back(label);
  }
  Dims shape = op.dims();
  for (const char label : result.labels) {
    if (std::exchange(axes.uses[label], 0) == 0)
      op.fail() << "the output's label '" << label << "' is repeated, or in no input";
    shape.push_back(axes.sizes[label]);
  }
  if (result.ellipsis >= 0) shape = shape.slice(0, result.ellipsis) + axes.batch + shape.slice(result.ellipsis);
  op.output(0).set_shape(shape);
}

constexpr Row matrix_rows[] = {
    {"MatMul", 1, latest, "A B -> $", "", matmul<1>},
    {"MatMulInteger", 10, latest, "A B a_zero_point? b_zero_point? -> int32", "", matmul<1>},
    {"QLinearMatMul", 10, latest, "a a_scale a_zero_point b b_scale b_zero_point y_scale y_zero_point -> $7", "",
     matmul<3>},
    {"Gemm", 1, 10, "A B C -> $", "transA=0 transB=0", gemm},
    {"Gemm", 11, latest, "A B C? -> $", "transA=0 transB=0", gemm},
    {"Einsum", 12, latest, "inputs+ -> $", "equation:string", einsum},
    {"Det", 11, latest, "X -> $0", "", determinant},
    {"Trilu", 14, latest, "input k? -> $0", "", triangle},
};

}  // namespace

constinit const Family matrices_rules = family_of<onnx_domain, matrix_rows>();

}  // namespace symshape::detail
