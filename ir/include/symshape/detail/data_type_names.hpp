#pragma once

#include "symshape/data_type.hpp"

namespace symshape {

/// The inverse of name_of(), in either letter case. DataType::unknown for any other text.
DataType data_type_named(std::string_view name);

}  // namespace symshape
