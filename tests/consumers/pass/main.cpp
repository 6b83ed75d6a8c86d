// A pass of one's own: removes each Identity that gives no graph's output, and saves the model.
#include <iostream>
#include <symshape/symshape.hpp>

int fail(const symshape::Status& status) {
  std::cerr << status.message() << '\n';
  return 1;
}

int main(int argc, char** argv) {
  if (argc != 3) return 2;
  const auto model = symshape::open_model(argv[1]);
  if (!model) return fail(model.status());
  const auto uses = symshape::Uses::create(*model);
  if (!uses) return fail(uses.status());
  const auto is_idle = [&](symshape::Node node) {
    return node.op_type() == "Identity" && node.domain().empty() && uses->output_of(node.outputs()[0]).empty();
  };

  symshape::Patch patch(*model);
  for (const symshape::Node node : model->graph().nodes()) {
    if (!is_idle(node)) continue;
    symshape::Value source = node.inputs()[0];
    while (is_idle(source.producer())) source = source.producer().inputs()[0];
    patch.redirect(node.outputs()[0], source.name());
    patch.remove_node(node);
    std::cout << node.outputs()[0].name() << " is now " << source.name() << '\n';
  }

  auto file = symshape::OutputFile::create_for(*model, argv[2]);
  if (!file) return fail(file.status());
  if (const auto status = patch.write(file->sink()); !status.ok()) return fail(status);
  if (const auto status = file->commit(); !status.ok()) return fail(status);
}
