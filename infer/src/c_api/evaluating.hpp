// A caller's buffer holds the request, then its arguments in their C++ form, then the evaluator's own slots.
#pragma once

#include "c_api/bridge.hpp"

struct symshape_request {
  symshape::Evaluation evaluation;
  const symshape_evaluator& evaluator;
};

namespace symshape::detail::c_api {

constexpr size_t words_for(size_t bytes) { return (bytes + sizeof(int64_t) - 1) / sizeof(int64_t); }

/// The parts of a buffer that follow the request.
template <typename Argument>
struct RequestParts {
  std::span<Argument> arguments;
  std::span<int64_t> slots;
};

/// Checks a call's arguments, and copies the sizes into the buffer.
symshape_status lay_out_sizes(const symshape_evaluator* evaluator, const symshape_symbol_size* sizes, size_t count,
                              std::span<int64_t> buffer, RequestParts<SymbolSize>& parts, symshape_error* error);

}  // namespace symshape::detail::c_api
