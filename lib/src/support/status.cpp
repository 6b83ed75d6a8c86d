#include "symshape/status.hpp"

namespace symshape {

Status::Status(Code code, std::initializer_list<std::string_view> parts) : code_(code) {
  size_t size = 0;
  for (const std::string_view part : parts) {
    for (size_t i = 0; i < part.size() && size + 1 < capacity; ++i) message_[size++] = part[i] ? part[i] : '?';
  }
  message_[size] = '\0';
}

}  // namespace symshape
