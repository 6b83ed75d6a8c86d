// What a caller can choose when a model is loaded.
#pragma once

#include <cstddef>
#include <cstdint>
#include <span>
#include <string_view>

#include "symshape/memory.hpp"
#include "symshape/status.hpp"

namespace symshape {

/// A model that is past one of these is refused with Code::limit.
struct LoadLimits {
  uint32_t graph_nesting = 100;  ///< Subgraphs within subgraphs. Writing takes about 500 bytes of stack for each.
  uint32_t type_nesting = 32;    ///< Sequences, optionals and maps within each other.
  uint32_t rank = 64;            ///< Dims of a type or a tensor that the model states.
};

/// Where a tensor's elements lie when they are not in the model's own bytes.
struct ExternalLocation {
  std::string_view path;  ///< Relative to the model's folder. It is never absolute and never climbs out with "..".
  uint64_t offset = 0;    ///< Of the first byte.
  uint64_t length = 0;    ///< 0 if the model does not state it.
};

/// Reads external data, when a tensor's elements are asked for.
struct ExternalData {
  /// Fills all of `out` from the location's offset on, or fails with Code::io and the reason.
  Status (*read)(void* user, const ExternalLocation& location, std::span<std::byte> out) = nullptr;
  void* user = nullptr;  ///< Must stay valid as long as the model.
};

/// For Model::load().
struct LoadOptions {
  Memory memory;
  LoadLimits limits;
  ExternalData external_data;  ///< Without it, external tensors have unknown elements.
};

}  // namespace symshape
