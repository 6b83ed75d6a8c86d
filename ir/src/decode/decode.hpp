#pragma once

#include <string_view>

#include "symshape/detail/records.hpp"
#include "symshape/detail/text.hpp"
#include "symshape/load_options.hpp"
#include "symshape/status.hpp"

namespace symshape::detail {

/// On success the caller ends `*model` with destroy(). The bytes must outlive it.
Status decode(std::string_view bytes, const LoadOptions& options, ModelData*& model);

/// What the bytes are, such as "a gzip archive; unpack it first", if they are a known kind of file that is mistaken
/// for a model. Otherwise empty.
std::string_view foreign_format(std::string_view bytes);

/// Whether a file starts as the pointer that Git LFS leaves in place of its contents.
inline bool is_lfs_pointer(std::string_view start) { return starts_with(start, "version https://git-lfs"); }

}  // namespace symshape::detail
