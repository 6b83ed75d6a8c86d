#include <vector>

#include "infer/semantics.hpp"
#include "symshape/evaluator.hpp"

using namespace symshape::test;

TEST_CASE("five strided convolutions give one floor") {
  std::string nodes;
  for (const char* step :
       {"a = Conv%(x, w)", "b = Conv%(a, w)", "c = Conv%(b, w)", "d = Conv%(c, w)", "y = Conv%(d, w)"}) {
    nodes += std::string(step).replace(8, 1, "<strides=[2], pads=[1, 1]>") + " ";
  }
  CHECK(y_of(17, "float[n, 4, height] x, float[4, 4, 3] w", nodes) == "float[n, 4, (height + 31) // 32]");
}

TEST_CASE("an unpadded window must fit") {
  const Inferred model =
      graph_of(17, "float[1, 1, n] x, float[1, 1, 5] w", "a = Conv<strides=[2]>(x, w)  y = Conv(a, w)");
  CHECK(model.requirements() == "13 <= n");
}

TEST_CASE("padding modes") {
  const std::string inputs = "float[1, 2, n] x, float[2, 2, 3] w";
  CHECK(y_of(17, inputs, R"(y = Conv<auto_pad="SAME_UPPER", strides=[3]>(x, w))") == "float[1, 2, (n + 2) // 3]");
  CHECK(y_of(17, inputs, R"(y = Conv<auto_pad="VALID", dilations=[2]>(x, w))") == "float[1, 2, n - 4]");
  CHECK(y_of(17, inputs, R"(y = ConvTranspose<auto_pad="SAME_LOWER", strides=[2]>(x, w))") == "float[1, 2, 2*n]");
  CHECK(y_of(17, inputs, "y = ConvTranspose<strides=[2], pads=[1, 1], output_padding=[1], group=2>(x, w)") ==
        "float[1, 4, 2*n]");
  CHECK(y_of(17, inputs, "y = ConvTranspose<output_shape=[9]>(x, w)") == "float[1, 2, 9]");
}

TEST_CASE("ceil_mode drops a last window that starts in the padding") {
  const std::string pool = "y = MaxPool<kernel_shape=[2], strides=[2], pads=[1, 1], ceil_mode=1>(x)";
  CHECK(y_of(12, "float[1, 1, 5] x", pool) == "float[1, 1, 3]");
  CHECK(y_of(12, "float[1, 1, n] x", pool) == "float[1, 1, n // 2 + 1]");
  CHECK(y_of(12, "float[1, 1, 2] x", "y = AveragePool<kernel_shape=[3], strides=[2], ceil_mode=1>(x)") ==
        "float[1, 1, 1]");
}

TEST_CASE("skip connections need multiples") {
  const Inferred model =
      graph_of(17, "float[1, 1, h] x, float[1, 1, 2] w",
               "a = MaxPool<kernel_shape=[2], strides=[2]>(x)  b = MaxPool<kernel_shape=[2], strides=[2]>(a)"
               "  c = ConvTranspose<strides=[2]>(b, w)  d = Concat<axis=0>(c, a)"
               "  e = ConvTranspose<strides=[2]>(d, w)  y = Concat<axis=0>(e, x)");
  CHECK(model["a"] == "float[1, 1, h // 2]");
  CHECK(model["y"] == "float[3, 1, h]");
  CHECK(model.requirements() == "h % 4 == 0");
}

// The sizes are those that ONNX Runtime 1.26 gave; x marks a refusal.
TEST_CASE("a pool on an input below its window") {
  const auto sizes_from_1 = [](const std::string& attributes, const Options& options = {}) {
    const std::string node = "y = MaxPool<" + attributes + ">(x)";
    const Inferred general = graph_of(19, "float[1, 1, n] x", node, options);
    const Result<Evaluator> evaluator = Evaluator::create(general.inference());
    std::vector<int64_t> buffer(evaluator->buffer_size());
    std::string sizes;
    for (int64_t n = 1; n <= 8; ++n) {
      const SymbolSize size[] = {{"n", n}};
      const Evaluation request = evaluator->for_sizes(size, buffer);
      const std::string dim = std::to_string(request.dim(general.model().find_value("y"), 2).value);
      sizes += request.ok() ? dim : "x";
      const Inferred fixed = graph_of(19, "float[1, 1, " + std::to_string(n) + "] x", node, options);
      CHECK((request.ok() ? fixed["y"] == "float[1, 1, " + dim + "]" : !fixed.errors().empty()));
    }
    return sizes;
  };
  CHECK(sizes_from_1("kernel_shape=[5], strides=[2]") == "x0011122");
  CHECK(sizes_from_1("kernel_shape=[5], strides=[2]", by_specification) == "xxxx1122");
  CHECK(sizes_from_1("kernel_shape=[5], strides=[2], ceil_mode=1") == "x0011223");
  CHECK(sizes_from_1("kernel_shape=[5]") == "xxx01234");
  CHECK(sizes_from_1("kernel_shape=[5], strides=[2], pads=[1, 1]") == "01112233");
  CHECK(sizes_from_1("kernel_shape=[2], strides=[2], ceil_mode=2") == "11122334");
  CHECK(sizes_from_1("kernel_shape=[2], pads=[-1, 0]") == "x0123456");
  const std::string same = R"(auto_pad="SAME_UPPER", )";
  CHECK(sizes_from_1(same + "kernel_shape=[3], strides=[2], dilations=[2]") == "00112233");
  CHECK(sizes_from_1(same + "kernel_shape=[3], strides=[2], dilations=[2]", by_specification) == "11223344");
  CHECK(sizes_from_1(same + "kernel_shape=[3], dilations=[3]") == "xxx01234");
  CHECK(sizes_from_1(same + "kernel_shape=[2], strides=[3], dilations=[2]") == "11111122");
  CHECK(sizes_from_1(same + "kernel_shape=[2], strides=[4], ceil_mode=1") == "11112222");
}

TEST_CASE("five pools give one clamped floor") {
  std::string nodes;
  for (const char* step : {"a = %(x)", "b = %(a)", "c = %(b)", "d = %(c)", "y = %(d)"}) {
    nodes += std::string(step).replace(4, 1, "MaxPool<kernel_shape=[2], strides=[2]>") + " ";
  }
  const Inferred model = graph_of(17, "float[n, 4, height] x", nodes);
  CHECK(model["y"] == "float[n, 4, max(height // 32, 1)]");
  CHECK(model.requirements() == "");
  CHECK(specified_y_of(17, "float[n, 4, height] x", nodes) == "float[n, 4, height // 32]");
}

TEST_CASE("convolutions as ONNX Runtime runs them") {
  const std::string inputs = "float[1, 1, n] x, float[2, 1, 3] w, float[1, 2, 3] t, float[1, 2, 1] b";
  check_only_runtime(17, inputs, "y = Conv(x, w, b)", "float[1, 2, n - 2]", "has rank 3, but must have 1");
  check_only_runtime(17, inputs, "y = Conv<pads=[-1, 0]>(x, w)", "float[1, 2, n - 3]", "the least allowed is 0");
  check_error(17, inputs, "y = ConvTranspose(x, t, b)", "has rank 3, but must have 1");
  const std::string sparse = R"(y = ConvTranspose<auto_pad="SAME_UPPER", strides=[4]>(x, t))";
  CHECK(y_of(17, inputs, sparse) == "float[1, 2, 4*n - 1]");
  CHECK(specified_y_of(17, inputs, sparse) == "float[1, 2, 4*n]");
  const std::string dilated = R"(y = Conv<auto_pad="SAME_UPPER", dilations=[2]>(x, w))";
  CHECK(contains(graph_of(17, inputs, dilated).warnings(), "ONNX Runtime refuses SAME padding with dilations"));
  CHECK(graph_of(17, inputs, dilated, by_specification).warnings() == "");
}

TEST_CASE("the other window operators") {
  CHECK(y_of(17, "float[n, c, h, w] x", "y = GlobalAveragePool(x)") == "float[n, c, 1, 1]");
  CHECK(y_of(17, "float[n, c, h] x, int64[n, c, h] i", "y = MaxUnpool<kernel_shape=[2], strides=[2]>(x, i)") ==
        "float[n, c, 2*h]");
  CHECK(y_of(18, "float[n, 12, 16] x | int64[2] image = {5, 5}, int64[2] block = {2, 2}",
             "y = Col2Im(x, image, block)") == "float[n, 3, 5, 5]");
  CHECK(y_of(17, "float[] x, float[8, 3, 3] w", "y = Conv(x, w)") == "float[conv_0, 8, conv_1]");
}

TEST_CASE("malformed window nodes") {
  const std::string inputs = "float[1, 3, n] x, float[8, 3, 3] w";
  check_error(17, inputs, "y = Conv<strides=[0]>(x, w)", "the least allowed is 1");
  check_error(17, inputs, "y = Conv<pads=[1]>(x, w)", "has 1 values, but must have 2");
  check_error(17, inputs, "y = Conv<group=2>(x, w)", "are 3 and 6");
  check_error(17, inputs, R"(y = Conv<auto_pad="FULL">(x, w))", "must be one of");
  check_error(17, inputs, "y = MaxPool<kernel_shape=[2, 2]>(x)", "has rank 3, but must have 4");
  check_error(17, "float[1, 3, 2] x, float[8, 3, 3] w", "y = Conv(x, w)", "window positions is 0");
}
