#include "wire/wire_reader.hpp"

#if __has_include(<pb_decode.h>)
#include <pb_decode.h>
#else
#include <nanopb/pb_decode.h>
#endif

#include <cstring>

namespace symshape::detail::wire {
namespace {

#ifdef PB_API_VERSION_v1_0
using PbStream = pb_decode_ctx_t;
static_assert(sizeof(pb_size_t) >= sizeof(size_t), "Models are large: build nanopb without PB_NO_LARGEMSG.");

PbStream stream_over(std::string_view bytes) {
  PbStream stream;
  pb_init_decode_ctx_for_buffer(&stream, reinterpret_cast<const pb_byte_t*>(bytes.data()), bytes.size());
  return stream;
}
#else
using PbStream = pb_istream_t;

PbStream stream_over(std::string_view bytes) {
  return pb_istream_from_buffer(reinterpret_cast<const pb_byte_t*>(bytes.data()), bytes.size());
}
#endif

bool read_number(PbStream& stream, Type type, uint64_t& number) {
  if (type == Type::varint) return pb_decode_varint(&stream, &number);
  if (type == Type::fixed64) return pb_decode_fixed64(&stream, &number);
  uint32_t narrow = 0;
  if (type != Type::fixed32 || !pb_decode_fixed32(&stream, &narrow)) return false;
  number = narrow;
  return true;
}

// Whether it was for a lack of bytes that read_number() failed.
bool overran(const PbStream& stream, Type type) {
  return type == Type::varint ? stream.bytes_left == 0 : type == Type::fixed32 || type == Type::fixed64;
}

void record_fault(Fault* fault, const char* at, bool overruns) {
  if (fault && !fault->at) *fault = {at, overruns};
}

}  // namespace

SYMSHAPE_NEVER_INLINE bool Reader::read_field() { return read_short_field() || read_any_field(); }

// With link-time optimisation, flattening turns nanopb's stream into registers.
SYMSHAPE_INLINE_CALLEES SYMSHAPE_NEVER_INLINE bool Reader::read_any_field() {
  start_ = next_;
  PbStream stream = stream_over({next_, end_});
  uint32_t key = 0;
  if (!pb_decode_varint32(&stream, &key)) return stop(stream.bytes_left == 0);
  if (key < varint(1)) return stop(false);
  key_ = key;
  if (static_cast<Type>(key & 7) != Type::delimited) {
    payload_ = end_ - stream.bytes_left;
    return read_scalar();
  }
  // nanopb's own substreams have 32-bit lengths.
  uint64_t length = 0;
  if (!pb_decode_varint(&stream, &length)) return stop(stream.bytes_left == 0);
  if (length > stream.bytes_left) return stop(true);
  payload_ = end_ - stream.bytes_left;
  next_ = payload_ + length;
  return true;
}

SYMSHAPE_NEVER_INLINE bool Reader::read_scalar() {
  PbStream stream = stream_over({payload_, end_});
  const auto type = static_cast<Type>(key_ & 7);
  if (type == Type::group) return read_group();
  if (!read_number(stream, type, number_)) return stop(overran(stream, type));
  next_ = end_ - stream.bytes_left;
  return true;
}

// A group has no length: it reaches to the end key with its own field number.
SYMSHAPE_NEVER_INLINE bool Reader::read_group() {
  PbStream stream = stream_over({payload_, end_});
  uint32_t open_fields[deepest_groups];
  open_fields[0] = field();
  for (size_t depth = 1; depth > 0;) {
    uint32_t key = 0;
    if (!pb_decode_varint32(&stream, &key)) return stop(stream.bytes_left == 0);
    if (key < varint(1)) return stop(false);
    const auto type = static_cast<Type>(key & 7);
    if (type == Type::group) {
      if (depth == deepest_groups) {
        if (fault_ && !fault_->at) *fault_ = {start_, false, true};
        return stop(false);
      }
      open_fields[depth++] = key >> 3;
    } else if (type == Type::group_end) {
      if (open_fields[--depth] != key >> 3) return stop(false);
    } else {
      const Type first = type == Type::delimited ? Type::varint : type;
      uint64_t number = 0;
      if (!read_number(stream, first, number)) return stop(overran(stream, first));
      if (type != Type::delimited) continue;
      if (number > stream.bytes_left) return stop(true);
      stream = stream_over({end_ - stream.bytes_left + number, end_});
    }
  }
  next_ = end_ - stream.bytes_left;
  return true;
}

SYMSHAPE_NEVER_INLINE bool Reader::stop(bool overruns) {
  record_fault(fault_, start_, overruns);
  next_ = end_;
  return false;
}

bool Numbers::next(uint64_t& number) {
  if (rest_.empty()) return false;
  PbStream stream = stream_over(rest_);
  const bool is_whole = read_number(stream, element_, number);
  if (!is_whole) record_fault(fault_, rest_.data(), false);
  rest_.remove_prefix(rest_.size() - (is_whole ? stream.bytes_left : 0));
  return is_whole;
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
