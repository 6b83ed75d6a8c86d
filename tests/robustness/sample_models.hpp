// A few models that between them use most of the library.
#pragma once

#include <string_view>

namespace symshape::test {

inline constexpr std::string_view sample_rules = "vendor::Halve(T[..., w], T?) -> T[..., (w + 1) // 2*factor]\n";

inline constexpr std::string_view sample_models[] = {
    // Arithmetic on sizes, requirements, floats, opaque sizes and custom operators.
    R"(<opset_import: ["": 21, "vendor": 1]>
    sizes (float[n, 3, h, w] x, float[8, 3, 3, 3] k, float[?, 1] m) => (float[n, 7] y, float[n, rows] u)
        <int64[2] flat = {0, -1}, float[4] scales = {1, 1, 0.7, 2}> {
      c = Conv<strides = [2, 2], pads = [1, 1, 1, 1]>(x, k)
      r = Resize(c, "", scales)
      d = SpaceToDepth<blocksize = 2>(x)
      f = Reshape(r, flat)
      a = Add(f, m)
      y = vendor.Halve<factor = 3>(a)
      z = NonZero(y)
      u = vendor.Other(z)
    })",
    // Control flow, functions and sequences.
    R"(<opset_import: ["": 21, "local": 1]>
    flow (float[n, 4] x, bool c) => (y, e) <int64 zero = {0}, int64 two = {2}> {
      s = Shape(x)
      count = Gather(s, zero)
      is_long = Greater(count, two)
      b = If<then_branch = t () => (p) { p = local.Twice<along = 0>(x) }, else_branch = e () => (q) { q = Relu(x) }>(is_long)
      y, all = Loop<body = l (i, go, v) => (go, more, row) { more = Concat<axis = 0>(v, x) row = Neg(x) }>(count, "", b)
      list = SplitToSequence(y)
      e = If<then_branch = t () => (p) { p = SequenceAt(list, zero) }, else_branch = e () => (x) {}>(c)
    }
    <domain: "local", opset_import: ["": 21]>
    Twice <along> (a) => (b) { b = Concat<axis: int = @along>(a, a) })",
    // Errors.
    R"(<opset_import: ["": 99]>
    wrong (float[n, 2] x, float[n, 3] w) => (y, z) { y = Add(x, w) z = Transpose<perm = [0, 0]>(x) })",
    // Protobuf's text format.
    R"(ir_version: 8 opset_import { version: 17 }
    graph {
      node { input: "x" output: "y" op_type: "Flatten" attribute { name: "axis" type: INT i: 0 } }
      input { name: "x" type { tensor_type { elem_type: 1 shape { dim { dim_param: "n" } dim { dim_param: "h" } } } } }
      output { name: "y" }
    })",
};

}  // namespace symshape::test
