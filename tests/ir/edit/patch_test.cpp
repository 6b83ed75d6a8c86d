#include "ir/edit/patching.hpp"
#include "symshape/detail/outline.hpp"

namespace symshape::test::patching {

TEST_CASE("a patch replaces a node") {
  const Model model = parsed("g (x) => (z) <int64 two = {2}, float[2] y> { y = Pow(x, two) a = Abs(x) z = Add(a, y) }");
  Patch patch(model);
  const std::string_view squared = patch.fresh_name("y");
  patch.add_node(model.graph(), "Mul", {"x", "k"}, {squared});
  patch.add_initializer(model.graph(), "k", DataType::int64, {1}).integers({3});
  patch.redirect(model.find_value("y"), squared);
  patch.remove_node(node_of(model, "y"));
  patch.remove_initializer(model.find_value("two"));
  check_patched(patch, "g (x) => (z) <int64[1] k = {3}> { a = Abs(x) y_1 = Mul(x, k) z = Add(a, y_1) }");
}

TEST_CASE("a branch takes the place of its node") {
  const Model model = parsed(R"(g (c, x) => (z) { y, w = If(c) <then_branch = t () => (a, x) { z = Abs(x) a = Neg(z) }>
    z = Add(y, w) })");
  Patch patch(model);
  patch.inline_graph(node_of(model, "y"), node_of(model, "y").attribute("then_branch").graph());
  check_patched(patch, "g (c, x) => (z) { z_1 = Abs(x) y = Neg(z_1) z = Add(y, x) }");
}

TEST_CASE("an outline is filled to the source's bytes") {
  const Model model = parsed("g (x) => (z) <int64[2] k = {2, 3}> { z = Constant<value = float[2] {1, 2}>() }");
  detail::Arena scratch;
  Bytes bytes;
  REQUIRE(detail::outline_of(model.data(), [](const detail::TensorRecord&) { return false; }, scratch, bytes).ok());
  const Model outline = wire::loaded(bytes.view());
  int64_t elements[2];
  CHECK(outline.find_value("k").initializer().read(std::span<int64_t>(elements)).code() == Code::io);
  REQUIRE(detail::write_filled(outline.data(), model.data(), scratch, bytes).ok());
  CHECK(bytes.view() == model.bytes());
}

}  // namespace symshape::test::patching
