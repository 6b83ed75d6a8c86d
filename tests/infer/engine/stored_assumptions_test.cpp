#include <algorithm>

#include "infer/support.hpp"
#include "symshape/detail/records.hpp"

using namespace symshape;
using namespace symshape::test;

namespace {

constexpr const char* halve_and_double =
    "(float[h, w] x) => (y) <int64[2] two = {2, 1}, int64[1] zero = {0}, int64[1] step = {2}, "
    "int64[1] end = {9223372036854775807}> { half = Slice(x, zero, end, zero, step)  y = Tile(half, two) }";

std::string metadata_of(const std::string& bytes) {
  const Inferred written(bytes, {.declared = Declared::ignore});
  std::string text;
  for (const detail::MetadataRecord& entry : written.model().data().metadata)
    text += std::string(entry.key) + ": " + std::string(entry.value) + ";";
  return text;
}

/// Also checks that writing again changes nothing, and finds no conflict.
std::string stored_by(std::string_view graph, const Options& options) {
  const std::string bytes = Inferred(17, graph, options).written();
  CHECK(Inferred(bytes, {.declared = Declared::strict}).written() == bytes);
  if (options.sizes.empty()) CHECK(Inferred(bytes, options).written() == bytes);
  return metadata_of(bytes);
}

std::string with_metadata(const std::string& entries) {
  return "<ir_version: 8, opset_import: [\"\" : 17], metadata_props: [" + entries + "]> g " + halve_and_double;
}

std::string even_model() { return with_metadata(R"("symshape.assumptions" : "h % 2 == 0")"); }

}  // namespace

TEST_CASE("without assumptions, no metadata is added") {
  CHECK(stored_by(halve_and_double, {}) == "");
  CHECK(stored_by(halve_and_double, {.auto_merge = true, .guess_output_rank = true}) == "");
}

TEST_CASE("given assumptions are stored, and read back") {
  const std::string_view given[] = {"h%2==0", "2 <= w <= 9", "h >=\n4"};
  CHECK(stored_by(halve_and_double, {.assumptions = given}) == "symshape.assumptions: h%2==0\n2 <= w\nw <= 9\nh >= 4;");
  const Inferred again(Inferred(17, halve_and_double, {.assumptions = given}).written());
  CHECK(again["y"] == "float[h, w]");
  CHECK(std::ranges::count(again.inference().assumptions(), Assumption::Kind::stored, &Assumption::kind) == 4);
}

TEST_CASE("options that change the ranges are stored as conditions") {
  CHECK(stored_by(halve_and_double, {.int_max = 1000}) == "symshape.assumptions: h <= 1000\nw <= 1000;");
  CHECK(stored_by("(float[\"a`\nb\", in] x) => (y) { y = Relu(x) }", {.allow_empty = true}) ==
        "symshape.assumptions: `a``\nb` >= 0\n`in` >= 0;");
}

TEST_CASE("a bound at the largest integer lifts the default range, and so is read back") {
  const char* graph = "(float[n] x) => (y) <int64 far = {4611686018427387904}> { y = Gather(x, far) }";
  CHECK_FALSE(Inferred(17, graph).inference().status().ok());
  CHECK(stored_by(graph, {.int_max = INT64_MAX}) == "symshape.assumptions: n <= 9223372036854775807;");
  const std::string_view beyond[] = {"n <= 2**70"};
  CHECK(Inferred(17, graph, {.assumptions = beyond}).inference().status().ok());
}

TEST_CASE("the semantics is stored, and listed when it is read back") {
  CHECK(stored_by(halve_and_double, {.semantics = Semantics::specification}) == "symshape.semantics: specification;");
  CHECK(contains(Inferred(with_metadata(R"("symshape.semantics" : "specification")")).assumptions(), "specification"));
}

TEST_CASE("a guess is stored as a condition, or else as leave to guess again") {
  CHECK(stored_by("(float[a] x, float[b] z) => (y) { y = Add(x, z) }", {.auto_merge = true}) ==
        "symshape.assumptions: a == b;");
  CHECK(stored_by("(float[a] x, float[b] z, bool[a] k) => (y) { c = Compress(x, k)  y = Add(c, z) }",
                  {.auto_merge = true}) == "symshape.auto_merge: true;");
}

TEST_CASE("a symbol that is set leaves the stored conditions") {
  const std::string_view given[] = {"h % 2 == 0", "h == 2*w or h == 5"};
  const SymbolSize sizes[] = {{"h", 64}};
  CHECK(stored_by(halve_and_double, {.sizes = sizes, .assumptions = given}) == "symshape.assumptions: 2*w == 64;");
  CHECK(metadata_of(Inferred(even_model(), {.sizes = sizes}).written()) == "");
}

TEST_CASE("a stored assumption follows its dim") {
  const InputShape swapped[] = {{"x", "w,h"}};
  CHECK(metadata_of(Inferred(even_model(), {.input_shapes = swapped}).written()) ==
        "symshape.assumptions: w % 2 == 0;");
  const InputShape unnamed[] = {{"x", "?,3"}};
  CHECK(Inferred(even_model(), {.input_shapes = unnamed})["y"] == "float[x_dim0, 3]");
}

TEST_CASE("sizes that break a stored assumption are refused, unless declarations are ignored") {
  const std::string refusal = "the model's shapes were written under the assumption h % 2 == 0, which ";
  const SymbolSize sizes[] = {{"h", 5}};
  const InputShape shapes[] = {{"x", "7,w"}};
  const std::string_view odd[] = {"h % 2 == 1"};
  CHECK(Inferred(even_model(), {.sizes = sizes}).errors() == refusal + "fails for h=5");
  CHECK(Inferred(even_model(), {.input_shapes = shapes}).errors() == refusal + "fails for h=7");
  CHECK(Inferred(even_model(), {.assumptions = odd}).errors() == refusal + "contradicts the other assumptions");
  CHECK(Inferred(even_model(), {.sizes = sizes, .declared = Declared::ignore})["y"] == "float[6, w]");
  CHECK(metadata_of(Inferred(even_model(), {.declared = Declared::ignore}).written()) == "");
}

TEST_CASE("metadata that cannot be used gets a warning, and other keys stay") {
  const Inferred model(with_metadata(
      "\"author\" : \"me\", \"symshape.assumptions\" : \"gone > 2\n\nh %\nh % 2 == 0\", \"symshape.later\" : \"1\", "
      "\"symshape.assumptions\" : \"h % 2 == 0\", \"symshape.semantics\" : \"odd\""));
  CHECK(model["y"] == "float[h, w]");
  for (const char* words : {"'gone > 2' is left out: unknown name 'gone'", "'h %' is left out", "symshape.later = '1'",
                            "symshape.semantics = 'odd'"}) {
    CHECK_MESSAGE(contains(model.warnings(), words), words);
  }
  CHECK(metadata_of(model.written()) == "author: me;symshape.later: 1;symshape.assumptions: h % 2 == 0;");
}

TEST_CASE("a stored assumption that the default ranges rule out is named as such") {
  const Inferred text(with_metadata(R"("symshape.assumptions" : "h + w == 1")"), {.allow_empty = true});
  CHECK(contains(infer(text.model()).status().message(), "the model stores assumptions"));
}

TEST_CASE("a model cannot store any number of assumptions") {
  std::string lines;
  for (int i = 0; i < 1100; ++i) lines += "h >= 1\n";
  const Inferred text(with_metadata("\"symshape.assumptions\" : \"" + lines + "\""), {.declared = Declared::ignore});
  CHECK(infer(text.model()).status().code() == Code::limit);
}
