// Reads the elements of small constant tensors, however they are stored.
#pragma once

#include <cstdint>
#include <span>

#include "symshape/detail/records.hpp"
#include "symshape/status.hpp"

namespace symshape::detail {

// `out` has one place for each element. On failure the message says why, and the code says what follows:
//   Code::io             the elements cannot be had (a missing external file, a type that is not read), so they are unknown
//   Code::invalid_model  the model must be refused: too few or too many bytes, or a location outside the model's folder
// `scratch` holds whatever the reading needs.

/// For the integer types and bool. A uint64 keeps its bits.
Status read_integers(const ModelData& model, const TensorRecord& tensor, Arena& scratch, std::span<int64_t> out);
/// For float16, bfloat16, float and double.
Status read_reals(const ModelData& model, const TensorRecord& tensor, Arena& scratch, std::span<double> out);

}  // namespace symshape::detail
