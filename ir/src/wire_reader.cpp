#include "wire_reader.hpp"

#include <pb_decode.h>

#include <cstring>

namespace symshape::detail::wire {
namespace {

pb_istream_t stream_over(std::string_view bytes) {
  return pb_istream_from_buffer(reinterpret_cast<const pb_byte_t*>(bytes.data()), bytes.size());
}

bool read_number(pb_istream_t& stream, Type type, uint64_t& number) {
  if (type == Type::varint) return pb_decode_varint(&stream, &number);
  if (type == Type::fixed64) return pb_decode_fixed64(&stream, &number);
  uint32_t narrow = 0;
  if (type != Type::fixed32 || !pb_decode_fixed32(&stream, &narrow)) return false;
  number = narrow;
  return true;
}

bool record_fault(Fault* fault, std::string_view& rest, bool overruns) {
  if (fault && !fault->at) *fault = {rest.data(), overruns};
  rest = {};
  return false;
}

}  // namespace

// With link-time optimisation, flattening turns nanopb's stream into registers.
[[gnu::flatten]] bool Reader::read_field() {
  pb_istream_t stream = stream_over(rest_);
  const char* const end = rest_.data() + rest_.size();
  uint32_t key = 0;
  uint64_t number = 0;
  if (!pb_decode_varint32(&stream, &key)) return record_fault(fault_, rest_, stream.bytes_left == 0);
  if (key < varint(1)) return record_fault(fault_, rest_, false);
  const auto type = static_cast<Type>(key & 7);
  if (type == Type::delimited) {
    // nanopb's own substreams have 32-bit lengths.
    if (!pb_decode_varint(&stream, &number)) return record_fault(fault_, rest_, stream.bytes_left == 0);
    payload_ = end - stream.bytes_left;
    if (number > stream.bytes_left || !pb_read(&stream, nullptr, static_cast<size_t>(number))) {
      return record_fault(fault_, rest_, true);
    }
  } else {
    payload_ = end - stream.bytes_left;
    if (!read_number(stream, type, number)) return record_fault(fault_, rest_, stream.bytes_left == 0);
    number_ = number;
  }
  key_ = key;
  start_ = rest_.data();
  rest_ = {end - stream.bytes_left, stream.bytes_left};
  return true;
}

bool Numbers::next(uint64_t& number) {
  if (rest_.empty()) return false;
  pb_istream_t stream = stream_over(rest_);
  if (!read_number(stream, element_, number)) return record_fault(fault_, rest_, false);
  rest_.remove_prefix(rest_.size() - stream.bytes_left);
  return true;
}

std::string_view merged_field(std::string_view message, uint32_t field, Arena& arena) {
  std::string_view first;
  size_t size = 0;
  for (Reader in(message); in.next();) {
    if (in.key() != delimited(field)) continue;
    if (size == 0) first = in.payload();
    size += in.payload().size();
  }
  if (size == first.size()) return first;
  char* const joined = static_cast<char*>(arena.allocate(size));
  size_t filled = 0;
  for (Reader in(message); joined && in.next();) {
    if (in.key() != delimited(field) || in.payload().size() > size - filled) continue;
    std::memcpy(joined + filled, in.payload().data(), in.payload().size());
    filled += in.payload().size();
  }
  return {joined, filled};
}

}  // namespace symshape::detail::wire
