#pragma once

#include <cstddef>
#include <string_view>

#include "symshape/export.h"
#include "symshape/memory.hpp"
#include "symshape/status.hpp"

namespace symshape {

/// Owns a block of bytes, such as an encoded model. Moving it leaves the bytes where they are.
class SYMSHAPE_API Bytes {
 public:
  /// `size` uninitialised bytes from that memory, or Code::out_of_memory.
  static Result<Bytes> allocate(size_t size, const Memory& memory = {});
  /// A copy of `bytes` in that memory, or Code::out_of_memory.
  static Result<Bytes> copy(std::string_view bytes, const Memory& memory = {});

  Bytes() = default;
  Bytes(Bytes&& other) noexcept;
  Bytes& operator=(Bytes&& other) noexcept;
  ~Bytes();

  char* data() { return data_; }
  const char* data() const { return data_; }
  size_t size() const { return size_; }
  /// Valid until the bytes' owner is destroyed or assigned to.
  std::string_view view() const { return {data_, size_}; }

 private:
  char* data_ = nullptr;
  size_t size_ = 0;
  Allocator allocator_;
};

}  // namespace symshape
