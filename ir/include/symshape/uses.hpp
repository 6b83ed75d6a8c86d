// Where each value of a model is used:
//
//   Result<Uses> uses = Uses::create(model);
//   for (const Use use : uses->readers(value)) patch.set_input(use.node, use.input, "other");
#pragma once

#include <cstddef>
#include <span>

#include "symshape/export.h"
#include "symshape/model.hpp"
#include "symshape/status.hpp"

namespace symshape {

namespace detail {
struct UsesData;
}  // namespace detail

/// One input of a node.
struct Use {
  Node node;
  size_t input = 0;  ///< Its index among the node's inputs.
};

/// It is immutable, so threads may share it. A null value, or one of another model, has no uses.
class SYMSHAPE_API Uses {
 public:
  /// The model must outlive it, and gives it memory. It takes linear time.
  static Result<Uses> create(const Model& model);

  Uses(Uses&& other) noexcept;
  Uses& operator=(Uses&& other) noexcept;
  ~Uses();

  /// In the order of Node::index(). For a read in a subgraph it is the node in there, and not that subgraph's owner.
  std::span<const Use> readers(Value value) const;
  /// The graphs that list it among their outputs, each once.
  HandleList<Graph> output_of(Value value) const;

 private:
  explicit Uses(detail::UsesData* data) : data_(data) {}

  detail::UsesData* data_;
};

}  // namespace symshape
