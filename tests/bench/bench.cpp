// symshape-bench MODEL...: prints one JSON line a model. Times are medians in microseconds. Every round starts from
// bytes that are already in memory, with nothing kept from the round before.
#include <sys/resource.h>

#include <algorithm>
#include <chrono>
#include <cstdio>
#include <optional>
#include <string>
#include <vector>

#include "escape.hpp"
#include "failure.hpp"
#include "symshape/file.hpp"
#include "symshape/inference.hpp"
#include "symshape/text_format.hpp"

namespace {

using namespace symshape;
using command::take;
using Clock = std::chrono::steady_clock;

constexpr size_t least_rounds = 3;
constexpr size_t most_rounds = 101;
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

long peak_resident_kib() {
  rusage usage{};
  getrusage(RUSAGE_SELF, &usage);
  return usage.ru_maxrss;
}

std::string quoted(std::string_view text) {
  std::string result;
  command::append_json_string(result, text);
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
  std::printf(R"({"model": %s, "nodes": %zu, "runs": %zu, "parse_us": %.1f, "infer_us": %.1f, "serialise_us": %.1f, )"
              R"("cold_infer_us": %.1f, "peak_rss_kib": %ld})"
              "\n",
              quoted(path).c_str(), cold.nodes, rounds.size(), median(rounds, &Round::parse),
              median(rounds, &Round::infer), median(rounds, &Round::serialise), cold.infer, peak_resident_kib());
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
