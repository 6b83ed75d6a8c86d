// symshape-bench MODEL...: prints one JSON line a model. Times are medians in microseconds. Every round starts from
// bytes that are already in memory, with nothing kept from the round before.
#include <sys/resource.h>

#include <algorithm>
#include <chrono>
#include <cstdio>
#include <cstdlib>
#include <optional>
#include <string>
#include <vector>

#include "escape.hpp"
#include "failure.hpp"
#include "symshape/evaluator.hpp"
#include "symshape/file.hpp"
#include "symshape/inference.hpp"
#include "symshape/plan.hpp"
#include "symshape/text_format.hpp"

namespace {

using namespace symshape;
using command::take;
using Clock = std::chrono::steady_clock;

constexpr size_t least_rounds = 3;
constexpr size_t most_rounds = 101;
constexpr int requests_in_a_round = 100;
constexpr int64_t largest_size = 1024;
constexpr std::chrono::seconds time_for_rounds{1};

class Stopwatch {
 public:
  /// Microseconds since the last lap.
  double lap() {
    const Clock::time_point start = std::exchange(start_, Clock::now());
    return std::chrono::duration<double, std::micro>(start_ - start).count();
  }

 private:
  Clock::time_point start_ = Clock::now();
};

struct Round {
  size_t nodes = 0;
  double parse = 0;
  double infer = 0;
  double serialise = 0;
};

Round run_round(std::string_view bytes) {
  Round round;
  Stopwatch watch;
  const Model model = take(Model::load(bytes));
  round.parse = watch.lap();
  const Inference inference = take(infer(model));
  round.infer = watch.lap();
  const Bytes written = take(inference.to_bytes());
  round.serialise = watch.lap();
  round.nodes = model.graph().nodes().size();
  return round;
}

double median(std::vector<Round> rounds, double Round::* phase) {
  std::ranges::sort(rounds, {}, phase);
  return rounds[rounds.size() / 2].*phase;
}

// Finds small sizes that the model accepts, since a refusal would cut a request short. It tries 1 last.
class SizeSearch {
 public:
  SizeSearch(const Inference& inference, const Evaluator& evaluator)
      : symbols_(inference.symbols()), evaluator_(evaluator), buffer_(evaluator.buffer_size()) {}

  std::optional<std::vector<SymbolSize>> find() { return extend() ? std::optional(sizes_) : std::nullopt; }

 private:
  bool extend() {
    if (--trials_left_ < 0 || !evaluator_.for_sizes(sizes_, buffer_).ok()) return false;
    if (sizes_.size() == symbols_.size() || !symbols_[sizes_.size()].expr.is_closed()) return true;
    sizes_.push_back({symbols_[sizes_.size()].name, 0});
    for (int64_t step = 1; step <= largest_size; ++step) {
      sizes_.back().size = step % largest_size + 1;
      if (extend()) return true;
    }
    sizes_.pop_back();
    return false;
  }

  std::span<const Symbol> symbols_;
  const Evaluator& evaluator_;
  std::vector<int64_t> buffer_;
  std::vector<SymbolSize> sizes_;
  int trials_left_ = 1'000'000;
};

enum class Reading : uint8_t { outputs, all_values };

// One request: from the inputs' shapes, through every check and every distinct formula, to the shapes that are read.
std::optional<double> time_request(std::string_view bytes, Reading reading) {
  const Model model = take(Model::load(bytes));
  const Inference inference = take(infer(model));
  const Evaluator evaluator = take(Evaluator::create(inference));
  const auto sizes = SizeSearch(inference, evaluator).find();
  if (!sizes) return {};

  std::vector<int64_t> buffer(evaluator.buffer_size());
  const Evaluation sample = evaluator.for_sizes(*sizes, buffer);
  std::vector<std::vector<int64_t>> dims;
  for (const Value input : evaluator.inputs()) {
    dims.emplace_back(sample.rank(input).value_or(0));
    for (size_t axis = 0; axis < dims.back().size(); ++axis) dims.back()[axis] = sample.dim(input, axis).value;
  }
  const std::vector<std::span<const int64_t>> shapes(dims.begin(), dims.end());

  const size_t values_to_read = reading == Reading::all_values ? model.value_count() : 0;
  int64_t shape[16] = {};
  std::vector<double> times;
  [[maybe_unused]] volatile int64_t read = 0;  // keeps the work from being optimised away
  for (Stopwatch watch; times.size() < most_rounds; times.push_back(watch.lap() / requests_in_a_round)) {
    for (int i = 0; i < requests_in_a_round; ++i) {
      const Evaluation request = evaluator.for_shapes(shapes, buffer);
      if (!request.ok()) return {};
      for (size_t value = 0; value < values_to_read; ++value) {
        if (request.dims(value, shape)) read = shape[value % 4];
      }
      for (const Value output : model.graph().outputs()) {
        for (size_t axis = request.rank(output).value_or(0); axis-- > 0;) read = request.dim(output, axis).value;
      }
    }
  }
  std::ranges::sort(times);
  return times[times.size() / 2];
}

// What an Evaluator or a Plan still holds once its model and its inference are gone. 0 if there is none.
template <typename Kept>
size_t bytes_kept(std::string_view bytes) {
  size_t held = 0;
  LoadOptions options;
  options.memory.allocator = {[](void* count, size_t size) {
                                *static_cast<size_t*>(count) += size;
                                return std::malloc(size);
                              },
                              [](void* count, void* block, size_t size) {
                                *static_cast<size_t*>(count) -= size;
                                std::free(block);
                              },
                              &held};
  const Result<Kept> kept = Kept::create(take(infer(take(Model::load(bytes, options)))));
  return held;
}

long peak_resident_kib() {
  rusage usage{};
  getrusage(RUSAGE_SELF, &usage);
  return usage.ru_maxrss;
}

std::string quoted(std::string_view text) {
  std::string result;
  append_json_string(result, text);
  return result;
}

void measure(const char* path) {
  Bytes bytes = take(read_file(path));
  if (is_text_model(bytes.view())) bytes = take(read_text_model(bytes.view()));
  const Round cold = run_round(bytes.view());
  std::vector<Round> rounds;
  const Clock::time_point end = Clock::now() + time_for_rounds;
  while (rounds.size() < least_rounds || (rounds.size() < most_rounds && Clock::now() < end)) {
    rounds.push_back(run_round(bytes.view()));
  }
  const std::optional<double> request = time_request(bytes.view(), Reading::outputs);
  const std::optional<double> all_dims = time_request(bytes.view(), Reading::all_values);
  const long peak = peak_resident_kib();
  std::printf(R"({"model": %s, "nodes": %zu, "runs": %zu, "parse_us": %.1f, "infer_us": %.1f, "serialise_us": %.1f, )"
              R"("cold_infer_us": %.1f, "evaluate_us": %s, "peak_rss_kib": %ld, )"
              R"("all_dims_us": %s, "evaluator_bytes": %zu, "plan_bytes": %zu})"
              "\n",
              quoted(path).c_str(), cold.nodes, rounds.size(), median(rounds, &Round::parse),
              median(rounds, &Round::infer), median(rounds, &Round::serialise), cold.infer,
              request ? std::to_string(*request).c_str() : "null", peak,
              all_dims ? std::to_string(*all_dims).c_str() : "null", bytes_kept<Evaluator>(bytes.view()),
              bytes_kept<Plan>(bytes.view()));
}

}  // namespace

int main(int argc, char** argv) {
  if (argc < 2) {
    std::fputs("usage: symshape-bench MODEL...\n", stderr);
    return 2;
  }
  int status = 0;
  for (const char* path : std::span(argv + 1, argv + argc)) {
    try {
      measure(path);
    } catch (const command::Failure& failure) {
      std::printf("{\"model\": %s, \"error\": %s}\n", quoted(path).c_str(), quoted(failure.message).c_str());
      status = 1;
    }
    std::fflush(stdout);
  }
  return status;
}
