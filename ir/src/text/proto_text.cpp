// Protobuf's text format, for ModelProto.
#include "symshape/detail/data_type_names.hpp"
#include "symshape/detail/text.hpp"
#include "text/proto_schema.hpp"
#include "text/readers.hpp"
#include "text/scanner.hpp"

namespace symshape::detail {
namespace {

constexpr int deepest_proto_text = 1024;

/// Reads up to `most` digits from the front of `text`. Returns how many there were.
size_t take_escape_digits(std::string_view& text, uint32_t base, size_t most, uint32_t& value) {
  size_t count = 0;
  for (value = 0; count < most && count < text.size() && digit_value(text[count]) < base; ++count) {
    value = value * base + digit_value(text[count]);
  }
  text.remove_prefix(count);
  return count;
}

/// `text` follows a `\u` or `\U`. Joins a pair of surrogates.
bool unescape_code_point(std::string_view& text, size_t digits, Text& out) {
  uint32_t code = 0;
  if (take_escape_digits(text, 16, digits, code) != digits) return false;
  if (code >> 10 == 0xd800 >> 10 && starts_with(text, "\\u")) {
    text.remove_prefix(2);
    uint32_t low = 0;
    take_escape_digits(text, 16, 4, low);
    if (low >> 10 != 0xdc00 >> 10) return false;
    code = 0x10000 + ((code & 0x3ff) << 10 | (low & 0x3ff));
  }
  if (code > 0x10ffff || code >> 11 == 0xd800 >> 11) return false;
  int following = (code >= 0x80) + (code >= 0x800) + (code >= 0x10000);
  out << static_cast<char>(following == 0 ? code : 0xff80U >> following | code >> 6 * following);
  while (following-- > 0) out << static_cast<char>(0x80 | (code >> 6 * following & 0x3f));
  return true;
}

/// `text` follows a backslash, and is not empty.
bool unescape_one(std::string_view& text, Text& out) {
  uint32_t byte = 0;
  if (take_escape_digits(text, 8, 3, byte) == 0) {
    const char letter = text[0];
    text.remove_prefix(1);
    if (letter == 'u' || letter == 'U') return unescape_code_point(text, letter == 'u' ? 4 : 8, out);
    const size_t simple = std::string_view("abfnrtv?\\'\"").find(letter);
    if (simple != std::string_view::npos) {
      out << "\a\b\f\n\r\t\v?\\'\""[simple];
      return true;
    }
    if ((letter != 'x' && letter != 'X') || take_escape_digits(text, 16, 2, byte) == 0) return false;
  }
  out << static_cast<char>(byte);
  return byte <= 0xff;
}

class ProtoTextReader {
 public:
  ProtoTextReader(std::string_view text, MessageTree& tree) : tree_(tree), in_(text, &tree), unescaped_(tree.arena) {}

  /// Reads fields up to `close`, or to the end of the text if that is 0.
  void message(MessageId id, ProtoType type, char close, int depth) {
    uint32_t seen = 0;
    while (!in_.at_end() && (!close || in_.peek() != close)) {
      const std::string_view name = in_.word();
      const ProtoField* field = find_proto_field(type, name);
      if (name.empty()) {
        in_.fail_expecting("a field's name");
      } else if (!field) {
        in_.fail_at(name, "there is no field ", " here");
      } else if (!field->repeated && (seen >> field->number & 1)) {
        in_.fail_at(name, "the field ", " is given twice");
      } else if (depth == deepest_proto_text) {
        in_.fail_at(name, "messages nest past the limit of 1024 levels at ", "", Code::limit);
      } else {
        seen |= uint32_t{1} << field->number;
        values(id, *field, depth);
      }
    }
    if (close) in_.expect(close);
  }

 private:
  void values(MessageId id, const ProtoField& field, int depth) {
    if (field.type < ProtoType::model) {
      in_.expect(':');
    } else {
      in_.accept(':');
    }
    const bool is_list = field.repeated && in_.accept('[');
    for (bool more = !is_list || !in_.accept(']'); more; more = is_list && in_.continues(']')) {
      if (field.type < ProtoType::model) {
        scalar(id, field);
      } else {
        const bool is_angled = in_.accept('<');
        if (!is_angled) in_.expect('{');
        message(tree_.add_message(id, field.number), field.type, is_angled ? '>' : '}', depth + 1);
      }
    }
    if (!in_.accept(',')) in_.accept(';');
  }

  void scalar(MessageId id, const ProtoField& field) {
    switch (field.type) {
      case ProtoType::string: tree_.add_string(id, field.number, string()); break;
      case ProtoType::float32: tree_.add_fixed(id, field.number, in_.real(sizeof(float)), sizeof(float)); break;
      case ProtoType::float64: tree_.add_fixed(id, field.number, in_.real(sizeof(double)), sizeof(double)); break;
      case ProtoType::int32: tree_.add_varint(id, field.number, in_.integer(INT32_MIN, INT32_MAX, true)); break;
      case ProtoType::int64: tree_.add_varint(id, field.number, in_.integer(INT64_MIN, INT64_MAX, true)); break;
      case ProtoType::uint64: tree_.add_varint(id, field.number, in_.integer(0, UINT64_MAX, true)); break;
      default: tree_.add_varint(id, field.number, enumerator(field.type));
    }
  }

  /// Element types are integers in onnx.proto today, but older files name them.
  uint64_t enumerator(ProtoType type) {
    const std::string_view name = in_.word();
    if (name.empty()) return in_.integer(INT32_MIN, INT32_MAX, true);
    if (name == (type == ProtoType::data_location ? "DEFAULT" : "UNDEFINED")) return 0;
    uint64_t number = 0;
    if (type == ProtoType::data_type) number = static_cast<uint64_t>(data_type_named(name));
    if (type == ProtoType::attribute_kind) number = static_cast<uint64_t>(attribute_kind_named(name));
    if (type == ProtoType::data_location && name == "EXTERNAL") number = external_location;
    if (number == 0) in_.fail_at(name, "this field has no value named ");
    return number;
  }

  /// Neighbouring strings are one.
  std::string_view string() {
    unescaped_.truncate(0);
    do {
      std::string_view text = in_.quoted(false);
      while (!text.empty()) {
        const std::string_view plain = slice(text, 0, text.find('\\'));
        unescaped_ << plain;
        if (plain.size() == text.size()) break;
        const std::string_view escape = slice(text, plain.size(), 2);
        text.remove_prefix(plain.size() + 1);
        if (!unescape_one(text, unescaped_)) in_.fail_at(escape, "the escape ", " is not valid here");
      }
    } while (in_.peek() == '"' || in_.peek() == '\'');
    return unescaped_.view();
  }

  MessageTree& tree_;
  TextScanner in_;
  Text unescaped_;
};

}  // namespace

bool begins_as_proto_text(std::string_view text) {
  TextScanner in(text, nullptr);
  return find_proto_field(ProtoType::model, in.word()) && (in.peek() == ':' || in.peek() == '{' || in.peek() == '<');
}

void read_proto_text(std::string_view text, MessageTree& tree) {
  ProtoTextReader(text, tree).message(root_message, ProtoType::model, '\0', 0);
}

}  // namespace symshape::detail
