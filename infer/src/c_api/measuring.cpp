// How much memory a model's tensors take.
#include "c_api/evaluating.hpp"
#include "c_api/planning.hpp"

/// The ids of its activations follow it.
struct symshape_footprint {
  symshape::Allocator allocator;
  symshape::Footprint footprint;
  const symshape_inference& source;
};

namespace symshape::detail::c_api {
namespace {

template <typename Find>
symshape_status give_peak(const symshape_footprint& footprint, symshape_live_value* largest, size_t capacity,
                          symshape_peak_info* info, symshape_error* error, Find find) {
  Arena scratch(footprint.source.model.arena.remaining());
  const size_t most_live = footprint.footprint.activations().size();
  const std::span live = scratch.make_array<LiveValue>(capacity < most_live ? capacity : most_live);
  if (scratch.failed()) return tell(scratch.status(), error);
  const Result<Peak> peak = find(scratch, live);
  if (!peak) return tell(peak.status(), error);
  for (size_t i = 0; i < live.size() && i < peak->live_count; ++i) {
    largest[i] = {live[i].value.index(), to_c(live[i].bytes)};
  }
  fill(info, {0, peak->bytes, peak->is_bound, peak->node.index(), peak->live_count, peak->unsized_count});
  return tell_success(error);
}

}  // namespace

extern "C" {

SYMSHAPE_API symshape_status symshape_footprint_create(const symshape_inference* inference,
                                                       symshape_footprint** footprint, symshape_error* error) {
  if (footprint) *footprint = nullptr;
  if (!inference || !footprint) return tell_null_argument(error);
  Result<Footprint> made = Footprint::create(inference->inference);
  if (!made) return tell(made.status(), error);
  const std::span<const Value> activations = made->activations();
  void* place = allocate_with_ids<symshape_footprint>(inference->allocator, activations);
  if (!place) return tell(out_of_memory(), error);
  *footprint = new (place) symshape_footprint{inference->allocator, *std::move(made), *inference};
  return tell_success(error);
}

SYMSHAPE_API void symshape_footprint_free(symshape_footprint* footprint) {
  if (footprint) free_handle(footprint, footprint->footprint.activations().size() * sizeof(symshape_id));
}

SYMSHAPE_API symshape_status symshape_get_footprint(const symshape_footprint* footprint,
                                                    symshape_footprint_info* info) {
  if (!footprint) return bad_argument;
  const Weights weights = footprint->footprint.weights();
  return fill(info, {0, weights.bytes, weights.count, weights.unsized_count,
                     ids_after(footprint, footprint->footprint.activations().size())});
}

SYMSHAPE_API symshape_status symshape_bytes_of(const symshape_footprint* footprint, symshape_id value,
                                               symshape_byte_count* bytes) {
  if (!footprint || value >= footprint->source.model.values.size()) return bad_argument;
  const ByteCount found = footprint->footprint.bytes_of(Value(&footprint->source.model, value));
  return give(bytes, {to_c(found.formula), found.is_bound});
}

SYMSHAPE_API symshape_status symshape_get_peak(const symshape_footprint* footprint, const symshape_request* request,
                                               symshape_live_value* largest, size_t capacity, symshape_peak_info* info,
                                               symshape_error* error) {
  if (!footprint || !request || (!largest && capacity != 0) || !info) return tell_null_argument(error);
  if (info->struct_size < sizeof *info) return tell(wrong_struct_size(), error);
  if (request->evaluator.source != &footprint->source) {
    return tell({Code::invalid_argument, {"the request and the footprint are of different inferences"}}, error);
  }
  return give_peak(*footprint, largest, capacity, info, error, [&](Arena&, std::span<LiveValue> live) {
    return footprint->footprint.peak(request->evaluation, live);
  });
}

SYMSHAPE_API symshape_status symshape_get_peak_in_ranges(const symshape_footprint* footprint,
                                                         const symshape_symbol_range* ranges, size_t range_count,
                                                         symshape_live_value* largest, size_t capacity,
                                                         symshape_peak_info* info, symshape_error* error) {
  if (!footprint || (!largest && capacity != 0) || !info) return tell_null_argument(error);
  if (info->struct_size < sizeof *info) return tell(wrong_struct_size(), error);
  return give_peak(*footprint, largest, capacity, info, error, [&](Arena& scratch, std::span<LiveValue> live) {
    const auto converted = convert_ranges(ranges, range_count, scratch);
    return converted ? footprint->footprint.peak_in_ranges(*converted, live) : converted.status();
  });
}

}  // extern "C"
}  // namespace symshape::detail::c_api
