#include "engine/trust.hpp"

#include "symshape/detail/formula_text.hpp"

namespace symshape::detail {
namespace {

// With the file's own dim names, since opaque symbols have none yet.
void append_declared(Text& text, const TypeRecord& type) {
  if (type.element) {
    text << (type.kind == TypeKind::sequence ? "seq(" : type.kind == TypeKind::optional ? "optional(" : "map(");
    if (type.kind == TypeKind::map) text << name_of(type.dtype) << ", ";
    append_declared(text, *type.element);
    text << ')';
    return;
  }
  text << name_of(type.dtype) << (type.has_rank ? "[" : "[...");
  for (const DimRecord& dim : type.dims) {
    if (&dim != type.dims.data()) text << ", ";
    dim.size >= 0 ? text << dim.size : text << (is_named(dim) ? abridged(dim.name) : "?");
  }
  text << ']';
}

}  // namespace

void GapFiller::fill_outputs(NodeId node) {
  for (const ValueId id : engine_.model.outputs_of(engine_.model.nodes[node])) {
    const InferredValue* value = id == none ? nullptr : engine_.values[id];
    const TypeRecord* declared = value ? engine_.model.values[id].declared : nullptr;
    if (!declared || engine_.stopped()) continue;
    origin_ = {node, value->cause};
    has_trusted_ = false;
    const TypeNode* type = filled(value->type, declared, false);
    if (!has_trusted_) continue;
    engine_.values[id] = engine_.make_value(type, value->contents, type->exact ? none : origin_.cause);
    Text text(engine_.arena);
    text << abridged(engine_.model.values[id].name) << " is ";
    append_declared(text, *declared);
    text << ", as declared";
    engine_.ledger.add_assumption(Assumption::Kind::declaration, node, {}, text.keep());
  }
}

// A declaration that contradicts what is known fills nothing. It is reported with the other conflicts.
const TypeNode* GapFiller::filled(const TypeNode* type, const TypeRecord* declared, bool in_container) {
  if (!declared || declared->kind == TypeKind::unknown) return type;
  if (type->kind != TypeKind::unknown && type->kind != declared->kind) return type;
  const DataType dtype = type->dtype == DataType::unknown ? declared->dtype : type->dtype;
  if (declared->dtype != DataType::unknown && declared->dtype != dtype) return type;
  has_trusted_ |= type->kind != declared->kind || type->dtype != dtype;
  if (declared->kind != TypeKind::tensor && declared->kind != TypeKind::sparse_tensor) {
    const TypeNode* element = type->is_container() ? type->element : &unknown_type;
    return engine_.types.container(declared->kind, filled(element, declared->element, true), dtype);
  }

  Vec<Expr> dims(engine_.arena, type->dims);
  if (!type->has_rank) {
    if (!declared->has_rank) return engine_.types.unranked(dtype, declared->kind);
    has_trusted_ = true;
    dims.resize(declared->dims.size());
  }
  for (size_t axis = 0; axis < dims.size() && dims.size() == declared->dims.size(); ++axis)
    dims[axis] = filled(dims[axis], declared->dims[axis], in_container);
  return engine_.types.tensor(dtype, dims, declared->kind);
}

Expr GapFiller::filled(Expr dim, const DimRecord& declared, bool in_container) {
  // Replaced input shapes make the declared sizes stale.
  const bool reads_sizes = engine_.options.input_shapes.empty();
  const bool has_name = reads_sizes && is_named(declared) && !in_container;
  const NamedSize* earlier = has_name ? sizes_.find(declared.name) : nullptr;
  if (!dim.is_closed() && reads_sizes) {
    Expr claimed = reader_.size_of(declared, Reading::names_first);
    if (!claimed.known() && earlier) claimed = earlier->size;
    if (claimed.known() && !dim.known()) {
      has_trusted_ = true;
      dim = claimed;
    } else if (claimed.known() && !engine_.algebra.simplify(dim).is_closed()) {
      // As a fact it also reaches the other values that have this opaque symbol.
      const bool is_news = engine_.algebra.assume(equal(dim, claimed)).kind == Lesson::Kind::learned;
      has_trusted_ |= is_news;
      if (is_news) dim = claimed;
    }
  }
  if (!dim.known() && !in_container) dim = engine_.add_opaque(origin_, {}, {});
  if (has_name && !earlier) sizes_.add(declared.name, dim);
  return dim;
}

Expr formula_in_name(Algebra& algebra, std::string_view name, const NameTable& names) {
  if (is_identifier(name)) return {};
  struct Lookup {
    const NameTable& names;
    bool has_found = false;
  } lookup{names};
  const auto resolve = [](void* user, std::string_view part) {
    Lookup& state = *static_cast<Lookup*>(user);
    const NamedSize* found = is_identifier(part) ? state.names.find(part) : nullptr;
    state.has_found |= found != nullptr;
    return found ? found->size : Expr();
  };
  Expr formula;
  return parse_formula(algebra, name, {resolve, &lookup}, formula).ok() && lookup.has_found ? formula : Expr();
}

}  // namespace symshape::detail
