#include "symshape/evaluator.hpp"

#include <thread>
#include <vector>

#include "infer/support.hpp"

namespace symshape::test {
namespace {

using Shapes = std::vector<std::vector<int64_t>>;

class Requests {
 public:
  Requests(std::string_view inputs, std::string_view nodes, const Options& options = {})
      : graph(graph_of(17, inputs, nodes, options)),
        evaluator(create(graph.inference())),
        buffer(evaluator.buffer_size()) {}

  Evaluation run(const Shapes& shapes) {
    return evaluator.for_shapes(std::vector<std::span<const int64_t>>(shapes.begin(), shapes.end()), buffer);
  }
  Evaluation set(const std::vector<SymbolSize>& sizes) { return evaluator.for_sizes(sizes, buffer); }

  /// As in "2 <=6 ?", or the refusal.
  std::string y(const Evaluation& request) const {
    if (!request.ok()) return request.status().message();
    const Value value = graph.model().find_value("y");
    std::string text;
    for (size_t axis = 0; axis < request.rank(value).value_or(0); ++axis) {
      const auto [kind, size] = request.dim(value, axis);
      text += axis ? " " : "";
      text += kind == Size::Kind::unknown ? "?" : (kind == Size::Kind::at_most ? "<=" : "") + std::to_string(size);
    }
    return text;
  }
  std::string y_for(const Shapes& shapes) { return y(run(shapes)); }

  Inferred graph;
  Evaluator evaluator;
  std::vector<int64_t> buffer;

 private:
  static Evaluator create(const Inference& inference) {
    Result<Evaluator> made = Evaluator::create(inference);
    REQUIRE_MESSAGE(made.ok(), made.status().message());
    return *std::move(made);
  }
};

TEST_CASE("all dims of each value come in one call, however many shapes a model has") {
  std::string nodes = "v0 = Identity(x)";
  constexpr int64_t count = 300;
  for (int64_t i = 1; i <= count; ++i)
    nodes += " v" + std::to_string(i) + " = Concat<axis=0>(v" + std::to_string(i - 1) + ", x)";
  Requests requests("float[n, 2] x", nodes + " y = Shape(v300)");
  const Evaluation request = requests.run({{5, 2}});
  int64_t dims[2] = {};
  for (int64_t i = 0; i <= count; ++i) {
    const Value value = requests.graph.model().find_value("v" + std::to_string(i));
    CHECK(request.dims(value.index(), dims) == SizeList{Size::Kind::exact, 2});
    CHECK((dims[0] == 5 * (i + 1) && dims[1] == 2));
    CHECK(request.value_of(requests.graph.inference().type_of(value).dims()[0]) == request.dim(value, 0));
  }
  const size_t y = requests.graph.model().find_value("y").index();
  CHECK((request.elements(y, dims) == SizeList{Size::Kind::exact, 2} && dims[0] == 1505));
  CHECK(request.value_of({}) == Size());

  const Evaluation refused = requests.run({{5, 3}});
  CHECK((refused.elements(y, dims) == SizeList{Size::Kind::unknown, 2} && dims[1] == -1));
  CHECK(refused.set_symbol(0, 1).code() == Code::rejected);
}

TEST_CASE("an opaque size without a bound is unknown until it is set") {
  Requests requests("int64[1] k", "e = ConstantOfShape(k) y = Concat<axis=0>(e, e)");
  const Evaluation request = requests.run({{1}});
  CHECK(requests.y(request) == "?");
  REQUIRE(request.set_symbol(0, 21).ok());
  CHECK(requests.y(request) == "42");
  CHECK(request.value_of(requests.graph.inference().type_of("y").dims()[0]).value == 42);
  REQUIRE(request.set_symbol(0, INT64_MAX).ok());
  CHECK(requests.y(request) == "?");
}

TEST_CASE("a refusal names a node by its first output that is present") {
  const Inferred model =
      graph_of(17, "float[t, 1, k] x, float[1, 8, 3] w, float[1, 8, 2] r", R"("", h = LSTM(x, w, r) y = Neg(h))");
  const Result<Evaluator> evaluator = Evaluator::create(model.inference());
  std::vector<int64_t> buffer(evaluator->buffer_size());
  const SymbolSize sizes[] = {{"k", 4}};
  CHECK(std::string(evaluator->for_sizes(sizes, buffer).status().message()) ==
        "the node of 'h' (LSTM) requires k == 3");
}

TEST_CASE("a broken requirement is one of those listed, however many one node's solves into") {
  Requests model("float[a, b, c, d, e, f, g, h, i, j] x | int64 k = {99}",
                 "s = Shape(x) m = ReduceMin(s) t = ConstantOfShape(m) y = Gather(t, k)");
  const std::span<const Requirement> listed = model.graph.inference().requirements();
  REQUIRE(listed.size() == 10);
  CHECK(model.set({{"a", 99}}).broken_requirement() == &listed.front());
  CHECK(model.set({{"j", 99}}).broken_requirement() == &listed.back());
}

TEST_CASE("the evaluator solves symbols from the inputs' shapes, and checks those") {
  Requests model("float[n, 4] a, float[m, 4] b, float[n] c", "y = Concat<axis = 0>(a, b)");
  CHECK(model.y_for({{2, 4}, {5, 4}, {2}}) == "7 4");
  CHECK(model.run({{2, 4}, {5, 4}, {2}}).symbol(1) == Size{Size::Kind::exact, 5});
  CHECK(model.y_for({{2, 4, 1}, {5, 4}, {2}}) == "input 'a' has rank 3, but must have rank 2");
  CHECK(model.y_for({{2, 4}, {5, 3}, {2}}) == "axis 1 of input 'b' is 3, but must be 4");
  CHECK(model.y_for({{2, 4}, {5, 4}, {3}}) == "axis 0 of input 'c' is 3, but n is 2");
  CHECK(model.y_for({{2, 4}, {0, 4}, {2}}) == "m is 0, but was assumed to be from 1 to 2147483647");
  CHECK(model.run({{INT64_MIN, 4}, {5, 4}, {2}}).status().code() == Code::rejected);
  CHECK(model.run({{2, 4}}).status().code() == Code::invalid_argument);
  CHECK(model.evaluator.for_sizes({}, {}).status().code() == Code::invalid_argument);
  CHECK(model.run({{2, 4}}).dim(model.graph.model().find_value("y"), 1) == Size());
}

TEST_CASE("the evaluator names the broken requirement or assumption") {
  const std::string_view assumptions[] = {"n + m <= 100"};
  Requests model("float[n] a, float[m] b", "[sum] y = Add(a, b)", {.assumptions = assumptions});
  CHECK(model.y_for({{1}, {7}}) == "7");
  const Evaluation mismatched = model.run({{2}, {7}});
  REQUIRE(mismatched.broken_requirement() == model.graph.inference().requirements().data());
  CHECK(mismatched.broken_assumption() == nullptr);
  CHECK(contains(mismatched.status().message(), "node 'sum' (Add) requires n == m or"));
  const Evaluation too_large = model.run({{60}, {60}});
  REQUIRE(too_large.broken_assumption());
  CHECK(too_large.broken_assumption()->text == "n + m <= 100");
  CHECK(too_large.broken_requirement() == nullptr);
}

TEST_CASE("the evaluator leaves symbols unset") {
  const SymbolSize fixed[] = {{"k", 3}};
  Requests model("float[n, m, k] a | int64[3] shape = {0, -1, 2}", "y = Reshape(a, shape)", {.sizes = fixed});
  CHECK(model.y(model.set({{"n", 5}})) == "5 ? 2");
  CHECK(model.y(model.set({{"m", 4}, {"k", 3}})) == "? 6 2");
  CHECK(model.set({{"m", 5}}).broken_requirement());
  CHECK(model.set({{"k", 4}}).status().code() == Code::rejected);
  CHECK(model.set({{"m", 4}, {"m", 6}}).status().code() == Code::rejected);
  CHECK(model.set({{"other", 4}}).status().code() == Code::invalid_argument);
}

TEST_CASE("the evaluator bounds sizes that depend on contents") {
  CHECK(Requests("float[n, m] x", "y = NonZero(x)").y_for({{3, 5}}) == "2 <=15");
  CHECK(Requests("float[n] x", "t = NonZero(x) y = Concat<axis = 1>(t, t)").y_for({{3}}) == "1 <=6");
  CHECK(Requests("int64[1] shape", "y = ConstantOfShape(shape)").y_for({{1}}) == "?");
}

TEST_CASE("the evaluator reports overflow") {
  Requests model("float[a, b, c] x", "y = Flatten<axis = 0>(x)");
  CHECK(model.y_for({{1 << 20, 1 << 20, 1 << 20}}) == "1 1152921504606846976");
  const Evaluation request = model.run({{1 << 30, 1 << 30, 1 << 30}});
  CHECK(request.status().code() == Code::overflow);
  CHECK(model.y(request) == "a dim of 'y' does not fit in 64 bits");
}

TEST_CASE("threads share an evaluator") {
  const Requests model("float[n, 4] a, float[m, 4] b", "y = Concat<axis = 0>(a, b)");
  const Value y = model.graph.model().find_value("y");
  int wrong[4] = {};
  std::vector<std::thread> threads;
  for (int64_t n = 1; n <= 4; ++n) {
    threads.emplace_back([&, n] {
      std::vector<int64_t> buffer(model.evaluator.buffer_size());
      for (int64_t m = 1; m < 2000; ++m) {
        const SymbolSize sizes[] = {{"n", 10'000 * n}, {"m", m}};
        wrong[n - 1] += model.evaluator.for_sizes(sizes, buffer).dim(y, 0).value != 10'000 * n + m;
      }
    });
  }
  for (std::thread& thread : threads) thread.join();
  for (const int count : wrong) CHECK(count == 0);
}

TEST_CASE("a contradiction has no evaluator") {
  const Inferred model = graph_of(17, "float[2] a, float[3] b", "y = Add(a, b)");
  CHECK(Evaluator::create(model.inference()).status().code() == Code::contradiction);
}

}  // namespace
}  // namespace symshape::test
