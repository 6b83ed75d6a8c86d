// Seeded trials against the big-integer evaluator.
#include <doctest/doctest.h>

#include <random>

#include "failing_allocator.hpp"
#include "lib/algebra_trial.hpp"

namespace symshape::reference {
namespace {

class SeededChoices : public Choices {
 public:
  explicit SeededChoices(uint32_t seed) : generator_(seed) {}
  uint32_t below(uint32_t count) override { return static_cast<uint32_t>(generator_() % count); }

 private:
  std::mt19937 generator_;
};

TEST_CASE("the algebra agrees with plain evaluation") {
  constexpr uint32_t seeds = SYMSHAPE_IS_SLOWED ? 20 : 100;
  size_t compared = 0;
  for (uint32_t seed = 0; seed < seeds; ++seed) {
    SeededChoices choices(seed);
    const TrialOutcome outcome = run_algebra_trial(choices);
    REQUIRE_MESSAGE(outcome.fault.empty(), "seed ", seed, "\n", outcome.fault);
    CHECK_FALSE(outcome.ran_out_of_memory);
    compared += outcome.values_compared;
  }
  CHECK(compared > size_t{200} * seeds);
}

// Under AddressSanitizer each allocation is a block of its own, so there are too many to fail them all.
TEST_CASE("the algebra survives a failed allocation") {
  for (uint32_t seed = 0; seed < 4; ++seed) {
    bool ran_out = true;
    for (size_t allowed = 0; ran_out; allowed += 1 + allowed / 20) {
      test::FailingAllocator allocator{.failing_call = allowed, .keeps_failing = true};
      SeededChoices choices(seed);
      const TrialOutcome outcome = run_algebra_trial(choices, allocator.memory());
      REQUIRE_MESSAGE(outcome.fault.empty(), outcome.fault);
      REQUIRE(allocator.held == 0);
      ran_out = outcome.ran_out_of_memory;
      CHECK((ran_out || allowed > 0));
    }
  }
}

TEST_CASE("the algebra survives a memory limit") {
  for (uint32_t limit = 0; limit < 24000; limit += 160) {
    SeededChoices choices(limit % 7);
    const TrialOutcome outcome = run_algebra_trial(choices, {{}, limit});
    REQUIRE_MESSAGE(outcome.fault.empty(), outcome.fault);
  }
}

}  // namespace
}  // namespace symshape::reference
