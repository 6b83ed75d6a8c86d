#pragma once

#include "file/system.hpp"
#include "symshape/detail/records.hpp"

namespace symshape::detail {

/// Code::invalid_argument if the file at `path`, which has these facts, holds external data of the model.
Status check_holds_no_data(const ModelData& model, const char* path, const FileFacts& facts, Arena& scratch);

}  // namespace symshape::detail
