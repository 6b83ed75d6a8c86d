// Where an opened model came from.
#pragma once

#include <span>
#include <string_view>

#include "file/system.hpp"
#include "symshape/detail/records.hpp"

namespace symshape::detail {

/// It lies in the model's arena.
struct ModelSource {
  std::string_view name;
  /// Of external data: absolute paths without links, each with a slash at its end. Locations start from the first.
  std::span<const std::string_view> folders;
  /// Open while the model's bytes are a mapping of it, since its path may come to mean another file.
  Descriptor mapped_file;
  FileFacts when_mapped;
};

/// Code::io if the file under the model's bytes has been written to since it was mapped.
Status check_source_unchanged(const ModelData& model);

}  // namespace symshape::detail
