#pragma once

#include <span>

#include "file/system.hpp"
#include "symshape/detail/records.hpp"
#include "symshape/status.hpp"

namespace symshape::detail {

/// Lets a model read external data from the folder of `path`, and through links into the further folders.
/// A null path is for a model that came from a pipe: its locations start from the first of the further folders.
Status attach_data_folders(ModelData& model, const char* path, std::span<const char* const> further);

/// Absent unless the two, joined, lead to a regular file.
std::optional<FileFacts> regular_file_in(std::string_view folder, std::string_view path);

}  // namespace symshape::detail
