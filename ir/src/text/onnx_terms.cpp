#include "text/onnx_terms.hpp"

#include "symshape/detail/data_type_names.hpp"
#include "symshape/detail/text.hpp"
#include "text/real_number.hpp"
#include "wire/onnx_fields.hpp"

namespace symshape::detail {
namespace {

constexpr int deepest_onnx_syntax = 256;

/// ONNX's printer writes "undefined" for an element type that is not set.
bool names_element_type(std::string_view word) {
  return word == "undefined" || (data_type_named(word) != DataType::unknown && word[0] >= 'a');
}

/// The field of TypeProto for a type that is written as `word(...)`; 0 if there is none.
uint32_t container_field(std::string_view word) {
  if (word == "seq") return fields::type::sequence_type;
  if (word == "optional") return fields::type::optional_type;
  if (word == "map") return fields::type::map_type;
  if (word == "opaque") return fields::type::opaque_type;
  return word == "sparse_tensor" ? fields::type::sparse_tensor_type : 0;
}

/// Tells `["location": ...` from dims.
bool at_entries(TextScanner ahead) {
  if (!ahead.accept('[') || ahead.peek() != '"') return false;
  ahead.quoted(true);
  return ahead.accept(':');
}

void skip_brackets(TextScanner& scanner, char open, char close) {
  for (size_t depth = scanner.accept(open) ? 1 : 0; depth > 0 && !scanner.at_end();) {
    if (scanner.peek() == '"') {
      scanner.quoted(true);
      continue;
    }
    const char c = scanner.take(1)[0];
    if (c == open) ++depth;
    if (c == close) --depth;
  }
}

bool is_narrow_real(DataType dtype) {
  const std::string_view name = name_of(dtype);
  return element_field(dtype) == fields::tensor::int32_data &&
         (starts_with(name, "float") || starts_with(name, "bfloat"));
}

}  // namespace

std::string_view OnnxTermReader::string() {
  const std::string_view written = in.quoted(true);
  if (written.find('\\') == std::string_view::npos) return written;
  unescaped_.truncate(0);
  for (size_t i = 0; i < written.size(); ++i) {
    if (written[i] == '\\') ++i;
    unescaped_ << written[i];
  }
  return unescaped_.view();
}

std::string_view OnnxTermReader::name() {
  if (in.peek() == '"') return string();
  const std::string_view word = in.word();
  if (word.empty()) in.fail_expecting("a name");
  return word;
}

bool OnnxTermReader::enter() {
  if (depth_ == deepest_onnx_syntax) {
    in.fail_at(in.number(), "graphs and types nest past the limit of 256 levels at ", "", Code::limit);
    return false;
  }
  ++depth_;
  return true;
}

bool OnnxTermReader::at_typed_name() const {
  TextScanner ahead = in.ahead();
  return !ahead.word().empty() &&
         (ahead.peek() == '[' || ahead.peek() == '(' || ahead.peek() == '"' || !ahead.word().empty());
}

bool OnnxTermReader::skip_type(TextScanner& scanner) {
  TextScanner ahead = scanner.ahead();
  const std::string_view word = ahead.word();
  if (container_field(word) && ahead.peek() == '(') {
    skip_brackets(ahead, '(', ')');
  } else if (!names_element_type(word)) {
    return false;
  } else if (!at_entries(ahead)) {
    skip_brackets(ahead, '[', ']');
  }
  scanner.take(scanner.rest().size() - ahead.rest().size());
  return true;
}

DataType OnnxTermReader::data_type() {
  if (!names_element_type(in.ahead().word())) in.fail_expecting("a type such as float or int64");
  return data_type_named(in.word());
}

// `float` is a scalar, and `float[]` has an unknown rank.
void OnnxTermReader::tensor_type(MessageId message) {
  tree.add_integer(message, fields::tensor_type::elem_type, static_cast<int64_t>(data_type()));
  const bool has_dims = in.accept('[');
  if (has_dims && in.accept(']')) return;
  const MessageId shape = tree.add_message(message, fields::tensor_type::shape);
  for (bool more = has_dims; more; more = in.continues(']')) {
    const MessageId dim = tree.add_message(shape, fields::shape::dim);
    if (in.peek() == '-' || is_decimal_digit(in.peek())) {
      tree.add_integer(dim, fields::dim::dim_value, integer());
    } else if (!in.accept('?')) {
      tree.add_string(dim, fields::dim::dim_param, name());
    }
  }
}

// Nothing, `name`, or `domain, name`. Each may have dots, as in `com.microsoft`.
void OnnxTermReader::opaque_type(MessageId message) {
  const auto dotted_name = [&](Text& text) {
    if (in.peek() == ',' || in.peek() == ')') return;
    for (text << name(); in.accept('.'); text << name()) text << '.';
  };
  Text text(tree.arena);
  dotted_name(text);
  if (in.accept(',')) {
    tree.add_string(message, fields::opaque_type::domain, text.view());
    text.truncate(0);
    dotted_name(text);
  }
  if (text.size() > 0) tree.add_string(message, fields::opaque_type::name, text.view());
}

void OnnxTermReader::type(MessageId message) {
  const uint32_t container = container_field(in.ahead().word());
  if (!container) {
    tensor_type(tree.add_message(message, fields::type::tensor_type));
    return;
  }
  if (!enter()) return;
  in.word();
  in.expect('(');
  const MessageId inner = tree.add_message(message, container);
  if (container == fields::type::sparse_tensor_type) {
    tensor_type(inner);
  } else if (container == fields::type::opaque_type) {
    opaque_type(inner);
  } else if (container == fields::type::map_type) {
    tree.add_integer(inner, fields::map_type::key_type, static_cast<int64_t>(data_type()));
    in.expect(',');
    if (in.peek() != ')') type(tree.add_message(inner, fields::map_type::value_type));
  } else if (in.peek() != ')') {
    static_assert(fields::sequence_type::elem_type == fields::optional_type::elem_type);
    type(tree.add_message(inner, fields::sequence_type::elem_type));
  }
  in.expect(')');
  leave();
}

void OnnxTermReader::entries(MessageId message, uint32_t field) {
  in.expect('[');
  for (bool more = !in.accept(']'); more; more = in.continues(']')) {
    const MessageId entry = tree.add_message(message, field);
    tree.add_string(entry, fields::entry::key, string());
    in.expect(':');
    tree.add_string(entry, fields::entry::value, string());
  }
}

void OnnxTermReader::elements(MessageId message, DataType dtype) {
  const uint32_t field = element_field(dtype);
  const MessageId list = dtype == DataType::string ? message : tree.add_message(message, field);
  const bool holds_bit_patterns = is_narrow_real(dtype);
  for (bool more = !in.accept('}'); more; more = in.continues('}')) {
    switch (field) {
      case fields::tensor::string_data: tree.add_string(message, field, string()); break;
      case fields::tensor::float_data: tree.pack_fixed(list, in.real(sizeof(float)), sizeof(float)); break;
      case fields::tensor::double_data: tree.pack_fixed(list, in.real(sizeof(double)), sizeof(double)); break;
      case fields::tensor::int64_data: tree.pack_varint(list, in.integer(INT64_MIN, INT64_MAX)); break;
      case fields::tensor::uint64_data:
        tree.pack_varint(list, in.integer(0, dtype == DataType::uint32 ? UINT32_MAX : UINT64_MAX));
        break;
      default:
        if (holds_bit_patterns && in.ahead().number().find('.') != std::string_view::npos) {
          in.fail_expecting("an integer, since floats of fewer than 32 bits are written as their bit patterns");
        }
        tree.pack_varint(list, in.integer(INT32_MIN, INT32_MAX));
    }
  }
}

void OnnxTermReader::tensor(MessageId message) {
  const DataType dtype = data_type();
  bool is_empty = false;
  if (!at_entries(in.ahead()) && in.accept('[')) {
    do {
      const int64_t dim = integer();
      is_empty = is_empty || dim == 0;
      tree.add_integer(message, fields::tensor::dims, dim);
    } while (in.continues(']'));
  }
  tree.add_integer(message, fields::tensor::data_type, static_cast<int64_t>(dtype));
  if (in.peek() == '"' || !in.ahead().word().empty()) tree.add_string(message, fields::tensor::name, name());
  in.accept('=');

  if (in.accept('{')) {
    elements(message, dtype);
    return;
  }
  if (in.peek() == '[') {
    entries(message, fields::tensor::external_data);
  } else {
    // For some types ONNX's printer writes "..." or nothing, and for no strings "}". Like a missing file, that leaves
    // the elements unknown.
    if (starts_with(in.rest(), "...")) in.take(3);
    if (is_empty && dtype == DataType::string) in.accept('}');
    if (is_empty) return;
    const MessageId entry = tree.add_message(message, fields::tensor::external_data);
    tree.add_string(entry, fields::entry::key, "location");
    tree.add_string(entry, fields::entry::value, "elements left out of the text");
  }
  tree.add_integer(message, fields::tensor::data_location, external_location);
}

}  // namespace symshape::detail
