// Inference records nothing for this. A dim is traced back through the inputs that hold the same formula; a node that
// has no such input made the formula, from those that share its symbols.
#include "symshape/explain.hpp"

#include "symbol_index.hpp"
#include "timeline.hpp"

namespace symshape::detail {
namespace {

constexpr size_t most_formula_sources = 8;

bool has_word(std::string_view name, std::string_view word) { return name.find(word) != name.npos; }

// An output's dim follows from the same axis of the inputs, so an equal size on another axis is a coincidence.
bool keeps_its_axes(std::string_view op) {
  constexpr std::string_view others[] = {"Concat", "Pad", "Resize", "Slice", "Split", "Tile", "TopK", "Upsample"};
  for (const std::string_view other : others) {
    if (op == other) return true;
  }
  return has_word(op, "Conv") || has_word(op, "Pool");
}

// Likewise for an equal size in the first input, on the axis that the weights decide.
bool is_decided_by_weights(std::string_view op, size_t axis, size_t rank) {
  return has_word(op, "Conv") ? axis == 1 : (has_word(op, "MatMul") || has_word(op, "Gemm")) && axis + 1 == rank;
}

class DimTracer {
 public:
  DimTracer(Results& results, std::span<Derivation> buffer)
      : results_(results), arena_(results.arena.remaining()), buffer_(buffer) {}

  Result<Explanation> trace(ValueId value, size_t axis) {
    const Algebra::Mark mark = algebra_.mark();
    results_.restore_facts();
    const Expr dim = results_.final_types[value]->dims[axis];
    add_opaque_symbols(dim);
    enqueue({value, false, axis, polished(dim)});
    for (size_t next = 0; next < queue_.size() && is_complete_ && !arena_.failed(); ++next) visit(queue_[next]);
    algebra_.roll_back(mark);
    sort_steps();
    if (const Status status = status_of(arena_, results_); !status.ok()) return status;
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

  Expr polished(Expr formula) const { return formula.constant() ? formula : algebra_.polish(formula); }

  std::span<const Element> elements_of(ValueId value) const {
    const Contents* contents = results_.values[value]->contents;
    return contents ? contents->elements : std::span<const Element>();
  }

  void add_step(const Derivation& step) {
    is_complete_ = count_ < buffer_.size();
    if (is_complete_) buffer_[count_++] = step;
  }

  void add_opaque_symbols(Expr dim) {
    Vec<SymbolId> symbols(arena_);
    algebra_.collect_symbols(dim, symbols);
    for (const SymbolId id : symbols) {
      const Symbol* symbol = id < results_.input_symbol_count ? nullptr : index_.find(id);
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
    const Expr formula = place.is_element ? place.formula : results_.final_types[place.value]->dims[place.position];
    add_step({place.is_element ? Derivation::Kind::element : Derivation::Kind::dim, formula, value.producer(), value,
              place.position});
    follow_ingredients(place.formula);
  }

  void list_sources(const Place& place) {
    sources_.clear();
    const ValueRecord& value = model_.values[place.value];
    const NodeId node = value.producer != none ? value.producer : model_.graphs[value.graph].owner;
    if (node == none || value.initializer) return;
    const NodeRecord& record = model_.nodes[node];
    const std::string_view op = model_.operators[record.op].name;
    if (value.producer != none) {
      for (const AttributeId attribute : model_.attributes_of(record)) {
        for (const GraphId graph : model_.attributes[attribute].graphs()) {
          for (const ValueId output : model_.graphs[graph].outputs) add_sources(place, op, output);
        }
      }
    }
    std::span<const ValueId> inputs = model_.inputs_of(record);
    if (inputs.empty()) return;
    if (!place.is_element &&
        is_decided_by_weights(op, place.position, results_.final_types[place.value]->dims.size())) {
      for (const ValueId input : inputs.subspan(1)) add_weight_source(op, input);
      return;
    }
    if (has_word(op, "Conv")) inputs = inputs.first(1);
    for (const ValueId input : inputs) add_sources(place, op, input);
  }

  void add_weight_source(std::string_view op, ValueId input) {
    if (input == none || !results_.final_types[input]) return;
    const std::span<const Expr> dims = results_.final_types[input]->dims;
    if (dims.size() < 2) return;
    const size_t likeliest = has_word(op, "ConvTranspose") ? 1 : has_word(op, "MatMul") ? dims.size() - 1 : 0;
    for (size_t axis = 0; axis < dims.size(); ++axis) {
      sources_.push_back({{input, false, axis, polished(dims[axis])}, axis == likeliest});
    }
  }

  void add_sources(const Place& traced, std::string_view op, ValueId input) {
    if (input == none || !results_.final_types[input]) return;
    const size_t rank = results_.final_types[traced.value]->dims.size();
    const std::span<const Element> elements = elements_of(input);
    const size_t aligned_count = traced.is_element ? elements_of(traced.value).size() : rank;
    // A constant operand, such as a pad or an axis, may equal a constant dim by chance.
    const bool takes_shape = op == "Reshape" || op == "Expand" || op == "ConstantOfShape" || op == "Resize";
    for (size_t i = 0; i < elements.size(); ++i) {
      const Expr element = elements[i].integer;
      const bool is_aligned = elements.size() == aligned_count && i == traced.position;
      if (!element.known() || (element.constant() && !traced.is_element && !(takes_shape && is_aligned))) continue;
      if (is_aligned || op != "Reshape" || traced.is_element)
        sources_.push_back({{input, true, i, polished(element)}, is_aligned});
    }
    if (traced.is_element && op != "Shape" && op != "Size" && (traced.formula.constant() || !elements.empty())) return;
    const std::span<const Expr> dims = results_.final_types[input]->dims;
    for (size_t axis = 0; axis < dims.size(); ++axis) {
      const bool is_aligned = dims.size() == aligned_count && axis == traced.position && op != "Reshape";
      if (is_aligned || !keeps_its_axes(op))
        sources_.push_back({{input, false, axis, polished(dims[axis])}, is_aligned});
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
      const Value value = step.value ? step.value : step.node.outputs()[0];
      return std::pair(value ? order[value.index()] : 0, step.position);
    };
    // They were found from the last to the first, so reversing them leaves little to do.
    for (size_t i = 0; i < count_ / 2; ++i) std::swap(buffer_[i], buffer_[count_ - 1 - i]);
    for (size_t i = 1; i < count_; ++i) {
      for (size_t j = i; j > 0 && time_of(buffer_[j]) < time_of(buffer_[j - 1]); --j)
        std::swap(buffer_[j], buffer_[j - 1]);
    }
  }

  Results& results_;
  const ModelData& model_ = results_.model;
  Algebra& algebra_ = results_.algebra;
  Arena arena_;
  SymbolIndex index_{arena_, results_};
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
