// Goes through the fields of the model's messages, and copies each that the draft has nothing to say about.
#include "edit/draft_writer.hpp"

#include "wire/onnx_fields.hpp"
#include "wire/wire_reader.hpp"

namespace symshape::detail {
namespace {

class DraftWriter {
 public:
  DraftWriter(const Draft& draft, Rope& out) : draft_(draft), patch_(draft.patch), model_(draft.model), out_(out) {}

  void put_model() {
    namespace field = fields::model;
    size_t parts = 0;
    size_t functions = 0;
    size_t entries = 0;
    for (wire::Reader in(model_.bytes); in.next();) {
      switch (in.key()) {
        case wire::delimited(field::graph): put_part(*draft_.main, parts++, field::graph); break;
        case wire::delimited(field::functions):
          if (DraftGraph* const body = draft_.functions[functions++]) put_part(*body, 0, field::functions);
          break;
        case wire::delimited(field::metadata_props): put_metadata(model_.metadata[entries++]); break;
        default: out_.add(in.whole());
      }
    }
    add_imports(*draft_.main, field::opset_import);
    for (const MetadataEdit* edit = patch_.metadata.first; edit; edit = edit->next) {
      if (edit->value.empty() || written_keys_.find(nullptr, edit->key)) continue;
      const Rope::Opened entry = out_.open();
      out_.add_string(fields::entry::key, edit->key);
      out_.add_string(fields::entry::value, edit->value);
      out_.close(entry, field::metadata_props);
    }
  }

 private:
  void put_metadata(const MetadataRecord& old) {
    const MetadataEdit* const edit = patch_.metadata_by_key.get(nullptr, old.key);
    if (!edit) return out_.add({old.entry.start, old.entry.end()});
    // A damaged entry cannot be amended, so only one that is right stays.
    if (!edit->value.empty() && edit->value == old.value && written_keys_.add(nullptr, old.key, true)) {
      out_.add({old.entry.start, old.entry.end()});
    }
  }

  void add_imports(const DraftGraph& root, uint32_t field) {
    for (const DraftImport& import : draft_.imports) {
      if (import.root != &root) continue;
      const Rope::Opened entry = out_.open();
      out_.add_string(fields::opset::domain, import.opset.domain);
      out_.add_integer(fields::opset::version, import.opset.version);
      out_.close(entry, field);
    }
  }

  void put_string(const wire::Reader& in, std::string_view text) {
    same_text(in.payload(), text) ? out_.add(in.whole()) : out_.add_string(in.field(), text);
  }

  void put_renamed(const Envelope& entry, uint32_t field, uint32_t name_field, std::string_view name) {
    const Rope::Opened opened = out_.open();
    for (wire::Reader in(entry.payload); in.next();) {
      in.key() == wire::delimited(name_field) ? put_string(in, name) : out_.add(in.whole());
    }
    out_.close(opened, field, entry);
  }

  void put_part(DraftGraph& graph, size_t index, uint32_t field) {
    const Envelope& part = graph.parts[index];
    const uint32_t node_key = wire::delimited(node_field(graph));
    const Rope::Opened opened = out_.open();
    for (wire::Reader in(part.payload); in.next();) {
      if (in.key() == node_key) {
        put_nodes_at(graph, in.envelope().start);
      } else if (graph.is_body) {
        const bool is_declaration = in.key() == wire::delimited(fields::function::value_info);
        is_declaration ? put_value_info(graph, in.envelope()) : out_.add(in.whole());
      } else if (in.key() == wire::delimited(fields::graph::output)) {
        put_renamed(in.envelope(), in.field(), fields::value_info::name, graph.outputs[0].value->name);
        graph.outputs = graph.outputs.subspan(1);
      } else if (!put_named_field(graph, in)) {
        out_.add(in.whole());
      }
    }
    if (index + 1 == graph.parts.size()) finish_graph(graph);
    out_.close(opened, field, part);
  }

  void finish_graph(DraftGraph& graph) {
    put_nodes_through(graph, nullptr);
    add_initializers(graph);
    for (DraftGraph* inlined = graph.inlined.first; inlined; inlined = inlined->next) {
      // What a function declares is not said of any one call.
      if (inlined->is_body) continue;
      for (const Envelope& part : inlined->parts) {
        for (wire::Reader in(part.payload); in.next();) put_named_field(*inlined, in);
      }
      add_initializers(*inlined);
    }
    if (graph.is_body) add_imports(graph, fields::function::opset_import);
  }

  // False for a field that is not about one value.
  bool put_named_field(DraftGraph& graph, const wire::Reader& in) {
    namespace field = fields::graph;
    switch (in.key()) {
      case wire::delimited(field::input): put_input(graph, in.envelope()); return true;
      case wire::delimited(field::value_info): put_value_info(graph, in.envelope()); return true;
      case wire::delimited(field::quantization_annotation): put_annotation(graph, in.envelope()); return true;
      case wire::delimited(field::initializer):
      case wire::delimited(field::sparse_initializer): {
        const std::string_view name = initializer_name(in.payload(), in.field() == field::sparse_initializer);
        if (!is_removed(graph, name)) put_initializer(graph, in.envelope(), in.field(), name);
        return true;
      }
      default: return false;
    }
  }

  ValueId model_value(const DraftGraph& graph, std::string_view name) const {
    return graph.source == none ? none : model_.find_value(graph.source, name);
  }

  bool is_removed(const DraftGraph& graph, std::string_view name) const {
    const ValueId value = model_value(graph, name);
    return value != none && patch_.removes(value);
  }

  std::string_view own_name(const DraftGraph& graph, std::string_view name) const {
    DraftValue* const value = graph.is_moved ? draft_.find_in(graph, name) : nullptr;
    return value ? value->final()->name : name;
  }

  void put_input(const DraftGraph& graph, const Envelope& entry) {
    const std::string_view name = string_in(entry.payload, fields::value_info::name);
    if (patch_.lists_initializers() ? is_removed(graph, name) : graph.home != &graph) return;
    put_renamed(entry, fields::graph::input, fields::value_info::name, own_name(graph, name));
  }

  void put_initializer(const DraftGraph& graph, const Envelope& entry, uint32_t field, std::string_view old_name) {
    const std::string_view name = own_name(graph, old_name);
    if (same_text(name, old_name)) return out_.add({entry.start, entry.end()});
    if (field == fields::graph::initializer) return put_renamed(entry, field, fields::tensor::name, name);
    const Rope::Opened opened = out_.open();
    for (wire::Reader in(entry.payload); in.next();) {
      const bool has_name = in.key() == wire::delimited(fields::sparse_tensor::values);
      has_name ? put_renamed(in.envelope(), in.field(), fields::tensor::name, name) : out_.add(in.whole());
    }
    out_.close(opened, field, entry);
  }

  void add_initializers(const DraftGraph& graph) {
    if (graph.source == none) return;
    for (const AddedItem* added = patch_.graphs[graph.source].initializers.first; added; added = added->next) {
      const Envelope& entry = draft_.messages[added->message];
      const std::string_view name = initializer_name(entry.payload, false);
      put_initializer(graph, entry, fields::graph::initializer, name);
      if (added->input == none || draft_.find_in(graph, name)->kind != DraftValue::Kind::initializer) continue;
      put_renamed(draft_.messages[added->input], fields::graph::input, fields::value_info::name, own_name(graph, name));
    }
  }

  // What a remark about `name` is to call its value. Absent if that is gone, or if the name now means another.
  std::optional<std::string_view> remarked_name(const DraftGraph& graph, std::string_view name) const {
    return remarked_name(graph, name, Graph(&model_, graph.source).find_value(name));
  }

  // `old` is what the name meant in the model.
  std::optional<std::string_view> remarked_name(const DraftGraph& graph, std::string_view name, Value old) const {
    DraftValue* const value = draft_.find_from(&graph, name);
    if (graph.source != none) {
      if (old ? !value || value->graph->source != old.graph().index() : value != nullptr) return std::nullopt;
    }
    if (!value) return graph.is_moved ? std::nullopt : std::optional(name);
    if (value->kind == DraftValue::Kind::parameter || (value->producer && !value->producer->is_needed))
      return std::nullopt;
    return value->final()->name;
  }

  // A graph's entries are asked for in the order of their bytes.
  ValueId declared_value(DraftGraph& graph, const Envelope& entry) const {
    if (graph.source == none) return none;
    const Declaration* const declarations = &model_.declarations[model_.layouts[graph.source].declarations.first];
    while (declarations[graph.passed_declarations].entry.start != entry.start) ++graph.passed_declarations;
    return declarations[graph.passed_declarations].value;
  }

  bool is_untouched_output(const DraftGraph& graph, ValueId id) const {
    const ValueRecord& value = model_.values[id];
    return !graph.is_moved && value.graph == graph.source && value.producer != none && !patch_.nodes[value.producer];
  }

  void put_value_info(DraftGraph& graph, const Envelope& entry) {
    const ValueId old = declared_value(graph, entry);
    if (old != none && is_untouched_output(graph, old)) return out_.add({entry.start, entry.end()});
    const std::string_view old_name =
        old == none ? string_in(entry.payload, fields::value_info::name) : model_.values[old].name;
    if (graph.home != &graph) {
      // The values of the graph around it are declared there.
      const DraftValue* const own = draft_.find_in(graph, old_name);
      if (!own || own->merged) return;
    }
    if (const std::optional<std::string_view> name = remarked_name(graph, old_name, {&model_, old})) {
      const uint32_t field = graph.home->is_body ? fields::function::value_info : fields::graph::value_info;
      put_renamed(entry, field, fields::value_info::name, *name);
    }
  }

  // It goes with its tensor, or with one of the parameters that it names.
  void put_annotation(const DraftGraph& graph, const Envelope& entry) {
    namespace field = fields::annotation;
    const auto parameter_in = [&](const wire::Reader& in) {
      return remarked_name(graph, string_in(in.payload(), fields::entry::value));
    };
    const std::optional<std::string_view> name = remarked_name(graph, string_in(entry.payload, field::tensor_name));
    if (!name || graph.home->is_body) return;
    for (wire::Reader in(entry.payload); in.next();) {
      if (in.key() == wire::delimited(field::quant_parameter_tensor_names) && !parameter_in(in)) return;
    }
    if (!graph.is_moved) return out_.add({entry.start, entry.end()});
    const Rope::Opened opened = out_.open();
    for (wire::Reader in(entry.payload); in.next();) {
      if (in.key() == wire::delimited(field::quant_parameter_tensor_names)) {
        put_renamed(in.envelope(), in.field(), fields::entry::value, parameter_in(in).value_or(""));
      } else {
        in.key() == wire::delimited(field::tensor_name) ? put_string(in, *name) : out_.add(in.whole());
      }
    }
    out_.close(opened, fields::graph::quantization_annotation, entry);
  }

  static uint32_t node_field(const DraftGraph& graph) {
    return graph.is_body ? fields::function::node : fields::graph::node;
  }

  // A node that has not moved is written where it was, after those that now come before it.
  void put_nodes_at(DraftGraph& graph, const char* entry) {
    if (const DraftNode* const own = graph.first_in_entry; own && own->entry.start == entry) {
      graph.first_in_entry = own->next_in_entry;
      if (!own->is_written) put_nodes_through(graph, own);
    }
    if (entry == graph.last_node_entry) put_nodes_through(graph, nullptr);
  }

  void put_nodes_through(DraftGraph& graph, const DraftNode* last) {
    while (DraftNode* const node = graph.nodes.first) {
      graph.nodes.first = node->next;
      node->is_written = true;
      const Rope::Opened opened = out_.open();
      put_node(*node);
      out_.close(opened, node_field(graph), node->entry);
      if (node == last) return;
    }
  }

  static std::string_view name_of(const DraftRead& read) { return read.value ? read.value->name : ""; }

  void put_node(const DraftNode& node) {
    namespace field = fields::node;
    if (node.is_bridge) {
      out_.add_string(field::input, name_of(node.inputs[0]));
      out_.add_string(field::output, node.outputs[0]->final()->name);
      return out_.add_string(field::op_type, "Identity");
    }
    if (!node.is_edited && !node.graph->is_moved && node.attributes.empty()) return out_.add(node.entry.payload);
    size_t inputs = 0;
    size_t outputs = 0;
    size_t attributes = 0;
    for (wire::Reader in(node.entry.payload); in.next();) {
      if (in.key() == wire::delimited(field::input)) {
        if (inputs < node.inputs.size()) put_string(in, name_of(node.inputs[inputs++]));
      } else if (in.key() == wire::delimited(field::output)) {
        DraftValue* const output = node.outputs[outputs++];
        put_string(in, output ? output->final()->name : in.payload());
      } else if (in.key() == wire::delimited(field::name) && node.graph->is_moved) {
        put_string(in, node.name);
      } else if (in.key() == wire::delimited(field::attribute) && !node.attributes.empty()) {
        put_attribute(node.attributes[attributes++]);
      } else {
        out_.add(in.whole());
      }
    }
    for (const DraftRead& read : node.inputs.subspan(inputs)) out_.add_string(field::input, name_of(read));
    for (const DraftAttribute& attribute : node.attributes.subspan(attributes)) put_attribute(attribute);
  }

  void put_attribute(const DraftAttribute& attribute) {
    if (!attribute.entry.start) return;
    DraftGraph* graph = attribute.graphs;
    size_t part = 0;
    const Rope::Opened opened = out_.open();
    if (attribute.is_passed) out_.add_string(fields::attribute::name, attribute.name);
    for (wire::Reader in(attribute.entry.payload); in.next();) {
      if (graph && part < graph->parts.size() && graph->parts[part].start == in.envelope().start) {
        put_part(*graph, part++, in.field());
        if (part < graph->parts.size()) continue;
        graph = graph->next;
        part = 0;
      } else if (!attribute.is_passed || in.key() != wire::delimited(fields::attribute::name)) {
        out_.add(in.whole());
      }
    }
    // An attribute may leave out a graph that is empty, to which the patch may add.
    if (graph && graph->parts.empty() && has_additions(*graph)) {
      const Rope::Opened added = out_.open();
      finish_graph(*graph);
      out_.close(added, fields::attribute::g);
    }
    out_.close(opened, fields::node::attribute, attribute.entry);
  }

  bool has_additions(const DraftGraph& graph) const {
    return graph.nodes.first || patch_.graphs[graph.source].initializers.first;
  }

  const Draft& draft_;
  const PatchData& patch_;
  const ModelData& model_;
  Rope& out_;
  ScopedNames<bool> written_keys_{draft_.arena};
};

}  // namespace

void write_draft(const Draft& draft, Rope& out) { DraftWriter(draft, out).put_model(); }

}  // namespace symshape::detail
