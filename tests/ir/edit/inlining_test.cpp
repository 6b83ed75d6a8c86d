#include "ir/edit/patching.hpp"

namespace symshape::test::patching {
namespace {

/// Inlines the nodes that give these values, and removes the functions.
void check_inlined(std::string_view text, wire::Names outputs, std::string_view expected) {
  const Model model = parsed(text);
  Patch patch(model);
  for (const std::string_view output : outputs) inline_node(patch, model, output);
  for (size_t i = 0; i < model.function_count(); ++i) patch.remove_function(model.function(i));
  check_patched(patch, expected);
}

void check_not_inlined(std::string_view text, std::string_view output, std::string_view words) {
  const Model model = parsed(text);
  Patch patch(model);
  inline_node(patch, model, output);
  check_refused(patch, words);
}

}  // namespace

TEST_CASE("a branch takes its node's place, with its initializers and its own declarations") {
  check_inlined(R"(g (c, x) => (z) <float[2] y> {
      y, w = If(c) <then_branch = t () => (float[3] b, n) <int64 k = {1}, int64 n = {2}, int8 a, int8 b, int8 x, int8 stale> {
                      [first] a = Add(x, k)  b = Neg(a) },
                    else_branch = e () => (a, a) { [first] a = Abs(x) }>
      z = Add(y, w) })",
                {"y"}, R"(g (c, x) => (z) <int64 k = {1}, int64 w = {2}, float[2] y, int8 a> {
      [first] a = Add(x, k)  y = Neg(a)  z = Add(y, w) })");
}

TEST_CASE("an inlined value is renamed for the graphs around and within, but not for those beside") {
  check_inlined(R"(g (c) => (z) {
      s = If(c) <then_branch = s () => (beside) { beside = Abs(c) }>
      z = If(c) <then_branch = t () => (y) {
        y = If(c) <then_branch = u () => (r) { beside = Abs(c) later = Neg(beside) within = Sin(later) later_1 = Cos(within) r = Tan(later_1) }>
        v = If(c) <then_branch = v () => (within) { within = Abs(c) }> }>
      later = Abs(c) })",
                {"y"}, R"(g (c) => (z) {
      s = If(c) <then_branch = s () => (beside) { beside = Abs(c) }>
      z = If(c) <then_branch = t () => (y) {
        beside = Abs(c) later_2 = Neg(beside) within_1 = Sin(later_2) later_1 = Cos(within_1) y = Tan(later_1)
        v = If(c) <then_branch = v () => (within) { within = Abs(c) }> }>
      later = Abs(c) })");
}

TEST_CASE("a graph within an inlined one does not capture the node's output") {
  check_inlined(R"(g (c) => (y) { y = If(c) <then_branch = t () => (a) {
      a = Abs(c)  b = If(c) <then_branch = u () => (y) { y = Neg(a) }> }> })",
                {"y"}, "g (c) => (y) { y = Abs(c)  b = If(c) <then_branch = u () => (y_1) { y_1 = Neg(y) }> }");
}

TEST_CASE("an output that passes a value on is read from that value, unless its name must stay") {
  check_inlined(R"(g (c, x) => (z, out) <float[2] p> {
      p, a, twice, out = If(c) <then_branch = t () => (x, b, b, x) { b = Abs(x) }>
      q = If(c) <then_branch = u () => (p) {}>
      z = Sum(p, q, twice, out) })",
                {"p", "q"}, "g (c, x) => (z, out) { a = Abs(x)  out = Identity(x)  z = Sum(x, x, a, x) }");
  check_inlined(R"(g (c, x) => (z) { p = If(c) <then_branch = t () => (x) {}>
      z = Loop(c) <body = b (x) => (r) { r = Add(x, p) }> })",
                {"p"}, "g (c, x) => (z) { p = Identity(x)  z = Loop(c) <body = b (x) => (r) { r = Add(x, p) }> }");
}

TEST_CASE("edits go with an inlined branch, which needs its condition no more") {
  const Model model = parsed(R"(g (x) => (z) { c = Not(x)  old = Abs(x)
    z = If(c) <then_branch = t () => (b) { a = Neg(old)  b = If(c) <then_branch = u () => (d) { d = Sin(a) }> },
               else_branch = e () => (f) { f = Neg(old) }> })");
  Patch patch(model);
  inline_node(patch, model, "z");
  inline_node(patch, model, "b");
  for (const std::string_view output : {"c", "old", "f"}) patch.remove_node(node_of(model, output));
  patch.add_node(model.graph(), "Cos", {"x"}, {"a"});
  patch.redirect(model.find_value("old"), "a");
  patch.add_initializer(value_named(model, "d").graph(), "x", DataType::int64, {}).integers({1});
  patch.set_input(node_of(model, "d"), 1, "x");
  check_patched(patch, "g (x) => (z) <int64 x_1 = {1}> { a = Cos(x)  a_1 = Neg(a)  z = Sin(a_1, x_1) }");
}

TEST_CASE("a sparse initializer and an annotation follow their value's new name") {
  const auto fields = [](std::string_view name) {
    return wire::sized(15, wire::sized(1, wire::sized(8, name) + wire::number(2, 1))) +
           wire::sized(14, wire::sized(1, name) + wire::sized(2, wire::sized(2, name)));
  };
  const Model model = wire::loaded(wire::model(
      wire::node("If", {}, {"y"}, wire::subgraph("then_branch", fields("s") + wire::output("s"))) + wire::output("y")));
  Patch patch(model);
  inline_node(patch, model, "y");
  CHECK(written(patch) == wire::model(wire::output("y") + fields("y")));
}

TEST_CASE("each call gets its own copy of the body, with names of its own for values and nodes") {
  check_inlined(R"(g (x) => (z) { [call] y = l.F(x)  [n] t_1 = Abs(y)  z = l.F(t_1) }
      <domain: "l"> F (z) => (x) <float[N] t> { [n] t = Neg(z)  [m] x = If(z) <then_branch = b () => (u) { [k] u = Add(t, z) }> })",
                {"y", "z"}, R"(g (x) => (z) {
      [n_1] t = Neg(x)  [m] y = If(x) <then_branch = b () => (u) { [k] u = Add(t, x) }>
      [n] t_1 = Abs(y)
      [n_2] t_2 = Neg(t_1)  [m_1] z = If(t_1) <then_branch = b () => (u) { [k_1] u = Add(t_2, t_1) }> })");
}

TEST_CASE("a call may leave out inputs and outputs") {
  check_inlined(R"(g (x) => (z) { "", y, absent = l.F(x, "", x)  z = Clip(y, absent, x) }
      <domain: "l"> F (a, b, c, d) => (p, q, b, r) { p = Clip(a, b, c)  q = Clip(p, c, d)  r = Abs(q) })",
                {"y"}, R"(g (x) => (z) { p = Clip(x, "", x)  y = Clip(p, x, "")  r = Abs(y)  z = Clip(y, "", x) })");
}

TEST_CASE("a reference becomes the call's attribute, or the default, or nothing") {
  check_inlined(
      R"(g (x) => (z) { t = Abs(x)  z = l.F<given = 1, unused = 2, graph = passed () => (u) { u = Neg(t) }>(x) }
      <domain: "l"> F <given: int = 5, fallback: float = 2.5, absent, graph> (a) => (b) {
        t = A<i: int = @given, f: float = @fallback, n: int = @absent, own = 3>(a)
        b = If(t) <then_branch: graph = @graph, else_branch = e () => (v) { v = B<j: int = @given>(t) }> })",
      {"z"}, R"(g (x) => (z) { t = Abs(x)  t_1 = A<i = 1, f = 2.5, own = 3>(x)
        z = If(t_1) <then_branch = passed () => (u) { u = Neg(t) }, else_branch = e () => (v) { v = B<j = 1>(t_1) }> })");
}

TEST_CASE("a call within a function hands its references on") {
  const std::string start = R"(g (x) => (z) { z = l.F<k = 4>(x) } <domain: "l"> F <k> (a) => (b) )";
  const std::string inner = R"( <domain: "l", opset_import: ["v": 2]> G <j> (p) => (q) { q = v.A<i: int = @j>(p) })";
  const Model model = parsed(start + "{ b = l.G<j: int = @k>(a) }" + inner);
  Patch patch(model);
  inline_node(patch, model, "b");
  check_patched(patch, R"(g (x) => (z) { z = l.F<k = 4>(x) }
    <domain: "l", opset_import: ["v": 2]> F <k> (a) => (b) { b = v.A<i: int = @k>(a) })" +
                           inner);
  check_inlined(start + "{ b = l.G<j: int = @k>(a) }" + inner, {"z", "b"},
                R"(<ir_version: 10, opset_import: ["": 21, "l": 1, "v": 2]> g (x) => (z) { z = v.A<i = 4>(x) })");
  check_not_inlined(
      start + R"({ b = l.G<j: int = @k>(a) } <domain: "l"> G <j: int = 1> (p) => (q) { q = A<i: int = @j>(p) })", "b",
      "whether a default counts");
}

TEST_CASE("what cannot be inlined is refused") {
  const std::string function = R"( <domain: "l"> F (a, c) => (b, c) { b = Abs(a) })";
  check_not_inlined("g (x) => (z) { z = l.F(x, x, x) }" + function, "z", "more inputs");
  check_not_inlined("g (x) => (z) { z, u, v = l.F(x, x) }" + function, "z", "more outputs");
  check_not_inlined("g (x) => (z) { y, z = l.F(x) }" + function, "z", "an input that it leaves out");
  check_not_inlined(R"(g (x) => (z) { z = l.F(x) } <domain: "l", opset_import: ["": 13]> F (a) => (b) { b = Abs(a) })",
                    "z", "needs version 13 of the domain 'ai.onnx', but version 21");
  check_not_inlined("g (x) => (z) { z = If(x) <then_branch = t (i) => (i) {}> }", "z", "has inputs");
  check_not_inlined("g (x) => (z) { z = Abs(x) }", "z", "null graph");

  const Model model =
      parsed("g (x) => (z) { y = If(x) <then_branch = t () => (x) {}, else_branch = e () => (x) {}> z = Abs(y) }");
  const Node choice = node_of(model, "y");
  const auto refused = [&](std::string_view words, const auto& edit) {
    Patch patch(model);
    inline_node(patch, model, "y");
    edit(patch);
    check_refused(patch, words);
  };
  refused("only by one of its subgraphs", [&](Patch& p) { p.inline_graph(node_of(model, "z"), model.graph()); });
  refused("two graphs", [&](Patch& p) { p.inline_graph(choice, choice.attribute("else_branch").graph()); });
  refused("both inlined and removed", [&](Patch& p) { p.remove_node(choice); });

  const Model passing = parsed(R"(g (x) => (z) { p = l.F(x) q = l.F(p) z = Abs(q) } <domain: "l"> F (a) => (a) {})");
  Patch patch(passing);
  inline_node(patch, passing, "p");
  inline_node(patch, passing, "q");
  patch.redirect(passing.find_value("x"), "q");
  check_refused(patch, "cycle");
}

TEST_CASE("inlining keeps to the limit on nesting") {
  const Model model = parsed(R"(g (x) => (z) { z = If(x) <then_branch = t () => (y) { y = l.F(x) }> }
    <domain: "l"> F (a) => (b) { b = If(a) <then_branch = u () => (c) { c = Abs(a) }> })",
                             {{}, {.graph_nesting = 1}, {}});
  Patch patch(model);
  inline_node(patch, model, "y");
  check_refused(patch, "graph_nesting", Code::limit);
  inline_node(patch, model, "z");
  CHECK(patch.to_bytes().ok());
}

}  // namespace symshape::test::patching
