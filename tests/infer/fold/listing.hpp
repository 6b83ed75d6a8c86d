// Lets a test read a folded model as text.
#pragma once

#include <string>
#include <vector>

#include "support.hpp"
#include "symshape/fold.hpp"

namespace symshape::test {

/// A short constant as its elements, and any other value by its name.
inline std::string operand_text(Value value) {
  const Node producer = value.producer();
  const Tensor tensor = producer.op_type() == "Constant" ? producer.attribute("value").tensor() : value.initializer();
  if (!tensor || tensor.dims().size() > 1 || tensor.element_count() > 8) return std::string(value.name());
  std::vector<int64_t> integers(static_cast<size_t>(tensor.element_count().value_or(0)));
  std::vector<double> reals(integers.size());
  const bool is_real = !tensor.read(integers).ok() && tensor.read(reals).ok();
  std::string text;
  for (size_t i = 0; i < integers.size(); ++i) {
    text += i == 0 ? "" : " ";
    text += is_real                    ? std::to_string(reals[i]).substr(0, 4)
            : integers[i] == INT64_MAX ? "end"
                                       : std::to_string(integers[i]);
  }
  return tensor.dims().empty() ? text : "[" + text + "]";
}

/// As in `s = Shape<start=1 end=2>(x); y = Reshape(x, [0 -1])`, without the Constant nodes that are operands.
inline std::string listing_of(Graph graph) {
  std::string text;
  for (const Node node : graph.nodes()) {
    bool is_output = false;
    for (const Value output : graph.outputs()) is_output |= output.producer() == node;
    if (node.op_type() == "Constant" && !is_output) continue;
    std::string outputs;
    std::string attributes;
    std::string inputs;
    for (const Value output : node.outputs()) outputs.append(outputs.empty() ? "" : ", ").append(output.name());
    for (const Attribute attribute : node.attributes()) {
      if (attribute.graph()) attributes.append("{").append(listing_of(attribute.graph())).append("}");
      if (attribute.kind() != AttributeKind::integer || attribute.name() == "axis") continue;
      attributes.append(attributes.empty() ? "" : " ").append(attribute.name()) +=
          "=" + std::to_string(attribute.integer());
    }
    for (size_t i = 0; i < node.inputs().size(); ++i) inputs += (i == 0 ? "" : ", ") + operand_text(node.inputs()[i]);
    if (node.op_type() == "Constant") inputs = operand_text(node.outputs()[0]);
    text.append(text.empty() ? "" : "; ").append(outputs).append(" = ").append(node.op_type());
    text += (attributes.empty() ? "" : "<" + attributes + ">") + "(" + inputs + ")";
  }
  return text;
}

/// The written model, read again. It checks that every round went through, and that folding again changes nothing.
inline Inferred written_fold(const Inferred& original, const Options& options = {}) {
  const auto fold_to_bytes = [](const Model& model, const Options& given) {
    const Result<Folding> folding = fold(model, given);
    REQUIRE_MESSAGE(folding.ok(), std::string(folding.status().message()));
    for (const FoldNote& note : folding->notes())
      CHECK_MESSAGE(note.kind != FoldNote::Kind::unfinished, std::string(note.text));
    const Result<Bytes> bytes = folding->to_bytes();
    REQUIRE(bytes.ok());
    return std::string(bytes->view());
  };
  const std::string bytes = fold_to_bytes(original.model(), options);
  Inferred result(bytes);
  CHECK(fold_to_bytes(result.model(), {}) == bytes);
  return result;
}

/// The listing of a graph, as Inferred takes it, after folding.
inline std::string folded_listing(int opset, std::string_view graph, const Options& options = {}) {
  return listing_of(written_fold(Inferred(opset, graph, options), options).model().graph());
}

}  // namespace symshape::test
