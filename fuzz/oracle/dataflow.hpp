// Which of the main graph's nodes can affect which.
#pragma once

#include <set>
#include <vector>

#include "symshape/model.hpp"

namespace symshape::fuzz {

/// Indices into the main graph's nodes(). Each stands for its node, with that one's subgraphs and functions.
using Places = std::set<size_t>;

class Dataflow {
 public:
  explicit Dataflow(const Model& model);

  /// Where a node runs. One in a function runs at each call.
  Places places_of(Node node) const;
  /// Where a value is an operand, or is captured by a subgraph.
  Places readers_of(Value value) const;
  /// These, and all that are computed from them.
  Places downstream(Places places) const;
  /// These, and all that a chain of shared values and symbols joins to them: as far as a fact can travel.
  Places connected(Places places) const;

 private:
  struct Step {
    std::set<uint32_t> nodes;             // by Node::index()
    std::set<uint32_t> reads;             // by Value::index()
    Places producers;                     // of what it reads
    std::set<std::string_view> unknowns;  // the names of the inputs that it reads, and of their symbols
  };

  static void gather(Step& step, Node node);
  static void gather(Step& step, Graph graph);

  std::vector<Step> steps_;
};

}  // namespace symshape::fuzz
