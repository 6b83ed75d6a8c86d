#include "symshape/nearest.hpp"

#include <vector>

#include "infer/support.hpp"

namespace symshape::test {
namespace {

/// Gives sizes as in "h=5 w=7", or a failure's message.
class Searcher {
 public:
  Searcher(std::string_view inputs, std::string_view nodes) : model_(graph_of(17, inputs, nodes)) {}

  std::string nearest(const std::vector<SymbolSize>& sizes, Prefer prefer) {
    std::vector<SymbolSize> found(sizes.size());
    const Status status = nearest_sizes(evaluator, sizes, prefer, found, buffer);
    return status.ok() ? listed(found) : status.message();
  }

  std::string at_fault(std::vector<SymbolSize> sizes) {
    const Result<std::span<const SymbolSize>> found = sizes_at_fault(evaluator, sizes, sizes, buffer);
    return found ? listed(*found) : found.status().message();
  }

 private:
  static std::string listed(std::span<const SymbolSize> sizes) {
    std::string text;
    for (const auto& [name, size] : sizes)
      text += (text.empty() ? "" : " ") + std::string(name) + "=" + std::to_string(size);
    return text;
  }

  Inferred model_;

 public:
  Evaluator evaluator = *Evaluator::create(model_.inference());
  std::vector<int64_t> buffer = std::vector<int64_t>(evaluator.buffer_size());
};

Searcher blocks_of_eight() { return {"float[b, 1, h, w] x", "y = SpaceToDepth<blocksize = 8>(x)"}; }

TEST_CASE("the nearest sizes mend each requirement in turn, and leave the other sizes") {
  Searcher model = blocks_of_eight();
  CHECK(model.nearest({{"b", 3}, {"h", 100}, {"w", 75}}, Prefer::smaller) == "b=3 h=96 w=72");
  CHECK(model.nearest({{"b", 3}, {"h", 100}, {"w", 75}}, Prefer::larger) == "b=3 h=104 w=80");
  CHECK(model.nearest({{"h", 3}}, Prefer::smaller) == "h=8");
  CHECK(model.nearest({{"h", 16}}, Prefer::larger) == "h=16");
}

TEST_CASE("the nearest sizes may lie far below, or need two changes at once") {
  Searcher table("float[n] x, float[300000] t | int64[1] zero = {0}",
                 "n = Shape(x) p = Slice(t, zero, n) y = Add(x, p)");
  CHECK(table.nearest({{"n", 2000000000}}, Prefer::smaller) == "n=300000");
  Searcher dense("float[1, h, w] x, float[35, 2] m", "f = Flatten(x) y = MatMul(f, m)");
  CHECK(dense.nearest({{"h", 8}, {"w", 8}}, Prefer::smaller) == "h=5 w=7");
}

TEST_CASE("a search that finds nothing fails as the request does") {
  Searcher model = blocks_of_eight();
  CHECK(contains(model.nearest({{"h", 0}}, Prefer::larger), "h is 0"));
  CHECK(contains(model.nearest({{"height", 8}}, Prefer::larger), "names no symbol"));
  const SymbolSize sizes[] = {{"h", 9}};
  SymbolSize found[1];
  CHECK(nearest_sizes(model.evaluator, sizes, Prefer::larger, {}, model.buffer).code() == Code::invalid_argument);
  CHECK(nearest_sizes(model.evaluator, sizes, Prefer::larger, found, {}).code() == Code::invalid_argument);
}

TEST_CASE("the sizes at fault are those of the first broken requirement") {
  Searcher dense("float[b, h, w] x, float[35, 2] m", "f = Flatten(x) y = MatMul(f, m)");
  CHECK(dense.at_fault({{"h", 8}, {"b", 2}, {"w", 8}}) == "h=8 w=8");
  CHECK(dense.at_fault({{"h", 5}, {"w", 7}}).empty());
  CHECK(contains(dense.at_fault({{"height", 5}}), "names no symbol"));
  CHECK(blocks_of_eight().at_fault({{"w", 9}, {"h", 9}}) == "h=9");
}

TEST_CASE("a search mends thousands of requirements") {
  constexpr int count = 2000;
  std::string inputs = "float[n0] h0";
  std::string nodes;
  std::vector<std::string> names = {"n0"};
  for (int i = 1; i <= count; ++i) {
    const std::string number = std::to_string(i);
    inputs += ", float[1, 1, 2, n" + number + "] x" + number;
    nodes += "y" + number + " = SpaceToDepth<blocksize = 2>(x" + number + ") ";
    names.push_back("n" + number);
  }
  std::vector<SymbolSize> sizes;
  for (const std::string& name : names) sizes.push_back({name, 5});
  CHECK(Searcher(inputs, nodes + "y = Relu(h0)").nearest(sizes, Prefer::larger).ends_with("n1999=6 n2000=6"));
}

}  // namespace
}  // namespace symshape::test
