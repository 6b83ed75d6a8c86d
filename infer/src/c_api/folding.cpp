// Folds a model, and tells what came of it.
#include "c_api/folding.hpp"

#include <algorithm>

namespace symshape::detail::c_api {
namespace {

static_assert(SYMSHAPE_NOTE_UNFINISHED == static_cast<int>(FoldNote::Kind::unfinished));
static_assert(SYMSHAPE_LEFTOVER_OTHER == static_cast<int>(Leftover::Kind::other));

Result<Folding> fold_with(const ModelData& model, const symshape_options* given, const symshape_fold_options* choices) {
  Arena scratch(model.arena.remaining());
  Options options;
  if (const Status status = given ? convert_options(*given, scratch, options) : Status(); !status.ok()) return status;
  if (!choices) return fold(borrow(model).owner, options);
  if (const Status status = check_struct_size(choices, sizeof *choices); !status.ok()) return status;
  return fold(borrow(model).owner, options, {choices->inline_functions, choices->repair});
}

}  // namespace

extern "C" {

SYMSHAPE_API symshape_status symshape_fold(const symshape_model* model, const symshape_options* options,
                                           const symshape_fold_options* fold_options, symshape_folding** folding,
                                           symshape_error* error) {
  if (folding) *folding = nullptr;
  if (!model || !folding) return tell_null_argument(error);
  Result<Folding> folded = fold_with(data_of(model), options, fold_options);
  if (!folded) return tell(folded.status(), error);
  const Allocator allocator = data_of(model).arena.remaining().allocator;
  void* place = allocate_from(allocator, sizeof(symshape_folding));
  if (!place) return tell(out_of_memory(), error);
  auto* results = const_cast<Results*>(&folded->inference().results());
  const ModelData& outline = folded->outline().data();
  *folding = new (place) symshape_folding{allocator, *std::move(folded), data_of(model),
                                          Borrowed<symshape_inference>(allocator, Inference(results), outline)};
  return tell_success(error);
}

SYMSHAPE_API void symshape_folding_free(symshape_folding* folding) {
  if (folding) free_handle(folding);
}

SYMSHAPE_API symshape_status symshape_folding_status(const symshape_folding* folding, symshape_error* error) {
  return folding ? tell(folding->folding.status(), error) : tell_null_argument(error);
}

SYMSHAPE_API symshape_status symshape_get_folding(const symshape_folding* folding, symshape_folding_info* info) {
  if (!folding) return bad_argument;
  const Folding& folded = folding->folding;
  const NodeCounts before = folded.counts_before();
  const NodeCounts after = folded.counts_after();
  return fill(info, {0, handle_of(folded.outline().data()), &folding->inference.owner, before.nodes, after.nodes,
                     before.size_nodes, after.size_nodes, folded.notes().size(), folded.leftovers().size()});
}

SYMSHAPE_API symshape_status symshape_get_note(const symshape_folding* folding, size_t index,
                                               symshape_note_info* info) {
  if (!folding || index >= folding->folding.notes().size()) return bad_argument;
  const FoldNote& note = folding->folding.notes()[index];
  return fill(info, {0, static_cast<int32_t>(note.kind), c_string(note.text)});
}

SYMSHAPE_API symshape_status symshape_get_leftover(const symshape_folding* folding, size_t index,
                                                   symshape_leftover_info* info) {
  if (!folding || index >= folding->folding.leftovers().size()) return bad_argument;
  const Leftover& leftover = folding->folding.leftovers()[index];
  return fill(info, {0, static_cast<int32_t>(leftover.kind), leftover.first_node.index(), leftover.node_count,
                     index_in(folding->folding.inference().unknowns(), leftover.cause), c_string(leftover.text)});
}

SYMSHAPE_API symshape_status symshape_leftover_of(const symshape_folding* folding, symshape_id node, size_t* index) {
  if (!folding || node >= folding->folding.outline().node_count()) return bad_argument;
  const Folding& folded = folding->folding;
  return give(index, index_in(folded.leftovers(), folded.leftover_of(folded.outline().node(node))));
}

SYMSHAPE_API symshape_status symshape_count_remaining(const symshape_folding* folding, const char* domain,
                                                      const char* op_type, symshape_id* nodes, size_t capacity,
                                                      size_t* count) {
  if (!folding || !domain || !op_type || (!nodes && capacity != 0) || !count) return bad_argument;
  Arena scratch(folding->source.arena.remaining());
  const std::span first = scratch.make_array<Node>(std::min(capacity, folding->folding.outline().node_count()));
  if (scratch.failed()) return tell(scratch.status(), nullptr);
  *count = folding->folding.count_remaining(domain, op_type, first);
  for (size_t i = 0; i < capacity; ++i) nodes[i] = i < *count ? first[i].index() : none;
  return SYMSHAPE_OK;
}

SYMSHAPE_API symshape_status symshape_folding_write(const symshape_folding* folding,
                                                    bool (*write)(void* user, const void* bytes, size_t size),
                                                    void* user, symshape_error* error) {
  return folding && write ? tell(folding->folding.write({write, user}), error) : tell_null_argument(error);
}

}  // extern "C"
}  // namespace symshape::detail::c_api
