// Names the files that are mistaken for models. It is asked only about bytes that failed to decode.
#include "decode/decode.hpp"
#include "symshape/detail/strings.hpp"
#include "symshape/detail/text.hpp"
#include "wire/onnx_fields.hpp"
#include "wire/wire_reader.hpp"

namespace symshape::detail {
namespace {

constexpr size_t sniffed_bytes = 512;

bool mentions_text(std::string_view bytes, Words text) { return bytes.find(text) != std::string_view::npos; }

std::string_view foreign_binary_format(std::string_view start) {
  using namespace std::string_view_literals;
  if (starts_with(start, "\x1f\x8b")) return "a gzip archive; unpack it first";
  if (starts_with(start, "PK\x03\x04")) {
    const bool is_torch =
        mentions_text(start, ".pkl") || mentions_text(start, "/data/") || mentions_text(start, "/version");
    return is_torch ? "a PyTorch checkpoint; export the model with torch.onnx.export"
                    : "a zip archive; unpack it first, or export it to ONNX if it is a PyTorch or Keras checkpoint";
  }
  if (start.size() > 2 && start[0] == '\x80' && start[1] >= 2 && start[1] <= 5) {
    return "a Python pickle, such as a PyTorch checkpoint; export the model to ONNX";
  }
  if (slice(start, 4, 4) == "ORTM") return "in ONNX Runtime's .ort format; use the .onnx file that it was made from";
  if (slice(start, 4, 4) == "TFL3") return "a TensorFlow Lite model";
  if (slice(start, 4, 5) == "\0\0\0\0{"sv) return "in the safetensors format, which holds weights and no graph";
  if (starts_with(start, "GGUF")) return "in the GGUF format, which holds weights and no graph";
  if (starts_with(start, "\x89HDF")) return "in the HDF5 format, as Keras models are";
  if (starts_with(start, "\x93NUMPY")) return "a NumPy array";
  return {};
}

std::string_view foreign_text_format(std::string_view start) {
  for (const char byte : start) {
    if (static_cast<unsigned char>(byte) < ' ' && byte != '\t' && byte != '\n' && byte != '\r') return {};
  }
  if (starts_with(start, "\xef\xbb\xbf")) start.remove_prefix(3);
  start = slice(start, start.find_first_not_of(" \t\r\n"));
  if (start.empty()) return "empty, but for white space";
  if (is_lfs_pointer(start)) return "a Git LFS pointer; fetch the model with `git lfs pull`";
  if (starts_with(start, "<!") || starts_with(start, "<html") || starts_with(start, "<HTML") ||
      starts_with(start, "<?xml")) {
    return "an HTML or XML page; download the model itself, not the page about it";
  }
  if (start.front() == '{' || start.front() == '[') return "JSON";
  return "text; a model in a text format needs the text readers";
}

// These messages have fields where a ModelProto has none, or has another wire type.
std::string_view foreign_message_format(std::string_view bytes) {
  bool is_tensor = false;
  bool is_graph = false;
  bool has_version = false;
  wire::Fault fault;
  for (wire::Reader in(bytes, &fault); in.next();) {
    is_tensor |= in.key() == wire::varint(fields::tensor::data_type);
    is_graph |= in.key() == wire::delimited(fields::graph::output);
    has_version |= in.key() == wire::varint(fields::model::ir_version);
  }
  if (fault.at) return {};
  if (is_tensor) return "a lone TensorProto, such as a test's input";
  return is_graph && !has_version ? "a lone GraphProto, without the ModelProto around it" : "";
}

}  // namespace

std::string_view foreign_format(std::string_view bytes) {
  if (bytes.empty()) return "empty";
  const std::string_view start = slice(bytes, 0, sniffed_bytes);
  std::string_view format = foreign_binary_format(start);
  if (format.empty()) format = foreign_text_format(start);
  return format.empty() ? foreign_message_format(bytes) : format;
}

}  // namespace symshape::detail
