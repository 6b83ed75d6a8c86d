#include "infer/semantics.hpp"

using namespace symshape::test;

namespace {

// The contents of Shape's result, seen as the shape that they give a ConstantOfShape.
std::string shape_slice(const std::string& input, const std::string& attributes) {
  return y_of(15, input + " x", "s = Shape " + attributes + " (x)  y = ConstantOfShape(s)");
}

}  // namespace

TEST_CASE("Shape clamps its start and end") {
  CHECK(shape_slice("float[3,4,5,6]", "") == "float[3, 4, 5, 6]");
  CHECK(shape_slice("float[3,4,5,6]", "<start=1>") == "float[4, 5, 6]");
  CHECK(shape_slice("float[3,4,5,6]", "<end=-1>") == "float[3, 4, 5]");
  CHECK(shape_slice("float[3,4,5,6]", "<start=-2>") == "float[5, 6]");
  CHECK(shape_slice("float[3,4,5,6]", "<start=1, end=3>") == "float[4, 5]");
  CHECK(shape_slice("float[3,4,5,6]", "<start=-10, end=10>") == "float[3, 4, 5, 6]");
  CHECK(shape_slice("float[3,B,5,6]", "<start=1, end=3>") == "float[B, 5]");
  CHECK(y_of(15, "float[3,4,5,6] x", "y = Shape<start=3, end=2>(x)") == "int64[0]");
  CHECK(y_of(15, "float x", "y = Shape<start=1>(x)") == "int64[0]");
}

TEST_CASE("a part of a shape feeds a Reshape") {
  CHECK(y_of(15, "float[2,3,4] x, float[12] z", "s = Shape<start=1>(x)  y = Reshape(z, s)") == "float[3, 4]");
}

TEST_CASE("Shape and Size of an unknown rank keep their own rank") {
  CHECK(y_of(17, "float[] x", "y = Shape(x)") == "int64[shape_0]");
  CHECK(y_of(17, "float[] x", "y = Size(x)") == "int64[]");
}

TEST_CASE("Constant takes each of its forms") {
  CHECK(y_of(17, "", "y = Constant<value_ints=[1, 2, 3]>()") == "int64[3]");
  CHECK(y_of(17, "", "y = Constant<value_float=1.5>()") == "float[]");
  CHECK(y_of(17, "", R"(y = Constant<value_strings=["a", "b"]>())") == "string[2]");
  CHECK(y_of(9, "", "y = Constant<value=int32[2,1] {1, 2}>()") == "int32[2, 1]");
  check_error(17, "", "y = Constant()", "exactly one attribute");
}

TEST_CASE("Range counts its steps") {
  const std::string length = "s = Size(x) ";
  CHECK(y_of(17, "float[n] x | int64 a = {0}, int64 d = {2}", length + "y = Range(a, s, d)") == "int64[(n + 1) // 2]");
  CHECK(y_of(17, "float[n] x | int64 a = {0}, int64 d = {-1}", length + "y = Range(s, a, d)") == "int64[n]");
  CHECK(y_of(17, "float[n] x | float a = {0}, float d = {0.25}", length + "f = Cast<to=1>(s)  y = Range(a, f, d)") ==
        "float[4*n]");
  CHECK(y_of(17, "| float a = {0}, float b = {2}, float d = {0.75}", "y = Range(a, b, d)") == "float[3]");
  check_error(17, "| int64 a = {0}, int64 b = {2}", "y = Range(a, b, a)", "delta must not be 0");
}

TEST_CASE("an extent outside 0 to INT64_MAX is an error") {
  check_error(17, "| int64[1] s = {-2}", "y = ConstantOfShape(s)", "at least 0");
  check_error(17, "float[9223372036854775807] x", "y = Concat<axis=0>(x, x)", "at most 9223372036854775807");
}

TEST_CASE("a shape operand that is not 1-D is an error") {
  check_error(17, "float[6] x | int64 s = {6}", "y = Reshape(x, s)", "input 1 (shape) has rank 0");
}

TEST_CASE("random tensors and EyeLike take their element type from an attribute") {
  CHECK(y_of(17, "", "y = RandomNormal<shape=[2, 3]>()") == "float[2, 3]");
  CHECK(y_of(17, "float[n, 3] x", "y = EyeLike<dtype=7>(x)") == "int64[n, 3]");
  CHECK(y_of(17, "float[n, 3] x", "y = Multinomial<sample_size=5>(x)") == "int32[n, 5]");
  check_error(17, "float[n] x", "y = EyeLike(x)", "must have 2");
}

TEST_CASE("ONNX Runtime takes a Constant's first attribute, at any opset") {
  check_only_runtime(11, "", "y = Constant<value_ints = [1, 2]>()", "int64[2]", "a later opset");
  check_only_runtime(17, "", "y = Constant<value_float = 1.0, value_ints = [1, 2]>()", "float[]", "exactly one");
  check_only_runtime(17, "", "y = Constant<value_ints = [1, 2], value_float = 1.0>()", "int64[2]", "exactly one");
}

TEST_CASE("ONNX Runtime overlooks spare axes of a shape and of probabilities") {
  check_only_runtime(17, "| int64[1, 2] s = {2, 3}", "y = ConstantOfShape(s)", "float[2, 3]", "has rank 2");
  check_error(17, "| int64 s = {2}", "y = ConstantOfShape(s)", "has rank 0");
  check_only_runtime(17, "float[n, 3, 2] x", "y = Multinomial(x)", "int32[n, 1]", "has rank 3");
}
