// Takes the arithmetic on sizes out of a model.
#pragma once

#include <cstddef>
#include <cstdint>
#include <span>
#include <string_view>

#include "symshape/inference.hpp"

namespace symshape {

namespace detail {
struct FoldData;
}  // namespace detail

struct FoldOptions {
  /// Replace the calls of the model's functions by their bodies.
  bool inline_functions = false;
  /// Rewrite the constants that pin a dim which Options::input_shapes frees. These are guesses. It inlines the
  /// functions too, and fold() fails with Code::invalid_argument if no dim is freed.
  bool repair = false;
};

/// In the main graph and its subgraphs. Constant nodes do not count.
struct NodeCounts {
  size_t nodes = 0;
  size_t size_nodes = 0;  ///< Those of Role::sizes.
};

/// Something that the caller should know of a folded model.
struct FoldNote {
  /// Later releases may add kinds.
  enum class Kind : uint8_t {
    condition,   ///< Nodes that are gone demanded this of the sizes. The folded model stores it as an assumption.
    assumption,  ///< The folded model rests on this, and does not show it.
    guess,       ///< A constant that the repair rewrote.
    pin,         ///< A constant that keeps a freed dim to one size.
    unfinished,  ///< Why a part was left as it is.
  };
  Kind kind = Kind::condition;
  std::string_view text;  ///< Followed by a zero byte. It may quote the model's names.
};

/// Nodes that are left for one reason: those that compute sizes, each If, and the calls of the model's functions.
struct Leftover {
  /// Later releases may add kinds.
  enum class Kind : uint8_t {
    symbols,      ///< They compute sizes from the inputs' symbols, which Options::sizes can fix.
    tensor,       ///< They build a tensor, such as a mask, whose shape follows such symbols.
    branch,       ///< Such symbols choose the branch of an If.
    contents,     ///< A size or a branch depends on what a tensor holds.
    unknown,      ///< A rank or a size is unknown for another reason.
    call,         ///< Calls, which FoldOptions::inline_functions would replace.
    not_inlined,  ///< Calls that it had to leave.
    other,
  };
  Kind kind = Kind::other;
  std::string_view text;  ///< Followed by a zero byte. It may quote the model's names.
  Node first_node;        ///< Of Folding::outline().
  size_t node_count = 0;  ///< Outside functions.
  /// One of Folding::inference()'s, or null.
  const Unknown* cause = nullptr;
};

/// A folded model. The original must outlive it, since it holds no weights. Use it from one thread at a time.
class SYMSHAPE_API Folding {
 public:
  Folding(Folding&& other) noexcept;
  Folding& operator=(Folding&& other) noexcept;
  ~Folding();

  /// Code::rejected if a repair left a dim pinned; notes() then says by what.
  Status status() const;

  /// The folded model, to look at. The elements of its large tensors cannot be read, so do not write it.
  const Model& outline() const;
  /// Of outline().
  const Inference& inference() const;

  NodeCounts counts_before() const;
  NodeCounts counts_after() const;
  std::span<const FoldNote> notes() const;

  /// In the order of their first nodes.
  std::span<const Leftover> leftovers() const;
  /// Null if the node of outline() is in none. A node in a function gets that of a call which leads to it.
  const Leftover* leftover_of(Node node) const;
  /// Counts the nodes of an operator, in subgraphs and in the functions that are still called too. `first` gets as many
  /// as fit. The domain of ai.onnx is "".
  size_t count_remaining(std::string_view domain, std::string_view op_type, std::span<Node> first = {}) const;

  /// Writes the folded model, annotated and with its weights. It fails if status() does.
  Status write(const Sink& sink) const;
  /// The same, into memory.
  Result<Bytes> to_bytes() const;

  /// Internal.
  explicit Folding(detail::FoldData* data) : data_(data) {}

 private:
  detail::FoldData* data_;
};

/// Makes a model that gives the same outputs wherever the original runs, within the assumptions of infer() with these
/// options. It fails as infer() does, and with Code::contradiction.
SYMSHAPE_API Result<Folding> fold(const Model& model, const Options& options = {},
                                  const FoldOptions& fold_options = {});

}  // namespace symshape
