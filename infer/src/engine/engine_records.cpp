// The engine's bookkeeping: values, causes, symbols, requirements and diagnostics.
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
  const InferredValue* result = contents || cause != none ? arena.make<InferredValue>(type, contents, cause) : nullptr;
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

const TypeNode* Engine::polished(const TypeNode* type) {
  return types.with_dims(type, [&](Expr dim, size_t) { return polished(dim); });
}

Expr Engine::polished(Expr dim) {
  const Expr result = dim.constant() ? dim : algebra.polish(dim);
  return result.known() ? result : dim;
}

CauseId Engine::add_cause(Reason reason, NodeId node, std::string_view text) {
  const auto id = static_cast<CauseId>(findings.causes.size());
  return findings.causes.push_back({reason, site_of(node), text}) ? id : none;
}

Expr Engine::add_opaque(Origin origin, Expr low, Expr high) {
  // Errors quote this name. The final one is given when it is known which symbols remain.
  Text name(arena);
  name << "unknown_" << algebra.symbol_count() - input_symbol_count;
  Interval range{0, INT64_MAX};
  if (const int64_t least = low.known() ? algebra.interval(low).low : 0; least > 0) range.low = least;
  if (high.known()) range.high = algebra.interval(high).high;
  // Crossed bounds mean that no run gets here, and then any range is right.
  if (range.high < range.low) return algebra.constant(range.low);

  findings.origins.resize(algebra.symbol_count());
  findings.origins.push_back({site_of(origin.node), origin.cause});
  return arena.failed() ? Expr() : algebra.add_symbol({name.keep(), SymbolKind::opaque, range, low, high});
}

bool Engine::require(NodeId node, Clause clause) {
  const Lesson lesson = algebra.assume(clause);
  if (lesson.kind == Lesson::Kind::learned) {
    Vec<Relation> whole(arena, skip_conditions_);
    whole.append(lesson.clause);
    findings.requirements.push_back({site_of(node), arena.copy(whole.view()), conditional_});
  }
  return lesson.kind != Lesson::Kind::contradiction;
}

void Engine::add_error(Diagnostic::Kind kind, NodeId node, const Text& text) {
  ++findings.error_count;
  if (findings.errors.size() < Findings::most_diagnostics)
    findings.errors.push_back({kind, site_of(node), text.keep()});
}

void Engine::add_warning(Diagnostic::Kind kind, NodeId node, const Text& text) {
  if (findings.warnings.size() < Findings::most_diagnostics) findings.warnings.push_back({kind, node, text.keep()});
}

void Engine::note_undecided() {
  if (requirements_when_undecided_ > findings.requirements.size()) {
    requirements_when_undecided_ = findings.requirements.size();
  }
}

NodeId Engine::site_of(NodeId node) const {
  for (const Call* frame = call; frame; frame = frame->outer) node = frame->node;
  return node;
}

}  // namespace symshape::detail
