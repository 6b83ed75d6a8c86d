#include "symshape/detail/program.hpp"

#include "lib/workbench.hpp"

namespace symshape::detail {
namespace {

int64_t value_of(std::string_view formula, int64_t a, int64_t b) {
  Workbench bench;
  bench.parse("a + b");
  const Expr expr = bench.parse(formula);
  Program program(bench.arena, bench.algebra);
  const Program::Slot slot = program.add(expr);
  std::vector<int64_t> slots(program.slot_count());
  slots[0] = a;
  slots[1] = b;
  program.run(slots);
  return slots[slot];
}

TEST_CASE("a program reports what has no value, and what overflows") {
  CHECK(value_of("(a - 10) // b + min(a, b)", 3, 2) == -2);
  CHECK(value_of("a + 1", 3, Program::no_value) == 4);
  CHECK(value_of("a + b", 3, Program::no_value) == Program::no_value);
  CHECK(value_of("a // b", 3, 0) == Program::no_value);
  CHECK(value_of("a*a*a // b", 1 << 30, 2) == Program::overflowed);
  CHECK(value_of("a + 2**70", 1, 1) == Program::overflowed);
}

TEST_CASE("a program computes each part once") {
  Workbench bench;
  const Expr area = bench.parse("((h + 1)//2)*((w + 1)//2)");
  Program program(bench.arena, bench.algebra);
  const Program::Slot slot = program.add(area);
  const size_t count = program.slot_count();
  CHECK(program.add(area) == slot);
  program.add(bench.parse("(w + 1)//2"));
  CHECK(program.slot_count() == count);
  program.add(area * 3);
  CHECK(program.slot_count() == count + 1);
}

}  // namespace
}  // namespace symshape::detail
