#include "node_maker.hpp"

#include "registry/family.hpp"
#include "symshape/detail/data_type_names.hpp"
#include "symshape/detail/text.hpp"

namespace symshape::fuzz {
namespace {

// The values that string attributes take, by a part of the attribute's name.
constexpr std::pair<std::string_view, std::string_view> string_values[] = {
    {"auto_pad", "NOTSET VALID SAME_UPPER SAME_LOWER"},
    {"direction", "forward reverse bidirectional LEFT RIGHT"},
    {"reduction", "none mean sum add mul max"},
    {"policy", "stretch not_larger not_smaller"},
    {"transformation", "half_pixel tf_crop_and_resize asymmetric"},
    {"pixel_format", "RGB BGR Grayscale"},
    {"equation",
     "ij,jk ij,jk->ik ...ij,...jk->...ik ii->i i,i-> ...->... bij->bji ...i,i...->i ij ab,ba,b->a i...j->j..."},
    {"to", "FLOAT INT64 BOOL"},
    {"", "constant reflect edge wrap nearest linear dim other NCHW NHWC DENSE SPARSE TO_FLOAT TO_STRING TO_INT64 gelu"},
};

bool has_part(std::string_view name, std::string_view parts) {
  while (!parts.empty()) {
    if (name.find(detail::take_until(parts, ' ')) != std::string_view::npos) return true;
  }
  return false;
}

DraftAttribute integer_attribute(std::string name, int64_t value) {
  return {std::move(name), AttributeKind::integer, {std::to_string(value)}};
}

}  // namespace

const std::vector<Operator>& all_operators() {
  static detail::Arena arena;
  static const std::vector<Operator> all = [] {
    std::vector<Operator> found;
    for (const detail::Family* family : detail::families()) {
      for (size_t i = 0; i < family->size(); ++i)
        found.push_back({family->domain, detail::parse_signature(arena, *arena.make<detail::Row>(family->row(i)))});
    }
    return found;
  }();
  return all;
}

std::string NodeMaker::dim() {
  if (!draft_.graph.values.empty() && dice_.one_in(3)) {
    const Words& dims = dice_.among(draft_.graph.values).dims;
    if (!dims.empty()) return dice_.among(dims);
  }
  if (dice_.one_in(24)) return dice_.word({"0", "?", "5", "16", "129", "4097", "2147483648", "9223372036854775807"});
  return dice_.word({"a", "a", "b", "b", "c", "z", "z", "z2", "1", "1", "2", "2", "3", "4", "4", "6", "8"});
}

std::string NodeMaker::dtype() {
  return dice_.word({"float", "float", "int64", "int64", "int64", "int32", "bool", "double", "uint8", "int8", "uint64",
                     "float16", "string"});
}

std::string NodeMaker::integer() {
  if (dice_.one_in(16)) {
    return dice_.word({"9223372036854775807", "-9223372036854775808", "2147483647", "-2147483648", "4294967296",
                       "4611686018427387904", "32", "64", "65", "255", "-9", "1000"});
  }
  return dice_.word({"0", "0", "0", "1", "1", "1", "1",  "2",  "2",  "2",  "3",
                     "3", "4", "5", "6", "7", "8", "-1", "-1", "-1", "-2", "-3"});
}

std::string NodeMaker::real() {
  if (dice_.one_in(16)) return dice_.word({"inf", "nan", "1e30", "1e-30", "-0.0", "16777216", "9.3e18"});
  return dice_.word(
      {"0", "1", "1", "1", "2", "2", "3", "7", "0.5", "0.25", "1.5", "0.7", "1.3", "0.333333343", "-1", "-2.5"});
}

std::string NodeMaker::item(const DraftAttribute& attribute) {
  if (attribute.kind == AttributeKind::real || attribute.kind == AttributeKind::reals) return real();
  if (attribute.kind != AttributeKind::string && attribute.kind != AttributeKind::strings) return integer();
  Words words;
  for (auto [part, values] : string_values) {
    if (!words.empty() || attribute.name.find(part) == std::string::npos) continue;
    while (!values.empty()) words.emplace_back(detail::take_until(values, ' '));
  }
  std::string word = dice_.among(words);
  if (dice_.one_in(attribute.name == "equation" ? 2 : 16))
    word[dice_.below(word.size())] = *dice_.word({"i", "j", "k", ",", ".", " "});
  return '"' + word + '"';
}

std::string NodeMaker::add_node(std::string op, Words inputs, std::vector<DraftAttribute> attributes) {
  nodes.push_back({std::move(op), std::move(inputs), {new_name()}, std::move(attributes)});
  return nodes.back().outputs[0];
}

std::string NodeMaker::constant(std::string dtype, Words dims, Words elements) {
  draft_.graph.values.push_back({new_name(), std::move(dtype), std::move(dims), true, true, std::move(elements)});
  return draft_.graph.values.back().name;
}

std::string NodeMaker::cast(const std::string& value, DataType to) {
  return add_node("Cast", {value}, {integer_attribute("to", static_cast<int64_t>(to))});
}

std::string NodeMaker::any_value() {
  if (visible.empty()) return new_input();
  return dice_.one_in(3) ? visible.back() : dice_.among(visible);
}

size_t NodeMaker::usual_rank() {
  return draft_.graph.values.empty() || dice_.one_in(3) ? dice_.below(5) : draft_.graph.values[0].dims.size();
}

std::string NodeMaker::new_input() {
  DraftValue value{new_name(), dice_.one_in(4) ? dtype() : "float"};
  if (!draft_.graph.values.empty() && dice_.one_in(2)) {
    value.dims = dice_.among(draft_.graph.values).dims;
  } else {
    value.dims.resize(usual_rank());
    for (std::string& each : value.dims) each = dim();
  }
  value.has_rank = !dice_.one_in(24);
  draft_.graph.values.push_back(value);
  return value.name;
}

std::string NodeMaker::integers(size_t count) {
  Words elements(count);
  for (std::string& each : elements) each = integer();
  return constant("int64", {std::to_string(count)}, elements);
}

std::string NodeMaker::operand(std::string_view parameter) {
  if (dice_.one_in(12)) return any_value();
  if (has_part(parameter, "sequence optional") && !has_part(parameter, "_len _token")) {
    if (dice_.one_in(2)) return any_value();
    return add_node(parameter == "optional" ? "Optional" : "SequenceConstruct", {any_value()});
  }
  if (parameter == "scales" || parameter == "roi") {
    Words elements(usual_rank());
    for (std::string& each : elements) each = real();
    return constant("float", {std::to_string(elements.size())}, elements);
  }
  if (has_part(parameter, "starts ends axes steps") && !dice_.one_in(4)) return integers(1);
  if (has_part(parameter, "shape size repeats split starts ends axes steps stride padding dilation") &&
      dice_.below(4)) {
    return dice_.one_in(5) ? add_node("Shape", {any_value()}) : integers(dice_.one_in(2) ? 2 : usual_rank());
  }
  if (parameter == "pads") return integers(2 * usual_rank());
  if (parameter.size() > 1 &&
      has_part(parameter,
               "axis dim length size step start limit delta depth num_ position tiles max offset group mode rate")) {
    return dice_.one_in(3) ? size({}, 1) : constant("int64", {}, {integer()});
  }
  if (has_part(parameter, "indices K") && dice_.one_in(2)) return integers(1 + dice_.below(2));
  if (has_part(parameter, "cond") && dice_.one_in(2)) return condition({}, 1);
  return dice_.one_in(2) ? any_value() : new_input();
}

std::string NodeMaker::size(const Words& dims, size_t depth) {
  if (depth == 0) {
    if (dice_.one_in(3)) return constant("int64", dims, {integer()});
    const std::string shape = add_node("Shape", {any_value()});
    return add_node("Gather", {shape, constant("int64", dims, {dice_.word({"0", "0", "-1", "-1", "1"})})});
  }
  const std::string first = size(dims, depth - 1);
  switch (dice_.below(10)) {
    case 0: return add_node(dice_.word({"Neg", "Abs", "Sign", "Relu", "BitwiseNot"}), {first});
    case 1: return add_node("Where", {condition(dims, 0), first, size(dims, 0)});
    case 2:
      return cast(
          cast(first, dice_.among(std::initializer_list<DataType>{DataType::int32, DataType::uint8, DataType::boolean,
                                                                  DataType::float16, DataType::float64})),
          DataType::int64);
    case 3:
    case 4: {
      const std::string other =
          dice_.one_in(3) ? cast(size(dims, 0), DataType::float32) : constant("float", {}, {real()});
      const std::string scaled = add_node(dice_.word({"Mul", "Div", "Div", "Add", "Sub", "Max", "Pow"}),
                                          {cast(first, DataType::float32), other});
      return cast(add_node(dice_.word({"Floor", "Ceil", "Round", "Identity", "Sqrt"}), {scaled}), DataType::int64);
    }
    default:
      return add_node(dice_.word({"Add", "Add", "Sub", "Sub", "Mul", "Div", "Div", "Mod", "Min", "Max", "Pow"}),
                      {first, size(dims, dice_.below(depth))});
  }
}

std::string NodeMaker::condition(const Words& dims, size_t depth) {
  return add_node(dice_.word({"Equal", "Less", "Greater"}), {size(dims, depth), size(dims, 0)});
}

std::string NodeMaker::computed(const DraftValue& original) {
  if (original.dtype == "bool") return condition(Words(original.dims.size(), "1"), 1);
  std::string result;
  if (original.elements.size() <= 1) {
    result = size(Words(original.dims.size(), "1"), dice_.below(3));
  } else {
    const size_t chosen = dice_.below(original.elements.size());
    Words parts;
    for (size_t i = 0; i < original.elements.size(); ++i) {
      const std::string part =
          i == chosen ? size({"1"}, dice_.below(3)) : constant(original.dtype, {"1"}, {original.elements[i]});
      parts.push_back(i == chosen && original.dtype != "int64" ? cast(part, data_type_named(original.dtype)) : part);
    }
    result = add_node("Concat", parts, {integer_attribute("axis", 0)});
    if (original.dims.size() > 1)
      result = add_node("Reshape", {result, constant("int64", {std::to_string(original.dims.size())}, original.dims)});
  }
  return original.dtype == "int64" ? result : cast(result, data_type_named(original.dtype));
}

std::string NodeMaker::resized(const std::string& value) {
  const int64_t axis = dice_.one_in(2) ? 0 : -1;
  switch (dice_.below(4)) {
    case 0: return add_node("Concat", {value, value}, {integer_attribute("axis", axis)});
    case 1:
      draft_.graph.values.push_back({new_name(), "bool", {dim()}});
      return add_node("Compress", {value, draft_.graph.values.back().name}, {integer_attribute("axis", axis)});
    case 2: return add_node("Expand", {value, size({"1"}, 0)});
    default:
      return add_node(
          "Slice", {value, integers(1), size({"1"}, 0), constant("int64", {"1"}, {std::to_string(axis)}), integers(1)});
  }
}

// It hands most inputs on, as the body of a loop does.
DraftGraph NodeMaker::body(size_t input_count, size_t output_count) {
  std::vector<DraftNode> outer_nodes = std::exchange(nodes, {});
  const Words outer_visible = visible;
  DraftGraph graph;
  for (size_t i = 0; i < input_count; ++i) {
    graph.values.push_back({new_name(), ""});
    visible.push_back(graph.values.back().name);
  }
  for (size_t i = 0; i < output_count; ++i) {
    const std::string source = i + input_count >= output_count && dice_.below(4)
                                   ? graph.values[i + input_count - output_count].name
                                   : any_value();
    graph.outputs.push_back(dice_.one_in(3) ? resized(source) : add_node("Identity", {source}));
  }
  graph.nodes = std::exchange(nodes, std::move(outer_nodes));
  visible = outer_visible;
  return graph;
}

DraftAttribute NodeMaker::attribute(const detail::AttributeParameter& parameter) {
  DraftAttribute made{std::string(parameter.name), parameter.kind};
  if (made.kind == AttributeKind::tensor || made.kind == AttributeKind::type) {
    made.value = {"", dice_.word({"int64", "float", "bool"}), {"1"}, true, true};
    made.value.elements = {element(made.value.dtype)};
  } else if (made.kind == AttributeKind::graph) {
    made.graph = body(0, 1);
  } else if (made.kind != AttributeKind::sparse_tensor) {
    const size_t spatial = usual_rank() > 2 && dice_.below(4) ? usual_rank() - 2 : dice_.below(4);
    made.items.resize(!is_list(made.kind) ? 1 : (spatial % 8) * (parameter.name == "pads" ? 2 : 1));
    for (std::string& each : made.items) each = item(made);
  }
  return made;
}

DraftNode NodeMaker::node(const Operator& op, Words inputs) {
  const detail::Signature& signature = *op.signature;
  const detail::Row& row = *signature.row;
  DraftNode made{std::string(row.op), std::move(inputs), {}, {}, std::string(op.domain)};
  int64_t unused_opset = 1;
  int64_t& opset = op.domain == detail::onnx_domain ? draft_.opset
                   : op.domain == detail::ml_domain ? draft_.ml_opset
                                                    : unused_opset;
  opset = opset < row.first_opset ? row.first_opset : opset > row.last_opset ? row.last_opset : opset;
  if (op.domain == detail::aten_domain) {
    made.attributes.push_back({"operator", AttributeKind::string, {'"' + std::exchange(made.op, "ATen") + '"'}});
  }

  const auto count_for = [&](const detail::Parameters& parameters) {
    const size_t most = parameters.most == SIZE_MAX ? parameters.items.size() + 2 : parameters.most;
    return parameters.fewest + dice_.below(most - parameters.fewest + 1);
  };
  if (made.inputs.size() > signature.inputs.most) made.inputs.resize(signature.inputs.most);
  for (const size_t count = count_for(signature.inputs); made.inputs.size() < count;) {
    const detail::Parameters::Item parameter = signature.inputs[made.inputs.size()];
    made.inputs.push_back(parameter.optional && dice_.one_in(2) ? "" : operand(parameter.text));
  }
  made.outputs.resize(count_for(signature.outputs));
  if (made.outputs.empty()) made.outputs.emplace_back();
  for (std::string& output : made.outputs) output = new_name();

  for (const detail::AttributeParameter& parameter : signature.attributes) {
    if (parameter.kind == AttributeKind::graph) {
      made.attributes.push_back({std::string(parameter.name), parameter.kind});
      made.attributes.back().graph =
          body(made.op == "If" ? 0 : made.inputs.size(), made.outputs.size() + (made.op == "Loop"));
    } else if (dice_.below(4) < (parameter.has_default || is_list(parameter.kind) ? 1U : 3U)) {
      made.attributes.push_back(attribute(parameter));
    }
  }
  return made;
}

const Operator* NodeMaker::operator_of(const DraftNode& node) const {
  const bool is_aten = node.op == "ATen" && !node.attributes.empty() && node.attributes[0].items.size() == 1;
  const std::string name = is_aten ? node.attributes[0].items[0] : '"' + node.op + '"';
  const Operator* found = nullptr;
  for (const Operator& op : all_operators()) {
    const detail::Row& row = *op.signature->row;
    if (detail::slice(name, 1, name.size() - 2) != row.op || op.domain != (is_aten ? detail::aten_domain : node.domain))
      continue;
    if (!found || (row.first_opset <= draft_.opset && draft_.opset <= row.last_opset)) found = &op;
  }
  return found;
}

}  // namespace symshape::fuzz
