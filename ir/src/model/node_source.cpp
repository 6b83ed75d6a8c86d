// Where an exporter says that a node comes from. It is read from the node's bytes on request.
#include "symshape/detail/records.hpp"
#include "wire/onnx_fields.hpp"
#include "wire/wire_reader.hpp"

namespace symshape {
namespace detail {
namespace {

// PyTorch writes `: Net/blocks.0: Block/blocks.0.conv: Conv2d/conv2d_1: aten.conv2d.default`, which is each enclosing
// module with its whole path and its class, and then the operation. Others write a plain path.
std::string_view module_in(std::string_view scopes) {
  if (scopes.find(": ") == scopes.npos) return scopes;
  const size_t operation = scopes.rfind('/');
  if (operation == scopes.npos) return {};
  scopes = slice(scopes, 0, operation);
  scopes = slice(scopes, scopes.rfind('/') + 1);
  return take_until(scopes, ':');
}

// `File "model.py", line 12, in forward` is Python's, and `model.py(12): forward` TorchScript's.
NodeSource frame_in(std::string_view line) {
  while (line.starts_with(' ')) line.remove_prefix(1);
  NodeSource frame;
  std::string_view number;
  if (starts_with(line, "File \"")) {
    take_until(line, '"');
    frame.file = take_until(line, '"');
    if (starts_with(line, ", line ")) number = take_until(line = slice(line, 7), ',');
  } else if (const size_t at = line.find(".py("); at != line.npos) {
    frame.file = slice(line, 0, at + 3);
    number = take_until(line = slice(line, at + 4), ')');
  }
  frame.line = parse_integer(number).value_or(0);
  return frame.line > 0 ? frame : NodeSource();
}

// The innermost frame outside PyTorch itself. Python lists that one last, and TorchScript first.
NodeSource frame_of_model(std::string_view trace) {
  NodeSource found;
  while (!trace.empty()) {
    const std::string_view line = take_until(trace, '\n');
    const NodeSource frame = frame_in(line);
    if (frame.line == 0 || frame.file.find("/torch/") != line.npos || frame.file.find("\\torch\\") != line.npos)
      continue;
    found = frame;
    if (line.find("File \"") == line.npos) break;
  }
  return found;
}

}  // namespace
}  // namespace detail

NodeSource Node::source() const {
  using namespace detail;
  if (!*this) return {};
  const char* start = model_->nodes[index_].entry;
  wire::Reader entry({start, static_cast<size_t>(model_->bytes.data() + model_->bytes.size() - start)});
  std::string_view scopes;
  std::string_view trace;
  for (wire::Reader in(entry.next() ? entry.payload() : std::string_view()); in.next();) {
    if (in.key() == wire::delimited(fields::node::doc_string) && trace.empty()) trace = in.payload();
    if (in.key() != wire::delimited(fields::node::metadata_props)) continue;
    std::string_view key;
    std::string_view value;
    for (wire::Reader part(in.payload()); part.next();) {
      if (part.key() == wire::delimited(fields::entry::key)) key = part.payload();
      if (part.key() == wire::delimited(fields::entry::value)) value = part.payload();
    }
    if (key == "namespace") scopes = value;
    if (key == "pkg.torch.onnx.stack_trace" && !value.empty()) trace = value;
  }
  NodeSource source = frame_of_model(trace);
  source.module_path = module_in(scopes);
  return source;
}

}  // namespace symshape
