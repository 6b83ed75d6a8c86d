#include "fold/functions.hpp"

#include "failing_allocator.hpp"
#include "ir/edit/patching.hpp"

namespace symshape::test::patching {
namespace {

Result<Model> inlined_whole(Model model, uint64_t most_nodes = 1000, const Memory& memory = {}) {
  while (true) {
    Result<Bytes> bytes = Bytes();
    {
      Patch patch(model);
      if (!detail::inline_functions(model, patch, most_nodes)) return model;
      bytes = patch.to_bytes();
    }
    if (!bytes) return bytes.status();
    Result<Model> next = Model::load(*std::move(bytes), {memory, {}, {}});
    if (!next) return next;
    model = *std::move(next);
  }
}

/// Such as "Abs F; F": the main graph's operators, and the functions.
std::string left_of(std::string_view text, uint64_t most_nodes = 1000) {
  const Result<Model> model = inlined_whole(parsed(text), most_nodes);
  REQUIRE_MESSAGE(model.ok(), std::string(model.status().message()));
  std::string left;
  for (const Node node : model->graph().nodes()) left.append(left.empty() ? "" : " ").append(node.op_type());
  left += ';';
  for (size_t i = 0; i < model->function_count(); ++i) left.append(" ").append(model->function(i).name());
  return left;
}

std::string function_text(std::string_view rest, std::string_view imports = R"("": 21, "l": 1)") {
  return std::string(R"( <domain: "l", opset_import: [)").append(imports).append("]> ").append(rest);
}

const std::string two_levels_of_calls =
    "g (x) => (z) { y = l.F(x) z = l.F(y) }" + function_text("F (a) => (b) { t = l.G(a) b = Neg(t) }") +
    function_text("G (a) => (b) { b = Abs(a) }") + function_text("Unused (a) => (b) { b = l.G(a) }");

}  // namespace

TEST_CASE("calls are inlined level by level, and then the functions go") {
  CHECK(left_of(two_levels_of_calls) == "Abs Neg Abs Neg;");
  CHECK(left_of("g (x) => (z) { z = Abs(x) }") == "Abs;");
  CHECK(left_of("g (x) => (z) { z = If(x) <then_branch = t () => (y) { y = l.F(x) }> }" +
                function_text("F (a) => (b) { b = Abs(a) }")) == "If;");
}

TEST_CASE("a call stays if its opsets disagree, and so do the functions that it needs") {
  CHECK(left_of("g (x) => (z) { y = l.Old(x) z = l.G(y) }" +
                function_text("Old (a) => (b) { t = Neg(a) b = l.G(t) }", R"("": 13, "l": 1)") +
                function_text("G (a) => (b) { b = Abs(a) }")) == "Old Abs; Old G");
  CHECK(left_of("g (x) => (z) { y = l.F(x) w = l.G(y) z = l.G(w) }" +
                function_text("F (a) => (b) { b = v.A(a) }", R"("v": 1)") +
                function_text("G (a) => (b) { b = v.B(a) }", R"("v": 2)")) == "A G G; G");
}

TEST_CASE("in the standard domain only a function without a built-in rule is inlined") {
  CHECK(left_of(R"(g (x) => (z) { y = Relu(x) z = Own(y) }
    <domain: ""> Relu (a) => (b) { b = Abs(a) }  <domain: ""> Own (a) => (b) { b = Neg(a) })") == "Relu Neg; Relu");
}

TEST_CASE("a call that does not fit its function stays") {
  const std::string function = function_text("F (a, c) => (b, c) { b = Abs(a) }");
  CHECK(left_of("g (x) => (z) { z = l.F(x, x, x) }" + function) == "F; F");
  CHECK(left_of("g (x) => (z) { z, u, v = l.F(x, x) }" + function) == "F; F");
  CHECK(left_of("g (x) => (z) { y, z = l.F(x) }" + function) == "F; F");
  CHECK(left_of("g (x) => (z) { z = l.F(x) }" + function) == "Abs;");
}

TEST_CASE("calls stay if inlining them would give too many nodes") {
  CHECK(left_of(two_levels_of_calls, 4) == "Abs Neg Abs Neg;");
  CHECK(left_of(two_levels_of_calls, 3) == "F F; F G Unused");

  const auto doubling = [](std::string_view main, std::string_view leaf, std::string_view level) {
    std::string text = std::string(main) + function_text(std::string("F80").append(leaf));
    for (int i = 0; i < 80; ++i) {
      std::string body(level);
      for (size_t at; (at = body.find('#')) != body.npos;) body.replace(at, 1, std::to_string(i + 1));
      text += function_text("F" + std::to_string(i) + body);
    }
    return left_of(text, 1'000'000);
  };
  const std::string_view twice = "(a) => (b) { t = l.F#(a) b = l.F#(t) }";
  CHECK(doubling("g (x) => (z) { z = l.F0(x) }", "(a) => (b) { b = Abs(a) }", twice).starts_with("F0;"));
  CHECK(doubling("g (x) => (z) { z = l.F0(x) }", "(a) => (a) {}", twice).starts_with("F0;"));
  CHECK(doubling("g (x) => (z) { z = l.F0<k = t () => (y) { y = Abs(x) }>(x) }",
                 "<k> (a) => (b) { b = If<then_branch: graph = @k>(a) }",
                 R"(<k> (a) => (b) { b = l.F#<k = t () => (y) {
                      y = If<then_branch: graph = @k, else_branch: graph = @k>(a) }>(a) })")
            .starts_with("F0;"));
}

TEST_CASE("inlining functions reports each failed allocation") {
  const Model source = parsed(two_levels_of_calls);
  for (size_t call = 0;; ++call) {
    FailingAllocator failing{call};
    {
      Result<Model> model = Model::load(source.bytes(), {failing.memory(), {}, {}});
      if (model) model = inlined_whole(*std::move(model), 1000, failing.memory());
      // The last round's patch is not written, so its failure does no harm.
      if (model) CHECK(model->node_count() == 4);
      if (!model) CHECK((failing.has_failed() && model.status().code() == Code::out_of_memory));
    }
    REQUIRE(failing.held == 0);
    if (!failing.has_failed()) break;
  }
}

}  // namespace symshape::test::patching
