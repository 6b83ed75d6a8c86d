#include "rules/members.hpp"

namespace symshape::detail {
namespace {

// Among more members, a choice by formula would be too long to be of use.
constexpr size_t most_members_chosen_from = 16;

}  // namespace

Sequence::Sequence(Context& op, int64_t input_index) : op_(op), value_(op.input(input_index).value()) {
  const bool fits = value_ && (value_->type->kind == TypeKind::sequence || value_->type->kind == TypeKind::unknown);
  if (fits) return;
  op.input(input_index).fail(Diagnostic::Kind::type) << "must be a sequence";
  value_ = &unknown_type.plain;
}

Expr Sequence::length() const { return op_.algebra().simplify(length_of(value_)); }

bool Sequence::has_members() const {
  if (!listed_members(value_).empty() || length().is(0)) return true;
  const int64_t count = length().constant().value_or(-1);
  if (count < 0 || count > most_listed_members || !element()->has_rank) return false;
  const int64_t cut_axis = pieces() && pieces()->each.known() ? pieces()->axis : -1;
  int64_t axis = 0;
  for (const Expr dim : element()->dims) {
    if (axis++ != cut_axis && !dim.known()) return false;
  }
  return true;
}

InferredValues Sequence::members() const {
  InferredValues all(op_.arena(), listed_members(value_));
  const int64_t count = all.empty() && has_members() ? length().constant().value_or(0) : 0;
  for (int64_t i = 0; i < count; ++i) all.push_back(at(op_.constant(i)));
  return all;
}

CauseId Sequence::cause_of_members() const {
  if (value_->cause != none) return value_->cause;
  return element()->has_rank ? op_.add_cause(Reason::contents, "the members of a sequence may differ in size")
                             : op_.add_cause(Reason::undecided, "the members of a sequence may differ in rank");
}

const InferredValue* Sequence::at(Expr position) const {
  const std::span<const InferredValue* const> listed = listed_members(value_);
  const int64_t place = position.constant().value_or(-1);
  if (place >= 0 && place < std::ssize(listed)) return listed[static_cast<size_t>(place)];
  if (!listed.empty() && listed.size() <= most_members_chosen_from) {
    const InferredValue* chosen = listed.back();
    for (size_t i = listed.size() - 1; i-- > 0;) {
      const Expr is_this = op_.algebra().indicator(equal(position, static_cast<int64_t>(i)));
      const auto first_unused = static_cast<SymbolId>(op_.algebra().symbol_count());
      chosen = Join(op_, is_this, first_unused, "the positions in a sequence").of(listed[i], chosen);
    }
    return chosen;
  }

  CauseId cause = element()->has_rank || element()->is_container() ? value_->cause : cause_of_members();
  if (element()->is_container()) return op_.make_value(element(), nullptr, cause);
  const TypeNode* type = op_.types().with_dims(element(), [&](Expr dim, size_t axis) {
    const Pieces cut = pieces() && std::cmp_equal(pieces()->axis, axis) ? *pieces() : Pieces();
    const Expr size = dim.known() ? dim : min(cut.each, cut.total - cut.each * position);
    if (size.known()) return size;
    if (cause == none) cause = cause_of_members();
    return op_.opaque(cause, {}, cut.each.known() ? min(cut.each, cut.total) : cut.total);
  });
  const Element uniform = value_->contents ? value_->contents->uniform : Element();
  return op_.make_value(type, uniform.known() ? op_.arena().make<Contents>(Contents{.uniform = uniform}) : nullptr,
                        cause);
}

int64_t varying_axis(const TypeNode& element) {
  int64_t found = -1;
  for (size_t axis = 0; axis < element.dims.size(); ++axis) {
    if (element.dims[axis].known()) continue;
    if (found >= 0) return -1;
    found = static_cast<int64_t>(axis);
  }
  return found;
}

Expr size_along(const InferredValue* tensor, int64_t axis) {
  return tensor && axis < std::ssize(tensor->type->dims) ? tensor->type->dims[static_cast<size_t>(axis)] : Expr();
}

Expr total_along(Context& op, const InferredValue* sequence, int64_t axis) {
  if (sequence->type->kind != TypeKind::sequence) return {};
  const Pieces* cut = sequence->contents ? sequence->contents->pieces : nullptr;
  if (cut && cut->axis == axis) return cut->total;
  if (listed_members(sequence).empty() && !length_of(sequence).is(0))
    return length_of(sequence) * size_along(&sequence->type->element->plain, axis);
  Expr total = op.constant(0);
  for (const InferredValue* member : listed_members(sequence)) total = total + size_along(member, axis);
  return total;
}

const InferredValue* sequence_of(Context& op, const TypeNode* element, const Contents& contents, CauseId cause) {
  return op.make_value(op.types().container(TypeKind::sequence, element), op.arena().make<Contents>(contents), cause);
}

const InferredValue* sequence_of(Context& op, const InferredValues& members) {
  const TypeNode* element = members.empty() ? &unknown_type : members[0]->type;
  CauseId cause = none;
  for (const InferredValue* member : members) {
    element = common_type(op, element, member->type);
    if (cause == none) cause = cause_of_type(member);
  }
  Contents contents{.length = op.constant(members.size())};
  if (members.size() <= most_listed_members) contents.members = op.arena().copy(members.view());
  return sequence_of(op, element, contents, cause);
}

}  // namespace symshape::detail
