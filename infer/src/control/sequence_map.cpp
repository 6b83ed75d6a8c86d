// SequenceMap.
#include "control/subgraph.hpp"
#include "registry/families.hpp"
#include "rules/members.hpp"

namespace symshape::detail {
namespace {

bool is_mapped(const Input& input) { return input.type().kind == TypeKind::sequence; }

// Infers the body for each member in turn. The results are by output, then by position.
InferredValues map_each_member(Context& op, const Subgraph& body, int64_t count) {
  Engine& engine = Engine::of(op);
  const Ledger::Mark start = engine.ledger.mark();
  InferredValues results = op.list<const InferredValue*>();
  results.resize(count * op.output_count());
  for (int64_t position = 0; position < count && op.usable(); ++position) {
    for (int64_t i = 0; i < op.input_count(); ++i) {
      if (is_mapped(op.input(i))) body.set_input(i, Sequence(op, i).at(op.constant(position)));
    }
    if (body.run() && engine.ledger.error_count() > start.errors) body.give_up();
    for (int64_t i = 0; i < op.output_count(); ++i) results[i * count + position] = body.output(i);
  }
  engine.ledger.roll_back_graphs(start);
  return results;
}

// Infers the body once for all members. False if it has an error, so that the sequences must be empty.
bool map_any_member(Context& op, const Subgraph& body, Expr length) {
  const bool must_run = op.proves(at_least(length, 1));
  Scope scope(Engine::of(op));
  const bool may_run = scope.assume(at_least(length, 1));
  const Sequence first(op, 0);
  const InferredValue* first_member = first.at(Expr());
  body.set_input(0, first_member);
  for (int64_t i = 1; i < op.input_count(); ++i) {
    if (is_mapped(op.input(i))) body.set_input(i, Sequence(op, i).at(Expr()));
  }
  if (body.run() && scope.failed() && must_run) body.give_up();
  if (!op.usable()) return true;

  const Pieces cut = first.pieces() ? *first.pieces() : Pieces();
  const Expr piece = cut.axis < 0 ? Expr() : Dims(op.arena(), first_member->type->dims)[cut.axis];
  for (int64_t i = 0; i < op.output_count(); ++i) {
    const InferredValue* result = body.output(i);
    Contents contents{.length = length};
    for (int64_t axis = 0; piece.known() && axis < std::ssize(result->type->dims); ++axis) {
      if (result->type->dims[static_cast<size_t>(axis)] != piece) continue;
      contents.pieces = op.arena().make<Pieces>(axis, cut.total, cut.each);
    }
    op.output(i).set(sequence_of(op, without_symbols_since(op, result->type, scope.first_symbol()), contents,
                                 cause_of_type(result)));
  }
  const std::string_view error = scope.first_error();
  const bool has_failed = scope.failed();
  if (has_failed || !may_run) scope.discard();
  if (has_failed && may_run) body.warn_of_failure(error);
  has_failed || !may_run ? body.never_runs() : body.runs(length);
  return !has_failed;
}

void sequence_map(Context& op) {
  const Subgraph body(op, "body", op.input_count(), op.output_count());
  Expr length = Sequence(op, 0).length();
  bool members_differ = false;
  for (int64_t i = 0; i < op.input_count(); ++i) {
    const Input input = op.input(i);
    if (!input) input.fail() << "is required";
    // A value of an unknown kind may be a sequence or a tensor, and is as unknown either way.
    body.set_input(i, input.value());
    if (!is_mapped(input)) continue;
    const Sequence sequence(op, i);
    length = op.merge(length, sequence.length(), "the lengths of the sequences");
    for (const InferredValue* member : sequence.members()) {
      members_differ = members_differ || member->type != sequence.element() || member->contents;
    }
  }
  const int64_t count = members_differ ? length.constant().value_or(0) : 0;
  const InferredValues results = map_each_member(op, body, count <= most_listed_members ? count : 0);
  // The body's values are annotated from this pass, which holds for every member.
  if (op.usable() && !map_any_member(op, body, length)) op.require({equal(length, 0)}, "its body has an error");
  for (int64_t i = 0; i < op.output_count() && !results.empty() && op.usable(); ++i) {
    op.output(i).set(sequence_of(op, results.slice(i * count, (i + 1) * count)));
  }
}

constexpr Row sequence_map_rows[] = {
    {"SequenceMap", 17, latest, "input_sequence additional_inputs* -> _+", "body:graph", sequence_map},
};

}  // namespace

constinit const Family sequence_map_rules = family_of<onnx_domain, sequence_map_rows>();

}  // namespace symshape::detail
