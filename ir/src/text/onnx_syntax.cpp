// The ONNX text syntax: models, functions, graphs, nodes and attributes.
#include "symshape/detail/text.hpp"
#include "text/onnx_terms.hpp"
#include "text/readers.hpp"
#include "text/real_number.hpp"
#include "wire/onnx_fields.hpp"

namespace symshape::detail {
namespace {

struct HeaderKey {
  enum class Form : uint8_t { integer, string, opsets, entries };
  std::string_view name;
  Form form;
  uint32_t model_field;  // 0 where the key is not allowed
  uint32_t function_field;
};

constexpr HeaderKey header_keys[] = {
    {"ir_version", HeaderKey::Form::integer, fields::model::ir_version, 0},
    {"opset_import", HeaderKey::Form::opsets, fields::model::opset_import, fields::function::opset_import},
    {"producer_name", HeaderKey::Form::string, fields::model::producer_name, 0},
    {"producer_version", HeaderKey::Form::string, fields::model::producer_version, 0},
    {"domain", HeaderKey::Form::string, fields::model::domain, fields::function::domain},
    {"model_version", HeaderKey::Form::integer, fields::model::model_version, 0},
    {"doc_string", HeaderKey::Form::string, fields::model::doc_string, fields::function::doc_string},
    {"metadata_props", HeaderKey::Form::entries, fields::model::metadata_props, fields::function::metadata_props},
    {"overload", HeaderKey::Form::string, 0, fields::function::overload},
};

bool is_integer_token(std::string_view token) {
  return token.find_first_not_of("+-0123456789") == std::string_view::npos;
}

/// The kind of a value whose attribute has no annotation. One real among a list's numbers makes them all real.
AttributeKind guess_item_kind(TextScanner ahead, bool in_list) {
  if (OnnxTermReader::skip_type(ahead)) {
    const char next = ahead.peek();
    return next == ',' || next == '>' || next == ']' ? AttributeKind::type : AttributeKind::tensor;
  }
  if (ahead.peek() == '"') {
    ahead.quoted(true);
    return ahead.peek() == '(' || ahead.peek() == '=' ? AttributeKind::graph : AttributeKind::string;
  }
  std::string_view token = ahead.number();
  if (ahead.peek() == '(' || ahead.peek() == '=') return AttributeKind::graph;
  while (in_list && is_integer_token(token) && ahead.accept(',')) token = ahead.number();
  if (is_integer_token(token)) return AttributeKind::integer;
  return parse_real(token, sizeof(float)) ? AttributeKind::real : AttributeKind::unknown;
}

class OnnxSyntaxReader : OnnxTermReader {
 public:
  using OnnxTermReader::OnnxTermReader;

  void model() {
    if (!header(root_message)) tree.add_integer(root_message, fields::model::ir_version, default_ir_version);
    graph(tree.add_message(root_message, fields::model::graph));
    while (!in.at_end()) function(tree.add_message(root_message, fields::model::functions));
  }

 private:
  /// `<key: value, ...>` before a model or a function. True if it gave the IR version.
  bool header(MessageId message) {
    bool has_version = false;
    for (bool more = in.accept('<') && !in.accept('>'); more; more = in.continues('>')) {
      const std::string_view word = in.ahead().word();
      const HeaderKey* key = nullptr;
      for (const HeaderKey& candidate : header_keys) {
        if (candidate.name == word) key = &candidate;
      }
      const bool of_model = message == root_message;
      const uint32_t field = !key ? 0 : of_model ? key->model_field : key->function_field;
      if (!field) {
        in.fail_expecting(of_model ? "a key such as ir_version or opset_import"
                                   : "a key such as domain or opset_import");
        break;
      }
      in.word();
      in.expect(':');
      has_version = has_version || key->model_field == fields::model::ir_version;
      switch (key->form) {
        case HeaderKey::Form::integer: tree.add_integer(message, field, integer()); break;
        case HeaderKey::Form::string: tree.add_string(message, field, string()); break;
        case HeaderKey::Form::opsets: opsets(message, field); break;
        case HeaderKey::Form::entries: entries(message, field); break;
      }
    }
    return has_version;
  }

  void opsets(MessageId message, uint32_t field) {
    in.expect('[');
    for (bool more = !in.accept(']'); more; more = in.continues(']')) {
      const MessageId opset = tree.add_message(message, field);
      tree.add_string(opset, fields::opset::domain, string());
      in.expect(':');
      tree.add_integer(opset, fields::opset::version, integer());
    }
  }

  void arrow() {
    if (in.peek() != '=' || !starts_with(in.rest(), "=>")) in.fail_expecting("'=>'");
    in.take(2);
  }

  /// `type name` or `name`. Returns the name.
  std::string_view value_info(MessageId message) {
    if (at_typed_name()) type(tree.add_message(message, fields::value_info::type));
    const std::string_view text = name();
    tree.add_string(message, fields::value_info::name, text);
    return text;
  }

  /// An input with a value is an initializer too; elsewhere it is an initializer only.
  void declarations(MessageId owner, uint32_t field, char close) {
    for (bool more = !in.accept(close); more; more = in.continues(close)) {
      TextScanner ahead = in.ahead();
      bool has_value = field != fields::graph::output && skip_type(ahead);
      const bool is_nameless = field == fields::graph::value_info && ahead.peek() == '=';
      if (has_value && !is_nameless && ahead.word().empty()) ahead.quoted(true);
      has_value = has_value && ahead.peek() == '=';

      const TextScanner start = in;
      if (!has_value || field == fields::graph::input) value_info(tree.add_message(owner, field));
      if (!has_value) continue;
      in = start;
      tensor(tree.add_message(owner, fields::graph::initializer));
    }
  }

  void graph(MessageId message) {
    if (!enter()) return;
    tree.add_string(message, fields::graph::name, name());
    if (in.accept('(')) declarations(message, fields::graph::input, ')');
    arrow();
    in.expect('(');
    declarations(message, fields::graph::output, ')');
    if (in.accept('<')) declarations(message, fields::graph::value_info, '>');
    nodes(message, fields::graph::node);
    leave();
  }

  void parameters(MessageId message, uint32_t field) {
    in.expect('(');
    for (bool more = !in.accept(')'); more; more = in.continues(')')) {
      tree.add_string(message, field,
                      at_typed_name() ? value_info(tree.add_message(message, fields::function::value_info)) : name());
    }
  }

  void function(MessageId message) {
    header(message);
    tree.add_string(message, fields::function::name, name());
    for (bool more = in.accept('<') && !in.accept('>'); more; more = in.continues('>')) {
      const std::string_view key = name();
      if (in.peek() == ':' || in.peek() == '=') {
        attribute(tree.add_message(message, fields::function::attribute_proto), key);
      } else {
        tree.add_string(message, fields::function::attribute, key);
      }
    }
    parameters(message, fields::function::input);
    arrow();
    parameters(message, fields::function::output);
    for (bool more = in.accept('<') && !in.accept('>'); more; more = in.continues('>')) {
      value_info(tree.add_message(message, fields::function::value_info));
    }
    nodes(message, fields::function::node);
  }

  void nodes(MessageId owner, uint32_t field) {
    in.expect('{');
    while (!in.at_end() && in.peek() != '}') node(tree.add_message(owner, field));
    in.expect('}');
  }

  void node(MessageId message) {
    if (in.accept('[') && !in.accept(']')) {
      tree.add_string(message, fields::node::name, name());
      in.expect(']');
    }
    operands(message, fields::node::output, '=');
    operator_name(message);
    attributes(message);
    in.expect('(');
    operands(message, fields::node::input, ')');
    attributes(message);
  }

  /// Nothing before a comma, like "", is an operand that is left out.
  void operands(MessageId message, uint32_t field, char close) {
    for (bool more = !in.accept(close); more; more = in.continues(close)) {
      tree.add_string(message, field, in.peek() == ',' ? "" : name());
    }
  }

  /// ONNX's printer never quotes domains and operators, so these may hold almost anything.
  std::string_view operator_part() {
    if (in.peek() == '"') return string();
    const std::string_view rest = in.rest();
    size_t size = 0;
    for (; size < rest.size() && static_cast<unsigned char>(rest[size]) > ' '; ++size) {
      if (starts_with(slice(rest, size), "::")) {
        ++size;
      } else if (std::string_view(".:,=#\"<>()[]{}").find(rest[size]) != std::string_view::npos) {
        break;
      }
    }
    if (size == 0) in.fail_expecting("an operator");
    return in.take(size);
  }

  /// `domain.Operator:overload`
  void operator_name(MessageId message) {
    Text path(tree.arena);
    size_t last_start = 0;
    for (path << operator_part(); in.accept('.'); path << operator_part()) last_start = (path << '.').size();
    tree.add_string(message, fields::node::op_type, slice(path.view(), last_start));
    if (last_start > 0) tree.add_string(message, fields::node::domain, slice(path.view(), 0, last_start - 1));
    if (!in.accept(':')) return;
    path.truncate(0);
    for (path << operator_part(); in.accept('.'); path << operator_part()) path << '.';
    tree.add_string(message, fields::node::overload, path.view());
  }

  void attributes(MessageId owner) {
    for (bool more = in.accept('<') && !in.accept('>'); more; more = in.continues('>')) {
      const std::string_view key = name();
      attribute(tree.add_message(owner, fields::node::attribute), key);
    }
  }

  /// What follows an attribute's name: `: kind = value`, or `= value`.
  void attribute(MessageId message, std::string_view key) {
    tree.add_string(message, fields::attribute::name, key);
    AttributeKind kind = AttributeKind::unknown;
    if (in.accept(':')) {
      const std::string_view word = in.ahead().word();
      kind = attribute_kind_named(word);
      if (kind == AttributeKind::unknown && word != "undefined")
        in.fail_expecting("a kind such as int, floats or tensor");
      in.word();
    }
    in.expect('=');
    if (in.accept('@')) {
      tree.add_string(message, fields::attribute::ref_attr_name, name());
    } else {
      kind = attribute_value(message, kind);
    }
    if (kind != AttributeKind::unknown) tree.add_integer(message, fields::attribute::type, static_cast<int64_t>(kind));
  }

  /// Returns the kind, which is guessed if it is unknown.
  AttributeKind attribute_value(MessageId message, AttributeKind kind) {
    // As in ONNX's parser, the kind before a list may be its items': `perm: int = [0]`.
    if (kind != AttributeKind::unknown && holds_one_item(kind) && in.peek() == '[') kind = list_of(kind);
    const bool is_list = kind == AttributeKind::unknown ? in.peek() == '[' : !holds_one_item(kind);
    if (is_list) in.expect('[');
    if (kind == AttributeKind::unknown) {
      if (in.peek() == ']') in.fail_expecting("a value, or a kind for the empty list as in 'axes: ints = []'");
      kind = guess_item_kind(in.ahead(), is_list);
      if (kind == AttributeKind::unknown) in.fail_expecting("a value such as 1, 0.5, \"text\" or int64[1] {2}");
      if (is_list) kind = list_of(kind);
    }
    for (bool more = !is_list || !in.accept(']'); more; more = is_list && in.continues(']')) {
      attribute_item(message, value_field(kind), item_of(kind));
    }
    return kind;
  }

  void attribute_item(MessageId message, uint32_t field, AttributeKind kind) {
    switch (kind) {
      case AttributeKind::integer: tree.add_integer(message, field, integer()); break;
      case AttributeKind::real: tree.add_fixed(message, field, in.real(sizeof(float)), sizeof(float)); break;
      case AttributeKind::string: tree.add_string(message, field, string()); break;
      case AttributeKind::tensor: tensor(tree.add_message(message, field)); break;
      case AttributeKind::graph: graph(tree.add_message(message, field)); break;
      case AttributeKind::type: type(tree.add_message(message, field)); break;
      default: in.fail_expecting("'@', since this syntax cannot write a sparse tensor's value");
    }
  }
};

}  // namespace

AttributeKind attribute_kind_named(std::string_view word) {
  static constexpr char names[][15] = {
      "float",   "int",     "string", "tensor",        "graph",          "floats",     "ints",
      "strings", "tensors", "graphs", "sparse_tensor", "sparse_tensors", "type_proto", "type_protos"};
  int number = 0;
  for (const char* name : names) {
    ++number;
    if (equals_in_any_case(word, name)) return static_cast<AttributeKind>(number);
  }
  return AttributeKind::unknown;
}

bool begins_as_onnx_syntax(std::string_view text) {
  TextScanner in(text, nullptr);
  // In XML, a name follows the colon.
  if (in.accept('<')) return !in.word().empty() && in.accept(':') && in.word().empty();
  if (in.word().empty()) in.quoted(false);
  if (in.peek() != '(' && in.peek() != '=') return false;
  // A binary model can begin like this, but soon has a control character.
  for (; static_cast<unsigned char>(in.peek()) > ' '; in.take(1)) {
    if (starts_with(in.rest(), "=>")) return true;
  }
  return false;
}

void read_onnx_syntax(std::string_view text, MessageTree& tree) { OnnxSyntaxReader(text, tree).model(); }

}  // namespace symshape::detail
