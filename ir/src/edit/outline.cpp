// A mark is a field of a TensorProto that ONNX does not have. It holds the offset and the size of the fields of the
// source that it stands for. A field of that number in the source is itself replaced by a mark, so an outline holds no
// marks but true ones.
#include "symshape/detail/outline.hpp"

#include "edit/rope.hpp"
#include "model/tensor_header.hpp"
#include "wire/value_fields.hpp"
#include "wire/wire_reader.hpp"

namespace symshape::detail {
namespace {

constexpr uint32_t mark_field = 29555;

bool holds_elements(uint32_t number) {
  namespace field = fields::tensor;
  return number == field::raw_data || number == field::float_data || number == field::int32_data ||
         number == field::string_data || number == field::int64_data || number == field::double_data ||
         number == field::uint64_data;
}

/// Copies a model but for its tensors, in which it either sets marks or fills them.
class TensorSwapper {
 public:
  TensorSwapper(const ModelData& model, bool (*is_needed)(const TensorRecord&), Arena& scratch)
      : model_(model), is_needed_(is_needed), scratch_(scratch) {}
  TensorSwapper(const ModelData& outline, const ModelData& source, Arena& scratch)
      : model_(outline), source_(&source), scratch_(scratch) {}

  template <typename Destination>
  Status write(Destination& destination) {
    NodeId main_nodes = model_.layouts[main_graph].nodes.first;
    FunctionId functions = 0;
    put_fields(model_.bytes, [&](const wire::Reader& in) {
      if (in.key() == wire::delimited(fields::model::graph)) return put_graph(in, main_nodes);
      return in.key() == wire::delimited(fields::model::functions) && put_function(in, model_.functions[functions++]);
    });
    if (has_stray_mark_) return {Code::invalid_argument, {"the outline was not made from this model"}};
    return out_.write(destination);
  }

 private:
  // Copies each field for which `put` returns false, and whatever follows a fault.
  void put_fields(std::string_view message, const auto& put) {
    const char* copied = message.data();
    for (wire::Reader in(message); in.next_inline(); copied = in.envelope().end()) {
      if (!put(in)) out_.add(in.whole());
    }
    out_.add({copied, message.data() + message.size()});
  }

  bool put_message(const wire::Reader& field, const auto& put) {
    const Rope::Opened opened = out_.open();
    put_fields(field.payload(), put);
    out_.close(opened, field.field(), field.envelope());
    return true;
  }

  bool put_function(const wire::Reader& field, const FunctionRecord& function) {
    NodeId nodes = model_.layouts[function.body].nodes.first;
    size_t defaults = 0;
    return put_message(field, [&](const wire::Reader& in) {
      if (in.key() == wire::delimited(fields::function::node)) return put_node(in, model_.nodes[nodes++]);
      return in.key() == wire::delimited(fields::function::attribute_proto) &&
             put_attribute(in, model_.attributes[function.defaults[defaults++]], false);
    });
  }

  bool put_graph(const wire::Reader& field, NodeId& nodes) {
    return put_message(field, [&](const wire::Reader& in) {
      if (in.key() == wire::delimited(fields::graph::node)) return put_node(in, model_.nodes[nodes++]);
      const bool sparse = in.key() == wire::delimited(fields::graph::sparse_initializer);
      if (!sparse && in.key() != wire::delimited(fields::graph::initializer)) return false;
      wire::Fault fault;
      std::string_view name;
      return put_tensor(in, sparse,
                        !source_ && is_dropped(read_tensor_header(in.payload(), sparse, dims_, fault, name)));
    });
  }

  bool put_node(const wire::Reader& field, const NodeRecord& node) {
    bool may_hold_tensors = false;
    for (const AttributeId id : model_.attributes_of(node)) {
      const AttributeRecord& attribute = model_.attributes[id];
      may_hold_tensors |= !attribute.graphs().empty() || !tensors_in(attribute).empty();
    }
    if (!may_hold_tensors) return false;
    const OperatorRecord& op = model_.operators[node.op];
    const bool is_constant = op.domain.empty() && op.name == "Constant";
    size_t attributes = 0;
    return put_message(field, [&](const wire::Reader& in) {
      return in.key() == wire::delimited(fields::node::attribute) &&
             put_attribute(in, model_.attributes[model_.attributes_of(node)[attributes++]], is_constant);
    });
  }

  static std::span<const TensorRecord> tensors_in(const AttributeRecord& attribute) {
    return attribute.tensors().empty() ? attribute.sparse_tensors() : attribute.tensors();
  }

  // The fields of a singular kind are parts of one item.
  bool put_attribute(const wire::Reader& field, const AttributeRecord& attribute, bool is_constant) {
    const std::span<const GraphId> graphs = attribute.graphs();
    const std::span<const TensorRecord> tensors = tensors_in(attribute);
    if (graphs.empty() && tensors.empty()) return false;
    size_t parts = 0;
    NodeId nodes = none;
    return put_message(field, [&](const wire::Reader& in) {
      if (in.key() != wire::delimited(value_field(attribute.kind))) return false;
      const bool continues = holds_one_item(attribute.kind) && parts > 0;
      const size_t item = continues ? 0 : parts++;
      if (graphs.empty()) return put_tensor(in, attribute.tensors().empty(), is_constant && is_dropped(tensors[item]));
      if (!continues) nodes = model_.layouts[graphs[item]].nodes.first;
      return put_graph(in, nodes);
    });
  }

  bool is_dropped(const TensorRecord& tensor) const {
    return !source_ && !scratch_.failed() && tensor.storage != TensorRecord::Storage::external && !is_needed_(tensor);
  }

  bool put_tensor(const wire::Reader& field, bool sparse, bool drops_elements) {
    if (sparse) {
      return put_message(field, [&](const wire::Reader& in) {
        return (in.key() == wire::delimited(fields::sparse_tensor::values) ||
                in.key() == wire::delimited(fields::sparse_tensor::indices)) &&
               put_tensor(in, false, drops_elements);
      });
    }
    return put_message(field, [&](const wire::Reader& in) {
      const bool is_mark = in.key() == wire::delimited(mark_field);
      if (source_) return is_mark && fill(in.payload());
      return (is_mark || (drops_elements && holds_elements(in.field()))) && mark(in.whole());
    });
  }

  // Fields that follow each other, as the elements do that are not packed, share a mark.
  bool mark(std::string_view fields) {
    if (!last_mark_ || marked_.data() + marked_.size() != fields.data()) {
      last_mark_ = static_cast<char*>(scratch_.allocate(mark_size));
      if (!last_mark_) return true;
      out_.add_string(mark_field, {last_mark_, mark_size});
      marked_ = {};
    }
    wire::stretch_over(marked_, fields);
    char* const size = wire::put_fixed(last_mark_, static_cast<uint64_t>(marked_.data() - model_.bytes.data()), 8);
    wire::put_fixed(size, marked_.size(), 8);
    return true;
  }

  bool fill(std::string_view mark) {
    const std::string_view bytes = source_->bytes;
    uint64_t offset = 0;
    uint64_t size = 0;
    wire::Numbers numbers(mark, wire::Type::fixed64, nullptr);
    if (mark.size() == mark_size && numbers.next(offset) && numbers.next(size) && offset <= bytes.size() &&
        size <= bytes.size() - offset) {
      out_.add(slice(bytes, static_cast<size_t>(offset), static_cast<size_t>(size)));
    } else {
      has_stray_mark_ = true;
    }
    return true;
  }

  static constexpr size_t mark_size = 16;

  const ModelData& model_;
  const ModelData* source_ = nullptr;  // null while marks are set
  bool (*is_needed_)(const TensorRecord&) = nullptr;
  Arena& scratch_;
  Rope out_{scratch_};
  Vec<int64_t> dims_{scratch_};
  char* last_mark_ = nullptr;
  std::string_view marked_;
  bool has_stray_mark_ = false;
};

}  // namespace

Status outline_of(const ModelData& model, bool (*is_needed)(const TensorRecord& tensor), Arena& scratch, Bytes& out) {
  return TensorSwapper(model, is_needed, scratch).write(out);
}

Status write_filled(const ModelData& outline, const ModelData& source, Arena& scratch, const Sink& sink) {
  return TensorSwapper(outline, source, scratch).write(sink);
}

Status write_filled(const ModelData& outline, const ModelData& source, Arena& scratch, Bytes& out) {
  return TensorSwapper(outline, source, scratch).write(out);
}

}  // namespace symshape::detail
