#include <vector>

#include "infer/c_api/session.hpp"
#include "symshape/evaluator.hpp"

namespace symshape::test {
namespace {

constexpr const char* canvas = "(float[n, 1, 1] x, int64[3] size) => (y) { y = Expand(x, size) }";
constexpr const char* switched =
    "(float[n] x, bool twice) => (y) { y = If(twice) <then_branch = t () => (a) { a = Concat<axis = 0>(x, x) }, "
    "else_branch = e () => (b) { b = Relu(x) }> }";

Inferred holding(std::string_view graph, InputValue value, Options options = {}) {
  options.input_values = {&value, 1};
  return Inferred(17, graph, options);
}

std::string refusal_of_value(std::string_view graph, InputValue value, std::span<const SymbolSize> sizes = {}) {
  const Inferred plain(17, graph);
  const Result<Inference> inference = infer(plain.model(), {.sizes = sizes, .input_values = {&value, 1}});
  CHECK(inference.status().code() == Code::invalid_argument);
  return inference.status().message();
}

TEST_CASE("an input's elements are numbers, new symbols, or the symbols of dims") {
  const Inferred model = holding(canvas, {"size", "n, h, 8"});
  CHECK(model["y"] == "float[n, h, 8]");
  CHECK(model.assumptions() == "n, h >= 1; size holds [n, h, 8]");
  CHECK(holding(canvas, {"size", "[1,?,w]"})["y"] == "float[n, expand_0, w]");
  CHECK(holding(canvas, {"size", "1,h,h"}, {.allow_empty = true}).assumptions() == "h >= 0; size holds [1, h, h]");
  const SymbolSize sizes[] = {{"h", 5}};
  CHECK(holding(canvas, {"size", "1,h,w"}, {.sizes = sizes})["y"] == "float[n, 5, w]");
}

TEST_CASE("given elements may be negative, boolean or decimal") {
  CHECK(holding("(float[n, 6] x, int64[2] s) => (y) { y = Reshape(x, s) }", {"s", "-1,2"})["y"] == "float[3*n, 2]");
  CHECK(holding(switched, {"twice", "true"})["y"] == "float[2*n]");
  CHECK(holding(switched, {"twice", "0"})["y"] == "float[n]");
  const Inferred named = holding(switched, {"twice", "t"});
  CHECK(named.inference().type_of("y").is_exact());
  CHECK(named.inference().symbols()[1].low.is(0));
  CHECK(named.inference().symbols()[1].high.is(1));
  CHECK(holding("(float[h, w] x, float[2] s) => (y) { y = Resize(x, , s) }", {"s", "2,0.5"})["y"] ==
        "float[2*h, w // 2]");
}

TEST_CASE("given elements replace a default, and settle one open dim") {
  const Inferred fed = holding("(int64[1] s = {3}) => (y) { y = ConstantOfShape(s) }", {"s", "k"});
  CHECK(fed["y"] == "float[k]");
  CHECK(fed.assumptions() == "k >= 1; s holds [k]");
  const Inferred open = holding("(int64[r] s, float[r] x) => (y) { y = ConstantOfShape(s) }", {"s", "a,2"});
  CHECK(open["y"] == "float[a, 2]");
  CHECK(open["x"] == "float[2]");
}

TEST_CASE("elements that do not suit their input are refused") {
  const auto on = [](std::string type) { return "(" + type + " x) => (y) { y = Identity(x) }"; };
  CHECK(contains(refusal_of_value(canvas, {"sizes", "1"}), "no input is named 'sizes'"));
  CHECK(contains(refusal_of_value(canvas, {"size", "1,2"}), "is given 2 elements, but its shape has 3"));
  CHECK(contains(refusal_of_value(canvas, {"size", "1,2,"}), "but got ''"));
  CHECK(contains(refusal_of_value(canvas, {"size", "1,2,a+b"}), "but got 'a+b'"));
  CHECK(contains(refusal_of_value(on("int64[n, 2]"), {"x", "1,2,3"}), "a multiple of 2"));
  CHECK(contains(refusal_of_value(on("int64[n, m]"), {"x", "1"}), "at most one symbol"));
  CHECK(contains(refusal_of_value(on("uint8"), {"x", "-1"}), "from 0 to 255"));
  CHECK(contains(refusal_of_value(on("bool"), {"x", "2"}), "true, false"));
  CHECK(contains(refusal_of_value(on("float"), {"x", "scale"}), "a decimal"));
  CHECK(contains(refusal_of_value(on("float16"), {"x", "70000"}), "that fits"));
  CHECK(contains(refusal_of_value(on("string"), {"x", "a"}), "takes no elements"));
  const SymbolSize sizes[] = {{"k", 128}};
  CHECK(contains(refusal_of_value(on("int8"), {"x", "k"}, sizes), "no more than 127"));
}

TEST_CASE("a written model keeps the given elements, and holds other options against them") {
  const std::string_view even[] = {"h % 2 == 0"};
  const std::string bytes = holding(canvas, {"size", "n,h,8"}, {.assumptions = even}).written();
  const Inferred again(bytes, {.declared = Declared::strict});
  CHECK(again["y"] == "float[n, h, 8]");
  CHECK(again.written() == bytes);
  const auto with = [&](std::string_view elements) {
    const InputValue value{"size", elements};
    return Inferred(bytes, {.input_values = {&value, 1}});
  };
  CHECK(with("n,4,8")["y"] == "float[n, 4, 8]");
  CHECK(contains(with("n,3,8").errors(), "fails for h=3"));
  CHECK(contains(with("n,h,9").errors(), "size holds n,h,8"));
  CHECK(contains(with("n,h,?").errors(), "size holds n,h,8"));
  CHECK(contains(with("n,h,w").assumptions(), "w == 8"));
  const InputShape renamed[] = {{"x", "5,1,1"}};
  CHECK(Inferred(bytes, {.input_shapes = renamed})["y"] == "float[5, h, 8]");
  const SymbolSize sizes[] = {{"h", 6}};
  CHECK(contains(Inferred(Inferred(bytes, {.sizes = sizes}).written()).assumptions(), "size holds [n, 6, 8]"));
  CHECK(Inferred(Inferred(bytes, {.declared = Declared::ignore}).written()).assumptions() == "n >= 1");
}

TEST_CASE("a request gives the named elements beside its shapes") {
  const Inferred model = holding(canvas, {"size", "n,h,8"});
  const Evaluator evaluator = *Evaluator::create(model.inference());
  std::vector<int64_t> buffer(evaluator.buffer_size());
  const int64_t x[] = {2, 1, 1};
  const int64_t size[] = {3};
  const std::span<const int64_t> shapes[] = {x, size};
  const Value y = model.model().find_value("y");
  const SymbolSize sizes[] = {{"h", 7}, {"n", 3}};
  CHECK(evaluator.for_request(shapes, {sizes, 1}, buffer).dim(y, 1) == Size{Size::Kind::exact, 7});
  CHECK(evaluator.for_request(shapes, sizes, buffer).status().code() == Code::rejected);
  CHECK(evaluator.for_shapes(shapes, buffer).dim(y, 1).kind == Size::Kind::unknown);
}

TEST_CASE("C gives an input's elements, and their sizes with each request") {
  Session session(binary(canvas));
  const symshape_input_value value{"size", "1,h,8"};
  auto options = sized<symshape_options>();
  options.input_values = &value;
  options.input_value_count = 1;
  session.prepare(&options);
  const int64_t x[] = {2, 1, 1};
  const int64_t size[] = {3};
  const symshape_shape shapes[] = {{x, 3}, {size, 1}};
  const symshape_symbol_size height{"h", 7};
  const symshape_request* request = nullptr;
  REQUIRE(symshape_evaluate_request(session.evaluator, shapes, 2, &height, 1, session.buffer.data(),
                                    session.buffer.size(), &request, nullptr) == SYMSHAPE_OK);
  symshape_id y = 0;
  symshape_size dim{};
  REQUIRE(symshape_find_value(session.model, "y", &y) == SYMSHAPE_OK);
  REQUIRE(symshape_request_dim(request, y, 1, &dim) == SYMSHAPE_OK);
  CHECK(dim.value == 7);
}

}  // namespace
}  // namespace symshape::test
