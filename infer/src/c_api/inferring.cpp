// Infers a model, and writes it.
#include <algorithm>

#include "c_api/bridge.hpp"

namespace symshape::detail::c_api {
namespace {

/// False if a pointer is null. A failure of the arena leaves lists empty.
bool copy_option_lists(const symshape_options& given, Arena& scratch, Options& options) {
  if ((given.size_count != 0 && !given.sizes) || (given.input_shape_count != 0 && !given.input_shapes) ||
      (given.assumption_count != 0 && !given.assumptions) || (given.input_value_count != 0 && !given.input_values)) {
    return false;
  }
  bool is_whole = true;
  const auto view = [&](const char* text) {
    is_whole &= text != nullptr;
    return std::string_view(text ? text : "");
  };
  const std::span sizes = scratch.make_array<SymbolSize>(given.size_count);
  for (size_t i = 0; i < sizes.size(); ++i) sizes[i] = {view(given.sizes[i].name), given.sizes[i].size};
  const std::span shapes = scratch.make_array<InputShape>(given.input_shape_count);
  for (size_t i = 0; i < shapes.size(); ++i) {
    shapes[i] = {view(given.input_shapes[i].input), view(given.input_shapes[i].dims)};
  }
  const std::span assumptions = scratch.make_array<std::string_view>(given.assumption_count);
  for (size_t i = 0; i < assumptions.size(); ++i) assumptions[i] = view(given.assumptions[i]);
  const std::span values = scratch.make_array<InputValue>(given.input_value_count);
  for (size_t i = 0; i < values.size(); ++i) {
    values[i] = {view(given.input_values[i].input), view(given.input_values[i].elements)};
  }
  options.input_values = values;
  options.sizes = sizes;
  options.input_shapes = shapes;
  options.assumptions = assumptions;
  return is_whole;
}

}  // namespace

Status convert_options(const symshape_options& passed, Arena& scratch, Options& options) {
  // A program of an earlier release passes a shorter struct, and gets the defaults for the rest.
  constexpr size_t first_size = offsetof(symshape_options, semantics);
  const size_t size = std::clamp(passed.struct_size, first_size, sizeof passed);
  if (const Status status = check_struct_size(&passed, size); !status.ok()) return status;
  symshape_options given{};
  std::memcpy(&given, &passed, size);
  if (given.semantics < SYMSHAPE_SEMANTICS_RUNTIME || given.semantics > SYMSHAPE_SEMANTICS_SPECIFICATION) {
    return {Code::invalid_argument, {"`semantics` is no SYMSHAPE_SEMANTICS_ constant"}};
  }
  if (given.declared < SYMSHAPE_DECLARED_REFINE || given.declared > SYMSHAPE_DECLARED_TRUST) {
    return {Code::invalid_argument, {"`declared` is no SYMSHAPE_DECLARED_ constant"}};
  }
  if (!copy_option_lists(given, scratch, options)) return {Code::invalid_argument, {"a list of options holds null"}};
  if (given.rules) options.rules = &given.rules->rules;
  if (given.symbol_prefix) options.symbol_prefix = given.symbol_prefix;
  if (given.int_max != 0) options.int_max = given.int_max;
  options.declared = static_cast<Declared>(given.declared);
  options.keep_output_names = given.keep_output_names;
  options.semantics = static_cast<Semantics>(given.semantics);
  options.allow_empty = given.allow_empty != 0;
  options.auto_merge = given.auto_merge;
  options.guess_output_rank = given.guess_output_rank;
  set_limit(options.limits.rank, given.max_rank);
  set_limit(options.limits.nesting, given.max_nesting);
  set_limit(options.limits.node_visits, given.max_node_visits);
  set_limit(options.limits.formula_terms, given.max_formula_terms);
  set_limit(options.limits.formula_size, given.max_formula_size);
  return scratch.status();
}

extern "C" {

SYMSHAPE_API symshape_status symshape_infer(const symshape_model* model, const symshape_options* options,
                                            symshape_inference** inference, symshape_error* error) {
  if (inference) *inference = nullptr;
  if (!model || !inference) return tell_null_argument(error);
  Arena scratch(data_of(model).arena.remaining());
  Options converted;
  if (const Status status = options ? convert_options(*options, scratch, converted) : Status(); !status.ok())
    return tell(status, error);
  Result<Inference> inferred = infer(borrow(data_of(model)).owner, converted);
  if (!inferred) return tell(inferred.status(), error);
  const Allocator allocator = data_of(model).arena.remaining().allocator;
  void* place = allocate_from(allocator, sizeof(symshape_inference));
  if (!place) return tell(out_of_memory(), error);
  *inference = new (place) symshape_inference{allocator, *std::move(inferred), data_of(model)};
  return tell_success(error);
}

SYMSHAPE_API void symshape_inference_free(symshape_inference* inference) {
  if (inference) free_handle(inference);
}

SYMSHAPE_API symshape_status symshape_inference_status(const symshape_inference* inference, symshape_error* error) {
  return inference ? tell(inference->inference.status(), error) : tell_null_argument(error);
}

SYMSHAPE_API symshape_status symshape_write(const symshape_inference* inference,
                                            bool (*write)(void* user, const void* bytes, size_t size), void* user,
                                            symshape_error* error) {
  return inference && write ? tell(inference->inference.write({write, user}), error) : tell_null_argument(error);
}

}  // extern "C"
}  // namespace symshape::detail::c_api
