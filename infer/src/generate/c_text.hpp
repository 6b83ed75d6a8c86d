// Writes C source. Whatever a name from a model holds, it stays text.
#pragma once

#include "symshape/detail/hash_table.hpp"
#include "symshape/detail/seeded_hash.hpp"
#include "symshape/detail/text.hpp"

namespace symshape::detail {

/// Foreign text, for the inside of a string literal or of a comment.
struct Quoted {
  std::string_view text;
};

class CText {
 public:
  CText(Arena& arena, std::string_view prefix) : arena_(arena), prefix_(prefix) {}

  /// In our own code `$` stands for the prefix, and `@` for the same in capitals.
  CText& operator<<(std::string_view code);
  CText& operator<<(const char* code) { return *this << std::string_view(code); }
  CText& operator<<(Quoted quoted);
  template <std::integral T>
  CText& operator<<(T number) {
    return std::cmp_equal(number, INT64_MIN) ? *this << "INT64_MIN" : *this << std::string_view(Decimal(number));
  }

  /// A constant array of the narrowest type.
  void table(std::string_view name, std::string_view comment, std::span<const int64_t> items);

  std::string_view view() const { return text_.view(); }

 private:
  Arena& arena_;
  std::string_view prefix_;
  Text text_{arena_};
};

/// Makes distinct identifiers, or rather their ends: `/fc/Gemm:0` gives `fc_Gemm_0`.
class CNames {
 public:
  explicit CNames(Arena& arena) : arena_(arena) {}

  std::string_view make(std::string_view name);

 private:
  bool claim(std::string_view identifier);

  Arena& arena_;
  SeededHash hash_{this};
  HashTable<std::string_view> taken_{arena_};
};

}  // namespace symshape::detail
