// Decides which type each value gets in the written model.
#include "results/results.hpp"
#include "symshape/detail/encoder.hpp"

namespace symshape::detail {
namespace {

class Annotator {
 public:
  Annotator(const Results& results, Arena& scratch) : results_(results), model_(results.model), scratch_(scratch) {}

  template <typename Destination>
  Status write(Destination& destination) {
    if (const Status verdict = results_.verdict(); !verdict.ok()) return verdict;
    if (results_.obstacle_to_annotation) return encode(model_, {}, scratch_, destination);
    if (index_of_type_.resize(results_.types.size(), none) && type_of_value_.resize(model_.values.size())) {
      records_.reserve(results_.types.size());
      for (ValueId id = 0; id < model_.values.size(); ++id) type_of_value_[id] = annotation_of(id);
      if (results_.declarations_are_stale) keep_interfaces();
      // An input with a default may be overridden by another shape, and what it declares is the model's interface.
      for (const ValueId id : model_.graphs[main_graph].inputs) {
        if (results_.is_initialized(id)) type_of_value_[id] = Annotations::keep;
      }
      if (results_.keeps_output_names) keep_output_names();
    }
    if (scratch_.failed()) return scratch_.status();
    if (results_.arena.failed()) return results_.arena.status();
    return encode(model_, {records_, type_of_value_, type_of_output_, results_.metadata}, scratch_, destination);
  }

 private:
  const TypeNode* type_of(ValueId id) const {
    return id < results_.is_withheld.size() && results_.is_withheld[id] ? nullptr : results_.type_of(id);
  }

  uint32_t annotation_of(ValueId id) {
    const TypeNode* type = type_of(id);
    const ValueRecord& value = model_.values[id];
    if (type && type->exact && value.producer != none) return index_of(*type);
    if (value.initializer && value.initializer->storage == TensorRecord::Storage::sparse) return Annotations::keep;

    // A declaration that says more than inference can is the user's own claim. It stays, unless it may be stale.
    const bool may_be_stale = results_.declarations_are_stale && (value.producer != none || value.graph != main_graph);
    // Runtimes refuse a tensor type without an element type.
    if (!type || innermost(*type).dtype == DataType::unknown)
      return may_be_stale ? Annotations::erase : Annotations::keep;
    const bool declares_more = value.declared && value.declared->has_rank && !type->has_rank;
    return declares_more && !may_be_stale ? Annotations::keep : index_of(*type);
  }

  // ONNX's checker needs a shape on each main output, and runtimes need them on the inputs and outputs of subgraphs.
  void keep_interfaces() {
    for (GraphId graph = 0; graph < model_.graphs.size(); ++graph) {
      const GraphRecord& record = model_.graphs[graph];
      if (record.function != none) continue;
      for (const std::span<const ValueId> values : {record.inputs, record.outputs}) {
        for (const ValueId id : values) {
          if (id != none && model_.values[id].graph == graph) keep_interface(id, record);
        }
      }
    }
  }

  void keep_interface(ValueId id, const GraphRecord& graph) {
    const TypeRecord* declared = model_.values[id].declared;
    if (!declared || type_of_value_[id] == Annotations::keep) return;
    const TypeNode* type = type_of(id);
    if (!type && graph.owner != none) {
      // Other input shapes may make the sizes false. But GreedySearch, for one, reads them as if they were attributes.
      const bool may_read_sizes = !model_.operators[model_.nodes[graph.owner].op].domain.empty();
      if (may_read_sizes || !results_.inputs_are_reshaped) {
        type_of_value_[id] = Annotations::keep;
        return;
      }
    }
    const bool is_typed = type && innermost(*type).dtype != DataType::unknown;
    if (!declared->has_rank || (type && type->is_container()) || (is_typed && type->has_rank)) return;
    TypeRecord rank_alone = *declared;
    if (is_typed) rank_alone.dtype = type->dtype;
    rank_alone.dims = scratch_.make_array<DimRecord>(declared->dims.size());
    type_of_value_[id] = add(rank_alone);
  }

  uint32_t index_of(const TypeNode& type) {
    uint32_t& index = index_of_type_[type.id];
    if (index == none) index = add_record_of(type);
    return index;
  }

  // Apart, since most values have the type of an earlier one.
  SYMSHAPE_NEVER_INLINE uint32_t add_record_of(const TypeNode& type) { return add(record_of(type)); }

  uint32_t add(const TypeRecord& record) {
    return records_.push_back(record) ? static_cast<uint32_t>(records_.size() - 1) : Annotations::keep;
  }

  TypeRecord record_of(const TypeNode& type) {
    const std::span<DimRecord> dims = scratch_.make_array<DimRecord>(type.dims.size());
    for (size_t axis = 0; axis < dims.size(); ++axis) {
      const Expr dim = type.dims[axis];
      if (const std::optional<int64_t> size = dim.constant()) {
        dims[axis].size = *size;
      } else if (dim.known()) {
        dims[axis].name = dim.text();
      }
    }
    const TypeRecord* element = type.is_container() ? scratch_.make<TypeRecord>(record_of(*type.element)) : nullptr;
    return {type.kind, type.has_rank, type.dtype, dims, element};
  }

  void keep_output_names() {
    for (const ValueId id : model_.graphs[main_graph].outputs) {
      uint32_t index = type_of_value_[id];
      const TypeRecord* declared = model_.values[id].declared;
      if (index < records_.size() && declared && declared->dims.size() == records_[index].dims.size()) {
        TypeRecord record = records_[index];
        const std::span<DimRecord> dims = scratch_.copy(record.dims);
        for (size_t axis = 0; axis < dims.size(); ++axis) {
          if (is_named(declared->dims[axis])) dims[axis] = declared->dims[axis];
        }
        record.dims = dims;
        index = add(record);
      }
      type_of_output_.push_back(index);
    }
  }

  const Results& results_;
  const ModelData& model_;
  Arena& scratch_;
  Vec<TypeRecord> records_{scratch_};
  Vec<uint32_t> index_of_type_{scratch_};
  Vec<uint32_t> type_of_value_{scratch_};
  Vec<uint32_t> type_of_output_{scratch_};
};

}  // namespace

Status write_annotated(const Results& results, const Sink& sink) {
  Arena scratch(results.arena.remaining());
  return Annotator(results, scratch).write(sink);
}

Status write_annotated(const Results& results, Bytes& out) {
  Arena scratch(results.arena.remaining());
  return Annotator(results, scratch).write(out);
}

}  // namespace symshape::detail
