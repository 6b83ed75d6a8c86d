#include <bit>

#include "decode/decoder.hpp"
#include "wire/onnx_fields.hpp"
#include "wire/value_fields.hpp"
#include "wire/wire_writer.hpp"

namespace symshape::detail {
namespace {

// Longer ones seldom repeat, and may hold weights, which are not to be touched.
constexpr size_t longest_shared_attribute = 192;

constexpr uint32_t value_field_bits = [] {
  uint32_t bits = 0;
  for (size_t kind = 1; kind < attribute_kind_count; ++kind) bits |= 1U << attribute_value_fields[kind];
  return bits;
}();

AttributeKind attribute_kind_in(uint32_t field) {
  for (size_t kind = 1; kind < attribute_kind_count; ++kind) {
    if (attribute_value_fields[kind] == field) return static_cast<AttributeKind>(kind);
  }
  return AttributeKind::unknown;
}

template <typename T>
std::span<T> give_items(AttributeRecord& record, std::span<T> items) {
  record.items = items.data();
  record.count = items.size();
  return items;
}

bool names_constant_numbers(const AttributeRecord& record) {
  switch (record.kind) {
    case AttributeKind::integer: return record.name == "value_int";
    case AttributeKind::integers: return record.name == "value_ints";
    case AttributeKind::real: return record.name == "value_float";
    default: return record.name == "value_floats";
  }
}

// A little-endian processor already holds the numbers as raw_data would.
template <typename Bits, typename Number>
std::string_view raw_data_of(std::span<const Number> numbers, Arena& arena) {
  if constexpr (std::endian::native == std::endian::little) {
    return {reinterpret_cast<const char*>(numbers.data()), numbers.size_bytes()};
  } else {
    const std::span<char> bytes = arena.make_array<char>(numbers.size_bytes());
    for (size_t i = 0; i < bytes.size() / sizeof(Bits); ++i)
      wire::put_fixed(&bytes[i * sizeof(Bits)], std::bit_cast<Bits>(numbers[i]), sizeof(Bits));
    return {bytes.data(), bytes.size()};
  }
}

const TensorRecord* tensor_of_numbers(const AttributeRecord& record, bool is_real, Arena& arena) {
  const auto count = static_cast<int64_t>(record.count);
  TensorRecord tensor;
  tensor.dtype = is_real ? DataType::float32 : DataType::int64;
  tensor.dims = arena.copy(std::span(&count, holds_one_item(record.kind) ? 0 : 1));
  tensor.raw_data =
      is_real ? raw_data_of<uint32_t>(record.reals(), arena) : raw_data_of<uint64_t>(record.integers(), arena);
  if (count != 0) tensor.storage = TensorRecord::Storage::raw;
  return arena.make<TensorRecord>(tensor);
}

}  // namespace

AttributeId ModelDecoder::intern_attribute(const Envelope& attribute, const Site& site) {
  const std::string_view message = attribute.payload;
  const bool is_short = message.size() <= longest_shared_attribute;
  const uint64_t hash = is_short ? model_.hash(message) : 0;
  if (is_short) {
    const auto* found = attributes_.find(hash, [&](const auto& other) { return same_text(other.message, message); });
    if (found) return found->handle;
  }
  if (!ok()) return none;
  AttributeRecord record;
  read_attribute(attribute, site, record);
  const AttributeId id = next_id(model_.attributes);
  // A subgraph belongs to one node, and its names mean what they mean there.
  if (model_.attributes.push_back(record) && is_short && record.graphs().empty())
    attributes_.insert(hash, {message, id});
  return id;
}

void ModelDecoder::read_attribute(const Envelope& attribute, const Site& site, AttributeRecord& record) {
  namespace field = fields::attribute;
  uint64_t stated = 0;
  uint32_t filled = 0;
  std::string_view values;
  for (wire::Reader in = read(attribute.payload); in.next_inline();) {
    switch (in.key()) {
      case wire::delimited(field::name): record.name = in.payload(); break;
      case wire::delimited(field::ref_attr_name): record.reference = in.payload(); break;
      case wire::varint(field::type): stated = in.number(); break;
      default:
        if (in.key() == wire::key(in.field(), wire::Type::group)) break;
        wire::stretch_over(values, in.whole());
        if (in.field() < 32 && (value_field_bits >> in.field() & 1)) filled = in.field();
    }
  }
  // IR version 1 had no types, so the field that is there tells the kind.
  if (stated < attribute_kind_count)
    record.kind = stated ? static_cast<AttributeKind>(stated) : attribute_kind_in(filled);
  if (!record.reference.empty()) return;
  switch (record.kind) {
    case AttributeKind::unknown: break;
    case AttributeKind::real:
    case AttributeKind::reals:
    case AttributeKind::integer:
    case AttributeKind::integers: read_numbers(values, record); break;
    default: read_messages(attribute, values, site, record);
  }
}

void ModelDecoder::read_numbers(std::string_view message, AttributeRecord& record) {
  const bool is_real = record.kind == AttributeKind::real || record.kind == AttributeKind::reals;
  const bool is_single = holds_one_item(record.kind);
  const uint32_t field = value_field(record.kind);
  const wire::Type element = is_real ? wire::Type::fixed32 : wire::Type::varint;
  const auto add = [&](uint64_t number) {
    is_real ? reals_.push_back(std::bit_cast<float>(static_cast<uint32_t>(number)))
            : integers_.push_back(static_cast<int64_t>(number));
  };
  reals_.clear();
  integers_.clear();
  uint64_t number = 0;  // which writers may leave out
  for (wire::Reader in = read(message); in.next();) {
    if (is_single) {
      if (in.key() == wire::key(field, element)) number = in.number();
    } else if (in.key() == wire::key(field, element)) {
      add(in.number());
    } else if (in.key() == wire::delimited(field)) {
      for (wire::Numbers numbers(in.payload(), element, &fault_); numbers.next(number);) add(number);
    }
  }
  if (is_single) add(number);
  if (is_real) {
    give_items(record, arena_.copy(reals_.view()));
  } else {
    give_items(record, arena_.copy(integers_.view()));
  }
  if (names_constant_numbers(record)) record.as_tensor = tensor_of_numbers(record, is_real, arena_);
}

void ModelDecoder::read_messages(const Envelope& attribute, std::string_view values, const Site& site,
                                 AttributeRecord& record) {
  using enum AttributeKind;
  const uint32_t field = value_field(record.kind);
  envelopes_.clear();
  for (wire::Reader in = read(values); in.next();) {
    if (in.key() == wire::delimited(field)) envelopes_.push_back(in.envelope());
  }
  const bool is_single = holds_one_item(record.kind);
  const size_t count = is_single ? 1 : envelopes_.size();
  const auto message = [&](size_t i) {
    return envelopes_.size() == count ? envelopes_[i].payload : wire::merged_field(values, field, arena_);
  };

  size_t i = 0;
  if (record.kind == string) {
    const std::string_view last = envelopes_.empty() ? "" : envelopes_.back().payload;
    give_items(record, arena_.copy(std::span(&last, 1)));
  } else if (record.kind == strings) {
    for (auto& item : give_items(record, arena_.make_array<std::string_view>(count))) item = message(i++);
  } else if (record.kind == graph || record.kind == graphs) {
    const std::span<const Envelope> parts = arena_.copy(envelopes_.view());
    if (!ok()) return;
    for (GraphId& item : give_items(record, arena_.make_array<GraphId>(count))) {
      item = queue_graph(is_single ? parts : parts.subspan(i++, 1), site, attribute);
    }
  } else if (record.kind == type || record.kind == types) {
    for (auto& item : give_items(record, arena_.make_array<const TypeRecord*>(count))) {
      if (const StatedType* const stated = intern_type(message(i++))) item = &stated->record;
    }
  } else {
    std::string_view name;
    for (TensorRecord& item : give_items(record, arena_.make_array<TensorRecord>(count))) {
      item = read_tensor(message(i++), record.kind == sparse_tensor || record.kind == sparse_tensors, name);
    }
  }
}

}  // namespace symshape::detail
