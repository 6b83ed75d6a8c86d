#include "symshape/uses.hpp"

#include "failing_allocator.hpp"
#include "ir/edit/patching.hpp"

namespace symshape::test::patching {
namespace {

constexpr std::string_view model_with_uses = R"(g (x, unread) => (y, z, y) {
  [a] y = Clip(x, "", x)  [b] z = If(y) <then_branch = t () => (u, y) { [c] u = Add(y, x) }> })";

std::string readers_of(const Uses& uses, Value value) {
  std::string text;
  for (const Use use : uses.readers(value)) text.append(use.node.name()).append(std::to_string(use.input));
  return text;
}

}  // namespace

TEST_CASE("a value's uses are its readers at any depth, and the graphs whose output it is") {
  const Model model = parsed(model_with_uses);
  const Result<Uses> uses = Uses::create(model);
  REQUIRE(uses.ok());
  CHECK(readers_of(*uses, model.find_value("x")) == "a0a2c1");
  CHECK(readers_of(*uses, model.find_value("y")) == "b0c0");
  CHECK(wire::names(uses->output_of(model.find_value("y"))) == "g,t");
  CHECK(wire::names(uses->output_of(value_named(model, "u"))) == "t");
  const Model other = parsed(model_with_uses);
  for (const Value value : {model.find_value("unread"), Value(), other.find_value("y")}) {
    CHECK(uses->readers(value).empty());
    CHECK(uses->output_of(value).empty());
  }
}

TEST_CASE("listing uses reports each failed allocation") {
  const Model source = parsed(model_with_uses);
  for (size_t call = 0;; ++call) {
    FailingAllocator failing{call};
    {
      const Result<Model> model = Model::load(source.bytes(), {failing.memory(), {}, {}});
      const Status status = model ? Uses::create(*model).status() : model.status();
      REQUIRE(status.code() == (failing.has_failed() ? Code::out_of_memory : Code::ok));
    }
    REQUIRE(failing.held == 0);
    if (!failing.has_failed()) break;
  }
}

}  // namespace symshape::test::patching
