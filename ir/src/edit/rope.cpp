#include "edit/rope.hpp"

#include <cstring>

#include "encode/splicer.hpp"
#include "wire/wire_reader.hpp"

namespace symshape::detail {
namespace {

constexpr size_t rope_buffer_size = size_t{32} << 10;

// The key of `original`, if it is in that field.
std::string_view key_of(const Envelope& original, uint32_t field) {
  if (!original.start) return {};
  wire::Reader in({original.start, original.end()});
  if (!in.next() || in.field() != field) return {};
  const char* last = original.start;
  while (*last & 0x80) ++last;
  return {original.start, last + 1};
}

char* put_padded_varint(char* out, uint64_t value, size_t padding) {
  char* end = wire::put_varint(out, value);
  for (; padding > 0 && end < out + wire::max_varint_size; --padding) {
    end[-1] = static_cast<char>(end[-1] | 0x80);
    *end++ = 0;
  }
  return end;
}

}  // namespace

void Rope::add(std::string_view bytes) {
  if (bytes.empty()) return;
  size_ += bytes.size();
  if (!pieces_.empty() && pieces_.back().data() + pieces_.back().size() == bytes.data()) {
    pieces_.back() = {pieces_.back().data(), pieces_.back().size() + bytes.size()};
  } else {
    pieces_.push_back(bytes);
  }
}

void Rope::add_string(uint32_t field, std::string_view text) {
  const Opened opened = open();
  add(text);
  close(opened, field);
}

void Rope::add_integer(uint32_t field, int64_t value) {
  char bytes[wire::max_header_size];
  add(pieces_.arena().copy(
      std::string_view(bytes, wire::put_varint_field(bytes, field, static_cast<uint64_t>(value)))));
}

Rope::Opened Rope::open() {
  pieces_.push_back({});
  return {pieces_.size() - 1, size_};
}

void Rope::close(Opened opened, uint32_t field, const Envelope& original) {
  if (pieces_.arena().failed()) return;
  const uint64_t length = size_ - opened.size;
  const std::string_view key = key_of(original, field);
  if (!key.empty() && length == original.payload.size() && pieces_.size() == opened.piece + 2 &&
      pieces_.back().data() == original.payload.data()) {
    pieces_.truncate(opened.piece);
    size_ = opened.size;
    return add({original.start, original.end()});
  }
  char header[2 * wire::max_varint_size];
  char* end = header;
  if (key.empty() || key.size() > wire::max_varint_size) {
    end = wire::put_header(header, field, length);
  } else {
    const size_t width = static_cast<size_t>(original.payload.data() - original.start) - key.size();
    std::memcpy(header, key.data(), key.size());
    end = put_padded_varint(header + key.size(), length, width - wire::varint_size(original.payload.size()));
  }
  pieces_[opened.piece] = pieces_.arena().copy(std::string_view(header, end));
  size_ += pieces_[opened.piece].size();
}

Status Rope::write(const Sink& sink) const {
  if (!sink.write) return {Code::invalid_argument, {"the sink has no function to write with"}};
  Arena& arena = pieces_.arena();
  const std::span<char> buffer =
      arena.make_array<char>(size_ < rope_buffer_size ? static_cast<size_t>(size_) : rope_buffer_size);
  if (arena.failed()) return arena.status();
  Splicer out({}, arena);
  out.start_writing(sink, buffer);
  for (const std::string_view piece : pieces_) out.insert(piece);
  return out.finish() ? Status() : Status(Code::io, {"the model could not be written"});
}

Status Rope::write(Bytes& out) const {
  const Arena& arena = pieces_.arena();
  if (arena.failed()) return arena.status();
  Result<Bytes> bytes = Bytes::allocate(size_ < SIZE_MAX ? static_cast<size_t>(size_) : SIZE_MAX, arena.remaining());
  if (!bytes) return bytes.status();
  char* at = bytes->data();
  for (const std::string_view piece : pieces_) {
    std::memcpy(at, piece.data(), piece.size());
    at += piece.size();
  }
  out = *std::move(bytes);
  return {};
}

}  // namespace symshape::detail
