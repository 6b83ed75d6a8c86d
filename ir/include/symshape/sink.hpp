#pragma once

#include <cstddef>

namespace symshape {

/// Receives a model's bytes, piece by piece and in order.
struct Sink {
  bool (*write)(void* user, const void* bytes, size_t size) = nullptr;  ///< Returns false to stop with Code::io.
  void* user = nullptr;
};

}  // namespace symshape
