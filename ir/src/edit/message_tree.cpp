#include "edit/message_tree.hpp"

#include <cstring>

#include "wire/onnx_fields.hpp"
#include "wire/wire_writer.hpp"

namespace symshape::detail {

MessageId MessageTree::add_message(MessageId parent, uint32_t field) {
  if (messages_.size() == UINT32_MAX) fail(Code::limit, {"the model has too many parts"});
  if (failed() || !messages_.push_back({parent, field, 0}) || !pieces_.push_back({parent, 0})) return root_message;
  return static_cast<MessageId>(messages_.size() - 1);
}

void MessageTree::add_varint(MessageId message, uint32_t field, uint64_t value) {
  pack_varint(message, wire::key(field, wire::Type::varint));
  pack_varint(message, value);
}

void MessageTree::add_fixed(MessageId message, uint32_t field, uint64_t bits, size_t size) {
  pack_varint(message, wire::key(field, size == 4 ? wire::Type::fixed32 : wire::Type::fixed64));
  pack_fixed(message, bits, size);
}

void MessageTree::add_string(MessageId message, uint32_t field, std::string_view text) {
  pack_varint(message, wire::key(field, wire::Type::delimited));
  pack_varint(message, text.size());
  append(message, text);
}

void MessageTree::pack_varint(MessageId list, uint64_t value) {
  char bytes[wire::max_varint_size];
  append(list, {bytes, wire::put_varint(bytes, value)});
}

void MessageTree::pack_fixed(MessageId list, uint64_t bits, size_t size) {
  char bytes[sizeof bits];
  append(list, {bytes, wire::put_fixed(bytes, bits, size)});
}

void MessageTree::append(MessageId message, std::string_view bytes) {
  if (failed() || bytes.empty() || !log_.append(bytes)) return;
  messages_[message].size += bytes.size();
  if (!pieces_.empty() && pieces_.back().message == message && pieces_.back().size > 0) {
    pieces_.back().size += bytes.size();
  } else {
    pieces_.push_back({message, bytes.size()});
  }
}

void MessageTree::fail(Code code, std::initializer_list<std::string_view> parts) {
  if (!failed()) failure_ = Status(code, parts);
}

Result<Bytes> MessageTree::finish() {
  // For each message, first its whole size; then, once its header is written, where its next byte goes.
  Vec<size_t> places(arena);
  places.resize(messages_.size());
  if (failed()) return failure_.ok() ? arena.status() : failure_;

  // A message is added after its parent, so going backwards meets it first.
  for (size_t i = messages_.size() - 1; i != root_message; --i) {
    const Message& message = messages_[i];
    places[i] += message.size;
    places[message.parent] += static_cast<size_t>(wire::delimited_size(message.field, places[i]));
  }
  Result<Bytes> bytes = Bytes::allocate(places[root_message] + messages_[root_message].size, arena.remaining());
  if (!bytes) return bytes;

  char* const out = bytes->data();
  const char* logged = log_.data();
  MessageId newest = root_message;
  places[root_message] = 0;
  for (const Piece& piece : pieces_) {
    size_t& place = places[piece.message];
    if (piece.size > 0) {
      std::memcpy(out + place, logged, piece.size);
      logged += piece.size;
      place += piece.size;
    } else {
      const size_t size = places[++newest];
      places[newest] = static_cast<size_t>(wire::put_header(out + place, messages_[newest].field, size) - out);
      place = places[newest] + size;
    }
  }
  return bytes;
}

}  // namespace symshape::detail
