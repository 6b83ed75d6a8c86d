// The lists that rules make: dims and axes.
#include "context/context.hpp"

namespace symshape::detail {

Dims Context::dims(std::initializer_list<Operand> items) {
  Dims result(arena_);
  for (const Operand item : items) result.push_back(algebra().expr(item));
  return result;
}

Dims Context::repeat(Operand item, int64_t count) {
  Dims result(arena_);
  if (count > most_read_elements) give_up(Reason::limit, "a list of sizes is past the limit on its length");
  if (count <= most_read_elements) result.resize(count, algebra().expr(item));
  return result;
}

Expr Context::product(const Dims& factors) {
  Expr result = constant(1);
  for (const Expr factor : factors) {
    if (factor.is(0)) return factor;
    result = result * factor;
  }
  return result;
}

int64_t Context::axis(int64_t given, int64_t rank) {
  if (given >= -rank && given < rank) return given < 0 ? given + rank : given;
  fail() << "axis " << given << " is out of range for rank " << rank;
  return 0;
}

Integers Context::axes(Integers given, int64_t rank) {
  List<bool> seen = list<bool>();
  seen.resize(rank);
  for (int64_t& item : given) {
    item = axis(item, rank);
    if (seen[item]) fail() << "axis " << item << " is given twice";
    seen[item] = true;
  }
  return given;
}

}  // namespace symshape::detail
