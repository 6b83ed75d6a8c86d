// Lets a test write its graph in three lines of the ONNX text syntax, and read the results as text.
#pragma once

#include <doctest/doctest.h>

#include <memory>
#include <string>
#include <string_view>

#include "symshape/inference.hpp"

namespace symshape::test {

/// A model and what was inferred of it.
///
///     const Inferred model(17, "(float[n, 4] x) => (y) { y = Transpose(x) }");
///     CHECK(model["y"] == "float[4, n]");
class Inferred {
 public:
  /// `graph` starts at its inputs, and functions may follow it. The other domains that have rules are imported too, and
  /// so are `local` and `vendor`. A text that does not load, or options that are refused, fail the test.
  Inferred(int opset, std::string_view graph, const Options& options = {});
  /// A whole model, in any format.
  explicit Inferred(std::string_view model, const Options& options = {});

  /// The type of the first value of this name, in any graph. After an error it is that error.
  std::string operator[](std::string_view value) const;
  /// Each joined by "; ", and empty if there are none.
  std::string errors() const;
  std::string warnings() const;
  std::string requirements() const;
  std::string assumptions() const;
  std::string unknowns() const;
  /// The annotated model.
  std::string written() const;

  const Model& model() const { return *model_; }
  const Inference& inference() const { return *inference_; }

 private:
  std::unique_ptr<Model> model_;
  std::unique_ptr<Inference> inference_;
};

/// The whole text of a model, from a graph as Inferred takes it.
std::string model_text(int opset, std::string_view graph);

/// The type of `y` in a graph of these inputs and nodes, or the errors: `y_of(17, "float[n] x", "y = Relu(x)")`.
/// Initializers may follow the inputs after a `|`: "float[n, 4] x | int64[1] axes = {0}".
std::string y_of(int opset, std::string_view inputs, std::string_view nodes);
/// The types of those of `y`, `z`, `w` and `u` that the graph has, joined by "; ", or the errors.
std::string outputs_of(int opset, std::string_view inputs, std::string_view nodes);
/// The same graph, whole.
Inferred graph_of(int opset, std::string_view inputs, std::string_view nodes, const Options& options = {});

/// Checks that the graph has an error that names the node of `y` and holds these words.
void check_error(int opset, std::string_view inputs, std::string_view nodes, std::string_view words);

bool contains(std::string_view text, std::string_view part);

}  // namespace symshape::test
