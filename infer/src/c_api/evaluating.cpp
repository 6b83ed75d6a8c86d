// A caller's buffer holds the request, then its arguments in their C++ form, then the evaluator's own slots.
#include "c_api/bridge.hpp"
#include "symshape/detail/text.hpp"

struct symshape_request {
  symshape::Evaluation evaluation;
  const symshape_inference& source;
};

namespace symshape::detail::c_api {
namespace {

using ShapeArgument = std::span<const int64_t>;

constexpr size_t words_for(size_t bytes) { return (bytes + sizeof(int64_t) - 1) / sizeof(int64_t); }
constexpr size_t request_words = words_for(sizeof(symshape_request));
static_assert(sizeof(ShapeArgument) <= sizeof(SymbolSize));

symshape_id* input_ids_of(const symshape_evaluator* evaluator) {
  return reinterpret_cast<symshape_id*>(const_cast<symshape_evaluator*>(evaluator) + 1);
}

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

template <typename Given, typename Argument>
symshape_status run_request(const symshape_evaluator* evaluator,
                            Evaluation (Evaluator::*run)(std::span<const Argument>, std::span<int64_t>) const,
                            const Given* given, size_t count, int64_t* buffer, size_t buffer_size,
                            const symshape_request** request, symshape_error* error) {
  if (request) *request = nullptr;
  if (!evaluator || (!given && count != 0) || !buffer || !request) return tell_null_argument(error);
  if (buffer_size < words_needed(*evaluator)) {
    return tell({Code::invalid_argument, {"the buffer needs ", Decimal(words_needed(*evaluator)), " elements"}}, error);
  }
  if (count > evaluator->most_arguments) {
    return tell({Code::invalid_argument, {"there are more shapes or sizes than the model's inputs have"}}, error);
  }
  auto* arguments = reinterpret_cast<Argument*>(buffer + request_words);
  for (size_t i = 0; i < count; ++i) {
    if (!is_readable(given[i])) return tell_null_argument(error);
    new (arguments + i) Argument(argument_from(given[i]));
  }
  const std::span slots = std::span(buffer, buffer_size).subspan(words_before_slots(*evaluator));
  const Evaluation evaluation = (evaluator->evaluator.*run)({arguments, count}, slots);
  if (!evaluation.ok()) return tell(evaluation.status(), error);
  *request = new (buffer) symshape_request{evaluation, evaluator->source};
  return tell_success(error);
}

std::optional<size_t> rank_in(const symshape_request* request, symshape_id value) {
  if (!request || value >= request->source.model.values.size()) return std::nullopt;
  return request->evaluation.rank(Value(&request->source.model, value));
}

symshape_status give_size(symshape_size* place, Size size) {
  return give(place, {static_cast<int32_t>(size.kind), size.value});
}

}  // namespace

extern "C" {

SYMSHAPE_API symshape_status symshape_evaluator_create(const symshape_inference* inference,
                                                       symshape_evaluator** evaluator, symshape_error* error) {
  if (evaluator) *evaluator = nullptr;
  if (!inference || !evaluator) return tell_null_argument(error);
  Result<Evaluator> made = Evaluator::create(inference->inference);
  if (!made) return tell(made.status(), error);
  const std::span<const Value> inputs = made->inputs();
  // A name that is fixed to a size is no symbol, but it is still that of a dim.
  size_t most_arguments = inputs.size() + inference->inference.symbols().size();
  for (const Value input : inputs) most_arguments += inference->inference.type_of(input).dims().size();

  void* place = allocate_from(inference->allocator, sizeof(symshape_evaluator) + inputs.size() * sizeof(symshape_id));
  if (!place) return tell(out_of_memory(), error);
  *evaluator = new (place) symshape_evaluator{inference->allocator, *std::move(made), *inference, most_arguments};
  for (size_t i = 0; i < inputs.size(); ++i) input_ids_of(*evaluator)[i] = inputs[i].index();
  return tell_success(error);
}

SYMSHAPE_API void symshape_evaluator_free(symshape_evaluator* evaluator) {
  if (evaluator) free_handle(evaluator, evaluator->evaluator.inputs().size() * sizeof(symshape_id));
}

SYMSHAPE_API symshape_status symshape_get_evaluator(const symshape_evaluator* evaluator,
                                                    symshape_evaluator_info* info) {
  if (!evaluator) return bad_argument;
  return fill(info, {0, words_needed(*evaluator), {input_ids_of(evaluator), evaluator->evaluator.inputs().size()}});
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

SYMSHAPE_API symshape_status symshape_request_rank(const symshape_request* request, symshape_id value, size_t* rank) {
  const std::optional<size_t> found = rank_in(request, value);
  return found ? give(rank, *found) : bad_argument;
}

SYMSHAPE_API symshape_status symshape_request_dim(const symshape_request* request, symshape_id value, size_t axis,
                                                  symshape_size* size) {
  if (axis >= rank_in(request, value).value_or(0)) return bad_argument;
  return give_size(size, request->evaluation.dim(Value(&request->source.model, value), axis));
}

SYMSHAPE_API symshape_status symshape_request_symbol(const symshape_request* request, size_t index,
                                                     symshape_size* size) {
  if (!request || index >= request->source.inference.symbols().size()) return bad_argument;
  return give_size(size, request->evaluation.symbol(index));
}

}  // extern "C"
}  // namespace symshape::detail::c_api
