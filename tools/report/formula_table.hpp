// Formulas as one list of operations, in which each distinct part stands once, after its operands.
#pragma once

#include <map>
#include <string>
#include <vector>

#include "json.hpp"
#include "symshape/report.hpp"

namespace symshape::report {

class FormulaTable {
 public:
  /// The inputs' symbols. One that follows from others is replaced by its formula wherever it stands.
  explicit FormulaTable(std::span<const Symbol> symbols);

  /// Whether it is a constant, or a formula over symbols that are free.
  bool follows(const Symbol& symbol) const;
  /// Its place in the list. Symbols are told by name, so it may be of another inference of the same model.
  size_t add(Expr formula);
  void write(Json& json) const;

 private:
  struct Operation {
    ExprTree::Kind kind = ExprTree::Kind::unknown;
    std::vector<size_t> operands = {};  // of a symbol: its index
    std::string_view digits = {};

    friend auto operator<=>(const Operation&, const Operation&) = default;
  };

  bool has_only_free_symbols(ExprTree tree) const;
  size_t add(ExprTree tree);
  size_t add_symbol(std::string_view name);
  size_t add(Operation operation);

  std::span<const Symbol> symbols_;
  std::map<std::string_view, size_t> symbol_indices_;
  std::map<const void*, size_t> places_of_formulas_;
  std::map<Operation, size_t> places_;
  std::vector<const Operation*> operations_;
};

}  // namespace symshape::report
