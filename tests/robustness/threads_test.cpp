// What the headers allow threads to do. `tools/test sanitize` also runs this under ThreadSanitizer.
#include <doctest/doctest.h>

#include <thread>
#include <vector>

#include "sample_models.hpp"
#include "symshape/footprint.hpp"
#include "symshape/rules.hpp"
#include "symshape/text_format.hpp"

using namespace symshape;
using namespace symshape::test;

namespace {

// The threads run first, so that they would meet in whatever is set up on first use.
template <typename Work>
void check_same_on_threads(const Work& work) {
  constexpr size_t count = 8;
  std::vector<decltype(work(0))> results(count);
  std::vector<std::thread> threads;
  for (size_t i = 0; i < count; ++i) threads.emplace_back([&, i] { results[i] = work(i); });
  for (std::thread& thread : threads) thread.join();
  for (size_t i = 0; i < count; ++i) CHECK(results[i] == work(i));
}

Model load(std::string_view text) { return *Model::load(*read_text_model(text)); }

std::string outcome(const Model& model, const Rules& rules) {
  const Result<Bytes> written = infer(model, {.rules = &rules})->to_bytes();
  return std::string(written ? written->view() : written.status().message());
}

}  // namespace

TEST_CASE("separate models run on separate threads, with one set of rules") {
  Rules rules;
  REQUIRE(rules.add_text(sample_rules).ok());
  check_same_on_threads([&](size_t i) { return outcome(load(sample_models[i % std::size(sample_models)]), rules); });
}

TEST_CASE("threads share a model") {
  const Model model = load(sample_models[1]);
  check_same_on_threads([&](size_t) { return outcome(model, Rules()); });
}

TEST_CASE("threads share an evaluator and a footprint") {
  const Model model = load(sample_models[0]);
  const Result<Inference> inference = infer(model);
  const Result<Evaluator> evaluator = Evaluator::create(*inference);
  const Result<Footprint> footprint = Footprint::create(*inference);
  const auto peak_or_refusal = [&](size_t i) {
    std::vector<int64_t> buffer(evaluator->buffer_size());
    const SymbolSize sizes[] = {{"n", 1}, {"h", 8 + static_cast<int64_t>(i)}, {"w", 8}};
    const Result<Peak> peak = footprint->peak(evaluator->for_sizes(sizes, buffer));
    return peak ? std::to_string(peak->bytes) : peak.status().message();
  };
  check_same_on_threads(peak_or_refusal);
  CHECK(std::stol(peak_or_refusal(0)) > 0);
  CHECK(peak_or_refusal(1).find("h % 2 == 0") != std::string::npos);
}
