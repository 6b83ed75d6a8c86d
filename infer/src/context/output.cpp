// Writing an output's type and contents.
#include "context/context.hpp"
#include "engine/engine.hpp"

namespace symshape::detail {

Output::operator bool() const {
  return index_ >= 0 && std::cmp_less(index_, op_->drafts_.size()) &&
         op_->engine_.model.outputs_of(op_->node_)[static_cast<size_t>(index_)] != none;
}

Output::Draft* Output::draft() const {
  return *this && op_->usable() ? &op_->drafts_[static_cast<size_t>(index_)] : nullptr;
}

DataType Output::dtype() const { return *this ? op_->drafts_[static_cast<size_t>(index_)].dtype : DataType::unknown; }

void Output::set_dtype(DataType dtype) const {
  if (Draft* out = draft()) out->dtype = dtype;
}

void Output::set_shape(const Dims& dims) const {
  if (!draft()) return;
  if (dims.size() > op_->options().limits.rank) op_->give_up(Reason::limit, "its rank is past the limit");
  for (const Expr dim : dims) op_->require_valid_dim(dim);
  if (Draft* out = draft()) {
    out->shape = op_->types().tensor(out->dtype, dims.view());
    out->is_whole = false;
  }
}

void Output::set_shape(std::initializer_list<Operand> dims) const { set_shape(op_->dims(dims)); }

void Output::set_shape_of(const Input& input) const {
  if (!*this || !input.is_usable_tensor()) return;
  if (Draft* out = draft()) out->shape = &input.type();
}

void Output::set_rank(int64_t rank) const { set_shape(op_->repeat(Expr(), rank)); }

void Output::set_type(const TypeNode* type) const {
  if (Draft* out = draft()) *out = {type->is_container() ? DataType::unknown : type->dtype, type, true, nullptr, none};
}

void Output::set(const InferredValue* value) const {
  Draft* out = draft();
  if (!out || !value) return;
  set_type(value->type);
  out->contents = value->contents;
  out->cause = value->cause;
}

bool Output::is_small() const {
  const Draft* out = draft();
  return out && out->shape && out->shape->has_rank &&
         count_up_to(out->shape->dims, most_folded_elements(out->dtype)) >= 0;
}

void Output::set_contents(const Contents& contents) const {
  if (Draft* out = draft()) out->contents = op_->arena().make<Contents>(contents);
}

void Output::set_elements(const Elements& elements) const {
  for (const Element element : elements) {
    if (!element.known() || !draft()) continue;
    set_contents({.elements = op_->arena().copy(elements.view())});
    return;
  }
}

void Output::set_integers(const Dims& elements) const {
  Elements converted = op_->list<Element>();
  for (const Expr element : elements) converted.push_back({element});
  set_elements(converted);
}

void Output::set_uniform(Element element) const {
  if (element.known()) set_contents({.uniform = element});
}

void Output::set_extent(Extent extent) const {
  if (extent.known()) set_contents({.extent = extent});
}

void Output::keep_contents(const Input& input) const {
  if (Draft* out = draft(); out && input) out->contents = input.value()->contents;
}

void Output::keep_values(const Input& input) const {
  const Element uniform = input.uniform();
  uniform.known() ? set_uniform(uniform) : set_extent(input.extent());
}

}  // namespace symshape::detail
