#include "engine/input_values.hpp"

#include <cmath>

#include "context/float_constants.hpp"
#include "context/reals.hpp"
#include "engine/input_symbols.hpp"

namespace symshape::detail {
namespace {

Interval range_of_elements(DataType dtype) {
  switch (dtype) {
    case DataType::boolean: return {0, 1};
    case DataType::int8: return {INT8_MIN, INT8_MAX};
    case DataType::int16: return {INT16_MIN, INT16_MAX};
    case DataType::int32: return {INT32_MIN, INT32_MAX};
    case DataType::uint8: return {0, UINT8_MAX};
    case DataType::uint16: return {0, UINT16_MAX};
    case DataType::uint32: return {0, UINT32_MAX};
    case DataType::uint64: return {0, INT64_MAX};
    default: return {};
  }
}

// As in `-0.75`. The digits and the power of ten are both exact in a double, so their quotient is rounded right.
std::optional<double> parse_plain_decimal(std::string_view word) {
  constexpr int most_places = 22;
  const bool is_negative = word.starts_with('-');
  if (is_negative) word.remove_prefix(1);
  double digits = 0;
  double scale = 1;
  int places = -1;
  for (const char c : word) {
    if (c == '.' && places < 0 && word.size() > 1) {
      places = 0;
      continue;
    }
    digits = 10 * digits + (c - '0');
    if (!is_decimal_digit(c) || digits >= 0x1p53 || places == most_places) return std::nullopt;
    if (places < 0) continue;
    ++places;
    scale *= 10;
  }
  return word.empty() ? std::nullopt : std::optional((is_negative ? -digits : digits) / scale);
}

std::optional<GivenElement> read_given_element(std::string_view word, DataType dtype) {
  using Kind = GivenElement::Kind;
  if (word == "?") return GivenElement{Kind::unknown, word};
  if (is_real(dtype)) {
    const double number = round_to(dtype, parse_plain_decimal(word).value_or(HUGE_VAL));
    return std::isfinite(number) ? std::optional(GivenElement{Kind::real, word, 0, number}) : std::nullopt;
  }
  const bool is_true = equals_in_any_case(word, "true");
  if (is_true || equals_in_any_case(word, "false")) {
    return dtype == DataType::boolean ? std::optional(GivenElement{Kind::integer, word, is_true}) : std::nullopt;
  }
  if (is_identifier(word) && word.size() <= longest_symbol_name) return GivenElement{Kind::name, word};
  const std::optional<int64_t> number = parse_integer(word);
  const Interval range = range_of_elements(dtype);
  if (!number || *number < range.low || *number > range.high) return std::nullopt;
  return GivenElement{Kind::integer, word, *number};
}

Status unsuitable_element(const InputValue& given, DataType dtype, std::string_view word, Arena& arena) {
  Text text(arena);
  text << "input '" << abridged(given.input) << "' is " << name_of(dtype) << ", so an element must be ";
  if (is_real(dtype)) {
    text << "a decimal such as 0.5 that fits";
  } else if (dtype == DataType::boolean) {
    text << "true, false, 0, 1 or an identifier";
  } else {
    text << "an identifier or a whole number from " << range_of_elements(dtype).low << " to " << largest_of(dtype);
  }
  return {Code::invalid_argument, {text.view(), ", but got '", word, "'"}};
}

}  // namespace

int64_t largest_of(DataType dtype) { return range_of_elements(dtype).high; }

Status read_given_elements(const InputValue& given, DataType dtype, Vec<GivenElement>& elements) {
  const int64_t most = most_folded_elements(dtype);
  if (most == 0) {
    return {Code::invalid_argument,
            {"input '", given.input, "' takes no elements: it is no tensor of numbers or booleans"}};
  }
  std::string_view rest = without_brackets(given.elements);
  for (bool has_more = !rest.empty(); has_more;) {
    has_more = rest.find(',') != rest.npos;
    const std::string_view word = trimmed(take_until(rest, ','));
    const std::optional<GivenElement> element = read_given_element(word, dtype);
    if (!element) return unsuitable_element(given, dtype, word, elements.arena());
    if (std::cmp_equal(elements.size(), most)) {
      return {Code::invalid_argument, {"input '", given.input, "' can be given ", Decimal(most), " elements at most"}};
    }
    elements.push_back(*element);
  }
  return {};
}

void set_given_elements(Engine& engine, ValueId input, std::span<const GivenElement> elements) {
  const std::span<Element> made = engine.arena.make_array<Element>(elements.size());
  for (size_t i = 0; i < made.size(); ++i) {
    const GivenElement& given = elements[i];
    if (given.kind == GivenElement::Kind::integer) made[i].integer = engine.algebra.constant(given.integer);
    if (given.kind == GivenElement::Kind::real) made[i].real = engine.arena.make<Real>(Real{.constant = given.real});
    const NamedSize* named =
        given.kind == GivenElement::Kind::name ? engine.results.input_names.find(given.word) : nullptr;
    if (named) made[i].integer = named->size;
  }
  const TypeNode* type = engine.values[input]->type;
  engine.values[input] = engine.make_value(type, engine.arena.make<Contents>(Contents{.elements = made}));

  Text text(engine.arena);
  text << abridged(engine.model.values[input].name) << (type->dims.empty() ? " holds " : " holds [");
  append_given_elements(text, engine.results, elements, ", ");
  engine.ledger.add_assumption(Assumption::Kind::input_value, none, {},
                               (text << (type->dims.empty() ? "" : "]")).keep());
}

void append_given_elements(Text& text, const Results& results, std::span<const GivenElement> elements,
                           std::string_view separator) {
  for (const GivenElement& element : elements) {
    if (&element != elements.data()) text << separator;
    const NamedSize* named =
        element.kind == GivenElement::Kind::name ? results.input_names.find(element.word) : nullptr;
    text << (named ? named->size.text() : element.word);
  }
}

}  // namespace symshape::detail
