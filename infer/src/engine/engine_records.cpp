// The engine's bookkeeping: values, causes, symbols and conditions.
#include "engine/engine.hpp"

namespace symshape::detail {
namespace {

// Weights get no contents, so that they are never read and layers look alike to the cache.
bool is_worth_reading(DataType dtype, std::span<const Expr> dims) {
  const bool holds_sizes = dtype == DataType::int64 || dtype == DataType::int32;
  return count_up_to(dims, holds_sizes ? most_read_elements : most_folded_elements(dtype)) > 0;
}

}  // namespace

const InferredValue* Engine::make_value(const TypeNode* type, const Contents* contents, CauseId cause) {
  const InferredValue* result =
      contents || cause != none ? arena.make<InferredValue>(type, contents, cause, made_value_count++) : nullptr;
  return result ? result : &type->plain;
}

const InferredValue* Engine::constant(const TensorRecord& tensor) {
  Vec<Expr> dims(arena);
  for (const int64_t dim : tensor.dims) {
    if (dim < 0) return nullptr;
    dims.push_back(algebra.constant(dim));
  }
  const Contents* contents = is_worth_reading(tensor.dtype, dims) ? arena.make<Contents>(&tensor) : nullptr;
  return make_value(types.tensor(tensor.dtype, dims), contents);
}

// Each layer has its own copy of a target such as [-1, 12, 64]. As one value, they let the cache see that layers are
// alike.
const InferredValue* Engine::shared_constant(const TensorRecord& tensor) {
  constexpr size_t longest_shared = 64;
  if (tensor.storage != TensorRecord::Storage::raw || tensor.raw_data.size() > longest_shared ||
      !is_integer(tensor.dtype))
    return constant(tensor);
  const uint64_t hash =
      model.hash(tensor.raw_data, mix(static_cast<uint64_t>(tensor.dtype), uint64_t{tensor.dims.size()}));
  const SharedConstant* found = shared_constants_.find(hash, [&](const SharedConstant& other) {
    return other.tensor->dtype == tensor.dtype && other.tensor->raw_data == tensor.raw_data &&
           same_items(other.tensor->dims, tensor.dims);
  });
  if (found) return found->value;
  const InferredValue* value = constant(tensor);
  // Those of a higher rank could fill one chain of the table.
  if (value && tensor.dims.size() <= 1 &&
      std::cmp_equal(small_element_count(tensor) * static_cast<size_t>(bits_of(tensor.dtype) / 8),
                     tensor.raw_data.size()))
    shared_constants_.insert(hash, {&tensor, value});
  return value;
}

const TypeNode* Engine::polished(const TypeNode* type) {
  return types.with_dims(type, [&](Expr dim, size_t) {
    const Expr result = dim.constant() ? dim : algebra.shorten(dim);
    return result.known() ? result : dim;
  });
}

Expr Engine::polished(Expr dim) {
  const Expr result = dim.constant() ? dim : algebra.polish(dim);
  return result.known() ? result : dim;
}

CauseId Engine::add_cause(Reason reason, NodeId node, std::string_view text) {
  // What later nodes require of the sizes may settle these.
  if (reason == Reason::control_flow || reason == Reason::inexact_float) note_undecided();
  const auto id = static_cast<CauseId>(causes.size());
  return causes.push_back({reason, site_of(node), text}) ? id : none;
}

Expr Engine::add_opaque(Origin origin, Expr low, Expr high) {
  // Errors quote this name. The final one is given when it is known which symbols remain.
  Text name(arena);
  name << "unknown_" << algebra.symbol_count() - results.input_symbol_count;
  Interval range{0, INT64_MAX};
  if (const int64_t least = low.known() ? algebra.interval(low).low : 0; least > 0) range.low = least;
  if (high.known()) range.high = algebra.interval(high).high;
  // Crossed bounds mean that no run gets here, and then any range is right.
  if (range.high < range.low) return algebra.constant(range.low);

  origins.resize(algebra.symbol_count());
  origins.push_back({site_of(origin.node), origin.cause});
  return arena.failed() ? Expr() : algebra.add_symbol({name.keep(), SymbolKind::opaque, range, low, high});
}

bool Engine::require(NodeId node, Clause clause) {
  const Lesson lesson = algebra.assume(clause);
  if (lesson.clause.size() > 1) ledger.add_requirement(site_of(node), lesson.clause);
  for (const Relation& part : lesson.parts) ledger.add_requirement(site_of(node), {&part, 1});
  return lesson.kind != Lesson::Kind::contradiction;
}

bool Engine::assume(Assumption::Kind kind, NodeId node, Clause claim) {
  const Lesson lesson = algebra.assume(claim);
  if (lesson.kind == Lesson::Kind::learned) ledger.add_assumption(kind, site_of(node), lesson.clause);
  return lesson.kind == Lesson::Kind::learned;
}

void Engine::recall(std::span<const Condition> conditions) {
  for (const Condition& condition : conditions) {
    const bool binds = condition.content_branches <= ledger.path().content_branches;
    if (condition.is_requirement() && binds) algebra.assume(condition.clause);
  }
}

void Engine::note_entry_condition(const EntryCondition& condition) {
  // What a function's branches do differs from call to call.
  if (condition.graph != none && !call) ledger.add_entry_condition(condition);
}

void Engine::warn_of_failure(NodeId node, std::string_view attribute, std::string_view error) {
  const NodeId site = site_of(node);
  for (const DiagnosticRecord& warning : ledger.warnings()) {
    if (warning.node == site) return;
  }
  Text text(arena);
  describe_node(text, model, node) << " fails whenever it runs '" << attribute << "': " << error;
  ledger.add_warning(Diagnostic::Kind::subgraph, site, text);
}

void Engine::note_undecided() {
  if (requirements_when_undecided_ > ledger.requirement_count())
    requirements_when_undecided_ = ledger.requirement_count();
}

NodeId Engine::site_of(NodeId node) const {
  for (const Call* frame = call; frame; frame = frame->outer) node = frame->node;
  return node;
}

}  // namespace symshape::detail
