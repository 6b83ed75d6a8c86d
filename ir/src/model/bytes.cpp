#include "symshape/bytes.hpp"

#include <cstring>
#include <utility>

#include "symshape/detail/arena.hpp"

namespace symshape {

Result<Bytes> Bytes::allocate(size_t size, const Memory& memory) {
  Bytes bytes;
  if (size == 0) return bytes;
  if (size > memory.limit) return Status(Code::out_of_memory, {"out of memory: the memory limit was reached"});
  bytes.data_ = static_cast<char*>(detail::allocate_from(memory.allocator, size));
  if (!bytes.data_) return detail::out_of_memory();
  bytes.size_ = size;
  bytes.allocator_ = memory.allocator;
  return bytes;
}

Result<Bytes> Bytes::copy(std::string_view bytes, const Memory& memory) {
  Result<Bytes> result = allocate(bytes.size(), memory);
  if (result && result->data_) std::memcpy(result->data_, bytes.data(), bytes.size());
  return result;
}

Bytes::Bytes(Bytes&& other) noexcept
    : data_(std::exchange(other.data_, nullptr)), size_(std::exchange(other.size_, 0)), allocator_(other.allocator_) {}

Bytes& Bytes::operator=(Bytes&& other) noexcept {
  Bytes taken(std::move(other));
  std::swap(data_, taken.data_);
  std::swap(size_, taken.size_);
  std::swap(allocator_, taken.allocator_);
  return *this;
}

Bytes::~Bytes() {
  if (data_) detail::release_to(allocator_, data_, size_);
}

}  // namespace symshape
