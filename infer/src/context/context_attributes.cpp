// Reading a node's attributes.
#include "context/context.hpp"
#include "context/reals.hpp"
#include "engine/engine.hpp"

namespace symshape::detail {
namespace {

constexpr AttributeRecord no_attribute{};

DataType element_type_of(AttributeKind kind) {
  using enum AttributeKind;
  if (kind == real || kind == reals) return DataType::float32;
  if (kind == string || kind == strings) return DataType::string;
  return kind == integer || kind == integers || kind == unknown ? DataType::int64 : DataType::unknown;
}

}  // namespace

const AttributeRecord* Context::find_attribute(Words name) const {
  for (const AttributeId id : model().attributes_of(node_)) {
    if (!same_text(model().attributes[id].name, name)) continue;
    const AttributeId resolved = engine_.resolve(id);
    if (resolved == none || !(signature_.reads_any_attribute || signature_.attribute(name))) return nullptr;
    return &model().attributes[resolved];
  }
  return nullptr;
}

const AttributeRecord& Context::attribute(Words name, AttributeKind kind) {
  return checked(find_attribute(name), name, kind);
}

const AttributeRecord& Context::checked(const AttributeRecord* found, Words name, AttributeKind kind) {
  if (!found) {
    fail() << "attribute '" << name << "' is required";
    return no_attribute;
  }
  // An empty list in a file without attribute types has no kind.
  if (found->kind != kind && found->kind != AttributeKind::unknown) {
    fail() << "attribute '" << name << "' is of type " << name_of(found->kind) << ", but must be " << name_of(kind);
    return no_attribute;
  }
  return *found;
}

int64_t Context::default_integer(Words name) const {
  const AttributeParameter* parameter = signature_.attribute(name);
  return parameter ? parameter->default_integer : 0;
}

int64_t Context::integer(Words name) {
  const AttributeRecord* found = find_attribute(name);
  if (!found) {
    const AttributeParameter* parameter = signature_.attribute(name);
    if (parameter && parameter->has_default) return parameter->default_integer;
  }
  const std::span<const int64_t> values = checked(found, name, AttributeKind::integer).integers();
  return values.empty() ? 0 : values[0];
}

int64_t Context::positive(Words name) {
  const int64_t value = integer(name);
  if (value < 1) fail() << "attribute '" << name << "' is " << value << ", but must be positive";
  return value < 1 ? 1 : value;
}

Integers Context::integers(Words name) { return Integers(arena_, attribute(name, AttributeKind::integers).integers()); }

Dims Context::sizes(Words name, int64_t least) { return sizes(find_attribute(name), name, least); }

Dims Context::sizes(const AttributeRecord* found, Words name, int64_t least) {
  Dims result(arena_);
  for (const int64_t value : checked(found, name, AttributeKind::integers).integers()) {
    if (value < least) fail() << "attribute '" << name << "' holds " << value << ", but the least allowed is " << least;
    result.push_back(constant(value < least ? least : value));
  }
  return result;
}

Dims Context::sizes(Words name, int64_t least, int64_t count, int64_t fallback) {
  const AttributeRecord* found = find_attribute(name);
  if (!found) return repeat(fallback, count);
  Dims result = sizes(found, name, least);
  if (result.size() == count) return result;
  if (!result.empty())
    fail() << "attribute '" << name << "' has " << result.size() << " values, but must have " << count;
  return repeat(fallback, count);
}

float Context::real(Words name, float fallback) {
  if (!has(name)) return fallback;
  const std::span<const float> values = attribute(name, AttributeKind::real).reals();
  return values.empty() ? 0 : values[0];
}

std::string_view Context::string(Words name) {
  if (!has(name)) {
    const AttributeParameter* parameter = signature_.attribute(name);
    if (parameter && parameter->has_default) return parameter->default_string;
  }
  const std::span<const std::string_view> values = attribute(name, AttributeKind::string).strings();
  return values.empty() ? "" : values[0];
}

int64_t Context::choice(Words name, std::initializer_list<const char*> allowed) {
  const std::string_view value = string(name);
  int64_t place = 0;
  for (const std::string_view candidate : allowed) {
    if (candidate == value) return place;
    ++place;
  }
  Text& text = fail() << "attribute '" << name << "' is '" << value << "', but must be one of";
  for (const std::string_view candidate : allowed) text << ' ' << candidate;
  return 0;
}

GraphId Context::graph(Words name) {
  make_unrepeatable();
  const std::span<const GraphId> graphs = attribute(name, AttributeKind::graph).graphs();
  if (graphs.empty()) fail() << "attribute '" << name << "' holds no graph";
  return usable() ? graphs[0] : none;
}

Input Context::argument(Words name, int64_t input_index) {
  return has(name) ? attribute_tensor(name) : input(input_index);
}

Input Context::attribute_tensor(Words name) {
  Input result(*this, nullptr, -1, name);
  const AttributeRecord* found = find_attribute(name);
  if (!found) return result;
  result.value_ = &unknown_type.plain;

  const std::span<const TensorRecord> tensors = found->tensors().empty() ? found->sparse_tensors() : found->tensors();
  if (tensors.size() == 1) {
    const InferredValue* value = engine_.constant(tensors[0]);
    if (value) result.value_ = value;
    if (!value) result.fail() << "has a negative dim";
    return result;
  }

  const DataType dtype = element_type_of(found->kind);
  if (dtype == DataType::unknown) result.fail() << "is of type " << name_of(found->kind) << ", but must hold numbers";
  const bool is_single = found->kind >= AttributeKind::real && found->kind <= AttributeKind::string;
  const auto count = static_cast<int64_t>(found->count);
  Vec<Element> elements(arena_);
  if (count <= most_read_elements) {
    for (const int64_t value : found->integers()) elements.push_back({constant(value)});
    for (const float value : found->reals()) elements.push_back(real_constant(*this, value));
  }
  const Contents* contents =
      elements.empty() ? nullptr : arena_.make<Contents>(nullptr, none, arena_.copy(elements.view()));
  result.value_ = engine_.make_value(types().tensor(dtype, (is_single ? dims() : dims({count})).view()), contents);
  return result;
}

}  // namespace symshape::detail
