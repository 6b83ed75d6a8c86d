// Formulas: arithmetic, text and trees.
#include <algorithm>

#include "objects.hpp"

namespace symshape::python {
namespace {

nb::object integer_of(Expr constant) {
  if (const std::optional<int64_t> value = constant.constant()) return nb::int_(*value);
  return nb::int_(text(constant.text()));
}

ExprTree tree_of(Expr formula) {
  const ExprTree tree = formula.tree();
  if (tree.kind() == ExprTree::Kind::unknown) throw Status(Code::out_of_memory, {"out of memory"});
  return tree;
}

const char* operation_name(ExprTree::Kind kind) {
  switch (kind) {
    case ExprTree::Kind::negate: return "negate";
    case ExprTree::Kind::add: return "add";
    case ExprTree::Kind::subtract: return "subtract";
    case ExprTree::Kind::multiply: return "multiply";
    case ExprTree::Kind::floor_div: return "floor_div";
    case ExprTree::Kind::mod: return "mod";
    case ExprTree::Kind::min: return "min";
    default: return "max";
  }
}

nb::object postfix(Expr formula) {
  std::vector<ExprTree> reversed;
  for (std::vector<ExprTree> open{tree_of(formula)}; !open.empty();) {
    const ExprTree tree = reversed.emplace_back(open.back());
    open.pop_back();
    open.insert(open.end(), tree.operands().begin(), tree.operands().end());
  }
  std::ranges::reverse(reversed);
  return tuple_of(reversed, [](ExprTree tree) -> nb::object {
    if (tree.kind() == ExprTree::Kind::constant) return integer_of(tree.leaf());
    if (tree.kind() == ExprTree::Kind::symbol) return text(tree.leaf().text());
    return nb::make_tuple(operation_name(tree.kind()), tree.operands().size());
  });
}

void add_operation(nb::class_<Term>& type, const char* name, Expr (*operation)(Operand, Operand)) {
  const auto apply = [operation](const Term& self, nb::handle other, bool is_reflected) {
    Owner& owner = *self.owner;
    return owner.use([&] {
      const Operand operand = owner.operand(other);
      return owner.dim(is_reflected ? operation(operand, self.formula) : operation(self.formula, operand));
    });
  };
  type.def(name, apply, nb::arg("other").none(), nb::arg("is_reflected"));
}

}  // namespace

nb::object Owner::dim(Expr formula) {
  if (!formula.known()) return nb::none();
  if (formula.constant()) return integer_of(formula);
  return nb::cast(Term{shared_from_this(), formula});
}

Operand Owner::operand(nb::handle dim) const {
  if (dim.is_none()) return Expr();
  if (int64_t value = 0; nb::try_cast(dim, value, false)) return value;
  if (!nb::isinstance<Term>(dim)) throw Status(Code::invalid_argument, {"a size does not fit in 64 bits"});
  const Term& term = nb::cast<const Term&>(dim);
  if (term.owner.get() != this)
    throw Status(Code::invalid_argument, {"formulas of two results, or of two calls of a rule, do not mix"});
  return term.formula;
}

void bind_formulas(nb::module_& module) {
  nb::class_<Term> term(module, "Term");
  term.def("text", [](const Term& self) { return self.owner->use([&] { return text(self.formula.text()); }); });
  term.def("postfix", [](const Term& self) { return self.owner->use([&] { return postfix(self.formula); }); });
  term.def("is_closed", [](const Term& self) { return self.owner->use([&] { return self.formula.is_closed(); }); });
  term.def("identity", [](const Term& self) {
    return std::pair(reinterpret_cast<uintptr_t>(self.owner.get()), reinterpret_cast<uintptr_t>(self.formula.node()));
  });
  add_operation(term, "add", operator+);
  add_operation(term, "subtract", operator-);
  add_operation(term, "multiply", operator*);
  add_operation(term, "floor_div", floor_div);
  add_operation(term, "mod", mod);
  add_operation(term, "min", min);
  add_operation(term, "max", max);
}

}  // namespace symshape::python
