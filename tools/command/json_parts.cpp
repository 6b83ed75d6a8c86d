#include "json_parts.hpp"

#include "advice.hpp"
#include "wording.hpp"
#include "words.hpp"

namespace symshape::command {
namespace {

void write_type(Json& json, Type type) {
  const TypeKind kind = type.kind();
  json.key("kind").value(word_for(kind));
  json.key("dtype").value(type.dtype() == DataType::unknown ? std::nullopt : std::optional(name_of(type.dtype())));
  json.key("shape");
  if (type.has_rank()) {
    json.array([&] {
      for (const Expr dim : type.dims()) write_formula(json, dim);
    });
  } else {
    json.null();
  }
  if (kind == TypeKind::sequence || kind == TypeKind::optional || kind == TypeKind::map) {
    json.key("element").object([&] { write_type(json, type.element()); });
  }
}

}  // namespace

void write_sizes(Json& json, std::span<const SymbolSize> sizes) {
  json.object([&] {
    for (const auto& [name, size] : sizes) json.key(name).value(size);
  });
}

void write_cause(Json& json, const Inference& inference, const Unknown* cause) {
  json.key("cause").value(cause ? std::optional(cause - inference.unknowns().data()) : std::nullopt);
}

void write_node(Json& json, Node node) {
  if (!node) {
    json.null();
    return;
  }
  json.object([&] {
    json.key("index").value(node.index());
    json.key("name").value(node.name());
    json.key("domain").value(node.domain());
    json.key("op").value(node.op_type());
    const NodeSource source = exported_from(node);
    if (!source.module_path.empty()) json.key("module").value(source.module_path);
    if (source.line == 0) return;
    json.key("file").value(source.file);
    json.key("line").value(source.line);
  });
}

void write_formula(Json& json, Expr formula) {
  if (const std::optional<int64_t> constant = formula.constant()) {
    json.value(*constant);
  } else {
    json.value(formula.known() ? std::optional(formula.text()) : std::nullopt);
  }
}

void write_value(Json& json, const Inference& inference, Value value) {
  const Type type = inference.type_of(value);
  json.key("name").value(value.name());
  json.key("type").value(inference.text_of(type));
  write_type(json, type);
  json.key("exact").value(type.is_exact());
  write_cause(json, inference, inference.cause_of(value));
}

void write_requirement(Json& json, const Requirement& requirement) {
  json.key("text").value(requirement.text);
  json.key("conditional").value(requirement.conditional);
  json.key("nodes").array([&] {
    for (const Node node : requirement.nodes) write_node(json, node);
  });
}

void write_unknown(Json& json, const Inference& inference, const Unknown& unknown) {
  json.key("reason").value(word_for(unknown.reason));
  json.key("text").value(unknown.text);
  write_node(json.key("node"), unknown.node);
  json.key("advice").value(advice_for(inference, unknown).sentence);
  json.key("deciding_condition")
      .value(unknown.deciding_condition.empty() ? std::nullopt : std::optional(unknown.deciding_condition));
  json.key("first_value").value(unknown.first_value.name());
  json.key("value_count").value(unknown.value_count);
}

void write_conditions(Json& json, const Inference& inference) {
  json.key("symbols").objects(inference.symbols(), [&](const Symbol& symbol) {
    json.key("name").value(symbol.name);
    json.key("opaque").value(!symbol.expr.is_closed());
    write_formula(json.key("low"), symbol.low);
    write_formula(json.key("high"), symbol.high);
    write_formula(json.key("determined"), symbol.determined);
    write_cause(json, inference, symbol.cause);
    write_node(json.key("node"), symbol.node);
  });
  json.key("requirements").objects(inference.requirements(), [&](const auto& item) { write_requirement(json, item); });
  json.key("assumptions").objects(inference.assumptions(), [&](const Assumption& assumption) {
    json.key("kind").value(word_for(assumption.kind));
    json.key("text").value(assumption.text);
    json.key("conditional").value(assumption.conditional);
    write_node(json.key("node"), assumption.node);
  });
}

void write_unknowns(Json& json, const Inference& inference) {
  json.key("unknowns").objects(inference.unknowns(), [&](const Unknown& unknown) {
    write_unknown(json, inference, unknown);
  });
}

}  // namespace symshape::command
