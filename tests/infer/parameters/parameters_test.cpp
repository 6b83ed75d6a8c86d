// The numbers for ONNX Runtime's semantics are those with which a plain kernel gives its results.
#include "symshape/parameters.hpp"

#include <random>
#include <vector>

#include "failing_allocator.hpp"
#include "infer/semantics.hpp"
#include "parameters/node_formulas.hpp"
#include "symshape/text_format.hpp"

namespace symshape::test {
namespace {

using ParameterList = std::vector<int64_t>;

// One request of a graph, and the parameters of the node that makes `inner`, or else `y`.
class KernelView {
 public:
  KernelView(int opset, std::string_view inputs, std::string_view nodes, const std::vector<SymbolSize>& sizes = {},
             const Options& options = {})
      : graph_(graph_of(opset, inputs, nodes, options)),
        evaluator_(Evaluator::create(graph_.inference())),
        parameters_(NodeParameters::create(graph_.inference())) {
    REQUIRE_MESSAGE(parameters_.ok(), graph_.errors());
    slots_.resize(evaluator_->buffer_size());
    numbers_.resize(parameters_->buffer_size());
    accepts(sizes);
  }

  bool accepts(const std::vector<SymbolSize>& sizes) {
    const Evaluation request = evaluator_->for_sizes(sizes, slots_);
    resolved_ = parameters_->resolve(request, numbers_);
    last_dim_ = request.dim(y(), request.rank(y()).value_or(1) - 1).value;
    return resolved_.ok();
  }

  int64_t last_dim() const { return last_dim_; }

  ParameterList list(Parameter parameter) const {
    REQUIRE(resolved_.ok());
    const auto found = resolved_->of(y().producer().index(), parameter);
    return found ? ParameterList(found->begin(), found->end()) : absent();
  }

  std::string formulas(Parameter parameter) const {
    std::string text;
    const std::span<const Expr> found = parameters_->formulas_of(y().producer().index(), parameter).value();
    for (const Expr formula : found) text.append(text.empty() ? "" : ", ").append(formula.text());
    return text;
  }

  static ParameterList absent() { return {INT64_MIN}; }

 private:
  Value y() const {
    for (size_t i = 0; i < graph_.model().value_count(); ++i) {
      if (graph_.model().value(i).name() == "inner") return graph_.model().value(i);
    }
    return graph_.model().find_value("y");
  }

  Inferred graph_;
  Result<Evaluator> evaluator_;
  Result<NodeParameters> parameters_;
  std::vector<int64_t> slots_;
  std::vector<int64_t> numbers_;
  Result<ResolvedParameters> resolved_ = Status(Code::invalid_argument, {"there is no request"});
  int64_t last_dim_ = 0;
};

ParameterList pads_at(int64_t length, std::string_view node, const Options& options = {}) {
  return KernelView(22, "float[1, 1, n] x, float[1, 1, 1] k1, float[1, 1, 4] k4", node, {{"n", length}}, options)
      .list(Parameter::pads);
}

TEST_CASE("parameters: a window's defaults are filled in") {
  const KernelView conv(17, "float[1, 3, h, w] x, float[8, 3, 5, 2] k", "y = Conv(x, k)");
  CHECK(conv.list(Parameter::kernel_shape) == ParameterList{5, 2});
  CHECK(conv.list(Parameter::strides) == ParameterList{1, 1});
  CHECK(conv.list(Parameter::dilations) == ParameterList{1, 1});
  CHECK(conv.list(Parameter::pads) == ParameterList{0, 0, 0, 0});
  CHECK(conv.list(Parameter::axis) == KernelView::absent());
  CHECK(KernelView(17, "float[1, 3, h, 4] x", "y = GlobalMaxPool(x)", {{"h", 7}}).list(Parameter::kernel_shape) ==
        ParameterList{7, 4});
  const char* dilated = "y = AveragePool<kernel_shape = [2], dilations = [3]>(x)";
  CHECK(KernelView(19, "float[1, 1, n] x", dilated).list(Parameter::dilations) == ParameterList{3});
  CHECK(KernelView(18, "float[1, 1, n] x", dilated).list(Parameter::dilations) == ParameterList{1});
  const KernelView columns(18, "float[1, 6, n] x | int64[2] image = {4, 5}, int64[2] block = {2, 3}",
                           "y = Col2Im(x, image, block)");
  CHECK(columns.list(Parameter::kernel_shape) == ParameterList{2, 3});
}

TEST_CASE("parameters: auto_pad becomes pads") {
  CHECK(pads_at(8, "y = Conv<pads = [1, 2]>(x, k4)") == ParameterList{1, 2});
  CHECK(pads_at(8, R"(y = MaxPool<auto_pad = "VALID", pads = [1, 2], kernel_shape = [4]>(x))") == ParameterList{0, 0});
  CHECK(pads_at(8, R"(y = Conv<auto_pad = "SAME_UPPER">(x, k4))") == ParameterList{1, 2});
  CHECK(pads_at(8, R"(y = Conv<auto_pad = "SAME_LOWER">(x, k4))") == ParameterList{2, 1});
  CHECK(pads_at(8, R"(y = Conv<auto_pad = "SAME_UPPER", strides = [2]>(x, k4))") == ParameterList{1, 1});
  CHECK(pads_at(9, R"(y = Conv<auto_pad = "SAME_UPPER", strides = [2]>(x, k4))") == ParameterList{1, 2});
  CHECK(pads_at(8, R"(y = Conv<auto_pad = "SAME_UPPER", strides = [2]>(x, k1))") == ParameterList{0, 0});
}

TEST_CASE("parameters: SAME follows the semantics") {
  const char* conv = R"(y = Conv<auto_pad = "SAME_UPPER", strides = [5]>(x, k1))";
  const char* pool = R"(y = MaxPool<auto_pad = "SAME_UPPER", strides = [5], kernel_shape = [1]>(x))";
  const char* dilated = R"(y = MaxPool<auto_pad = "SAME_UPPER", dilations = [2], kernel_shape = [3]>(x))";
  const char* average =
      R"(y = AveragePool<auto_pad = "SAME_UPPER", strides = [5], dilations = [3], kernel_shape = [3]>(x))";
  CHECK(pads_at(10, conv) == ParameterList{-1, 0});
  CHECK(pads_at(10, pool) == ParameterList{-2, 0});
  CHECK(pads_at(10, dilated) == ParameterList{1, 1});
  CHECK(pads_at(5, average) == ParameterList{-1, -1});
  CHECK(pads_at(10, conv, by_specification) == ParameterList{0, 0});
  CHECK(pads_at(10, pool, by_specification) == ParameterList{0, 0});
  CHECK(pads_at(10, dilated, by_specification) == ParameterList{2, 2});
  CHECK(pads_at(5, average, by_specification) == ParameterList{1, 1});
}

TEST_CASE("parameters: ConvTranspose's pads lead to its output") {
  CHECK(pads_at(3, R"(y = ConvTranspose<auto_pad = "SAME_UPPER">(x, k4))") == ParameterList{1, 2});
  CHECK(pads_at(3, R"(y = ConvTranspose<auto_pad = "SAME_LOWER">(x, k4))") == ParameterList{2, 1});
  CHECK(pads_at(3, "y = ConvTranspose<strides = [2], output_shape = [5], pads = [0, 0]>(x, k4)") ==
        ParameterList{2, 1});
  CHECK(pads_at(3, "y = ConvTranspose<strides = [2], output_shape = [9]>(x, k4)") == ParameterList{0, -1});
}

TEST_CASE("parameters: a slice has clamped bounds on every axis") {
  KernelView slice(17,
                   "float[2, h, w] x | int64[2] s = {-1, -3}, int64[2] e = {-100, 6}, int64[2] a = {-1, 1}, "
                   "int64[2] t = {-2, 1}",
                   "y = Slice(x, s, e, a, t)", {{"h", 8}, {"w", 5}});
  CHECK(slice.list(Parameter::starts) == ParameterList{0, 5, 4});
  CHECK(slice.list(Parameter::ends) == ParameterList{2, 6, -1});
  CHECK(slice.list(Parameter::steps) == ParameterList{1, 1, -2});
  REQUIRE(slice.accepts({{"h", 2}, {"w", 200}}));
  CHECK(slice.list(Parameter::starts) == ParameterList{0, 0, 199});
  CHECK(slice.list(Parameter::ends) == ParameterList{2, 2, 100});

  const KernelView old(9, "float[n, 4] x", "y = Slice<starts = [1], ends = [9223372036854775807]>(x)");
  CHECK(old.formulas(Parameter::ends) == "n, 4");
  const KernelView computed(17, "float[n] x, float[m] other | int64[1] s = {0}", "e = Shape(other) y = Slice(x, s, e)",
                            {{"n", 9}, {"m", 4}});
  CHECK(computed.list(Parameter::ends) == ParameterList{4});
}

TEST_CASE("parameters: what the request does not decide is absent") {
  const KernelView fed(17, "float[n] x, int64[1] e | int64[1] s = {0}", "y = Slice(x, s, e)", {{"n", 9}});
  CHECK(fed.list(Parameter::starts) == ParameterList{0});
  CHECK(fed.list(Parameter::ends) == KernelView::absent());
  CHECK(KernelView(17, "float[1, 1, n] x", "y = GlobalMaxPool(x)").list(Parameter::kernel_shape) ==
        KernelView::absent());
  CHECK(KernelView(18, "float[n, 2] x, int64[1] a", "y = ReduceMax(x, a)").list(Parameter::axes) ==
        KernelView::absent());
  CHECK(KernelView(17, "float[] x", "y = Softmax(x)").list(Parameter::axis) == KernelView::absent());
  CHECK(KernelView(17, "float[n] x", "y = vendor.Softmax<axis = 0>(x)").list(Parameter::axis) == KernelView::absent());
  // A bound on an opaque size is not that size.
  CHECK(
      KernelView(17, "float[n] x | int64[1] s = {0}, int64[1] e = {1}", "z = NonZero(x) y = Slice(z, s, e)", {{"n", 9}})
          .list(Parameter::ends) == KernelView::absent());
}

TEST_CASE("parameters: Pad, Split and Transpose") {
  CHECK(KernelView(2, "float[n] x", "y = Pad<pads = [1, 2]>(x)").list(Parameter::pads) == ParameterList{1, 2});
  CHECK(KernelView(18, "float[n, 3, 4] x | int64[4] p = {1, 2, 3, -1}, int64[2] a = {-1, 0}", R"(y = Pad(x, p, "", a))")
            .list(Parameter::pads) == ParameterList{2, 0, 1, -1, 0, 3});
  const KernelView split(18, "float[2, n] x", "y, z, w = Split<axis = -1, num_outputs = 3>(x)", {{"n", 8}});
  CHECK(split.list(Parameter::split) == ParameterList{3, 3, 2});
  CHECK(split.list(Parameter::axis) == ParameterList{1});
  CHECK(KernelView(13, "float[5] x | int64[2] s = {1, 4}", R"(y, "" = Split(x, s))").list(Parameter::split) ==
        ParameterList{1, 4});
  CHECK(KernelView(17, "float[a, b, c] x", "y = Transpose(x)").list(Parameter::perm) == ParameterList{2, 1, 0});
  CHECK(KernelView(17, "float[a, b, c] x", "y = Transpose<perm = [0, 2, 1]>(x)").list(Parameter::perm) ==
        ParameterList{0, 2, 1});
}

TEST_CASE("parameters: axes are not negative") {
  const auto of = [](Parameter parameter, int opset, std::string_view node) {
    return KernelView(opset,
                      "float[2, 1, 4] x, int64[5] i | int64[2] two = {-1, 0}, int64 last = {-1}, "
                      "int64 depth = {3}, float[2] off_on = {0, 1}, int64[2] sizes = {8, 6}",
                      node)
        .list(parameter);
  };
  CHECK(of(Parameter::axis, 12, "y = Softmax(x)") == ParameterList{1});
  CHECK(of(Parameter::axis, 13, "y = Softmax(x)") == ParameterList{2});
  CHECK(of(Parameter::axis, 13, "y = Concat<axis = -2>(x, x)") == ParameterList{1});
  CHECK(of(Parameter::axis, 13, "y = Gather(x, i)") == ParameterList{0});
  CHECK(of(Parameter::axis, 13, "y = Flatten<axis = 3>(x)") == ParameterList{3});
  CHECK(of(Parameter::axis, 13, "y = Flatten<axis = -1>(x)") == ParameterList{2});
  CHECK(of(Parameter::axis, 14, "y = CumSum(x, last)") == ParameterList{2});
  CHECK(of(Parameter::axis, 13, "y = OneHot(i, depth, off_on)") == ParameterList{1});
  CHECK(of(Parameter::axes, 13, "y = ReduceMean<axes = [-1, 0]>(x)") == ParameterList{0, 2});
  CHECK(of(Parameter::axes, 13, "y = ReduceSum(x, two)") == ParameterList{0, 2});
  CHECK(of(Parameter::axes, 18, "y = ReduceMean(x)") == ParameterList{0, 1, 2});
  CHECK(of(Parameter::axes, 18, "y = ReduceMean<noop_with_empty_axes = 1>(x)").empty());
  CHECK(of(Parameter::axes, 13, "y = Squeeze(x)") == ParameterList{1});
  CHECK(of(Parameter::axes, 13, "y = Unsqueeze(x, two)") == ParameterList{0, 4});
  CHECK(of(Parameter::axes, 18, R"(y = Resize<axes = [-1, 0]>(x, "", "", sizes))") == ParameterList{2, 0});
}

TEST_CASE("parameters agree with the inferred shapes") {
  std::mt19937 random(16);
  const auto draw = [&](int low, int high) { return low + static_cast<int>(random() % unsigned(high - low + 1)); };
  const auto number = [&](int low, int high) { return std::to_string(draw(low, high)); };
  const char* const operators[] = {"Conv", "ConvTranspose", "MaxPool", "Slice"};
  const char* const modes[] = {"NOTSET", "VALID", "SAME_UPPER", "SAME_LOWER"};
  int compared = 0;
  for (int round = 0; round < 240; ++round) {
    const std::string op = operators[round % 4];
    const std::string kernel = number(1, 4);
    std::string inputs = "float[1, 1, n] x, float[1, 1, " + kernel + "] k | int64[1] a = {2}";
    inputs += ", int64[1] s = {" + number(-9, 9) + "}";
    inputs += ", int64[1] e = {" + number(-9, 9) + "}";
    inputs += std::string(", int64[1] t = {") + (draw(0, 1) ? "-" : "");
    inputs += number(1, 3) + "}";
    std::string node = "y = " + op;
    node.append("<kernel_shape = [").append(kernel).append("], auto_pad = \"").append(modes[draw(0, 3)]);
    node += "\", strides = [" + number(1, 5);
    node += "], dilations = [" + number(1, 2);
    node += "], pads = [0, " + number(0, 2) + (op == "MaxPool" ? "]>(x)" : "]>(x, k)");
    if (op == "Slice") node = "y = Slice(x, s, e, a, t)";
    const bool is_specified = draw(0, 1);
    KernelView view(17, inputs, node, {}, is_specified ? by_specification : Options());
    for (int64_t n = 1; n <= 14; ++n) {
      if (!view.accepts({{"n", n}})) continue;
      INFO(inputs, ": ", node, " at ", n, ", by the specification: ", is_specified);
      ++compared;
      if (op == "Slice") {
        const int64_t end = view.list(Parameter::ends)[2];
        const int64_t step = view.list(Parameter::steps)[2];
        int64_t count = 0;
        for (int64_t at = view.list(Parameter::starts)[2]; step > 0 ? at < end : at > end; at += step, ++count)
          CHECK((at >= 0 && at < n));
        CHECK(count == view.last_dim());
        continue;
      }
      const int64_t stride = view.list(Parameter::strides)[0];
      const int64_t reach = (view.list(Parameter::kernel_shape)[0] - 1) * view.list(Parameter::dilations)[0] + 1;
      const int64_t padding = view.list(Parameter::pads)[0] + view.list(Parameter::pads)[1];
      if (op == "ConvTranspose") {
        CHECK((n - 1) * stride + reach - padding == view.last_dim());
      } else if (n + padding >= reach) {
        CHECK((n + padding - reach) / stride + 1 == view.last_dim());
      }
    }
  }
  CHECK(compared > 2500);
}

TEST_CASE("parameters: a malformed node has none that would mislead a kernel") {
  const std::pair<const char*, Parameter> cases[] = {
      {"Conv(x)", Parameter::pads},
      {"Conv<strides = [1, 1]>(x, x)", Parameter::strides},
      {"Conv<pads = [1]>(x, x)", Parameter::pads},
      {R"(MaxPool<auto_pad = "SAME_UPPER", kernel_shape = [2, 2]>(x))", Parameter::pads},
      {R"(MaxPool<auto_pad = "SAME_UPPER", kernel_shape = [2], strides = [0]>(x))", Parameter::pads},
      {"MaxPool<kernel_shape = 2.0>(x)", Parameter::kernel_shape},
      {"ConvTranspose<output_shape = [3], output_padding = [1, 1]>(x, x)", Parameter::pads},
      {"Slice(x, one)", Parameter::starts},
      {"Slice(x, one, two)", Parameter::starts},
      {"Slice(x, one, one, one)", Parameter::starts},
      {"Pad(x, two)", Parameter::pads},
      {"Split<axis = 3>(x)", Parameter::split},
      {"Transpose<perm = [0, 1]>(x)", Parameter::perm},
      {"Concat<axis = -4>(x, x)", Parameter::axis},
      {"Softmax()", Parameter::axis},
      {"ReduceSum(x, one)", Parameter::axes},
  };
  for (const auto& [node, parameter] : cases) {
    INFO(std::string(node));
    const Inferred graph =
        graph_of(17, "float[1, 1, n] x | int64[1] one = {7}, int64[2] two = {1, 2}", "y = " + std::string(node));
    CHECK(NodeParameters::create(graph.inference()).status().code() == Code::contradiction);
    detail::Arena arena;
    detail::Vec<detail::ParameterFormulas> found(arena);
    detail::derive_parameters(graph.inference().results(), 0, found);
    for (const detail::ParameterFormulas& list : found)
      CHECK((list.parameter != parameter || !list.formulas[0].known()));
  }
}

TEST_CASE("parameters: a node in a branch has them, unless that never runs") {
  const auto axis_in_branch = [](const std::string& nodes) {
    return KernelView(17, "float[n, 2] x, bool c",
                      "y = If<then_branch = t () => (inner) { inner = Softmax(x) " + nodes +
                          " }, else_branch = e () => (b) { b = Neg(x) }>(c)")
        .list(Parameter::axis);
  };
  CHECK(axis_in_branch("") == ParameterList{1});
  CHECK(axis_in_branch("broken = Conv(x)") == KernelView::absent());
}

constexpr std::string_view padded_and_cut =
    R"((float[1, 1, n] x) => (y) <int64[1] s = {-3}, int64[1] e = {9}, int64[1] a = {2}> {
    p = MaxPool<auto_pad = "SAME_UPPER", kernel_shape = [3], strides = [2]>(x)
    y = Slice(p, s, e, a) })";

TEST_CASE("parameters: a refused request, a short buffer and a node that is not there") {
  const Inferred graph(17, padded_and_cut);
  const Result<Evaluator> evaluator = Evaluator::create(graph.inference());
  const Result<NodeParameters> parameters = NodeParameters::create(graph.inference());
  std::vector<int64_t> slots(evaluator->buffer_size());
  std::vector<int64_t> numbers(parameters->buffer_size());
  SymbolSize size{"n", -1};
  CHECK(parameters->resolve(evaluator->for_sizes({&size, 1}, slots), numbers).status().code() == Code::rejected);
  size = {"n", 8};
  const Evaluation request = evaluator->for_sizes({&size, 1}, slots);
  CHECK(parameters->resolve(request, std::span(numbers).subspan(1)).status().code() == Code::invalid_argument);
  CHECK(!parameters->resolve(request, numbers)->of(2, Parameter::pads));
  CHECK(!parameters->formulas_of(SIZE_MAX, Parameter::pads));
}

TEST_CASE("parameters outlive their model") {
  auto graph = std::make_unique<Inferred>(17, padded_and_cut);
  const Result<NodeParameters> parameters = NodeParameters::create(graph->inference());
  std::vector<int64_t> numbers(parameters->buffer_size());
  const auto resolved = [&] {
    const Result<Evaluator> evaluator = Evaluator::create(graph->inference());
    std::vector<int64_t> slots(evaluator->buffer_size());
    const SymbolSize size{"n", 8};
    return parameters->resolve(evaluator->for_sizes({&size, 1}, slots), numbers);
  }();
  graph.reset();
  CHECK(resolved->of(0, Parameter::pads).value()[1] == 1);
  CHECK(resolved->of(0, Parameter::strides).value()[0] == 2);
}

TEST_CASE("parameters: each failed allocation is reported, and resolving makes none") {
  const Result<Bytes> bytes = read_text_model(model_text(17, padded_and_cut));
  size_t own_failures = 0;
  for (size_t call = 0;; ++call) {
    FailingAllocator heap{call};
    const Status status = [&]() -> Status {
      const Result<Model> model = Model::load(bytes->view(), {heap.memory(), {}, {}});
      if (!model) return model.status();
      const Result<Inference> inference = infer(*model);
      if (!inference) return inference.status();
      const Result<Evaluator> evaluator = Evaluator::create(*inference);
      if (!evaluator) return evaluator.status();
      const Result<NodeParameters> parameters = NodeParameters::create(*inference);
      own_failures += !parameters;
      if (!parameters) return parameters.status();
      std::vector<int64_t> slots(evaluator->buffer_size());
      std::vector<int64_t> numbers(parameters->buffer_size());
      const size_t calls = heap.calls;
      const SymbolSize size{"n", 8};
      const auto resolved = parameters->resolve(evaluator->for_sizes({&size, 1}, slots), numbers);
      CHECK(resolved->of(1, Parameter::starts).value()[2] == 1);
      CHECK(heap.calls == calls);
      return {};
    }();
    REQUIRE(heap.held == 0);
    REQUIRE(status.code() == (heap.has_failed() ? Code::out_of_memory : Code::ok));
    if (!heap.has_failed()) break;
  }
  CHECK(own_failures > 0);
}

}  // namespace
}  // namespace symshape::test
