// What formulas over the freed dims came to in the static model.
#pragma once

#include "fold/repair/edits.hpp"

namespace symshape::detail {

class OldSizes {
 public:
  /// The results have bound their inputs. A dim that they hold at a size is left out.
  OldSizes(const Results& results, std::span<const FreedDim> dims, Arena& arena);

  /// Other symbols stay in it.
  Expr of(Expr size) { return entry(size).old; }
  /// A bit for each freed dim that occurs in it.
  uint32_t dims_in(Expr size) { return entry(size).dims; }
  bool is_free(Expr size) { return dims_in(size) != 0; }
  /// Whether one of those is the first dim of an input, as a batch is.
  bool may_count_samples(Expr size) { return (dims_in(size) & leading_) != 0; }

  /// Whether the freed dims can neither grow nor be halved under this requirement. So `n == 1 or n == 128` pins, and
  /// `n % 32 == 0` and `n <= 512` only restrict.
  bool pins(Clause clause);
  void append_names(Text& text, uint32_t dims) const;
  uint32_t dims_in(Clause clause);

 private:
  struct Freed {
    std::string_view name;
    SymbolId symbol;
    int64_t old_size;
  };
  struct Entry {
    Expr size;
    Expr old;
    uint32_t dims = 0;
  };

  Entry entry(Expr size);

  Algebra& algebra_;
  Arena& arena_;
  Vec<Freed> freed_{arena_};
  uint32_t leading_ = 0;
  HashTable<Entry> entries_{arena_};
};

}  // namespace symshape::detail
