// A table of rows as a program holds it: only the chosen ones, with offsets in place of pointers.
// The table in the source is read by the compiler alone, so the rules of other rows are not linked.
#pragma once

#include <array>
#include <span>

#include "registry/choice.hpp"

namespace symshape::detail {

struct PackedRow {
  static constexpr uint8_t packed_latest = UINT8_MAX;

  uint16_t op = 0;  // this and the next two are offsets in the text
  uint16_t signature = 0;
  uint16_t attributes = 0;
  uint8_t op_size = 0;
  uint8_t rule = 0;  // many rows share one, and a pointer costs a relocation too
  uint8_t first_opset = 0;
  uint8_t last_opset = 0;
  Evidence evidence = Evidence::execution;
};

struct PackedTable {
  static constexpr size_t mark_of(std::string_view op) {
    return op.empty()
               ? 0
               : (op.size() * 83 + static_cast<uint8_t>(op.front()) * size_t{29} + static_cast<uint8_t>(op.back())) %
                     256;
  }

  std::span<const PackedRow> rows;
  const Rule* rules = nullptr;
  const char* text = nullptr;
  uint8_t marks[32] = {};  // a bit for each operator's mark
};

/// The rows of one domain that one file gives.
struct Family {
  std::string_view domain;
  const PackedTable* table;

  size_t size() const { return table->rows.size(); }
  /// False for most operators that it lacks, so that a search can pass over its rows.
  bool may_have(std::string_view op) const {
    const size_t mark = PackedTable::mark_of(op);
    return (table->marks[mark / 8] >> mark % 8 & 1) != 0;
  }
  std::string_view op(size_t i) const { return {table->text + table->rows[i].op, table->rows[i].op_size}; }
  Row row(size_t i) const {
    const PackedRow& packed = table->rows[i];
    return {op(i),
            packed.first_opset,
            packed.last_opset == PackedRow::packed_latest ? latest : packed.last_opset,
            table->text + packed.signature,
            table->text + packed.attributes,
            table->rules[packed.rule],
            packed.evidence};
  }
};

/// The built-in rules.
std::span<const Family* const> families();

/// The newest opset of a domain that the rows were written for. 0 for a domain without rows.
int64_t newest_opset(std::string_view domain);

namespace row_packing {

/// Not defined, so that reaching it stops the compiler.
void a_number_does_not_fit_in_a_packed_row();

template <typename Narrow>
consteval Narrow narrowed(size_t number) {
  if (static_cast<Narrow>(number) != number) a_number_does_not_fit_in_a_packed_row();
  return static_cast<Narrow>(number);
}

/// The chosen rows, and each distinct text and rule of theirs once.
template <size_t Capacity>
struct Selection {
  std::array<PackedRow, Capacity> rows{};
  std::array<Rule, Capacity> rules{};
  std::array<std::string_view, 3 * Capacity> texts{};
  size_t row_count = 0;
  size_t rule_count = 0;
  size_t text_count = 0;
  size_t text_size = 0;

  consteval Selection(const Row (&given)[Capacity], const std::array<bool, Capacity>& chosen) {
    for (size_t i = 0; i < Capacity; ++i) {
      if (!chosen[i]) continue;
      const Row& row = given[i];
      rows[row_count++] = {offset_of(row.op),
                           offset_of(row.signature),
                           offset_of(row.attributes),
                           narrowed<uint8_t>(row.op.size()),
                           place_of(row.rule),
                           packed_opset(row.first_opset),
                           packed_opset(row.last_opset),
                           row.evidence};
    }
  }

  static consteval uint8_t packed_opset(int32_t opset) {
    return opset == latest ? PackedRow::packed_latest : narrowed<uint8_t>(static_cast<size_t>(opset));
  }

  consteval uint8_t place_of(Rule rule) {
    size_t place = 0;
    while (place < rule_count && rules[place] != rule) ++place;
    if (place == rule_count) rules[rule_count++] = rule;
    return narrowed<uint8_t>(place);
  }

  consteval uint16_t offset_of(std::string_view text) {
    size_t offset = 0;
    for (const std::string_view *other = texts.data(), *end = other + text_count; other != end; ++other) {
      if (*other == text) return narrowed<uint16_t>(offset);
      offset += other->size() + 1;
    }
    texts[text_count++] = text;
    text_size += text.size() + 1;
    return narrowed<uint16_t>(offset);
  }
};

struct Counts {
  size_t rules;
  size_t rows;
  size_t letters;
};

/// Its parameters are not the domain, so that domains which choose the same rows share them.
template <const auto& given, auto chosen>
struct Packed {
  // Without optimisation, GCC would emit a Selection that is a member.
  static constexpr Counts counts = []() consteval {
    const Selection selection{given, chosen};
    return Counts{selection.rule_count, selection.row_count, selection.text_size};
  }();

  struct Arrays {
    Rule rules[counts.rules];
    PackedRow rows[counts.rows];
    char text[counts.letters];
  };

  static constexpr Arrays arrays = []() consteval {
    const Selection selection{given, chosen};
    Arrays result{};
    for (size_t i = 0; i < selection.rule_count; ++i) result.rules[i] = selection.rules[i];
    for (size_t i = 0; i < selection.row_count; ++i) result.rows[i] = selection.rows[i];
    for (size_t i = 0, end = 0; i < selection.text_count; ++i, ++end) {
      for (const char c : selection.texts[i]) result.text[end++] = c;
    }
    return result;
  }();

  static constexpr PackedTable table = [] {
    PackedTable result{arrays.rows, arrays.rules, arrays.text};
    for (const PackedRow& row : arrays.rows) {
      const size_t mark = PackedTable::mark_of({arrays.text + row.op, row.op_size});
      result.marks[mark / 8] |= static_cast<uint8_t>(1U << mark % 8);
    }
    return result;
  }();
};

inline constexpr PackedTable no_rows;

}  // namespace row_packing

/// The rows that this build chooses.
template <const std::string_view& domain, const auto& rows>
consteval Family family_of() {
  using Chosen = std::array<bool, std::size(rows)>;
  constexpr Chosen chosen = [] {
    Chosen result{};
    for (size_t i = 0; i < result.size(); ++i) result[i] = is_among(given_choice, domain, rows[i].op);
    return result;
  }();
  if constexpr (chosen == Chosen{}) {
    return {domain, &row_packing::no_rows};
  } else {
    return {domain, &row_packing::Packed<rows, chosen>::table};
  }
}

}  // namespace symshape::detail
