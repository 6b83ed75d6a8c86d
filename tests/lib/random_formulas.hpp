// Random formulas and conditions, each with the values that it should have at some sample points.
#pragma once

#include <array>
#include <string>
#include <vector>

#include "reference.hpp"
#include "symshape/detail/algebra.hpp"

namespace symshape::reference {

/// A seeded generator in the tests, and the input's bytes in the fuzzer.
class Choices {
 public:
  virtual ~Choices() = default;
  /// Less than `count`, which is at most 256. A source that has run dry gives 0, which ends a formula soon.
  virtual uint32_t below(uint32_t count) = 0;
};

constexpr size_t point_count = 40;
/// The last is opaque.
constexpr std::array<std::string_view, 4> names = {"a", "b", "c", "d"};
using Truths = std::array<bool, point_count>;

// A formula, with the value that it should have at each point.
struct Sample {
  Expr expr;
  std::vector<Big> values;
  std::string recipe;
};

struct Condition {
  detail::Relation relation;
  Truths truths{};
  std::string recipe;
};

/// The base of a test that draws formulas.
class RandomFormulas {
 protected:
  RandomFormulas(Choices& choices, const Memory& memory) : choices_(choices), arena_(memory) {
    live_.fill(true);
    add_symbols();
  }

  Sample formula(int depth);
  Condition condition(int depth = 2);

  Choices& choices_;
  detail::Arena arena_;
  detail::Algebra algebra_{arena_};
  std::array<Point, point_count> points_;
  Truths live_;               // the points that meet the facts
  std::vector<Sample> pool_;  // the symbols, then formulas that later ones may use
  std::string log_;

 private:
  void add_symbols();
  Sample constant(int64_t value);
  Sample random_constant();
  Sample leaf();
  Sample selection(int depth);
};

}  // namespace symshape::reference
