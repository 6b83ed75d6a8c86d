// A model without its weights, so that it can be rewritten and loaded again and again in little memory.
#pragma once

#include "symshape/detail/records.hpp"
#include "symshape/sink.hpp"

namespace symshape::detail {

/// The model's bytes, with a short mark in place of the elements of each tensor that `is_needed` turns down. Reading
/// such a tensor fails with Code::io.
Status outline_of(const ModelData& model, bool (*is_needed)(const TensorRecord& tensor), Arena& scratch, Bytes& out);

/// Writes `outline`, which was made from `source` by outline_of() and any number of patches and annotations, with the
/// elements back in place of the marks.
Status write_filled(const ModelData& outline, const ModelData& source, Arena& scratch, const Sink& sink);
Status write_filled(const ModelData& outline, const ModelData& source, Arena& scratch, Bytes& out);

}  // namespace symshape::detail
