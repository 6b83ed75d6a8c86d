// The nearest accepted sizes.
#include "c_api/evaluating.hpp"
#include "symshape/nearest.hpp"

namespace symshape::detail::c_api {

static_assert(SYMSHAPE_PREFER_LARGER == static_cast<int>(Prefer::larger));

extern "C" SYMSHAPE_API symshape_status symshape_nearest_sizes(const symshape_evaluator* evaluator,
                                                               const symshape_symbol_size* sizes, size_t size_count,
                                                               int32_t prefer, int64_t* buffer, size_t buffer_size,
                                                               symshape_symbol_size* nearest, symshape_error* error) {
  if (!buffer || (!nearest && size_count != 0)) return tell_null_argument(error);
  if (prefer != SYMSHAPE_PREFER_SMALLER && prefer != SYMSHAPE_PREFER_LARGER) {
    return tell({Code::invalid_argument, {"`prefer` is no SYMSHAPE_PREFER_ constant"}}, error);
  }
  RequestParts<SymbolSize> parts;
  if (const symshape_status status = lay_out_sizes(evaluator, sizes, size_count, {buffer, buffer_size}, parts, error)) {
    return status;
  }
  const Status status =
      nearest_sizes(evaluator->evaluator, parts.arguments, static_cast<Prefer>(prefer), parts.arguments, parts.slots);
  for (size_t i = 0; status.ok() && i < size_count; ++i) nearest[i] = {sizes[i].name, parts.arguments[i].size};
  return tell(status, error);
}

}  // namespace symshape::detail::c_api
