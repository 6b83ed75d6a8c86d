// What crosses between Python and the library: texts, sizes, failures, and the GIL.
#pragma once

#include <nanobind/nanobind.h>
#include <nanobind/stl/optional.h>
#include <nanobind/stl/pair.h>
#include <nanobind/stl/shared_ptr.h>
#include <nanobind/stl/tuple.h>
#include <nanobind/stl/vector.h>

#include <string>
#include <string_view>
#include <utility>

#include "symshape/symshape.hpp"

namespace symshape::python {

namespace nb = nanobind;

/// A `str` argument. As in file names, the surrogates U+DC80 to U+DCFF stand for bytes that are not UTF-8.
struct Text : std::string {};

/// The reverse.
nb::object text(std::string_view bytes);

/// Appends to the string, and stops for lack of memory.
Sink sink_into(std::string& written);

using Sizes = std::vector<std::pair<Text, int64_t>>;
using Ranges = std::vector<std::tuple<Text, int64_t, int64_t>>;
std::vector<SymbolSize> views_of(const Sizes& sizes);
std::vector<SymbolRange> views_of(const Ranges& ranges);

/// None if it is unknown.
nb::object dtype_name(DataType dtype);

/// A tuple of `convert(item)`.
nb::object tuple_of(const auto& items, auto convert) {
  nb::list list;
  for (const auto& item : items) list.append(convert(item));
  return nb::tuple(list);
}

/// Makes a Status that is thrown the Python exception of its code.
void translate_failures();

inline void throw_if_failed(const Status& status) {
  if (!status.ok()) throw Status(status);
}

template <typename T>
T take(Result<T> result) {
  throw_if_failed(result.status());
  return *std::move(result);
}

/// While the interpreter exits, it ends a daemon thread that asks for the GIL by unwinding its stack. That would abort
/// the process at the first destructor, so the thread waits for the end instead, as it does from Python 3.14 on.
[[noreturn]] void wait_for_exit();

void take_gil(PyThreadState* thread);

/// Lets other threads run while it lives. No Python object may be touched meanwhile.
class ReleasedGil {
 public:
  ReleasedGil() = default;
  ReleasedGil(const ReleasedGil&) = delete;
  ReleasedGil& operator=(const ReleasedGil&) = delete;
  ~ReleasedGil() { take_gil(thread_); }

 private:
  PyThreadState* thread_ = PyEval_SaveThread();
};

auto without_gil(auto work) {
  const ReleasedGil released;
  return work();
}

}  // namespace symshape::python

template <>
struct nanobind::detail::type_caster<symshape::python::Text> {
  NB_TYPE_CASTER(symshape::python::Text, const_name("str"))

  bool from_python(handle source, uint8_t /*flags*/, cleanup_list* /*cleanup*/) noexcept {
    const object encoded = steal(PyUnicode_AsEncodedString(source.ptr(), "utf-8", "surrogateescape"));
    if (!encoded.is_valid()) {
      PyErr_Clear();
      return false;
    }
    try {
      value.assign(PyBytes_AsString(encoded.ptr()), static_cast<size_t>(PyBytes_Size(encoded.ptr())));
    } catch (const std::bad_alloc&) {
      return false;
    }
    return true;
  }
};
