// How much memory a model's tensors take.
#pragma once

#include <cstdint>
#include <span>
#include <utility>

#include "symshape/evaluator.hpp"
#include "symshape/inference.hpp"

namespace symshape {

namespace detail {
struct FootprintData;
}

/// The sizes that one of the inputs' symbols may have. Both ends are included.
struct SymbolRange {
  std::string_view name;
  int64_t low = 0;
  int64_t high = 0;
};

/// The bytes of a value when it is dense and packed. Elements of less than a byte are rounded up for each tensor.
struct ByteCount {
  Expr formula;           ///< Over the inputs' symbols. Unknown for strings, and where not even a bound is known.
  bool is_bound = false;  ///< A size depends on contents, so this is the most that it can be.
};

/// The initializers and the outputs of Constant nodes, in every graph that may run. Those of a function count once.
struct Weights {
  int64_t bytes = 0;
  size_t count = 0;
  size_t unsized_count = 0;  ///< Of those, the ones that `bytes` leaves out, such as strings.
};

/// A value that is live at the peak.
struct LiveValue {
  Value value;
  Size bytes;
};

/// The most bytes of activations that are live at once, when nodes run in order and no two values share memory.
/// An input or a node's output is live up to the last node that uses it, itself or in a subgraph; an output of the
/// graph, to the end. Weights and the values inside functions are not counted.
struct Peak {
  int64_t bytes = 0;
  bool is_bound = false;     ///< It counts an upper bound, or lies in a subgraph, which may not run.
  Node node;                 ///< The first at which it is reached. Null if the graph has none.
  size_t live_count = 0;     ///< The values that make it up.
  size_t unsized_count = 0;  ///< Activations anywhere in the model that have no size, and are left out.
};

/// The size and the lifetime of each value. It is immutable, so threads may share it.
class SYMSHAPE_API Footprint {
 public:
  /// The Inference must outlive the result. It fails if Inference::status() does, for lack of memory, and with
  /// Code::overflow on weights past 2^63 bytes.
  static Result<Footprint> create(const Inference& inference);

  Footprint(Footprint&& other) noexcept;
  Footprint& operator=(Footprint&& other) noexcept;
  ~Footprint();

  Weights weights() const;
  /// The values that are not weights, in the order in which they come to life.
  std::span<const Value> activations() const;
  /// Of a weight or an activation.
  ByteCount bytes_of(Value value) const;

  /// For a request of an Evaluator of the same Inference. `largest` gets the largest live values, as many as it and
  /// Peak::live_count allow. It fails as the request did, with Code::overflow, or for lack of memory.
  Result<Peak> peak(const Evaluation& request, std::span<LiveValue> largest = {}) const;
  /// A proven bound on the peak of every accepted request in the ranges, which must cover the symbols as those of a
  /// Plan do. Unlike the other calls, it uses the Inference as if printing a formula, so one thread at a time.
  Result<Peak> peak_in_ranges(std::span<const SymbolRange> ranges, std::span<LiveValue> largest = {}) const;

  /// Internal: the nodes in the order in which they run, by Node::index(), and the first and the last of these steps at
  /// which one of activations() is live.
  std::span<const uint32_t> steps() const;
  std::pair<uint32_t, uint32_t> lifetime_of(Value activation) const;

 private:
  explicit Footprint(detail::FootprintData* data) : data_(data) {}

  detail::FootprintData* data_;
};

}  // namespace symshape
