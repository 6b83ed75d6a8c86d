// An algebra that tests drive through text.
#pragma once

#include <doctest/doctest.h>

#include <map>
#include <string>
#include <vector>

#include "symshape/detail/formula_text.hpp"
#include "symshape/detail/solved_form.hpp"

namespace symshape::detail {

/// A name is made on its first use: x, y and z have any sign, names that start with k are opaque counts, names that
/// start with an underscore are anonymous, and all others are sizes from 1.
class Workbench {
 public:
  Arena arena;
  Algebra algebra{arena};

  Expr declare(const std::string& name, SymbolRecord record) {
    const auto entry = symbols_.try_emplace(name).first;
    record.name = entry->first;
    return entry->second = algebra.add_symbol(record);
  }

  Expr symbol(const std::string& name) {
    if (const auto found = symbols_.find(name); found != symbols_.end()) return found->second;
    SymbolRecord record;
    record.range = {1, INT32_MAX};
    if (name == "x" || name == "y" || name == "z") record.range.low = -INT32_MAX;
    if (name.starts_with('_')) record.kind = SymbolKind::anonymous;
    if (name.starts_with('k')) record.kind = SymbolKind::opaque;
    if (name.starts_with('k')) record.range = {0, INT64_MAX};
    return declare(name, record);
  }

  NameResolver names() {
    return {[](void* self, std::string_view name) { return static_cast<Workbench*>(self)->symbol(std::string(name)); },
            this};
  }

  Expr parse(std::string_view formula) {
    Expr result;
    const Status status = parse_formula(algebra, formula, names(), result);
    REQUIRE_MESSAGE(status.ok(), std::string(formula), ": ", std::string(status.message()));
    return result;
  }

  Vec<Clause> condition(std::string_view text) {
    Vec<Clause> clauses(arena);
    const Status status = parse_condition(algebra, text, names(), clauses);
    REQUIRE_MESSAGE(status.ok(), std::string(text), ": ", std::string(status.message()));
    return clauses;
  }

  Relation relation(std::string_view text) { return condition(text)[0][0]; }

  /// What the last clause taught.
  Lesson::Kind assume(std::string_view text) {
    Lesson lesson;
    if (text.empty()) return lesson.kind;
    for (const Clause clause : condition(text)) {
      lesson = algebra.assume(clause);
      if (lesson.kind == Lesson::Kind::learned) learned_.push_back(lesson.clause);
    }
    return lesson.kind;
  }

  std::string polished(Expr expr) { return std::string(algebra.polish(expr).text()); }

  /// The solved form of all that was assumed, a clause and its sources on each line. It forgets the facts.
  std::string requirements() {
    algebra.roll_back(start_);
    Vec<SolvedClause> solved(arena);
    solve_clauses(algebra, learned_, solved);
    Text text(arena);
    for (const SolvedClause& line : solved) {
      if (!text.empty()) text << "; ";
      print_clause(text, algebra, line.clause);
      for (const uint32_t source : line.sources) text << " #" << source;
    }
    return std::string(text.view());
  }

 private:
  std::map<std::string, Expr> symbols_;
  std::vector<Clause> learned_;
  Algebra::Mark start_ = algebra.mark();
};

}  // namespace symshape::detail
