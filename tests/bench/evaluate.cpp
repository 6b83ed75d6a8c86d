// symshape-evaluate MODEL [ASSUMPTION...]: lets corpus.py reach the evaluator. Each line of input holds the inputs'
// shapes, each as its rank and then its dims. The answer is a line of JSON: the refusal, or the shape of each value of
// the main graph, with `[bound]` for an upper bound and null for what is unknown.
#include <iostream>
#include <sstream>
#include <vector>

#include "escape.hpp"
#include "failure.hpp"
#include "symshape/evaluator.hpp"
#include "symshape/file.hpp"

namespace {

using namespace symshape;
using command::take;

std::vector<std::vector<int64_t>> read_shapes(const std::string& line) {
  std::vector<std::vector<int64_t>> shapes;
  std::istringstream numbers(line);
  for (size_t rank = 0; numbers >> rank;) {
    for (int64_t& dim : shapes.emplace_back(rank)) numbers >> dim;
  }
  return shapes;
}

std::string text_of(Size size) {
  const std::string number = std::to_string(size.value);
  return size.kind == Size::Kind::exact ? number : size.kind == Size::Kind::at_most ? '[' + number + ']' : "null";
}

std::string answer(const Model& model, const Evaluation& request) {
  std::string json;
  if (!request.ok()) {
    append_json_string(json, request.status().message());
    return json;
  }
  for (const Node node : model.graph().nodes()) {
    for (const Value value : node.outputs()) {
      const std::optional<size_t> rank = request.rank(value);
      if (!rank) continue;
      append_json_string(json += json.empty() ? "" : ",", value.name());
      json += ":[";
      for (size_t axis = 0; axis < *rank; ++axis) (json += axis ? "," : "") += text_of(request.dim(value, axis));
      json += ']';
    }
  }
  return '{' + json + '}';
}

}  // namespace

int main(int argc, char** argv) try {
  if (argc < 2) throw command::Failure{Code::invalid_argument, "usage: symshape-evaluate MODEL [ASSUMPTION...]"};
  const std::vector<std::string_view> assumptions(argv + 2, argv + argc);
  const Model model = take(open_model(argv[1]));
  const Inference inference = take(infer(model, {.assumptions = assumptions}));
  const Evaluator evaluator = take(Evaluator::create(inference));
  std::vector<int64_t> buffer(evaluator.buffer_size());
  for (std::string line; std::getline(std::cin, line);) {
    const std::vector<std::vector<int64_t>> dims = read_shapes(line);
    const std::vector<std::span<const int64_t>> shapes(dims.begin(), dims.end());
    std::cout << answer(model, evaluator.for_shapes(shapes, buffer)) << '\n';
  }
  return 0;
} catch (const command::Failure& failure) {
  std::cerr << failure.message << '\n';
  return 2;
}
