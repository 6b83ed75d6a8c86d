// Uses symshape as an ONNX loader: walks the nodes of a model on standard input.
#include <iostream>
#include <iterator>
#include <string>
#include <symshape/symshape.hpp>

int main() {
  const std::string bytes(std::istreambuf_iterator<char>(std::cin), {});
  const auto model = symshape::Model::load(bytes);
  if (!model) return 1;
  const auto inference = symshape::infer(*model);
  if (!inference || !inference->status().ok()) return 1;

  for (const symshape::Node node : model->graph().nodes()) {
    std::cout << node.op_type();
    for (const int64_t stride : node.attribute("strides").integers()) std::cout << " stride " << stride;
    for (const symshape::Value input : node.inputs()) {
      if (const symshape::Tensor weights = input.initializer())
        std::cout << " bytes " << weights.byte_size().value_or(0);
    }
    std::cout << " -> " << inference->text_of(inference->type_of(node.outputs()[0])) << '\n';
  }
}
