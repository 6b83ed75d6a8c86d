// Where the samples lie in each tensor of a model that was exported for one sample.
//
// A size of 1 fits anywhere: in [seq, heads, d], the samples may belong behind seq or in front of heads. So each value
// keeps all the places that its producer allows, and each node strikes out those at which it would mix samples.
// Whatever remains is right, since every node then does to each sample what it did to the one.
#pragma once

#include "fold/repair/edits.hpp"
#include "fold/repair/lanes.hpp"

namespace symshape::detail {

/// The axis will be `outer * samples * rest` long, in that order.
struct Place {
  int32_t axis = Lane::absent;
  Expr outer;

  bool exists() const { return axis != Lane::absent; }
  size_t index() const { return static_cast<size_t>(axis); }
  friend bool operator==(const Place&, const Place&) = default;
};

class SamplePlaces {
 public:
  /// It works on the stage, in which the dim is 1, and notes a pin wherever the samples cannot pass.
  SamplePlaces(FoldData& data, const FreedDim& dim, Arena& arena) : data_(data), dim_(dim), arena_(arena) {}

  /// `inputs` are all that have the dim. False if there is a pin.
  bool solve(std::span<const FreedDim> inputs);

  /// It does not exist in a value that is the same for all samples.
  Place place_of(Value value) const;
  /// Null for a node that sees no samples, and for a view.
  const Lane* lane_of(Node node) const;
  /// Whether an operand that is the same for all samples must be repeated for them.
  bool needs_copies(Node node, const Lane& lane, size_t input) const;
  std::span<const Expr> dims_of(Value value) const;

 private:
  struct Candidate {
    Place place;
    bool is_alive = true;
    uint32_t last_use = none;
  };
  /// A candidate for each operand that has samples, such that the node keeps them apart.
  struct Way {
    NodeId node;
    Lane lane;
    IdRange uses;
    bool is_alive = true;
  };
  struct Use {
    uint32_t way;
    uint32_t candidate;
    uint32_t earlier;  // of that candidate
  };

  bool has_samples(Value value) const { return value && candidates_of_[value.index()].end > 0; }
  bool reads(Node node, size_t input) const;
  uint32_t find_candidate(Value value, Place place) const;
  void add_candidate(Value value, Place place);

  void visit(Node node);
  void find_view_ways(Node node, Place from);
  void find_lane_way(Node node, const Lane& lane, size_t first, Place from);
  Place place_on_lane(Node node, const Lane& lane, size_t operand, Expr outer) const;
  void add_ways(Node node);
  void give_up(Node node, std::string_view why);

  bool strike_unsupported(Node node);
  bool is_supported(NodeId node, uint32_t candidate) const;
  bool keep_only(Value value, uint32_t kept);
  bool strike(uint32_t candidate);
  bool choose_for_output(Value output);
  uint32_t preferred(Value value) const;
  bool is_alone(Value value, Place place) const { return dims_of(value)[place.index()].is(1); }

  FoldData& data_;
  const FreedDim& dim_;
  Arena& arena_;
  const Model& model_ = data_.stage->model;
  const Results& results_ = data_.stage->results();
  Algebra& algebra_ = results_.algebra;
  Expr one_ = algebra_.constant(1);

  Vec<Candidate> candidates_{arena_};
  Vec<Way> ways_{arena_};
  Vec<Use> uses_{arena_};
  Vec<IdRange> candidates_of_{arena_};  // by ValueId
  Vec<IdRange> ways_of_{arena_};        // by NodeId
  Vec<bool> is_fed_{arena_};            // by ValueId: it depends on the contents of an input that has axes
  Vec<bool> is_lost_{arena_};           // by ValueId: it follows a pin
  Vec<Lane> found_lanes_{arena_};       // the current node's ways
  Vec<Place> found_places_{arena_};     // for each of those, one for each operand
  bool has_pin_ = false;
};

}  // namespace symshape::detail
