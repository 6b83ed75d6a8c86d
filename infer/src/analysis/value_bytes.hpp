#pragma once

#include "results/results.hpp"
#include "symshape/footprint.hpp"

namespace symshape::detail {

/// The bytes of values, as Footprint::bytes_of() gives them.
class ValueBytes {
 public:
  ValueBytes(const Results& results, Arena& arena) : results_(results), of_type_(arena) {}

  ByteCount of(ValueId id);

 private:
  ByteCount times(ByteCount bytes, Expr size) const;
  ByteCount tensor_bytes(const TypeNode& type) const;
  ByteCount container_bytes(const TypeNode& type, const Contents* contents) const;

  const Results& results_;
  Vec<std::optional<ByteCount>> of_type_;
};

}  // namespace symshape::detail
