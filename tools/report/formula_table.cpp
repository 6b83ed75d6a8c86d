#include "formula_table.hpp"

#include <algorithm>

namespace symshape::report {
namespace {

std::string_view operation_name(ExprTree::Kind kind) {
  using enum ExprTree::Kind;
  switch (kind) {
    case constant: return "constant";
    case symbol: return "symbol";
    case negate: return "negate";
    case add: return "add";
    case subtract: return "subtract";
    case multiply: return "multiply";
    case floor_div: return "floor_div";
    case mod: return "mod";
    case min: return "min";
    case max: return "max";
    case unknown: break;
  }
  return "unknown";
}

}  // namespace

FormulaTable::FormulaTable(std::span<const Symbol> symbols) : symbols_(symbols) {
  for (size_t index = 0; index < symbols.size(); ++index) symbol_indices_[symbols[index].name] = index;
}

bool FormulaTable::follows(const Symbol& symbol) const {
  return symbol.determined != symbol.expr && has_only_free_symbols(symbol.determined.tree());
}

bool FormulaTable::has_only_free_symbols(ExprTree tree) const {
  if (tree.kind() != ExprTree::Kind::symbol) {
    return tree.kind() != ExprTree::Kind::unknown &&
           std::ranges::all_of(tree.operands(), [&](ExprTree operand) { return has_only_free_symbols(operand); });
  }
  const auto found = symbol_indices_.find(tree.leaf().text());
  return found != symbol_indices_.end() && symbols_[found->second].determined == tree.leaf();
}

size_t FormulaTable::add(Expr formula) {
  const auto found = places_of_formulas_.find(formula.node());
  if (found != places_of_formulas_.end()) return found->second;
  return places_of_formulas_[formula.node()] = add(formula.tree());
}

size_t FormulaTable::add(ExprTree tree) {
  if (tree.kind() == ExprTree::Kind::symbol) return add_symbol(tree.leaf().text());
  Operation operation{tree.kind()};
  if (tree.kind() == ExprTree::Kind::constant) operation.digits = tree.leaf().text();
  for (const ExprTree operand : tree.operands()) operation.operands.push_back(add(operand));
  return add(std::move(operation));
}

size_t FormulaTable::add_symbol(std::string_view name) {
  const auto found = symbol_indices_.find(name);
  if (found == symbol_indices_.end()) return add(Operation{});
  const Symbol& symbol = symbols_[found->second];
  if (follows(symbol)) return add(symbol.determined);
  return add(Operation{ExprTree::Kind::symbol, {found->second}});
}

size_t FormulaTable::add(Operation operation) {
  const auto [entry, is_new] = places_.try_emplace(std::move(operation), operations_.size());
  if (is_new) operations_.push_back(&entry->first);
  return entry->second;
}

void FormulaTable::write(Json& json) const {
  json.array([&] {
    for (const Operation* operation : operations_) {
      json.array([&] {
        json.value(operation_name(operation->kind));
        if (operation->kind == ExprTree::Kind::constant) json.value(operation->digits);
        for (const size_t operand : operation->operands) json.value(operand);
      });
    }
  });
}

}  // namespace symshape::report
