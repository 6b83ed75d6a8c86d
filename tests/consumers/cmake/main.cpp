// Loads a model, infers it, evaluates one request, and saves the model with its shapes.
#include <iostream>
#include <symshape/symshape.hpp>
#include <vector>

int fail(const symshape::Status& status) {
  std::cerr << status.message() << '\n';
  return 1;
}

int main(int argc, char** argv) {
  if (argc != 3) return 2;
  const auto model = symshape::open_model(argv[1]);
  if (!model) return fail(model.status());
  const auto inference = symshape::infer(*model);
  if (!inference) return fail(inference.status());
  const symshape::Value output = model->graph().outputs()[0];
  std::cout << inference->text_of(inference->type_of(output)) << '\n';

  const auto evaluator = symshape::Evaluator::create(*inference);
  if (!evaluator) return fail(evaluator.status());
  std::vector<int64_t> buffer(evaluator->buffer_size());
  const int64_t image[] = {1, 1, 48, 64};
  const std::span<const int64_t> shapes[] = {image};
  const symshape::Evaluation request = evaluator->for_shapes(shapes, buffer);
  if (!request.ok()) return fail(request.status());
  std::cout << request.dim(output, 1).value << '\n';

  auto file = symshape::OutputFile::create_for(*model, argv[2]);
  if (!file) return fail(file.status());
  if (const auto status = inference->write(file->sink()); !status.ok()) return fail(status);
  if (const auto status = file->commit(); !status.ok()) return fail(status);
}
