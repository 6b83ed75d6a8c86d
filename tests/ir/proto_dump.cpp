#include "proto_dump.hpp"

#include <bit>
#include <charconv>
#include <map>
#include <stdexcept>

#include "symshape/text_format.hpp"
#include "text/proto_schema.hpp"

namespace symshape::test {
namespace {

using detail::ProtoField;
using detail::ProtoType;

std::string_view take(std::string_view& bytes, uint64_t size) {
  if (size > bytes.size()) throw std::runtime_error("a field is cut short");
  const std::string_view taken = bytes.substr(0, static_cast<size_t>(size));
  bytes.remove_prefix(taken.size());
  return taken;
}

uint64_t take_varint(std::string_view& bytes) {
  const uint64_t byte = static_cast<unsigned char>(take(bytes, 1)[0]);
  return byte < 0x80 ? byte : (byte & 0x7f) | take_varint(bytes) << 7;
}

template <typename Real, typename Bits>
std::string take_real(std::string_view& bytes) {
  Bits bits = 0;
  for (size_t i = 0; i < sizeof bits; ++i) bits |= Bits{static_cast<unsigned char>(take(bytes, 1)[0])} << 8 * i;
  char text[32];
  return {text, std::to_chars(text, text + sizeof text, std::bit_cast<Real>(bits)).ptr};
}

std::string take_number(std::string_view& bytes, ProtoType type) {
  if (type == ProtoType::float32) return take_real<float, uint32_t>(bytes);
  if (type == ProtoType::float64) return take_real<double, uint64_t>(bytes);
  const uint64_t value = take_varint(bytes);
  return type == ProtoType::uint64 ? std::to_string(value) : std::to_string(static_cast<int64_t>(value));
}

const ProtoField& field_numbered(ProtoType owner, uint64_t number) {
  for (const ProtoField& field : detail::proto_fields()) {
    if (field.owner == owner && field.number == number) return field;
  }
  throw std::runtime_error("an unknown field");
}

std::string dump_message(std::string_view bytes, ProtoType type) {
  std::map<int, std::string> by_number;
  while (!bytes.empty()) {
    const uint64_t key = take_varint(bytes);
    const ProtoField& field = field_numbered(type, key >> 3);
    const std::string name = std::string(" ") + field.name;
    std::string& out = by_number[field.number];
    if ((key & 7) != 2) {
      out += name + ":" + take_number(bytes, field.type);
      continue;
    }
    std::string_view payload = take(bytes, take_varint(bytes));
    if (field.type >= ProtoType::model) {
      out += name + "{" + dump_message(payload, field.type) + "}";
    } else if (field.type == ProtoType::string) {
      out += name + ":'" + std::string(payload) + "'";
    } else {
      while (!payload.empty()) out += name + ":" + take_number(payload, field.type);
    }
  }
  std::string all;
  for (const auto& [number, text] : by_number) all += text;
  return all.erase(0, 1);
}

}  // namespace

std::string dump(const Result<Bytes>& model) {
  return model ? dump_message(model->view(), ProtoType::model) : model.status().message();
}

std::string dump_text(std::string_view text) { return dump(read_text_model(text)); }

}  // namespace symshape::test
