#include "support.hpp"

#include "symshape/text_format.hpp"

namespace symshape::test {
namespace {

template <typename T>
T value_of(Result<T> result) {
  REQUIRE_MESSAGE(result.ok(), std::string(result.status().message()));
  return *std::move(result);
}

template <typename Items, typename Keep>
std::string joined(const Items& items, Keep keep) {
  std::string all;
  for (const auto& item : items) {
    if (keep(item)) all.append(all.empty() ? "" : "; ").append(item.text);
  }
  return all;
}

constexpr auto everything = [](const auto&) { return true; };

}  // namespace

std::string model_text(int opset, std::string_view graph) {
  return R"(<ir_version: 10, opset_import: ["": )" + std::to_string(opset) +
         R"(, "ai.onnx.ml": 5, "com.microsoft": 1, "org.pytorch.aten": 1, "ai.onnx.preview": 1,)"
         R"( "ai.onnx.preview.training": 1, "local": 1, "vendor": 1]> test )" +
         std::string(graph);
}

Inferred::Inferred(int opset, std::string_view graph, const Options& options)
    : Inferred(model_text(opset, graph), options) {}

Inferred::Inferred(std::string_view model, const Options& options)
    : model_(std::make_unique<Model>(
          value_of(Model::load(value_of(is_text_model(model) ? read_text_model(model) : Bytes::copy(model)))))),
      inference_(std::make_unique<Inference>(value_of(infer(*model_, options)))) {}

std::string Inferred::operator[](std::string_view value) const {
  if (!inference_->status().ok()) return errors();
  for (size_t i = 0; i < model_->value_count(); ++i) {
    const Value candidate = model_->value(i);
    if (candidate.name() == value) return std::string(inference_->text_of(inference_->type_of(candidate)));
  }
  return "no such value";
}

std::string Inferred::errors() const {
  return joined(inference_->diagnostics(),
                [](const Diagnostic& d) { return d.severity == Diagnostic::Severity::error; });
}

std::string Inferred::warnings() const {
  return joined(inference_->diagnostics(),
                [](const Diagnostic& d) { return d.severity != Diagnostic::Severity::error; });
}

std::string Inferred::requirements() const { return joined(inference_->requirements(), everything); }
std::string Inferred::assumptions() const { return joined(inference_->assumptions(), everything); }
std::string Inferred::unknowns() const { return joined(inference_->unknowns(), everything); }
std::string Inferred::written() const { return std::string(value_of(inference_->to_bytes()).view()); }

Inferred graph_of(int opset, std::string_view inputs, std::string_view nodes, const Options& options) {
  const size_t bar = inputs.find('|');
  std::string graph = "(" + std::string(inputs.substr(0, bar)) + ") => (y) ";
  if (bar != std::string_view::npos) graph += "<" + std::string(inputs.substr(bar + 1)) + "> ";
  return {opset, graph + "{ " + std::string(nodes) + " }", options};
}

std::string y_of(int opset, std::string_view inputs, std::string_view nodes) {
  return graph_of(opset, inputs, nodes)["y"];
}

std::string outputs_of(int opset, std::string_view inputs, std::string_view nodes) {
  const Inferred graph = graph_of(opset, inputs, nodes);
  if (!graph.errors().empty()) return graph.errors();
  std::string all = graph["y"];
  for (size_t i = 0; i < graph.model().value_count(); ++i) {
    const std::string_view name = graph.model().value(i).name();
    if (name == "z" || name == "w" || name == "u") all += "; " + graph[name];
  }
  return all;
}

void check_error(int opset, std::string_view inputs, std::string_view nodes, std::string_view words) {
  const std::string errors = graph_of(opset, inputs, nodes).errors();
  INFO(std::string(nodes), " gave: ", errors);
  CHECK(contains(errors, "the node of 'y'"));
  CHECK(contains(errors, words));
}

bool contains(std::string_view text, std::string_view part) { return text.find(part) != std::string_view::npos; }

}  // namespace symshape::test
