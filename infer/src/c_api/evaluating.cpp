// Evaluates requests in the caller's buffer.
#include "c_api/evaluating.hpp"

#include "symshape/detail/text.hpp"

namespace symshape::detail::c_api {
namespace {

using ShapeArgument = std::span<const int64_t>;

constexpr size_t request_words = words_for(sizeof(symshape_request));
static_assert(sizeof(ShapeArgument) <= sizeof(SymbolSize));

/// What a refusal leaves where the request would lie. No request starts with the address of this handle.
struct Refusal {
  const symshape_evaluator* evaluator;
  size_t requirement;
  size_t assumption;
};
static_assert(sizeof(Refusal) <= sizeof(symshape_request));

size_t words_before_slots(const symshape_evaluator& evaluator) {
  return request_words + words_for(evaluator.most_arguments * sizeof(SymbolSize));
}

size_t words_needed(const symshape_evaluator& evaluator) {
  return words_before_slots(evaluator) + evaluator.evaluator.buffer_size();
}

bool is_readable(const symshape_shape& shape) { return shape.dims || shape.rank == 0; }
bool is_readable(const symshape_symbol_size& size) { return size.name != nullptr; }
ShapeArgument argument_from(const symshape_shape& shape) { return {shape.dims, shape.rank}; }
SymbolSize argument_from(const symshape_symbol_size& size) { return {size.name, size.size}; }

// The arguments follow `earlier` others.
template <typename Given, typename Argument>
symshape_status lay_out(const symshape_evaluator* evaluator, const Given* given, size_t count,
                        std::span<int64_t> buffer, RequestParts<Argument>& parts, symshape_error* error,
                        size_t earlier = 0) {
  if (!evaluator || (!given && count != 0)) return tell_null_argument(error);
  if (buffer.size() < words_needed(*evaluator)) {
    return tell({Code::invalid_argument, {"the buffer needs ", Decimal(words_needed(*evaluator)), " elements"}}, error);
  }
  std::memset(buffer.data(), 0, sizeof(Refusal));
  if (count > evaluator->most_arguments - earlier) {
    return tell({Code::invalid_argument, {"there are more shapes or sizes than the model's inputs have"}}, error);
  }
  auto* arguments =
      reinterpret_cast<Argument*>(buffer.data() + request_words + words_for(earlier * sizeof(SymbolSize)));
  for (size_t i = 0; i < count; ++i) {
    if (!is_readable(given[i])) return tell_null_argument(error);
    new (arguments + i) Argument(argument_from(given[i]));
  }
  parts = {{arguments, count}, buffer.subspan(words_before_slots(*evaluator))};
  return SYMSHAPE_OK;
}

symshape_status hand_over(const symshape_evaluator* evaluator, const Evaluation& evaluation, int64_t* buffer,
                          const symshape_request** request, symshape_error* error) {
  if (evaluation.ok()) {
    *request = new (buffer) symshape_request{evaluation, *evaluator};
    return tell_success(error);
  }
  const Status status = evaluation.status();
  if (status.code() == Code::rejected) {
    new (buffer) Refusal{evaluator, index_in(evaluator->requirements, evaluation.broken_requirement()),
                         index_in(evaluator->assumptions, evaluation.broken_assumption())};
  }
  return tell(status, error);
}

template <typename Given, typename Argument>
symshape_status run_request(const symshape_evaluator* evaluator,
                            Evaluation (Evaluator::*run)(std::span<const Argument>, std::span<int64_t>) const,
                            const Given* given, size_t count, int64_t* buffer, size_t buffer_size,
                            const symshape_request** request, symshape_error* error) {
  if (request) *request = nullptr;
  if (!buffer || !request) return tell_null_argument(error);
  RequestParts<Argument> parts;
  if (const symshape_status status = lay_out(evaluator, given, count, {buffer, buffer_size}, parts, error))
    return status;
  return hand_over(evaluator, (evaluator->evaluator.*run)(parts.arguments, parts.slots), buffer, request, error);
}

std::optional<size_t> rank_in(const symshape_request* request, symshape_id value) {
  if (!request) return std::nullopt;
  return request->evaluation.rank(Value(request->evaluator.model, value));
}

symshape_status give_size_list(symshape_size_list* place, std::optional<SizeList> list) {
  return list ? give(place, {static_cast<int32_t>(list->kind), list->count}) : bad_argument;
}

}  // namespace

symshape_status lay_out_sizes(const symshape_evaluator* evaluator, const symshape_symbol_size* sizes, size_t count,
                              std::span<int64_t> buffer, RequestParts<SymbolSize>& parts, symshape_error* error) {
  return lay_out(evaluator, sizes, count, buffer, parts, error);
}

extern "C" {

SYMSHAPE_API symshape_status symshape_evaluator_create(const symshape_inference* inference,
                                                       symshape_evaluator** evaluator, symshape_error* error) {
  if (evaluator) *evaluator = nullptr;
  if (!inference || !evaluator) return tell_null_argument(error);
  Result<Evaluator> made = Evaluator::create(inference->inference);
  if (!made) return tell(made.status(), error);
  const std::span<const Value> inputs = made->inputs();
  // A name that is fixed to a size is no symbol, but it is still that of a dim or an element.
  size_t most_arguments = inputs.size() + inference->inference.symbols().size();
  for (const Value input : inputs) {
    most_arguments +=
        inference->inference.type_of(input).dims().size() + inference->inference.elements_of(input).size();
  }

  void* place = allocate_with_ids<symshape_evaluator>(inference->allocator, inputs);
  if (!place) return tell(out_of_memory(), error);
  *evaluator = new (place) symshape_evaluator{inference->allocator,
                                              *std::move(made),
                                              most_arguments,
                                              inference,
                                              &inference->model,
                                              inference->inference.requirements(),
                                              inference->inference.assumptions(),
                                              inference->inference.symbols().size()};
  return tell_success(error);
}

SYMSHAPE_API void symshape_evaluator_free(symshape_evaluator* evaluator) {
  if (evaluator) free_handle(evaluator, evaluator->evaluator.inputs().size() * sizeof(symshape_id));
}

SYMSHAPE_API symshape_status symshape_get_evaluator(const symshape_evaluator* evaluator,
                                                    symshape_evaluator_info* info) {
  if (!evaluator) return bad_argument;
  return fill(info, {0, words_needed(*evaluator), ids_after(evaluator, evaluator->evaluator.inputs().size())});
}

SYMSHAPE_API symshape_status symshape_evaluate(const symshape_evaluator* evaluator, const symshape_shape* shapes,
                                               size_t shape_count, int64_t* buffer, size_t buffer_size,
                                               const symshape_request** request, symshape_error* error) {
  return run_request(evaluator, &Evaluator::for_shapes, shapes, shape_count, buffer, buffer_size, request, error);
}

SYMSHAPE_API symshape_status symshape_evaluate_sizes(const symshape_evaluator* evaluator,
                                                     const symshape_symbol_size* sizes, size_t size_count,
                                                     int64_t* buffer, size_t buffer_size,
                                                     const symshape_request** request, symshape_error* error) {
  return run_request(evaluator, &Evaluator::for_sizes, sizes, size_count, buffer, buffer_size, request, error);
}

SYMSHAPE_API symshape_status symshape_evaluate_request(const symshape_evaluator* evaluator,
                                                       const symshape_shape* shapes, size_t shape_count,
                                                       const symshape_symbol_size* sizes, size_t size_count,
                                                       int64_t* buffer, size_t buffer_size,
                                                       const symshape_request** request, symshape_error* error) {
  if (request) *request = nullptr;
  if (!buffer || !request) return tell_null_argument(error);
  const std::span room(buffer, buffer_size);
  RequestParts<ShapeArgument> shaped;
  RequestParts<SymbolSize> sized;
  if (const symshape_status status = lay_out(evaluator, shapes, shape_count, room, shaped, error)) return status;
  if (const symshape_status status = lay_out(evaluator, sizes, size_count, room, sized, error, shape_count))
    return status;
  return hand_over(evaluator, evaluator->evaluator.for_request(shaped.arguments, sized.arguments, sized.slots), buffer,
                   request, error);
}

SYMSHAPE_API symshape_status symshape_get_refusal(const symshape_evaluator* evaluator, const int64_t* buffer,
                                                  size_t buffer_size, symshape_refusal_info* info) {
  if (!evaluator || !buffer || buffer_size < words_needed(*evaluator)) return bad_argument;
  Refusal refusal;
  std::memcpy(&refusal, buffer, sizeof refusal);
  return refusal.evaluator == evaluator ? fill(info, {0, refusal.requirement, refusal.assumption}) : bad_argument;
}

SYMSHAPE_API symshape_status symshape_request_rank(const symshape_request* request, symshape_id value, size_t* rank) {
  const std::optional<size_t> found = rank_in(request, value);
  return found ? give(rank, *found) : bad_argument;
}

SYMSHAPE_API symshape_status symshape_request_dim(const symshape_request* request, symshape_id value, size_t axis,
                                                  symshape_size* size) {
  if (axis >= rank_in(request, value).value_or(0)) return bad_argument;
  return give(size, to_c(request->evaluation.dim(Value(request->evaluator.model, value), axis)));
}

SYMSHAPE_API symshape_status symshape_request_dims(const symshape_request* request, symshape_id value, int64_t* dims,
                                                   size_t capacity, symshape_size_list* list) {
  if (!request || (!dims && capacity != 0)) return bad_argument;
  return give_size_list(list, request->evaluation.dims(value, {dims, capacity}));
}

SYMSHAPE_API symshape_status symshape_request_elements(const symshape_request* request, symshape_id value,
                                                       int64_t* elements, size_t capacity, symshape_size_list* list) {
  if (!request || (!elements && capacity != 0)) return bad_argument;
  return give_size_list(list, request->evaluation.elements(value, {elements, capacity}));
}

SYMSHAPE_API symshape_status symshape_request_formula(const symshape_request* request, symshape_expr formula,
                                                      symshape_size* size) {
  return request ? give(size, to_c(request->evaluation.value_of(from_c(formula)))) : bad_argument;
}

SYMSHAPE_API symshape_status symshape_request_symbol(const symshape_request* request, size_t index,
                                                     symshape_size* size) {
  if (!request || index >= request->evaluator.symbol_count) return bad_argument;
  return give(size, to_c(request->evaluation.symbol(index)));
}

SYMSHAPE_API symshape_status symshape_request_set_symbol(const symshape_request* request, size_t index, int64_t size,
                                                         symshape_error* error) {
  return request ? tell(request->evaluation.set_symbol(index, size), error) : tell_null_argument(error);
}

}  // extern "C"
}  // namespace symshape::detail::c_api
