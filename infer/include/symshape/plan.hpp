// Places a model's values in one arena.
//
//     std::vector<int64_t> buffer(plan.buffer_size());
//     const Result<Layout> layout = plan.layout(request, buffer);
//     char* const arena = reserve(layout->arena_bytes());
//     char* const data = arena + layout->place_of(value.index())->offset;
#pragma once

#include <cstddef>
#include <cstdint>
#include <optional>
#include <span>
#include <string_view>

#include "symshape/evaluator.hpp"
#include "symshape/footprint.hpp"
#include "symshape/inference.hpp"

namespace symshape {

namespace detail {
struct PlanData;
}  // namespace detail

/// Which values may have the same bytes while both are live.
enum class Sharing : uint8_t {
  none,
  views,     ///< A view, such as a Reshape's output, lies where its input does.
  in_place,  ///< As `views`, and an elementwise node may overwrite an operand that nothing reads afterwards.
};

/// What the views and spans refer to is needed only during the call.
struct PlanOptions {
  /// With any, the offsets are fixed, and hold for all accepted sizes in the ranges. Each symbol that the values' sizes
  /// need must then have a range, or be bounded by the requirements and the others.
  std::span<const SymbolRange> ranges = {};
  int64_t alignment = 16;  ///< Of every offset; a power of two up to 2^20.
  Sharing sharing = Sharing::none;
};

/// A value that has room in the arena.
struct PlannedValue {
  uint32_t value = 0;  ///< Its Value::index().
  /// It is live from this one of Plan::steps() to that one, both included. An output's last is past the steps.
  uint32_t first_step = 0;
  uint32_t last_step = 0;
  uint32_t owner = 0;  ///< The first value that has its room: itself, unless it shares that.
};

/// Where a value lies. For a range of sizes, and while an opaque symbol is unset, `bytes` is the most that it needs.
/// Evaluation::set_symbol() moves no offset, since other values are in their places by then, and changes no fixed
/// layout.
struct Place {
  int64_t offset = 0;
  int64_t bytes = 0;

  friend bool operator==(const Place&, const Place&) = default;
};

/// The offsets for one request. It is a view, valid while its Plan lives and its buffer is not used again.
class SYMSHAPE_API Layout {
 public:
  /// A multiple of the alignment.
  int64_t arena_bytes() const { return arena_bytes_; }
  /// By Value::index(). Absent for a value that takes no room.
  std::optional<Place> place_of(size_t value) const;

  /// Internal.
  Layout(const detail::PlanData* data, const int64_t* numbers, int64_t arena_bytes)
      : data_(data), numbers_(numbers), arena_bytes_(arena_bytes) {}

 private:
  const detail::PlanData* data_;
  const int64_t* numbers_;
  int64_t arena_bytes_;
};

/// Room for each input, and for each value that a runtime must store when it runs the nodes in order. What comes from
/// constants alone takes none, and nor does a size tensor whose elements the evaluator gives.
///
/// It needs neither its model nor its inference once it is made, but for its formulas. It is immutable and allocates
/// nothing, so threads may share it, each with a buffer of its own.
class SYMSHAPE_API Plan {
 public:
  /// It fails if Inference::status() does, on wrong options, and for lack of memory; with Code::rejected if the model
  /// accepts no sizes in the ranges; and with Code::overflow if a fixed arena is past 2^63 bytes.
  static Result<Plan> create(const Inference& inference, const PlanOptions& options = {});

  Plan(Plan&& other) noexcept;
  Plan& operator=(Plan&& other) noexcept;
  ~Plan();

  /// Those that need room but whose bytes have no bound, by Value::index(). The plan leaves them out, so a runtime must
  /// find room for them itself.
  std::span<const uint32_t> unsized_values() const;
  /// In the order in which they come to life.
  std::span<const PlannedValue> values() const;
  /// The nodes that a runtime runs for each request, by Node::index(). Those of a subgraph come before its owner, and
  /// end with a step of UINT32_MAX, at which the subgraph's outputs are copied.
  std::span<const uint32_t> steps() const;

  /// Present if all requests have the same: when the sizes are set, or have ranges.
  std::optional<Layout> fixed_layout() const;
  /// The elements that a request's buffer needs.
  size_t buffer_size() const;
  /// For a request of an Evaluator of the same Inference. It fails as the request did; with Code::rejected outside the
  /// ranges; with Code::invalid_argument if a symbol that it needs is unset; and with Code::overflow.
  Result<Layout> layout(const Evaluation& request, std::span<int64_t> buffer) const;

  /// The arena's bytes in any request, or a bound on them. Valid as long as the Inference.
  ByteCount arena_formula() const;

  /// Internal: the block of one of values(), and the earlier blocks beneath a block if the layout is not fixed.
  uint32_t block_of(const PlannedValue& value) const;
  std::span<const uint32_t> blocks_beneath(uint32_t block) const;
  /// Internal.
  const detail::PlanData& data() const { return *data_; }

 private:
  explicit Plan(detail::PlanData* data) : data_(data) {}

  detail::PlanData* data_;
};

}  // namespace symshape
