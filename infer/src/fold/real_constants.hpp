#pragma once

#include "fold/rewrite.hpp"

namespace symshape::detail {

/// Short floating-point constants, such as an attention's scale, by their values.
class RealConstants {
 public:
  RealConstants(SizeFacts& facts, Rewrite& rewrite) : facts_(facts), rewrite_(rewrite) {}

  /// The first equal initializer of its graph. That is the value itself for a weight, and for one that cannot be read.
  Ref first_equal(ValueId initializer);
  /// A constant for a value that is empty, or follows from sizes, and is the same in every run, or else `none`.
  Ref fold(ValueId value);
  Ref make(GraphId graph, DataType dtype, std::span<const int64_t> dims, std::span<const double> numbers,
           ValueId namesake = none);

 private:
  struct Entry {
    GraphId graph;
    DataType dtype;
    std::span<const int64_t> dims;
    std::string_view bytes;  // so that 0 and -0 differ
    Ref ref;
  };

  Ref fold_empty(ValueId value, const TypeNode& type);
  /// The earlier one, or else this one, which is `none` until the caller sets it. Null if the arena fails.
  Ref* intern(GraphId graph, DataType dtype, std::span<const int64_t> dims, std::span<const double> numbers);

  SizeFacts& facts_;
  Rewrite& rewrite_;
  HashTable<Entry*> entries_{facts_.arena};
};

}  // namespace symshape::detail
