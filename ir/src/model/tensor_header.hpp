#pragma once

#include <cstdint>
#include <string_view>

#include "symshape/detail/records.hpp"
#include "wire/wire_reader.hpp"

namespace symshape::detail {

/// Reads all of a TensorProto or SparseTensorProto but its elements. `dims` is room to work in, and the result
/// lives in its arena.
TensorRecord read_tensor_header(std::string_view message, bool sparse, Vec<int64_t>& dims, wire::Fault& fault,
                                std::string_view& name);

}  // namespace symshape::detail
