// Reads the elements of small constant tensors, however they are stored.
#pragma once

#include <cstddef>
#include <cstdint>
#include <optional>
#include <span>

#include "symshape/detail/records.hpp"
#include "symshape/status.hpp"

namespace symshape::detail {

// `out` has one place for each element. On failure the message says why, and the code says what follows:
// - Code::io: the elements cannot be had (a missing external file, a type that is not read), so they are unknown.
// - Code::invalid_model: the model must be refused (too few or too many bytes, a location outside its folder).
// `scratch` holds whatever the reading needs.

/// For the integer types and bool. A uint64 keeps its bits.
Status read_integers(const ModelData& model, const TensorRecord& tensor, Arena& scratch, std::span<int64_t> out);
/// For float16, bfloat16, float and double.
Status read_reals(const ModelData& model, const TensorRecord& tensor, Arena& scratch, std::span<double> out);
/// For strings. They are views into the model's bytes.
Status read_strings(const TensorRecord& tensor, std::span<std::string_view> out);
/// For every type of a known width: the bytes that raw_data would hold. `out` has byte_size() places.
Status read_bytes(const ModelData& model, const TensorRecord& tensor, Arena& scratch, std::span<std::byte> out);

/// Absent if a dim is negative or the product does not fit in an int64_t.
std::optional<uint64_t> element_count(const TensorRecord& tensor);
/// Also absent for strings and unknown types.
std::optional<uint64_t> byte_size(const TensorRecord& tensor);

/// As Value::constant().
const TensorRecord* constant_of(const ModelData& model, ValueId id);

/// For an external tensor. Code::invalid_model if its entries are malformed or lead outside the model's folder.
Status locate(const TensorRecord& tensor, ExternalLocation& location);

}  // namespace symshape::detail
