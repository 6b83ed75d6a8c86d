// How much arithmetic a run of a model takes.
#pragma once

#include <cstdint>
#include <span>
#include <string_view>

#include "symshape/inference.hpp"

namespace symshape {

namespace detail {
struct CostData;
}  // namespace detail

/// The multiply-adds of the plain algorithm, over one run of the model.
struct MultiplyAdds {
  Expr formula;           ///< Over the inputs' symbols. Evaluation::value_of() gives it for a request.
  bool is_bound = false;  ///< Contents decide a size, a branch or a number of trips, so this is the most.
};

struct NodeCost {
  Node node;
  MultiplyAdds multiply_adds;  ///< In a loop's body, of all trips. In a branch, 0 where the sizes choose the other.
};

/// A node that may do much arithmetic, but is not in the total.
struct UncountedNode {
  Node node;
  std::string_view reason;  ///< Followed by a zero byte.
};

/// Counts convolutions, matrix products, Einsum, attention and recurrent layers, in their fused and quantised forms
/// too. Elementwise work, pooling and normalisation are left out. So are calls of the model's functions: fold() with
/// FoldOptions::inline_functions first, and count its inference.
class SYMSHAPE_API Cost {
 public:
  /// The Inference must outlive the result. It fails if Inference::status() does, for lack of memory, and with
  /// Code::overflow on 2^63 parameters.
  static Result<Cost> create(const Inference& inference);

  Cost(Cost&& other) noexcept;
  Cost& operator=(Cost&& other) noexcept;
  ~Cost();

  /// Of nodes(), but only of the costlier branch where contents choose one. Unknown if it is past the limits on
  /// formulas.
  MultiplyAdds total() const;
  /// The costliest first, at typical sizes.
  std::span<const NodeCost> nodes() const;
  /// In the model's order.
  std::span<const UncountedNode> uncounted() const;
  /// The elements of the initializers and constants, but for those of int64, bool and string, which hold sizes, masks
  /// and names. Packed weights count as unpacked.
  int64_t parameter_count() const;

 private:
  explicit Cost(detail::CostData* data) : data_(data) {}

  detail::CostData* data_;
};

}  // namespace symshape
