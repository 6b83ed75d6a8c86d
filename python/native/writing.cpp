// The annotated or folded model, as bytes or as a file.
#include "objects.hpp"

namespace symshape::python {
namespace {

nb::object model_bytes(Outcome& outcome) {
  const Bytes bytes =
      without_gil([&] { return take(outcome.folding ? outcome.folding->to_bytes() : outcome.inference().to_bytes()); });
  PyObject* copy = PyBytes_FromStringAndSize(bytes.data(), std::ssize(bytes.view()));
  if (!copy) throw nb::python_error();
  return nb::steal(copy);
}

nb::object save_model(Outcome& outcome, const nb::bytes& path) {
  const Source& source = outcome.source();
  const char* const name = path.c_str();
  return text(without_gil([&] {
    OutputFile file = take(OutputFile::create_for(*source.model, name));
    const Status written =
        outcome.folding ? outcome.folding->write(file.sink()) : outcome.inference().write(file.sink());
    throw_if_failed(file.status());
    throw_if_failed(written);
    if (source.watch) throw_if_failed(source.watch->status());
    throw_if_failed(file.commit());
    return stranded_external_data(*source.model, name);
  }));
}

}  // namespace

void bind_writing(OutcomeClass& outcome) {
  add_method(outcome, "to_bytes", model_bytes);
  add_method(outcome, "save", save_model);
}

}  // namespace symshape::python
