#include "encode/splicer.hpp"

#include <cstring>

#include "wire/wire_writer.hpp"

namespace symshape::detail {
namespace {

const char* after_key(const char* key, const char* limit) {
  while (key + 1 < limit && (*key & 0x80)) ++key;
  return key + 1;
}

}  // namespace

uint64_t Splicer::measure() {
  copy_to(source_.data() + source_.size());
  return size_;
}

void Splicer::start_writing(const Sink& sink, std::span<char> buffer) {
  buffer_ = buffer;
  copied_ = source_.data();
  sink_ = &sink;
}

bool Splicer::finish() {
  copy_to(source_.data() + source_.size());
  flush();
  return !refused_;
}

// A length that stays the same keeps its bytes, which may be padded.
size_t Splicer::enter(const Envelope& message) {
  if (measuring()) {
    copy_to(message.payload.data());
    lengths_.push_back(size_);
    return lengths_.size() - 1;
  }
  const uint64_t length = next_length_ < lengths_.size() ? lengths_[next_length_++] : message.payload.size();
  if (length != message.payload.size()) {
    drop({after_key(message.start, message.payload.data()), message.payload.data()});
    char bytes[wire::max_varint_size];
    insert({bytes, wire::put_varint(bytes, length)});
  }
  return 0;
}

void Splicer::leave(const Envelope& message, size_t entered) {
  if (!measuring() || lengths_.arena().failed()) return;
  copy_to(message.end());
  const uint64_t length = lengths_[entered] = size_ - lengths_[entered];
  if (length == message.payload.size()) return;
  size_ -= static_cast<uint64_t>(message.payload.data() - after_key(message.start, message.payload.data()));
  size_ += wire::varint_size(length);
}

void Splicer::copy_to(const char* position) {
  if (position > copied_) insert({std::exchange(copied_, position), position});
}

void Splicer::drop(std::string_view bytes) {
  copy_to(bytes.data());
  copied_ = bytes.data() + bytes.size();
}

void Splicer::insert(std::string_view bytes) {
  if (measuring()) return count(bytes.size());
  if (bytes.empty()) return;
  if (char* room = claim(bytes.size())) {
    std::memcpy(room, bytes.data(), bytes.size());
  } else {
    flush();
    send(bytes);
  }
}

void Splicer::insert_header(uint32_t field, uint64_t length) {
  char bytes[wire::max_header_size];
  insert({bytes, wire::put_header(bytes, field, length)});
}

void Splicer::flush() {
  if (buffered_) send({buffer_.data(), std::exchange(buffered_, 0)});
}

void Splicer::send(std::string_view bytes) {
  refused_ = refused_ || !sink_->write(sink_->user, bytes.data(), bytes.size());
}

}  // namespace symshape::detail
