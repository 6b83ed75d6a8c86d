// Reads and checks where an external tensor says that its bytes are.
#include "symshape/detail/tensor_data.hpp"
#include "symshape/detail/text.hpp"
#include "wire/onnx_fields.hpp"
#include "wire/wire_reader.hpp"

namespace symshape::detail {
namespace {

bool parse_byte_count(std::string_view digits, uint64_t& count) {
  count = 0;
  for (const char digit : digits) {
    if (digit < '0' || digit > '9' || count >= INT64_MAX / 10) return false;
    count = count * 10 + static_cast<uint64_t>(digit - '0');
  }
  return !digits.empty();
}

// Windows' spellings count everywhere, so that a model is judged alike on every system.
bool leaves_folder(std::string_view path) {
  if (path.front() == '/' || path.front() == '\\' || slice(path, 1, 1) == ":") return true;
  size_t depth = 0;
  while (!path.empty()) {
    const std::string_view step = slice(path, 0, path.find_first_of("/\\"));
    path = slice(path, step.size() + 1);
    if (step == "..") {
      if (depth-- == 0) return true;
    } else if (!step.empty() && step != ".") {
      ++depth;
    }
  }
  return false;
}

}  // namespace

Status locate(const TensorRecord& tensor, ExternalLocation& location) {
  location = {};
  wire::Fault fault;
  bool has_numbers = true;
  for (wire::Reader entries(tensor.message, &fault); entries.next();) {
    if (entries.key() != wire::delimited(fields::tensor::external_data)) continue;
    std::string_view key;
    std::string_view value;
    for (wire::Reader in(entries.payload(), &fault); in.next();) {
      if (in.key() == wire::delimited(fields::entry::key)) key = in.payload();
      if (in.key() == wire::delimited(fields::entry::value)) value = in.payload();
    }
    if (key == "location") location.path = value;
    if (key == "offset") has_numbers &= parse_byte_count(value, location.offset);
    if (key == "length") has_numbers &= parse_byte_count(value, location.length);
  }
  if (fault.at || !has_numbers || location.path.empty() || location.path.find('\0') != std::string_view::npos) {
    return {Code::invalid_model, {"a tensor's external data lacks a valid location, offset or length"}};
  }
  if (!leaves_folder(location.path)) return {};
  return {Code::invalid_model, {"a tensor's external data lies outside the model's folder: '", location.path, "'"}};
}

}  // namespace symshape::detail
