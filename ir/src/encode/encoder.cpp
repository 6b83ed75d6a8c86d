// Visits only the places that may change: declarations, subgraphs, the end of each graph, and metadata.
#include "symshape/detail/encoder.hpp"

#include "encode/splicer.hpp"
#include "encode/type_encoder.hpp"
#include "wire/onnx_fields.hpp"

namespace symshape::detail {
namespace {

constexpr size_t sink_buffer_size = size_t{32} << 10;

class ModelEncoder {
 public:
  ModelEncoder(const ModelData& model, const Annotations& annotations, Arena& scratch)
      : model_(model),
        annotations_(annotations),
        scratch_(scratch),
        out_(model.bytes, scratch),
        types_(model, annotations.types, scratch) {}

  uint64_t measure() {
    if (is_declared_.resize(model_.values.size())) put_model();
    return out_.measure();
  }

  Status write(const Sink& sink, std::span<char> buffer) {
    if (scratch_.failed()) return scratch_.status();
    out_.start_writing(sink, buffer);
    put_model();
    const bool written = out_.finish();
    if (scratch_.failed()) return scratch_.status();
    return written ? Status() : Status(Code::io, {"the model could not be written"});
  }

 private:
  void put_model() {
    next_metadata_ = 0;
    has_metadata_.clear();
    if (!has_metadata_.resize(annotations_.metadata.size())) return;
    put_graph(main_graph);
    const char* const end = model_.bytes.data() + model_.bytes.size();
    put_metadata_before(end);
    out_.copy_to(end);
    for (size_t i = 0; i < has_metadata_.size(); ++i) {
      if (!has_metadata_[i] && !annotations_.metadata[i].value.empty()) add_metadata(annotations_.metadata[i]);
    }
  }

  // Of the entries with a changed key, only the first that is already right stays.
  void put_metadata_before(const char* position) {
    for (; next_metadata_ < model_.metadata.size(); ++next_metadata_) {
      const MetadataRecord& old = model_.metadata[next_metadata_];
      if (old.entry.start >= position) return;
      for (size_t i = 0; i < has_metadata_.size(); ++i) {
        const MetadataChange& change = annotations_.metadata[i];
        if (change.key != old.key) continue;
        const bool stays = !has_metadata_[i] && !change.value.empty() && change.value == old.value;
        if (!stays) out_.drop({old.entry.start, old.entry.end()});
        has_metadata_[i] |= stays;
      }
    }
  }

  void add_metadata(const MetadataChange& change) {
    namespace field = fields::entry;
    out_.insert_header(fields::model::metadata_props, wire::delimited_size(field::key, change.key.size()) +
                                                          wire::delimited_size(field::value, change.value.size()));
    out_.insert_header(field::key, change.key.size());
    out_.insert(change.key);
    out_.insert_header(field::value, change.value.size());
    out_.insert(change.value);
  }

  void put_graph(GraphId id) {
    const GraphLayout& layout = model_.layouts[id];
    IdRange declarations = layout.declarations;
    IdRange subgraphs = layout.subgraphs;
    size_t outputs = 0;
    for (const Envelope& part : layout.parts) {
      if (id == main_graph) put_metadata_before(part.start);
      const size_t entered = out_.enter(part);
      for (; declarations.first < declarations.end; ++declarations.first) {
        const Declaration& declaration = model_.declarations[declarations.first];
        if (declaration.entry.start >= part.end()) break;
        if (subgraphs.first < subgraphs.end) put_nodes_before(declaration.entry.start, subgraphs);
        put_declaration(declaration, type_for(declaration, id, outputs));
        if (declaration.value != none && model_.values[declaration.value].graph == id)
          is_declared_[declaration.value] = true;
      }
      put_nodes_before(part.end(), subgraphs);
      if (&part == &layout.parts.back()) {
        out_.copy_to(part.end());
        add_value_info(layout.values);
      }
      out_.leave(part, entered);
    }
  }

  // Takes the subgraphs of those nodes off the front of the range.
  void put_nodes_before(const char* position, IdRange& subgraphs) {
    const auto next = [&]() -> const GraphLayout* {
      return subgraphs.first < subgraphs.end ? &model_.layouts[subgraphs.first] : nullptr;
    };
    while (next() && next()->node.start < position) {
      const Envelope& node = next()->node;
      const size_t entered_node = out_.enter(node);
      while (next() && next()->node.start == node.start) {
        const Envelope& attribute = next()->attribute;
        const size_t entered_attribute = out_.enter(attribute);
        while (next() && next()->attribute.start == attribute.start) put_graph(subgraphs.first++);
        out_.leave(attribute, entered_attribute);
      }
      out_.leave(node, entered_node);
    }
  }

  uint32_t type_of(ValueId value) const {
    return value < annotations_.type_of_value.size() ? annotations_.type_of_value[value] : Annotations::keep;
  }

  uint32_t type_for(const Declaration& declaration, GraphId graph, size_t& outputs) const {
    if (graph == main_graph && declaration.role == Declaration::Role::output &&
        outputs < annotations_.type_of_output.size()) {
      return annotations_.type_of_output[outputs++];
    }
    return type_of(declaration.value);
  }

  void put_declaration(const Declaration& declaration, uint32_t index) {
    if (index == Annotations::keep) return;
    const Envelope& entry = declaration.entry;
    // A plain entry has nothing to carry over to a whole type.
    const std::string_view whole = declaration.plain_type_size ? types_.fresh(index) : "";
    if (whole.empty() || declaration.value == none) return merge_into(declaration, index);
    if (same_text(whole, {entry.end() - declaration.plain_type_size, entry.end()})) return;
    out_.drop({entry.start, entry.end()});
    const auto list = static_cast<uint32_t>(*entry.start >> 3);  // its key is one byte
    add_entry(list, model_.values[declaration.value].name, whole);
  }

  SYMSHAPE_NEVER_INLINE void merge_into(const Declaration& declaration, uint32_t index) {
    const Envelope& entry = declaration.entry;
    std::string_view old;
    size_t old_parts = 0;
    bool says_more = false;
    for (wire::Reader in(entry.payload); in.next();) {
      if (in.key() == type_key) {
        old = in.payload();
        ++old_parts;
      } else if (in.key() != wire::delimited(fields::value_info::name)) {
        says_more = true;
      }
    }
    if (old_parts > 1) old = wire::merged_field(entry.payload, fields::value_info::type, scratch_);

    const bool erases = declaration.role == Declaration::Role::value_info && types_.fresh(index).empty();
    const std::string_view type = erases ? "" : types_.replacing(index, old);
    if (type == old) return;
    if (erases && !says_more) return out_.drop({entry.start, entry.end()});
    replace_type(entry, type);
  }

  // The new type goes where the old one was, or else last.
  void replace_type(const Envelope& entry, std::string_view type) {
    const auto insert_once = [&] {
      if (!type.empty()) out_.insert_header(fields::value_info::type, type.size());
      out_.insert(std::exchange(type, {}));
    };
    const size_t entered = out_.enter(entry);
    for (wire::Reader in(entry.payload); in.next();) {
      if (in.key() != type_key) continue;
      out_.drop(in.whole());
      insert_once();
    }
    out_.copy_to(entry.end());
    insert_once();
    out_.leave(entry, entered);
  }

  void add_value_info(IdRange values) {
    for (ValueId id = values.first; id < values.end; ++id) {
      const ValueRecord& value = model_.values[id];
      if (value.producer == none || is_declared_[id]) continue;
      const std::string_view type = types_.fresh(type_of(id));
      if (!type.empty()) add_entry(fields::graph::value_info, value.name, type);
    }
  }

  void add_entry(uint32_t list, std::string_view name, std::string_view type) {
    namespace field = fields::value_info;
    const uint64_t length = plain_entry_size(name, type);
    const uint64_t size = wire::delimited_size(list, length);
    if (out_.measuring()) return out_.count(size);
    if (char* at = out_.claim(size)) {
      at = wire::put_string_field(wire::put_header(at, list, length), field::name, name);
      wire::put_string_field(at, field::type, type);
      return;
    }
    out_.insert_header(list, length);
    out_.insert_header(field::name, name.size());
    out_.insert(name);
    out_.insert_header(field::type, type.size());
    out_.insert(type);
  }

  static constexpr uint32_t type_key = wire::delimited(fields::value_info::type);

  const ModelData& model_;
  const Annotations& annotations_;
  Arena& scratch_;
  Splicer out_;
  TypeEncoder types_;
  Vec<bool> is_declared_{scratch_};   // by ValueId: whether its own graph has an entry for it
  Vec<bool> has_metadata_{scratch_};  // by change: whether an old entry says it
  size_t next_metadata_ = 0;
};

}  // namespace

Status encode(const ModelData& model, const Annotations& annotations, Arena& scratch, const Sink& sink) {
  if (!sink.write) return {Code::invalid_argument, {"the sink has no function to write with"}};
  ModelEncoder encoder(model, annotations, scratch);
  const uint64_t size = encoder.measure();
  return encoder.write(
      sink, scratch.make_array<char>(size < sink_buffer_size ? static_cast<size_t>(size) : sink_buffer_size));
}

Status encode(const ModelData& model, const Annotations& annotations, Arena& scratch, Bytes& out) {
  ModelEncoder encoder(model, annotations, scratch);
  const uint64_t size = encoder.measure();
  Result<Bytes> bytes = Bytes::allocate(size < SIZE_MAX ? static_cast<size_t>(size) : SIZE_MAX, scratch.remaining());
  if (!bytes) return bytes.status();
  out = *std::move(bytes);
  // The buffer is the result, so the sink has nothing to do.
  const Sink in_place{[](void*, const void*, size_t) { return true; }};
  return encoder.write(in_place, {out.data(), out.size()});
}

}  // namespace symshape::detail
