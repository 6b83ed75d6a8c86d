// symshape-layout plan MODEL --json [--set NAME=SIZE]...: plans with the symbols free, and prints the layout of that
// one request as `symshape plan` prints a fixed plan. So one judge serves for both.
#include <cstdio>
#include <string>
#include <vector>

#include "escape.hpp"
#include "failure.hpp"
#include "symshape/file.hpp"
#include "symshape/plan.hpp"

namespace {

using namespace symshape;
using command::take;

void print_layout(const char* path, const std::vector<SymbolSize>& sizes) {
  std::vector<std::string> may_be_zero;
  for (const auto& [name, size] : sizes) {
    if (size == 0) may_be_zero.push_back("`" + std::string(name) + "` >= 0");
  }
  const std::vector<std::string_view> assumptions(may_be_zero.begin(), may_be_zero.end());
  const Model model = take(open_model(path));
  const Inference inference = take(infer(model, {.assumptions = assumptions}));
  const Evaluator evaluator = take(Evaluator::create(inference));
  const Plan plan = take(Plan::create(inference));
  std::vector<int64_t> request_buffer(evaluator.buffer_size());
  std::vector<int64_t> layout_buffer(plan.buffer_size());
  const Layout layout = take(plan.layout(evaluator.for_sizes(sizes, request_buffer), layout_buffer));

  std::string text = "{\"arena_bytes\": " + std::to_string(layout.arena_bytes()) + ", \"values\": [";
  for (const PlannedValue& planned : plan.values()) {
    const Place place = layout.place_of(planned.value).value_or(Place());
    text += &planned == plan.values().data() ? "{\"name\": " : ", {\"name\": ";
    append_json_string(text, model.value(planned.value).name());
    text += ", \"offset\": " + std::to_string(place.offset) + ", \"bytes\": " + std::to_string(place.bytes) + "}";
  }
  std::puts((text + "]}").c_str());
}

}  // namespace

int main(int count, char** words) {
  if (count < 3) return 2;
  try {
    std::vector<SymbolSize> sizes;
    for (int i = 3; i < count; ++i) {
      const std::string_view word = words[i];
      const size_t sign = word.rfind('=');
      if (sign != word.npos) sizes.push_back({word.substr(0, sign), std::stoll(std::string(word.substr(sign + 1)))});
    }
    print_layout(words[2], sizes);
    return 0;
  } catch (const command::Failure& failure) {
    std::fprintf(stderr, "%s\n", failure.message.c_str());
    return 1;
  }
}
