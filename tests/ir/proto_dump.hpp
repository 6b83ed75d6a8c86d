// Shows encoded models as text, so that tests can state exactly what a writer must produce.
#pragma once

#include <string>
#include <string_view>

#include "symshape/bytes.hpp"

namespace symshape::test {

/// One line such as `ir_version:13 graph{name:'g'}`: fields in the order of their numbers, packed lists unpacked, and
/// strings unescaped. For a failure, its message.
std::string dump(const Result<Bytes>& model);

/// dump() of what read_text_model() gives.
std::string dump_text(std::string_view text);

}  // namespace symshape::test
