#pragma once

namespace symshape::detail {

/// Whether both paths lead to one regular file. "-" leads to none.
bool is_same_file(const char* one, const char* other);

}  // namespace symshape::detail
