#include "conversions.hpp"

#include <unistd.h>

namespace symshape::python {
namespace {

const char* exception_name(Code code) {
  switch (code) {
    case Code::invalid_argument: return "ArgumentError";
    case Code::invalid_model: return "ModelError";
    case Code::limit:
    case Code::out_of_memory:
    case Code::overflow: return "LimitError";
    case Code::io: return "FileError";
    case Code::contradiction: return "ContradictionError";
    case Code::rejected: return "RejectedError";
    case Code::ok: break;
  }
  return "Error";
}

void raise_failure(const std::exception_ptr& thrown, void* errors) {
  try {
    std::rethrow_exception(thrown);
  } catch (const Status& status) {
    const nb::object type = nb::handle(static_cast<PyObject*>(errors)).attr(exception_name(status.code()));
    PyErr_SetObject(type.ptr(), text(status.message()).ptr());
  }
}

}  // namespace

nb::object text(std::string_view bytes) {
  PyObject* decoded = PyUnicode_DecodeUTF8(bytes.data(), std::ssize(bytes), "surrogateescape");
  if (!decoded) throw nb::python_error();
  return nb::steal(decoded);
}

Sink sink_into(std::string& written) {
  const auto append = [](void* user, const void* bytes, size_t size) {
    try {
      static_cast<std::string*>(user)->append(static_cast<const char*>(bytes), size);
    } catch (const std::bad_alloc&) {
      return false;
    }
    return true;
  };
  return {append, &written};
}

std::vector<SymbolSize> views_of(const Sizes& sizes) {
  std::vector<SymbolSize> views;
  for (const auto& [name, size] : sizes) views.push_back({name, size});
  return views;
}

std::vector<SymbolRange> views_of(const Ranges& ranges) {
  std::vector<SymbolRange> views;
  for (const auto& [name, low, high] : ranges) views.push_back({name, low, high});
  return views;
}

nb::object dtype_name(DataType dtype) { return dtype == DataType::unknown ? nb::none() : text(name_of(dtype)); }

void translate_failures() {
  nb::register_exception_translator(raise_failure, nb::module_::import_("symshape._errors").release().ptr());
}

void wait_for_exit() {
  for (;;) ::pause();
}

void take_gil(PyThreadState* thread) {
  try {
    PyEval_RestoreThread(thread);
  } catch (...) {
    wait_for_exit();
  }
}

}  // namespace symshape::python
