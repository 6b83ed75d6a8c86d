#include "draft.hpp"

#include <cstdio>

#include "registry/signature.hpp"

namespace symshape::fuzz {
namespace {

constexpr uint64_t most_elements = 64;

std::string identifier(std::string_view name) {
  std::string plain;
  for (const char c : name) plain += std::isalnum(static_cast<unsigned char>(c)) ? c : '_';
  return plain.empty() || std::isdigit(plain[0]) ? "_" + plain : plain;
}

std::string quoted(std::string_view text) {
  std::string plain = "\"";
  for (const char c : text) plain += c >= ' ' && c <= '~' && c != '"' && c != '\\' ? c : '_';
  return plain + '"';
}

std::string real_text(double number, int digits) {
  char text[32];
  std::snprintf(text, sizeof text, "%.*g", digits, number);
  return text;
}

DraftValue value_of(std::string name, DeclaredType type) {
  DraftValue value{std::move(name)};
  for (; type.element(); type = type.element()) {
    value.containers.push_back(type.kind() == TypeKind::map        ? "map(" + std::string(name_of(type.dtype())) + ", "
                               : type.kind() == TypeKind::sequence ? "seq("
                                                                   : "optional(");
  }
  value.dtype = bits_of(type.dtype()) || type.dtype() == DataType::string ? name_of(type.dtype()) : "";
  value.has_rank = type.rank().has_value();
  for (size_t axis = 0; axis < type.rank().value_or(0); ++axis) {
    const DeclaredDim dim = type.dim(axis);
    value.dims.push_back(dim.size ? std::to_string(*dim.size) : dim.name.empty() ? "?" : identifier(dim.name));
  }
  return value;
}

// One whose elements cannot be had becomes an input.
DraftValue value_of(std::string name, Tensor tensor) {
  DraftValue value{std::move(name), std::string(name_of(tensor.dtype()))};
  for (const int64_t dim : tensor.dims()) value.dims.push_back(std::to_string(dim));
  const uint64_t count = tensor.element_count().value_or(UINT64_MAX);
  if (count > most_elements) return value;
  std::vector<int64_t> integers(static_cast<size_t>(count));
  std::vector<double> reals(integers.size());
  if (tensor.read(std::span(integers)).ok()) {
    for (const int64_t element : integers) value.elements.push_back(std::to_string(element));
  } else if (bits_of(tensor.dtype()) >= 32 && tensor.read(std::span(reals)).ok()) {
    for (const double element : reals)
      value.elements.push_back(real_text(element, bits_of(tensor.dtype()) == 32 ? 9 : 17));
  }
  value.is_constant = value.elements.size() == count;
  return value;
}

struct Reader {
  std::string name(Value value) const { return value ? draft_name(first_index + value.index()) : ""; }

  Words names(HandleList<Value> values) const {
    Words all;
    for (const Value value : values) all.push_back(name(value));
    return all;
  }

  std::vector<DraftAttribute> attributes(HandleList<Attribute> given) const {
    std::vector<DraftAttribute> all;
    for (const Attribute attribute : given) {
      DraftAttribute draft{identifier(attribute.name()), attribute.kind()};
      draft.reference = attribute.reference();
      for (const int64_t item : attribute.integers()) draft.items.push_back(std::to_string(item));
      for (const float item : attribute.reals()) draft.items.push_back(real_text(item, 9));
      for (const std::string_view item : attribute.strings()) draft.items.push_back(quoted(item));
      if (attribute.tensor()) draft.value = value_of("", attribute.tensor());
      if (attribute.type()) draft.value = value_of("", attribute.type());
      if (attribute.graph()) draft.graph = graph(attribute.graph());
      all.push_back(std::move(draft));
    }
    return all;
  }

  DraftGraph graph(Graph given) const {
    DraftGraph draft{{}, {}, names(given.outputs())};
    for (const Value input : given.inputs()) {
      if (!input.initializer()) draft.values.push_back(value_of(name(input), input.declared_type()));
    }
    for (const Value constant : given.initializers())
      draft.values.push_back(value_of(name(constant), constant.initializer()));
    for (const Node node : given.nodes()) {
      draft.nodes.push_back({std::string(node.op_type()), names(node.inputs()), names(node.outputs()),
                             attributes(node.attributes()), std::string(node.domain())});
    }
    return draft;
  }

  size_t first_index;
};

std::string joined(const Words& words) {
  std::string text;
  for (const std::string& word : words) text.append(text.empty() ? "" : ",").append(word.empty() ? "\"\"" : word);
  return text;
}

std::string type_text(const DraftValue& value) {
  if (value.dtype.empty()) return "";
  std::string text;
  for (const std::string& container : value.containers) text += container;
  text += value.dtype + (!value.has_rank ? "[]" : value.dims.empty() ? "" : "[" + joined(value.dims) + "]");
  return text.append(value.containers.size(), ')') + " ";
}

class Printer {
 public:
  std::string model(const Draft& draft) {
    std::string text = "g " + graph(draft.graph, true);
    Words bodies;
    for (const DraftFunction& function : draft.functions) {
      bodies.push_back(function.name + attributes(function.defaults) + graph(function.body));
    }
    Words imports = {"\"\":" + std::to_string(draft.opset)};
    for (const std::string& domain : domains_)
      imports.push_back(quoted(domain) + ":" + std::to_string(domain == "ai.onnx.ml" ? draft.ml_opset : 1));
    const std::string opsets = "opset_import:[" + joined(imports) + "]>";
    for (const std::string& body : bodies) text += " <domain:\"local\"," + opsets + body;
    return "<" + opsets + text + "\n";
  }

 private:
  static bool holds(const Words& words, const std::string& word) {
    for (const std::string& other : words) {
      if (other == word) return true;
    }
    return false;
  }

  std::string attribute_value(const DraftAttribute& attribute) {
    if (!attribute.reference.empty()) return "@" + identifier(attribute.reference);
    if (attribute.kind == AttributeKind::graph) return "g " + graph(attribute.graph);
    if (attribute.kind == AttributeKind::type) return type_text(attribute.value);
    if (attribute.kind == AttributeKind::tensor)
      return type_text(attribute.value) + "{" + joined(attribute.value.elements) + "}";
    return is_list(attribute.kind) ? "[" + joined(attribute.items) + "]" : joined(attribute.items);
  }

  std::string attributes(const std::vector<DraftAttribute>& all) {
    Words texts;
    for (const DraftAttribute& attribute : all) {
      const std::string value = attribute_value(attribute);
      const std::string kind(attribute.kind == AttributeKind::type ? "type_proto" : detail::name_of(attribute.kind));
      if (!value.empty()) texts.push_back(attribute.name + ":" + kind + "=" + value);
    }
    return texts.empty() ? "" : "<" + joined(texts) + ">";
  }

  std::string graph(const DraftGraph& draft, bool is_main = false) {
    std::string body;
    for (const DraftNode& node : draft.nodes) {
      if (!node.domain.empty() && !holds(domains_, node.domain)) domains_.push_back(node.domain);
      used_.insert(used_.end(), node.inputs.begin(), node.inputs.end());
      body += joined(node.outputs) + "=" + node.domain + (node.domain.empty() ? "" : ".") + node.op;
      body += attributes(node.attributes) + "(" + joined(node.inputs) + ") ";
    }
    used_.insert(used_.end(), draft.outputs.begin(), draft.outputs.end());
    Words inputs;
    Words constants;
    for (const DraftValue& value : draft.values) {
      if (is_main && !holds(used_, value.name)) continue;
      const std::string head = type_text(value) + value.name;
      (value.is_constant ? constants : inputs)
          .push_back(value.is_constant ? head + "={" + joined(value.elements) + "}" : head);
    }
    return "(" + joined(inputs) + ")=>(" + joined(draft.outputs) + ")" +
           (constants.empty() ? "" : "<" + joined(constants) + ">") + "{" + body + "}";
  }

  Words domains_;
  Words used_;
};

}  // namespace

DraftAttribute::DraftAttribute(std::string key, AttributeKind of_kind, Words given)
    : name(std::move(key)), kind(of_kind), items(std::move(given)) {}

DraftAttribute::DraftAttribute(std::string key, const DraftGraph& body)
    : name(std::move(key)), kind(AttributeKind::graph), graph(body) {}

std::string draft_name(size_t index) { return "v" + std::to_string(index); }

bool is_list(AttributeKind kind) {
  return kind == AttributeKind::integers || kind == AttributeKind::reals || kind == AttributeKind::strings;
}

Draft draft_of(const Model& model, size_t first_index) {
  const Reader reader{first_index};
  Draft draft;
  for (const OpsetImport& opset : model.opsets()) {
    if (opset.domain.empty()) draft.opset = opset.version;
    if (opset.domain == "ai.onnx.ml") draft.ml_opset = opset.version;
  }
  draft.graph = reader.graph(model.graph());
  for (size_t i = 0; i < model.function_count(); ++i) {
    const Function function = model.function(i);
    draft.functions.push_back(
        {identifier(function.name()), reader.graph(function.body()), reader.attributes(function.defaults())});
  }
  return draft;
}

std::string text_of(const Draft& draft) { return Printer().model(draft); }

}  // namespace symshape::fuzz
