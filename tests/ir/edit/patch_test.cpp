#include "failing_allocator.hpp"
#include "ir/edit/patching.hpp"

namespace symshape::test::patching {
namespace {

using wire::sized;

std::string constant(std::string_view name, int64_t value) {
  return wire::node("Constant", {}, {name}, wire::attribute("value_int", wire::number(3, value)));
}

std::string metadata(std::string_view key, std::string_view value) {
  return sized(14, sized(1, key) + sized(2, value));
}

constexpr std::string_view two_levels = R"(g (c, x) => (z) {
  y = Abs(x)
  z = If(c) <then_branch = t () => (b) { b = If(c) <then_branch = u () => (d) { e = Neg(y) d = Add(e, y) }> }> })";

}  // namespace

TEST_CASE("an empty patch gives the model's own bytes, even out of order") {
  const std::string bytes =
      wire::model(wire::node("Neg", {"y"}, {"z"}) + wire::node("Abs", {"x"}, {"y"}) + wire::input("x"));
  const Model model = wire::loaded(bytes);
  Patch patch(model);
  CHECK(patch.fresh_name("y") == "y_1");
  CHECK(written(patch) == bytes);
  patch.set_metadata("absent", "");
  CHECK(written(patch) ==
        wire::model(wire::node("Abs", {"x"}, {"y"}) + wire::node("Neg", {"y"}, {"z"}) + wire::input("x")));
}

TEST_CASE("a patch replaces a node, and the new one comes just before its reader") {
  const Model model = parsed("g (x) => (z) <int64 two = {2}, float[2] y> { y = Pow(x, two) a = Abs(x) z = Add(a, y) }");
  Patch patch(model);
  const std::string_view squared = patch.fresh_name("y");
  patch.add_node(model.graph(), "Sin", {"z"}, {"unread"});
  patch.add_node(model.graph(), "Mul", {"x", "k"}, {squared}).name("square").integer("i", 1);
  patch.add_initializer(model.graph(), "k", DataType::int64, {1}).integers({3});
  patch.redirect(model.find_value("y"), squared);
  patch.remove_node(node_of(model, "y"));
  patch.remove_initializer(model.find_value("two"));
  check_patched(patch, R"(g (x) => (z) <int64[1] k = {3}> {
    a = Abs(x)  [square] y_1 = Mul<i = 1>(x, k)  z = Add(a, y_1)  unread = Sin(z) })");
  CHECK(written(patch) == written(patch));
}

TEST_CASE("what takes a removed value's name keeps its declarations, and a stale one does not come to life") {
  const Model model = parsed("g (x) => (float[2] z) <float[2] y, int8[7] stale, int8 idle> { y = Abs(x) z = Neg(y) }");
  Patch patch(model);
  patch.remove_node(node_of(model, "y"));
  patch.remove_node(node_of(model, "z"));
  patch.add_node(model.graph(), "Cos", {"stale"}, {"z"});
  patch.add_node(model.graph(), "Sin", {"y"}, {"stale"});
  patch.add_initializer(model.graph(), "y", DataType::float32, {2}).reals({1, 2});
  check_patched(patch,
                "g (x) => (float[2] z) <float[2] y = {1, 2}, float[2] y, int8 idle> { stale = Sin(y) z = Cos(stale) }");
}

TEST_CASE("fresh names differ from those of every graph, and from added ones") {
  const Model model = parsed(two_levels);
  Patch patch(model);
  patch.add_node(model.graph(), "Abs", {"x"}, {"e_2"});
  CHECK(patch.fresh_name("new") == "new");
  CHECK(patch.fresh_name("new") == "new_1");
  CHECK(patch.fresh_name("e") == "e_1");
  CHECK(patch.fresh_name("e") == "e_3");
  CHECK(patch.fresh_name("e_3") == "e_3_1");
  CHECK(patch.fresh_name("") == "_1");
}

TEST_CASE("redirects reach into subgraphs, do not chain, and leave outputs and set inputs") {
  const Model model = parsed(two_levels);
  Patch patch(model);
  patch.redirect(model.find_value("y"), "c");
  patch.redirect(model.find_value("y"), "x");
  patch.redirect(model.find_value("x"), "c");
  patch.redirect(model.find_value("z"), "c");
  patch.set_input(node_of(model, "d"), 1, "y");
  check_patched(patch, R"(g (c, x) => (z) { y = Abs(c)
    z = If(c) <then_branch = t () => (b) { b = If(c) <then_branch = u () => (d) { e = Neg(x) d = Add(e, y) }> }> })");
}

TEST_CASE("what a subgraph comes to read is written before its owner") {
  const Model model = parsed(R"(g (c, x) => (z, w) {
    z = If(c) <then_branch = t () => (b) { a = Abs(x) b = Neg(a) }>  v = Sin(x)  w = Cos(x) })");
  const Graph branch = value_named(model, "b").graph();
  Patch patch(model);
  patch.remove_node(node_of(model, "a"));
  patch.add_node(branch, "Add", {"n", "k"}, {"a"});
  patch.add_initializer(branch, "k", DataType::int64, {}).integers({1});
  patch.add_node(model.graph(), "Tan", {"w"}, {"n"});
  check_patched(patch, R"(g (c, x) => (z, w) { w = Cos(x)  n = Tan(w)
    z = If(c) <then_branch = t () => (b) <int64 k = {1}> { a = Add(n, k) b = Neg(a) }>  v = Sin(x) })");
}

TEST_CASE("an added graph's reads are checked and ordered too") {
  const Model model = parsed("g (c) => (z) { z = Abs(c) y = Neg(c) }");
  Patch patch(model);
  const GraphBuilder branch = patch.add_node(model.graph(), "If", {"c"}, {"n"}).graph("then_branch");
  branch.node("Sin", {"a"}, {"b"});
  branch.node("Add", {"y", "k"}, {"a"});
  branch.initializer("k", DataType::int64, {}).integers({1});
  branch.output("b");
  patch.set_input(node_of(model, "z"), 0, "n");
  check_patched(patch, R"(g (c) => (z) { y = Neg(c)
    n = If(c) <then_branch = then_branch () => (b) <int64 k = {1}> { a = Add(y, k) b = Sin(a) }>  z = Abs(n) })");
  branch.output("missing");
  check_refused(patch, "'missing' would be given by nothing");
}

TEST_CASE("set_input lengthens and shortens the list") {
  const Model model = parsed(R"(g (x) => (a) { a = F(x, x, x) b = F(x) c = F(x, "", x) d = F(x, x, "") e = F(x, x) })");
  Patch patch(model);
  patch.set_input(node_of(model, "a"), 1, "");
  patch.set_input(node_of(model, "b"), 2, "x");
  patch.set_input(node_of(model, "b"), 2, "a");
  patch.set_input(node_of(model, "c"), 2, "");
  patch.set_input(node_of(model, "d"), 0, "a");
  patch.set_input(node_of(model, "e"), 5, "");
  check_patched(patch, R"(g (x) => (a) { a = F(x, "", x) b = F(x, "", a) c = F(x) d = F(a, x, "") e = F(x, x) })");
}

TEST_CASE("attributes are set and removed, a graph with what it reads") {
  const Model model =
      parsed("g (x) => (z) { y = Abs(x) z = F<a = 1, b = 2, c = 3, g = t () => (y) {}>(x) w = F<a = 1>(x) }");
  const Node node = node_of(model, "z");
  Patch patch(model);
  patch.set_attribute(node, "a", AttributeKind::integer).integer(5);
  patch.set_attribute(node, "a", AttributeKind::string).string("last");
  patch.set_attribute(node, "c", AttributeKind::integer).integer(5);
  for (const std::string_view key : {"c", "g", "absent"}) patch.remove_attribute(node, key);
  patch.set_attribute(node, "h", AttributeKind::graph).graph("u").output("w");
  patch.remove_node(node_of(model, "y"));
  check_patched(patch, R"(g (x) => (z) { w = F<a = 1>(x) z = F<b = 2, a = "last", h = u () => (w) {}>(x) })");
}

TEST_CASE("a function's body is edited, and a function is removed") {
  const Model model = parsed(R"(g (x) => (z) { z = l.F(x) }
    <domain: "l"> G (p) => (q) { q = Abs(p) }  <domain: "l"> F (a) => (b) { t = l.G(a) b = Neg(t) })");
  Patch patch(model);
  patch.remove_function(model.function(0));
  check_refused(patch, "function 'G' is removed, but is still called by the node of 't'");
  patch.remove_node(node_of(model, "t"));
  patch.add_node(model.function(1).body(), "Sin", {"a"}, {"t"});
  check_patched(patch, R"(g (x) => (z) { z = l.F(x) }  <domain: "l"> F (a) => (b) { t = Sin(a) b = Neg(t) })");
  patch.add_initializer(model.function(1).body(), "k", DataType::int64, {});
  check_refused(patch, "a function's body cannot hold the initializer 'k'");
}

TEST_CASE("an initializer's input goes and comes with it only before IR version 4") {
  const auto check_version = [](int version, std::string_view expected) {
    const std::string header = "<ir_version: " + std::to_string(version) + R"(, opset_import: ["": 8]> )";
    const Model model = parsed(header + "g (x, int64 k = {1}) => (z) { z = Add(x, k) }");
    Patch patch(model);
    patch.remove_initializer(model.find_value("k"));
    patch.redirect(model.find_value("k"), "n");
    patch.add_initializer(model.graph(), "n", DataType::int64, {2}).integers({4, 5});
    check_patched(patch, header + std::string(expected) + " { z = Add(x, n) }");
  };
  check_version(3, "g (x, int64[2] n = {4, 5}) => (z)");
  check_version(4, "g (x, int64 k) => (z) <int64[2] n = {4, 5}>");
}

TEST_CASE("metadata is added, replaced and removed") {
  const std::string start = wire::model(wire::input("x"));
  const Model model = wire::loaded(start + metadata("same", "1") + metadata("old", "1") + metadata("gone", "1") +
                                   metadata("other", "1") + metadata("same", "1"));
  Patch patch(model);
  patch.set_metadata("new", "1");
  patch.set_metadata("old", "2");
  patch.set_metadata("new", "3");
  patch.set_metadata("same", "1");
  patch.set_metadata("gone", "");
  CHECK(written(patch) ==
        start + metadata("same", "1") + metadata("other", "1") + metadata("new", "3") + metadata("old", "2"));
}

TEST_CASE("untouched bytes stay: unknown fields, padded lengths and graphs in several parts") {
  const std::string extra = wire::unknown_fields();
  const auto spelled = [&](const std::string& removed, const std::string& added, std::string_view read) {
    const std::string branch = padded(6, padded(1, sized(2, "b") + extra + sized(1, read) + sized(4, "Neg"))) + extra +
                               sized(6, wire::output("b", "", extra)) + wire::number(20, 5);
    return extra + wire::preamble() + padded(7, wire::input("x") + removed + extra + padded(1, sized(2, "u"))) + extra +
           sized(7, added + wire::node("If", {"x"}, {"z"}, wire::attribute("g", branch) + extra) + wire::output("z"));
  };
  const Model model =
      wire::loaded(spelled(wire::node("Abs", {"x"}, {"y"}) + wire::value_info("y", wire::tensor_type(1)), "", "y"));
  Patch patch(model);
  patch.remove_node(node_of(model, "y"));
  patch.add_node(model.graph(), "Sin", {"x"}, {"longer"});
  patch.redirect(model.find_value("y"), "longer");
  CHECK(written(patch) == spelled("", wire::node("Sin", {"x"}, {"longer"}), "longer"));
}

TEST_CASE("every entry of a removed initializer goes, sparse or repeated, and the annotations that name it") {
  const auto annotation = [](std::string_view tensor, std::string_view scale) {
    return sized(14, sized(1, tensor) + sized(2, sized(1, "SCALE_TENSOR") + sized(2, scale)));
  };
  const std::string kept = wire::input("x") + wire::initializer("k", "") + annotation("x", "k") + sized(5, "");
  const Model model =
      wire::loaded(wire::model(wire::initializer("w", "") + kept + sized(15, sized(1, sized(8, "s"))) +
                               wire::initializer("w", "") + annotation("s", "k") + annotation("x", "w")));
  Patch patch(model);
  patch.remove_initializer(model.find_value("w"));
  patch.remove_initializer(model.find_value("s"));
  CHECK(written(patch) == wire::model(kept));
}

TEST_CASE("a replaced Constant goes with its value, and never overtakes the one that counts") {
  const std::string reader = wire::node("Abs", {"k"}, {"y"});
  const std::string rest = wire::input("x") + wire::output("y");
  const Model model = wire::loaded(
      wire::model(reader + constant("k", 1) + constant("k", 2) + constant("k", 3) + wire::initializer("k", "") + rest));
  Patch patch(model);
  patch.set_metadata("absent", "");
  CHECK(written(patch) == wire::model(constant("k", 1) + constant("k", 2) + constant("k", 3) + reader +
                                      wire::initializer("k", "") + rest));
  patch.remove_node(node_of(model, "k"));
  patch.add_node(model.graph(), "Neg", {"x"}, {"k"});
  CHECK(written(patch) == wire::model(wire::node("Neg", {"x"}, {"k"}) + reader + rest));

  const Model with_default = wire::loaded(wire::model(
      wire::node("Constant", {}, {"x"}, wire::attribute("value", sized(5, wire::number(2, 1)))) + wire::input("x")));
  Patch second(with_default);
  second.remove_initializer(with_default.find_value("x"));
  CHECK(written(second) == wire::model(wire::input("x")));
}

TEST_CASE("a bad patch is refused before anything is written") {
  const Model model = parsed(two_levels);
  const Model other = parsed(two_levels);
  const Graph main = model.graph();
  const Graph inner = value_named(model, "d").graph();
  const Node y = node_of(model, "y");
  const auto refused = [&](std::string_view words, const auto& edit) {
    Patch patch(model);
    edit(patch);
    check_refused(patch, words);
  };
  refused("cycle", [&](Patch& p) { p.set_input(y, 0, "y"); });
  refused("cycle", [&](Patch& p) { p.set_input(y, 0, "z"); });
  refused("cycle", [&](Patch& p) { p.set_input(node_of(model, "e"), 0, "b"); });
  refused("cycle: an added Abs node", [&](Patch& p) { p.add_node(main, "Abs", {"n"}, {"n"}); });
  refused("'y' would be given by nothing, for the node of 'e'", [&](Patch& p) { p.remove_node(y); });
  refused("'z' would be given by nothing, for a graph's output", [&](Patch& p) { p.remove_node(node_of(model, "z")); });
  refused("'e' would be given by nothing", [&](Patch& p) { p.set_input(y, 0, "e"); });
  refused("'y' would be given twice", [&](Patch& p) { p.add_node(main, "Abs", {"x"}, {"y"}); });
  refused("'x' would be given twice", [&](Patch& p) { p.add_node(main, "Abs", {"c"}, {"x"}); });
  refused("'y' would be given twice", [&](Patch& p) { p.add_initializer(main, "y", DataType::int64, {}); });
  refused("has no name", [&](Patch& p) { p.add_initializer(main, "", DataType::int64, {}); });
  refused("'y' would be hidden", [&](Patch& p) { p.add_node(inner, "Abs", {"x"}, {"y"}); });
  refused("'e' would be hidden", [&](Patch& p) {
    p.add_node(main, "Abs", {"x"}, {"e"});
    p.redirect(model.find_value("y"), "e");
  });
  refused("redirected to no name", [&](Patch& p) { p.redirect(model.find_value("y"), ""); });
  refused("is no initializer", [&](Patch& p) { p.remove_initializer(model.find_value("x")); });
  refused("far past", [&](Patch& p) { p.set_input(y, SIZE_MAX, "x"); });
  refused("another kind", [&](Patch& p) { p.set_attribute(y, "a", AttributeKind::real).integer(1); });
  refused("null node", [&](Patch& p) { p.set_attribute({}, "a", AttributeKind::real).real(1); });
  refused("null value", [&](Patch& p) { p.redirect({}, "x"); });
  refused("null function", [&](Patch& p) { p.remove_function({}); });
  refused("null graph", [&](Patch& p) { p.add_node({}, "Abs", {"x"}, {"n"}).name("n"); });
  refused("graph of another model",
          [&](Patch& p) { p.add_initializer(other.graph(), "k", DataType::int64, {}).integers({1}); });
  refused("node of another model", [&](Patch& p) {
    p.remove_node(node_of(other, "y"));
    p.remove_node({});
  });
}

TEST_CASE("a patch reports a moved model, a bad sink and graphs that nest too deep") {
  Model model = parsed("g (x) => (x) {}", {{}, {.graph_nesting = 1}, {}});
  {
    Patch patch(model);
    wire::check_failure(patch.write({}), Code::invalid_argument, "no function");
    wire::check_failure(patch.write({[](void*, const void*, size_t) { return false; }}), Code::io, "not be written");
    const GraphBuilder branch = patch.add_node(model.graph(), "If", {}, {}).graph("g");
    CHECK(patch.to_bytes().ok());
    branch.node("If", {}, {}).graph("g");
    check_refused(patch, "graph_nesting", Code::limit);
  }
  const Model owner = std::move(model);
  Patch patch(model);  // NOLINT(bugprone-use-after-move)
  CHECK(patch.fresh_name("x").empty());
  check_refused(patch, "the model was moved");
}

TEST_CASE("weights go from the model's bytes to the sink, within a memory limit far below their size") {
  const std::string weights = wire::initializer("w", sized(9, std::string(size_t{4} << 20, 'w')));
  const std::string bytes = wire::model(wire::node("Abs", {"w"}, {"y"}) + weights);
  const Result<Model> model = Model::load(bytes, {{{}, size_t{256} << 10}, {}, {}});
  REQUIRE(model.ok());
  Patch patch(*model);
  patch.remove_node(node_of(*model, "y"));
  RecordingSink recorder{bytes};
  CHECK(patch.write(recorder.sink()).ok());
  CHECK((recorder.bytes == wire::model(weights)));
  CHECK(recorder.uncopied == weights.size());
  CHECK(patch.to_bytes().status().code() == Code::out_of_memory);
}

TEST_CASE("a long chain is added backwards, with names from one stem") {
  constexpr size_t length = 50'000;
  const Model model = parsed("g (x) => (z) { z = Abs(x) }");
  Patch patch(model);
  std::string_view name = patch.fresh_name("x");
  patch.redirect(model.find_value("x"), name);
  for (size_t i = 1; i <= length; ++i) {
    const std::string_view output = std::exchange(name, i < length ? patch.fresh_name("x") : "x");
    patch.add_node(model.graph(), "Neg", {name}, {output});
  }
  const Model patched = wire::loaded(written(patch));
  CHECK(patched.node(0).outputs()[0].name() == "x_50000");
  CHECK(patched.node(length).op_type() == "Abs");
}

TEST_CASE("whichever allocation fails, a patch reports it and leaks nothing") {
  const Model source = parsed(R"(g (c, x) => (z, w) <float[1] k = {1}> {
      y, w = l.F<a = 1>(x, c)  z = If(c) <then_branch = t () => (b) <float[1] p = {2}> { [n] b = l.F(y, c) }> }
    <domain: "l", opset_import: ["v": 1]> F <a: int = 2> (p, q) => (r, p) {
      [n] y = v.A<a: int = @a>(p)  r = If(q) <then_branch = t () => (x) { x = Neg(y) }> })");
  const auto job = [&](const Memory& memory) -> Result<std::string> {
    const Result<Model> model = Model::load(source.bytes(), {memory, {}, {}});
    if (!model) return model.status();
    Patch patch(*model);
    for (const std::string_view output : {"y", "z", "b"}) inline_node(patch, *model, output);
    patch.remove_function(model->function(0));
    patch.remove_initializer(model->find_value("k"));
    patch.set_attribute(node_of(*model, "y"), "a", AttributeKind::integer).integer(7);
    patch.set_metadata("key", "value");
    std::string_view last = "c";
    for (int i = 0; i < 300; ++i) {
      const std::string_view name = patch.fresh_name("x");
      patch.add_node(model->graph(), "If", {std::exchange(last, name)}, {name}).graph("then_branch").output("x");
      patch.add_initializer(model->graph(), patch.fresh_name("k"), DataType::int64, {1}).integers({i});
    }
    patch.redirect(model->find_value("c"), last);
    RecordingSink recorder;
    if (const Status status = patch.write(recorder.sink()); !status.ok()) {
      CHECK(recorder.bytes.empty());
      return status;
    }
    return recorder.bytes;
  };
  const Result<std::string> expected = job({});
  REQUIRE_MESSAGE(expected.ok(), std::string(expected.status().message()));
  for (size_t call = 0;; ++call) {
    FailingAllocator failing{call};
    const Result<std::string> result = job(failing.memory());
    REQUIRE(failing.held == 0);
    REQUIRE(result.status().code() == (failing.has_failed() ? Code::out_of_memory : Code::ok));
    if (!failing.has_failed()) break;
  }
  for (size_t limit = 0; limit < (size_t{1} << 20); limit += 9973) {
    FailingAllocator counting;
    const Result<std::string> result = job(counting.memory(limit));
    CHECK(counting.peak <= limit);
    CHECK((result ? *result == *expected : result.status().code() == Code::out_of_memory));
  }
}

}  // namespace symshape::test::patching
