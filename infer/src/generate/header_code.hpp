// The parts of a generated header that are the same for every model. See CText for `$` and `@`.
#pragma once

#include <string_view>

namespace symshape::detail::header_code {

inline constexpr std::string_view opening =
    R"(/* The shapes and the memory plan of one ONNX model, in freestanding C99. Written by symshape generate; do not edit.
 * This file is yours: no licence of symshape applies to it.
 *
 *     $_request request;
 *     const int fault = $_prepare(&request, sizes);
 *     if (fault != @_OK) return refuse($_fault_text(fault));
 *     float* data = (float*)(arena + $_offset(&request, value));
)";

inline constexpr std::string_view faults = R"(/* Higher faults each stand for one range, assumption or requirement. */
enum { @_OK, @_TOO_LARGE, @_NEGATIVE_DIM, @_OUT_OF_BOUNDS };

)";

inline constexpr std::string_view interface =
    R"(/* Checks the sizes, of which there are @_SIZES, and fills the request. Gives @_OK or a fault. After a fault the
 * request has no dims, elements or offsets. */
static inline int $_prepare($_request* request, const int64_t* sizes);
static inline const char* $_fault_text(int fault);
/* Gives the rank, or -1 unless the value is a tensor of known rank. `dims` needs room for the rank, which is at most
 * @_MAX_RANK. A dim that depends on contents is -1 until it is settled. */
static inline int $_dims(const $_request* request, int value, int64_t* dims);
/* Likewise for the elements of a size tensor, which has no room in the arena. There are at most @_MAX_ELEMENTS. */
static inline int $_elements(const $_request* request, int value, int64_t* elements);
/* Where the value lies in the arena, and the most bytes that it needs there. -1 if it has no room. */
static inline ptrdiff_t $_offset(const $_request* request, int value);
static inline ptrdiff_t $_bytes(const $_request* request, int value);
/* The arena must have as many bytes, and start at a multiple of @_ALIGNMENT. */
static inline ptrdiff_t $_arena_bytes(const $_request* request);
/* As in the model. The names take room in a program only if it calls this. */
static inline const char* $_name(int value);
)";

inline constexpr std::string_view settle_interface =
    R"(/* Gives a size that depends on contents, once its node has run. Dims and elements follow; the offsets stay. */
static inline int $_settle($_request* request, int symbol, int64_t size);
)";

inline constexpr std::string_view lists = R"(
static inline int64_t $_item(const $_request* request, size_t item) {
  const size_t number = $_list_items[item];
  return number < @_NUMBERS ? (int64_t)request->n[number] : (int64_t)$_constants[number - @_NUMBERS];
}

/* Gives the count, or -1 for the list 0, and for a number that is not known unless `are_dims`. */
static inline int $_read(const $_request* request, size_t list, int64_t* out, int are_dims) {
  size_t item;
  int count = 0;
  if (!request->ok || list == 0) return -1;
  for (item = $_list_ends[list - 1]; item < $_list_ends[list]; ++item) {
    const size_t index = $_list_items[item];
    const int64_t number = $_item(request, item);
    if (!are_dims && number <= @_OVERFLOW && index < @_NUMBERS) return -1;
    out[count++] = are_dims && number < 0 ? -1 : number;
  }
  return count;
}

static inline int $_dims(const $_request* request, int value, int64_t* dims) {
  return value >= 0 && value < @_VALUES ? $_read(request, $_dims_of[value], dims, 1) : -1;
}

static inline int $_elements(const $_request* request, int value, int64_t* elements) {
  if (value < @_PLACED || value >= @_PLACED + @_SHAPE_TENSORS) return -1;
  return $_read(request, $_elements_of[value - @_PLACED], elements, 0);
}

static inline int $_has_room(const $_request* request, int value) {
  return request->ok && value >= 0 && value < @_PLACED;
}

)";

inline constexpr std::string_view fixed_layout = R"(
static inline ptrdiff_t $_offset(const $_request* request, int value) {
  return $_has_room(request, value) ? (ptrdiff_t)$_offset_of[value] * @_ALIGNMENT : -1;
}

static inline ptrdiff_t $_bytes(const $_request* request, int value) {
  return $_has_room(request, value) ? (ptrdiff_t)$_room_bytes[$_room_of[value]] : -1;
}

static inline ptrdiff_t $_arena_bytes(const $_request* request) { return request->ok ? @_ARENA_BYTES : -1; }

)";

inline constexpr std::string_view moving_layout = R"(
static inline ptrdiff_t $_end_of(const $_request* request, size_t block) {
  return request->offsets[block] + ((request->bytes[$_room_of[block]] + @_ALIGNMENT - 1) & -@_ALIGNMENT);
}

/* Each block lies just above the highest of those beneath it. */
static inline int $_lay_out($_request* request) {
  size_t room, block, item;
  for (room = 0; room < @_ROOMS; ++room) {
    const size_t list = $_room_factors[room];
    int64_t bits = $_room_bits[room];
    for (item = $_list_ends[list - 1]; item < $_list_ends[list]; ++item)
      bits = $_multiply(bits, $_item(request, item));
    if (bits == @_OVERFLOW || bits / 8 > PTRDIFF_MAX / 4) return @_TOO_LARGE;
    request->bytes[room] = bits > 0 ? (ptrdiff_t)((bits - 1) / 8 + 1) : 0;
  }
  request->arena_bytes = 0;
  for (block = 0, item = 0; block < @_BLOCKS; ++block) {
    const size_t next_item = item + $_beneath_counts[block];
    ptrdiff_t end;
    for (request->offsets[block] = 0; item < next_item; ++item) {
      end = $_end_of(request, $_beneath[item]);
      if (end > request->offsets[block]) request->offsets[block] = end;
    }
    end = $_end_of(request, block);
    if (end > PTRDIFF_MAX / 2) return @_TOO_LARGE;
    if (end > request->arena_bytes) request->arena_bytes = end;
  }
  return @_OK;
}

static inline ptrdiff_t $_offset(const $_request* request, int value) {
  return $_has_room(request, value) ? request->offsets[$_block_of[value]] : -1;
}

static inline ptrdiff_t $_bytes(const $_request* request, int value) {
  return $_has_room(request, value) ? request->bytes[$_room_of[$_block_of[value]]] : -1;
}

static inline ptrdiff_t $_arena_bytes(const $_request* request) { return request->ok ? request->arena_bytes : -1; }

)";

inline constexpr std::string_view settle = R"(
static inline int $_settle($_request* request, int symbol, int64_t size) {
  size_t item;
  int fault;
  if (!request->ok || symbol < @_SIZES || symbol >= @_SYMBOLS) return @_OUT_OF_BOUNDS;
  item = $_list_ends[$_bounds_of[symbol - @_SIZES] - 1];
  if (size <= @_OVERFLOW || size < $_item(request, item) ||
      (size > $_item(request, item + 1) && $_item(request, item + 1) > @_OVERFLOW))
    return @_OUT_OF_BOUNDS;
  request->n[symbol] = size;
  fault = $_compute(request->n);
  request->ok = fault == @_OK;
  return fault;
}

)";

}  // namespace symshape::detail::header_code
