// Writes a model again with new types on its values and new metadata, and every other byte as it was.
#pragma once

#include <cstdint>
#include <span>
#include <string_view>

#include "symshape/detail/records.hpp"
#include "symshape/sink.hpp"
#include "symshape/status.hpp"

namespace symshape::detail {

/// What a key of the model's metadata_props is to hold. An empty value removes it.
struct MetadataChange {
  std::string_view key;
  std::string_view value;
};

struct Annotations {
  /// In `type_of_value`: leave what the file says of this value.
  static constexpr uint32_t keep = none;
  /// In `type_of_value`: nothing is known, so a stale declaration must go.
  static constexpr uint32_t erase = none - 1;

  std::span<const TypeRecord> types;        // each is encoded once
  std::span<const uint32_t> type_of_value;  // by ValueId: an index into `types`, `keep` or `erase`
  /// If not empty, by position: the types written on the main graph's outputs, in place of their values' types.
  std::span<const uint32_t> type_of_output;
  std::span<const MetadataChange> metadata = {};  // a few, with distinct keys
};

/// Functions are copied unchanged, since their values have other types at each call.
/// A type that lacks an element type would make the model unloadable, so on an input or output it takes the declared
/// one, and elsewhere it counts as `erase`.
Status encode(const ModelData& model, const Annotations& annotations, Arena& scratch, const Sink& sink);
Status encode(const ModelData& model, const Annotations& annotations, Arena& scratch, Bytes& out);

}  // namespace symshape::detail
