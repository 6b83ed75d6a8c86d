#include "fold/repair/places.hpp"

#include <algorithm>

namespace symshape::detail {
namespace {

constexpr size_t most_ways = 32;  // of one node

Value operand_of(Node node, size_t index) {
  const size_t inputs = node.inputs().size();
  return index < inputs ? node.inputs()[index] : node.outputs()[index - inputs];
}

size_t operand_count(Node node) { return node.inputs().size() + node.outputs().size(); }

}  // namespace

bool SamplePlaces::solve(std::span<const FreedDim> inputs) {
  const size_t values = model_.value_count();
  if (!candidates_of_.resize(values) || !is_fed_.resize(values) || !is_lost_.resize(values) ||
      !ways_of_.resize(model_.node_count()))
    return false;
  const Graph graph = model_.graph();
  for (const Value input : graph.inputs()) is_fed_[input.index()] = !input.initializer() && !dims_of(input).empty();
  for (const FreedDim& input : inputs) {
    const Value value = model_.value(input.input);
    if (has_samples(value)) give_up({}, "an input has it twice");
    if (input.axis < dims_of(value).size()) add_candidate(value, {static_cast<int32_t>(input.axis), one_});
  }
  for (const Node node : graph.nodes()) {
    if (arena_.failed()) return false;
    visit(node);
  }
  if (has_pin_ || arena_.failed()) return false;

  constexpr std::string_view no_agreement = "needs the samples on another axis than other nodes do";
  for (const Node node : graph.nodes()) {
    if (!has_pin_ && !strike_unsupported(node)) give_up(node, no_agreement);
  }
  if (has_pin_) return false;
  for (const Value output : graph.outputs()) {
    if (!choose_for_output(output)) return false;
  }
  for (const Node node : graph.nodes()) {
    for (const Value output : node.outputs()) {
      if (!has_pin_ && has_samples(output) && !keep_only(output, preferred(output))) give_up(node, no_agreement);
    }
  }
  return !has_pin_ && !arena_.failed();
}

Place SamplePlaces::place_of(Value value) const {
  const uint32_t candidate = has_samples(value) ? preferred(value) : none;
  return candidate == none ? Place() : candidates_[candidate].place;
}

const Lane* SamplePlaces::lane_of(Node node) const {
  for (uint32_t i = ways_of_[node.index()].first; i < ways_of_[node.index()].end; ++i) {
    if (ways_[i].is_alive && !ways_[i].lane.axes.empty()) return &ways_[i].lane;
  }
  return nullptr;
}

bool SamplePlaces::needs_copies(Node node, const Lane& lane, size_t input) const {
  const Value value = node.inputs()[input];
  if (lane.axes[input] == Lane::absent || has_samples(value)) return false;
  if (lane.kind == Lane::Kind::indexed) return input != 1;
  return lane.kind != Lane::Kind::broadcast || !dims_of(value)[static_cast<size_t>(lane.axes[input])].is(1);
}

std::span<const Expr> SamplePlaces::dims_of(Value value) const {
  const TypeNode* type = value ? results_.type_of(value.index()) : nullptr;
  return type ? type->dims : std::span<const Expr>();
}

bool SamplePlaces::reads(Node node, size_t input) const {
  const OperatorTraits traits = results_.traits_of(results_.model.nodes[node.index()].op);
  return node.inputs()[input] && !traits.has(input == 0 ? OperatorTraits::reads_shape : OperatorTraits::reads_type);
}

uint32_t SamplePlaces::find_candidate(Value value, Place place) const {
  for (uint32_t i = candidates_of_[value.index()].first; i < candidates_of_[value.index()].end; ++i) {
    if (candidates_[i].place == place) return i;
  }
  return none;
}

// A value's candidates are added one after the other.
void SamplePlaces::add_candidate(Value value, Place place) {
  IdRange& range = candidates_of_[value.index()];
  if (find_candidate(value, place) != none || !candidates_.push_back({place})) return;
  if (range.end == 0) range.first = static_cast<uint32_t>(candidates_.size() - 1);
  range.end = static_cast<uint32_t>(candidates_.size());
}

void SamplePlaces::visit(Node node) {
  std::optional<size_t> first;
  bool is_fed = false;
  bool is_lost = false;
  bool captures = false;
  for (size_t i = node.inputs().size(); i-- > 0;) {
    if (!reads(node, i)) continue;
    if (has_samples(node.inputs()[i])) first = i;
    is_fed = is_fed || is_fed_[node.inputs()[i].index()];
    is_lost = is_lost || is_lost_[node.inputs()[i].index()];
  }
  for_each_inner_use(results_.model, node.index(), [&](ValueId id) {
    captures = captures || (id != none && has_samples(model_.value(id)));
    is_fed = is_fed || (id != none && is_fed_[id]);
  });
  for (const Value output : node.outputs()) {
    if (output) is_fed_[output.index()] = is_fed;
    if (output) is_lost_[output.index()] = is_lost && !first;
  }
  if (captures) return give_up(node, "has the samples in a subgraph, where the repair does not look");
  if (!first) return;

  found_lanes_.clear();
  found_places_.clear();
  const bool is_view = is_listed(built_in_name(results_, node), " Reshape Flatten ");
  Vec<Lane> lanes(arena_);
  find_lanes(results_, node, lanes);
  if (arena_.failed()) return;
  const IdRange range = candidates_of_[node.inputs()[*first].index()];
  for (uint32_t i = range.first; i < range.end && found_lanes_.size() < most_ways; ++i) {
    if (is_view && !has_samples(node.inputs()[1])) find_view_ways(node, candidates_[i].place);
    for (const Lane& lane : lanes) find_lane_way(node, lane, *first, candidates_[i].place);
  }
  if (found_lanes_.empty()) {
    return give_up(node, lanes.empty() && !is_view ? "is not known to keep the samples apart"
                                                   : "would mix the samples, or drop all but one");
  }
  if (!arena_.failed()) add_ways(node);
}

// The samples keep their place in the row-major order.
void SamplePlaces::find_view_ways(Node node, Place from) {
  Expr before = from.outer;
  for (const Expr dim : dims_of(node.inputs()[0]).first(from.index())) before = before * dim;
  const std::span<const Expr> dims = dims_of(node.outputs()[0]);
  const int64_t cut = node.attribute("axis").integer(1);
  const bool is_in_rows = from.axis < (cut < 0 ? cut + std::ssize(dims_of(node.inputs()[0])) : cut);
  Expr passed = one_;
  for (size_t axis = 0; axis < dims.size(); passed = passed * dims[axis++]) {
    if (node.op_type() == "Flatten" && is_in_rows != (axis == 0)) continue;
    const Expr outer = before == passed ? one_ : algebra_.exact_quotient(before, passed);
    if (!outer.known() || (!outer.is(1) && !algebra_.exact_quotient(dims[axis], outer).known())) continue;
    found_lanes_.push_back({});
    found_places_.push_back(from);
    for (size_t i = 1; i < node.inputs().size(); ++i) found_places_.push_back({});
    found_places_.push_back({static_cast<int32_t>(axis), algebra_.polish(outer)});
  }
}

Place SamplePlaces::place_on_lane(Node node, const Lane& lane, size_t operand, Expr outer) const {
  Place place{lane.axes[operand], outer};
  if (place.exists() && lane.kind == Lane::Kind::end_to_end)
    place.outer = dims_of(operand_of(node, operand))[place.index()];
  return place;
}

void SamplePlaces::find_lane_way(Node node, const Lane& lane, size_t first, Place from) {
  if (lane.axes[first] != from.axis || (lane.kind == Lane::Kind::indexed && !from.outer.is(1))) return;
  // Indices into a table that all samples share need nothing.
  if (lane.kind == Lane::Kind::indexed && first != 0 && node.op_type() != "ScatterND") return;
  const Expr size = dims_of(node.inputs()[first])[from.index()];
  const bool has_one_size = lane.kind == Lane::Kind::exact || lane.kind == Lane::Kind::broadcast;
  const auto fits = [&](size_t i) {
    const Value value = operand_of(node, i);
    const Place place = place_on_lane(node, lane, i, from.outer);
    const bool is_input = i < node.inputs().size();
    if (!value || (is_input && !reads(node, i))) return true;
    if (!is_input && !place.exists())
      return node.op_type() == "ZipMap" || (node.op_type() == "DynamicQuantizeLinear" && value != node.outputs()[0]);
    if (is_input && has_samples(value)) {
      if (find_candidate(value, place) == none) return false;
    } else if (is_input) {
      if (!needs_copies(node, lane, i)) return true;
      // An input that was not freed is the caller's mistake, and a sample's own constant cannot be made up.
      if (is_fed_[value.index()] && !is_lost_[value.index()]) return false;
      if (lane.kind == Lane::Kind::end_to_end || !from.outer.is(1)) return false;
    }
    const Expr own = dims_of(value)[place.index()];
    return !has_one_size || own == size || algebra_.proves(equal(own, size));
  };
  for (size_t i = 0; i < operand_count(node); ++i) {
    if (!fits(i)) return;
  }
  found_lanes_.push_back(lane);
  for (size_t i = 0; i < operand_count(node); ++i) {
    const Value value = operand_of(node, i);
    const bool takes_part = value && (i >= node.inputs().size() || (has_samples(value) && reads(node, i)));
    found_places_.push_back(takes_part ? place_on_lane(node, lane, i, from.outer) : Place());
  }
}

void SamplePlaces::add_ways(Node node) {
  const size_t width = operand_count(node);
  for (size_t i = node.inputs().size(); i < width; ++i) {
    for (size_t way = 0; way < found_lanes_.size(); ++way) {
      if (const Place place = found_places_[way * width + i]; place.exists()) add_candidate(operand_of(node, i), place);
    }
  }
  ways_of_[node.index()].first = static_cast<uint32_t>(ways_.size());
  for (size_t way = 0; way < found_lanes_.size() && !arena_.failed(); ++way) {
    const auto first_use = static_cast<uint32_t>(uses_.size());
    for (size_t i = 0; i < width; ++i) {
      const Place place = found_places_[way * width + i];
      const uint32_t candidate = place.exists() ? find_candidate(operand_of(node, i), place) : none;
      if (candidate == none) continue;
      uint32_t& last = candidates_[candidate].last_use;
      if (uses_.push_back({static_cast<uint32_t>(ways_.size()), candidate, last}))
        last = static_cast<uint32_t>(uses_.size() - 1);
    }
    ways_.push_back({node.index(), found_lanes_[way], {first_use, static_cast<uint32_t>(uses_.size())}});
  }
  ways_of_[node.index()].end = static_cast<uint32_t>(ways_.size());
}

// To find the later pins too, a leading 1 in a result is taken for the samples.
void SamplePlaces::give_up(Node node, std::string_view why) {
  note_pin(data_, dim_.name, node, why);
  has_pin_ = true;
  for (const Value output : node.outputs()) {
    if (!output || has_samples(output)) continue;
    is_lost_[output.index()] = true;
    if (dims_of(output).size() > 1 && dims_of(output)[0].is(1)) add_candidate(output, {0, one_});
  }
}

bool SamplePlaces::strike_unsupported(Node node) {
  for (size_t i = 0; i < node.inputs().size(); ++i) {
    if (!reads(node, i)) continue;
    const IdRange range = candidates_of_[node.inputs()[i].index()];
    for (uint32_t candidate = range.first; candidate < range.end; ++candidate) {
      if (!is_supported(node.index(), candidate) && !strike(candidate)) return false;
    }
  }
  return true;
}

bool SamplePlaces::is_supported(NodeId node, uint32_t candidate) const {
  for (uint32_t i = ways_of_[node].first; i < ways_of_[node].end; ++i) {
    for (uint32_t use = ways_[i].uses.first; use < ways_[i].uses.end && ways_[i].is_alive; ++use) {
      if (uses_[use].candidate == candidate) return true;
    }
  }
  return false;
}

bool SamplePlaces::keep_only(Value value, uint32_t kept) {
  const IdRange range = candidates_of_[value.index()];
  for (uint32_t candidate = range.first; candidate < range.end; ++candidate) {
    if (candidate != kept && !strike(candidate)) return false;
  }
  return true;
}

// With all that follows from it. False if a node is left without a way.
bool SamplePlaces::strike(uint32_t candidate) {
  Vec<uint32_t> struck(arena_);
  if (std::exchange(candidates_[candidate].is_alive, false)) struck.push_back(candidate);
  while (!struck.empty()) {
    const uint32_t last_use = candidates_[struck.back()].last_use;
    struck.pop_back();
    for (uint32_t use = last_use; use != none; use = uses_[use].earlier) {
      Way& way = ways_[uses_[use].way];
      if (!std::exchange(way.is_alive, false)) continue;
      const IdRange all = ways_of_[way.node];
      if (std::ranges::none_of(ways_.view().subspan(all.first, all.end - all.first), &Way::is_alive)) return false;
      for (uint32_t other = way.uses.first; other < way.uses.end; ++other) {
        const uint32_t partner = uses_[other].candidate;
        if (!candidates_[partner].is_alive || is_supported(way.node, partner)) continue;
        candidates_[partner].is_alive = false;
        struck.push_back(partner);
      }
    }
  }
  return true;
}

// Inside the model any place will do. In an output the caller sees it, so there must be one that is sensible.
bool SamplePlaces::choose_for_output(Value output) {
  Text why(arena_);
  why << "gives the output '" << abridged(output.name()) << "', ";
  if (!has_samples(output)) {
    if (!is_fed_[output.index()]) give_up(output.producer(), (why << "which may have lost its samples").view());
    return true;
  }
  const uint32_t best = preferred(output);
  const IdRange range = candidates_of_[output.index()];
  for (uint32_t i = range.first; i < range.end; ++i) {
    if (i == best || !candidates_[i].is_alive) continue;
    if (is_alone(output, candidates_[i].place) != is_alone(output, candidates_[best].place)) continue;
    give_up(output.producer(), (why << "in which the samples fit on several axes").view());
    return true;
  }
  if (keep_only(output, best)) return true;
  give_up(output.producer(), (why << "whose axis for the samples does not suit other nodes").view());
  return false;
}

// The first that has an axis to itself, or else the first.
uint32_t SamplePlaces::preferred(Value value) const {
  uint32_t first = none;
  for (uint32_t i = candidates_of_[value.index()].first; i < candidates_of_[value.index()].end; ++i) {
    if (!candidates_[i].is_alive) continue;
    if (is_alone(value, candidates_[i].place)) return i;
    if (first == none) first = i;
  }
  return first;
}

}  // namespace symshape::detail
