// Inference records nothing for this. A dim is traced back through the inputs that hold the same formula; a node that
// has no such input made the formula, from those that share its symbols.
#include "symshape/explain.hpp"

#include "analysis/axis_origin.hpp"
#include "analysis/timeline.hpp"

namespace symshape::detail {
namespace {

constexpr size_t most_formula_sources = 8;

class DimTracer {
 public:
  DimTracer(const Results& results, std::span<Derivation> buffer)
      : results_(results), arena_(results.arena.remaining()), buffer_(buffer) {}

  Result<Explanation> trace(ValueId value, size_t axis) {
    const Expr dim = results_.type_of(value)->dims[axis];
    add_opaque_symbols(dim);
    enqueue(dim_of(value, axis));
    for (size_t next = 0; next < queue_.size() && is_complete_ && !arena_.failed(); ++next) visit(queue_[next]);
    sort_steps();
    if (const Status status = results_.memory_status(arena_); !status.ok()) return status;
    return Explanation{buffer_.first(count_), is_complete_};
  }

 private:
  struct Place {
    ValueId value = none;
    bool is_element = false;
    size_t position = 0;
    Expr formula;
  };
  /// A place among a node's inputs.
  struct Source {
    Place place;
    bool is_aligned = false;  // its position corresponds to that of the traced place
  };

  // The inputs alone keep their symbols where a requirement has replaced those everywhere else.
  Place dim_of(ValueId value, size_t axis) const {
    const Expr dim = results_.type_of(value)->dims[axis];
    const SymbolId symbol = algebra_.as_symbol(dim).value_or(none);
    return {value, false, axis, symbol < results_.input_symbol_count ? results_.input_sizes[symbol] : dim};
  }

  void add_step(const Derivation& step) {
    is_complete_ = count_ < buffer_.size();
    if (is_complete_) buffer_[count_++] = step;
  }

  void add_opaque_symbols(Expr dim) {
    Vec<SymbolId> symbols(arena_);
    algebra_.collect_symbols(dim, symbols);
    for (const SymbolId id : symbols) {
      const Symbol* symbol = id < results_.input_symbol_count ? nullptr : results_.find_symbol(id);
      if (symbol) add_step({Derivation::Kind::opaque, symbol->expr, symbol->node, {}, 0, symbol});
    }
  }

  void enqueue(const Place& place) {
    const uint64_t hash = mix(mix(uint64_t{place.value}, place.formula.node()), uint64_t{place.is_element});
    const auto is_same = [&](uint32_t index) {
      const Place& other = queue_[index];
      return other.value == place.value && other.formula == place.formula && other.is_element == place.is_element;
    };
    if (seen_.find(hash, is_same) || !queue_.push_back(place)) return;
    seen_.insert(hash, static_cast<uint32_t>(queue_.size() - 1));
  }

  void visit(Place place) {
    if (!place.formula.is_closed() && algebra_.as_symbol(place.formula)) return;
    list_sources(place);
    const Source* holder = nullptr;
    for (const Source& source : sources_) {
      if (source.place.formula == place.formula && (!holder || source.is_aligned > holder->is_aligned))
        holder = &source;
    }
    if (holder) {
      enqueue(holder->place);
      return;
    }
    const Value value(&model_, place.value);
    const Expr formula = place.is_element ? place.formula : results_.type_of(place.value)->dims[place.position];
    if (formula != place.formula) add_pin(place, formula);
    add_step({place.is_element ? Derivation::Kind::element : Derivation::Kind::dim, formula, value.producer(), value,
              place.position});
    follow_ingredients(place.formula);
  }

  // Of the equalities that mention the input's symbol, one that mentions no other is the likeliest to have pinned it.
  void add_pin(const Place& place, Expr symbol) {
    const Requirement* pinning = nullptr;
    for (const Check& check : results_.checks) {
      if (!check.requirement || check.clause.size() != 1 || check.clause[0].kind != Relation::Kind::zero) continue;
      Vec<SymbolId> symbols(arena_);
      algebra_.collect_symbols(check.clause[0].value, symbols);
      const bool mentions = symbols.contains(algebra_.as_symbol(symbol).value_or(none));
      if (mentions && (!pinning || symbols.size() == 1)) pinning = check.requirement;
    }
    if (!pinning) return;
    add_step({Derivation::Kind::pinned, place.formula, pinning->nodes[0], Value(&model_, place.value), place.position});
  }

  void list_sources(const Place& place) {
    sources_.clear();
    const ValueRecord& value = model_.values[place.value];
    const NodeId node = value.producer != none ? value.producer : model_.graphs[value.graph].owner;
    if (node == none || value.initializer) return;
    const NodeRecord& record = model_.nodes[node];
    const size_t rank = results_.type_of(place.value)->dims.size();
    if (const auto origin = place.is_element ? std::nullopt : origin_of_axis(results_, node, place.position, rank)) {
      if (origin->input != none) sources_.push_back({dim_of(origin->input, origin->axis), true});
      return;
    }
    const OperatorTraits traits = results_.traits_of(record.op);
    if (value.producer != none) {
      model_.for_each_subgraph(record, [&](GraphId graph) {
        for (const ValueId output : model_.graphs[graph].outputs) add_sources(place, traits, output);
      });
    }
    for (const ValueId input : model_.inputs_of(record)) add_sources(place, traits, input);
  }

  void add_sources(const Place& traced, const OperatorTraits& traits, ValueId input) {
    if (input == none || !results_.type_of(input)) return;
    const bool regroups = traits.axes == AxisFlow::regrouped;
    const std::span<const Expr> elements = results_.elements_of(input);
    const size_t aligned_count =
        traced.is_element ? results_.elements_of(traced.value).size() : results_.type_of(traced.value)->dims.size();
    for (size_t i = 0; i < elements.size(); ++i) {
      const bool is_aligned = elements.size() == aligned_count && i == traced.position;
      // A constant operand, such as a pad or an axis, may equal a constant dim by chance.
      const bool may_be_dim = !elements[i].constant() || (traits.has(OperatorTraits::takes_shape) && is_aligned);
      if (elements[i].known() && (traced.is_element || (may_be_dim && (is_aligned || !regroups)))) {
        sources_.push_back({{input, true, i, elements[i]}, is_aligned});
      }
    }
    const bool reads_dims = !traced.is_element || traits.has(OperatorTraits::reads_shape);
    if (!reads_dims && (traced.formula.constant() || !elements.empty())) return;
    const size_t rank = results_.type_of(input)->dims.size();
    for (size_t axis = 0; axis < rank; ++axis) {
      const bool is_aligned = rank == aligned_count && axis == traced.position && !regroups;
      if (is_aligned || traits.axes != AxisFlow::in_place) sources_.push_back({dim_of(input, axis), is_aligned});
    }
  }

  // The aligned sources are enough if they hold all of the formula's symbols.
  void follow_ingredients(Expr formula) {
    Vec<SymbolId> wanted(arena_);
    algebra_.collect_symbols(formula, wanted);
    Vec<SymbolId> covered(arena_);
    Vec<Expr> followed(arena_);
    for (const bool aligned : {true, false}) {
      for (const Source& source : sources_) {
        const Expr part = source.place.formula;
        if (source.is_aligned != aligned || followed.size() == most_formula_sources || followed.contains(part))
          continue;
        const bool is_static = wanted.empty() && part.constant() && !source.place.is_element;
        if (!is_static && !shares_symbols(part, wanted, covered)) continue;
        followed.push_back(part);
        enqueue(source.place);
      }
      if (covered.size() == wanted.size()) return;
    }
  }

  bool shares_symbols(Expr part, const Vec<SymbolId>& wanted, Vec<SymbolId>& covered) {
    Vec<SymbolId> own(arena_);
    algebra_.collect_symbols(part, own);
    bool shares = false;
    for (const SymbolId id : own) {
      shares |= wanted.contains(id);
      if (wanted.contains(id) && !covered.contains(id)) covered.push_back(id);
    }
    return shares;
  }

  void sort_steps() {
    const Timeline timeline(arena_, model_);
    Vec<uint32_t> order(arena_);
    if (!order.resize(model_.values.size()) || arena_.failed()) return;
    for (uint32_t i = 0; i < timeline.values.size(); ++i) order[timeline.values[i]] = i;
    const auto time_of = [&](const Derivation& step) {
      Value value = step.value;
      for (size_t i = 0; !value && i < step.node.outputs().size(); ++i) value = step.node.outputs()[i];
      return std::pair(value ? order[value.index()] : 0, step.position);
    };
    // They were found from the last to the first, so reversing them leaves little to do.
    for (size_t i = 0; i < count_ / 2; ++i) std::swap(buffer_[i], buffer_[count_ - 1 - i]);
    for (size_t i = 1; i < count_; ++i) {
      for (size_t j = i; j > 0 && time_of(buffer_[j]) < time_of(buffer_[j - 1]); --j)
        std::swap(buffer_[j], buffer_[j - 1]);
    }
  }

  const Results& results_;
  const ModelData& model_ = results_.model;
  const Algebra& algebra_ = results_.algebra;
  Arena arena_;
  Vec<Place> queue_{arena_};
  HashTable<uint32_t> seen_{arena_};  // indices into the queue
  Vec<Source> sources_{arena_};       // of the place that is being visited
  std::span<Derivation> buffer_;
  size_t count_ = 0;
  bool is_complete_ = true;
};

}  // namespace
}  // namespace symshape::detail

namespace symshape {

Result<Explanation> explain(const Inference& inference, Value value, size_t axis, std::span<Derivation> buffer) {
  if (axis >= inference.type_of(value).dims().size()) {
    return Status(Code::invalid_argument, {"'", value.name(), "' has no known axis ", detail::Decimal(axis)});
  }
  return detail::DimTracer(inference.results(), buffer).trace(value.index(), axis);
}

}  // namespace symshape
