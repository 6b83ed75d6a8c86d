#include "infer/support.hpp"

namespace symshape::test {
namespace {

// PyTorch's `to = from.squeeze(axis)`.
std::string squeeze_if(const std::string& to, const std::string& from, int axis) {
  std::string text =
      " @_axis = Constant<value_ints = [" + std::to_string(axis) +
      "]>() @_one = Constant<value_int = 1>() @_dims = Shape(#) @_dim = Gather(@_dims, @_axis)"
      " @_is = Equal(@_dim, @_one) @ = If(@_is) <then_branch = yes() => (@_a) { @_a = Squeeze(#, @_axis) },"
      " else_branch = no() => (@_b) { @_b = Identity(#) }> ";
  for (size_t at = 0; (at = text.find_first_of("@#")) != std::string::npos;)
    text.replace(at, 1, text[at] == '@' ? to : from);
  return text;
}

const std::string fork_inputs = "float[n, 3, t] x, float[3, 2] w";

}  // namespace

TEST_CASE("a later node's rank rules out either branch") {
  const Inferred squeezed = graph_of(17, fork_inputs, squeeze_if("r", "x", 2) + "y = Gemm(r, w)");
  CHECK(squeezed["r"] == "float[n, 3]");
  CHECK(squeezed["r_b"] == "?");
  CHECK(squeezed.requirements() == "t == 1");
  CHECK(squeezed.warnings().empty());

  const Inferred kept = graph_of(17, fork_inputs, squeeze_if("r", "x", 2) + "y = Transpose<perm = [2, 0, 1]>(r)");
  CHECK(kept["y"] == "float[t, n, 3]");
  CHECK(kept.requirements() == "2 <= t");
}

TEST_CASE("a fork that both sides survive stays open, and keeps nothing of the trials") {
  const Inferred model = graph_of(17, fork_inputs, squeeze_if("r", "x", 2) + "y = Relu(r) z = Relu(x)");
  CHECK(model["y"] == "float[...]");
  CHECK(model["z"] == "float[n, 3, t]");
  CHECK(model.requirements().empty());

  const Inferred nested = graph_of(17, fork_inputs + ", bool c",
                                   "o = If(c) <then_branch = p() => (r) { u = Relu(x)" + squeeze_if("r", "x", 2) +
                                       "}, else_branch = q() => (v) { v = Relu(x) }> y = Relu(o)");
  CHECK(nested["u"] == "float[n, 3, t]");
  CHECK(nested["v"] == "float[n, 3, t]");
}

TEST_CASE("a node that may not run rules out a side only where it runs") {
  const Inferred model = graph_of(17, fork_inputs + ", bool c",
                                  squeeze_if("r", "x", 2) +
                                      "y = If(c) <then_branch = p() => (a) { a = Gemm(r, w) },"
                                      " else_branch = q() => (b) { b = Relu(w) }> z = Relu(x)");
  CHECK(model["r"] == "float[...]");
  CHECK(model["z"] == "float[n, 3, t]");

  const Inferred inside = graph_of(17, fork_inputs + ", bool c",
                                   "y = If(c) <then_branch = p() => (a) {" + squeeze_if("r", "x", 2) +
                                       "a = Gemm(r, w) }, else_branch = q() => (b) { b = Relu(w) }> z = Relu(x)");
  CHECK(inside["a"] == "float[n, 2]");
  CHECK(inside["z"] == "float[n, 3, t]");
  REQUIRE(inside.inference().requirements().size() == 1);
  CHECK(inside.inference().requirements()[0].conditional);
}

TEST_CASE("an error on both sides decides nothing") {
  const Inferred model = graph_of(17, fork_inputs, squeeze_if("r", "x", 2) + "y = Gemm(w, w)");
  CHECK(contains(model.errors(), "Gemm"));
  CHECK(model.requirements().empty());
}

TEST_CASE("a branch on contents is ruled out with a warning") {
  const Inferred model = graph_of(17, "float[n, 3] x, float[n, 3, t] u, float[3, 2] w, bool c",
                                  "r = If(c) <then_branch = p() => (a) { a = Relu(u) },"
                                  " else_branch = q() => (b) { b = Relu(x) }> y = Gemm(r, w)");
  CHECK(model["y"] == "float[n, 2]");
  CHECK(contains(model.warnings(), "fails whenever it runs 'then_branch'"));
}

TEST_CASE("forks in a row are decided together") {
  const Inferred model = graph_of(17, "float[n, 3, h, v] x, float[3, 2] w",
                                  squeeze_if("r", "x", 3) + squeeze_if("s", "r", 2) + "y = Gemm(s, w) z = Relu(x)");
  CHECK(model["y"] == "float[n, 2]");
  CHECK(model["z"] == "float[n, 3, 1, 1]");
}

TEST_CASE("a fork in a function is decided by the caller") {
  const Inferred model(17, "(" + fork_inputs +
                               ", float[m, 3, k] u) => (y, z) { r = local.Drop(x) y = Gemm(r, w) z = local.Drop(u) }"
                               " <domain: \"local\", opset_import: [\"\": 17]> Drop(p) => (q) {" +
                               squeeze_if("q", "p", 2) + "}");
  CHECK(model["y"] == "float[n, 2]");
  CHECK(model["z"] == "float[...]");
  CHECK(model.requirements() == "t == 1");
}

TEST_CASE("a Squeeze without axes forks too") {
  CHECK(y_of(17, "float[n, 3, 1] x", "r = Squeeze(x) y = Transpose<perm = [1, 0]>(r)") == "float[3, n]");
}

TEST_CASE("forks that stay open do not starve later ones") {
  std::string inputs = fork_inputs;
  std::string nodes;
  for (int i = 0; i < 100; ++i) {
    const std::string id = std::to_string(i);
    inputs += ", float[n, t" + id + "] x" + id;
    nodes += squeeze_if("r" + id, "x" + id, 1);
  }
  CHECK(y_of(17, inputs, nodes + squeeze_if("r", "x", 2) + "y = Gemm(r, w)") == "float[n, 2]");
}

}  // namespace symshape::test
