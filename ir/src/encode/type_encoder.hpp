#pragma once

#include <cstdint>
#include <span>
#include <string_view>

#include "symshape/detail/encoder.hpp"
#include "symshape/detail/hash_table.hpp"
#include "wire/type_fields.hpp"

namespace symshape::detail {

/// Makes TypeProto messages, each once. They live in the arena, and are empty if nothing is known or the arena fails.
class TypeEncoder {
 public:
  TypeEncoder(const ModelData& model, std::span<const TypeRecord> types, Arena& arena);

  /// The type with this index. Empty if it lacks an element type.
  std::string_view fresh(uint32_t index) {
    if (index >= fresh_.size()) return {};
    if (!fresh_[index].data()) fresh_[index] = build(index, {});
    return fresh_[index];
  }

  /// The same, with the denotations and unknown fields of the message that it replaces, and with that message's element
  /// types where it has none itself. For Annotations::erase it is the old message without its shapes.
  std::string_view replacing(uint32_t index, std::string_view old);

 private:
  struct Replacement {
    std::string_view old;
    std::string_view encoded;
    uint32_t index = 0;
  };

  std::string_view build(uint32_t index, std::string_view old);
  std::string_view build_plain(const TypeRecord& type, const PlainSizes& sizes);
  bool attempt(const TypeRecord* type, std::string_view old);
  void put_type(const TypeRecord* type, std::string_view old, uint32_t depth);
  void put_variant(const TypeRecord& type, const TypeVariant& old, uint32_t depth);
  void put_shape(std::span<const DimRecord> dims, std::string_view old);
  void put_dim(const DimRecord& dim, std::string_view old);
  void put_number(uint32_t field, uint64_t number);
  size_t begin_message(uint32_t field);
  void end_message(size_t start);

  const ModelData& model_;
  std::span<const TypeRecord> types_;
  Arena& arena_;
  Vec<std::string_view> fresh_{arena_};
  HashTable<Replacement> replacements_{arena_};
  Vec<char> out_{arena_};
  bool lacks_element_ = false;
};

}  // namespace symshape::detail
