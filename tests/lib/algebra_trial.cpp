#include "algebra_trial.hpp"

#include <algorithm>
#include <vector>

#include "symshape/detail/formula_text.hpp"
#include "symshape/detail/program.hpp"
#include "symshape/detail/solved_form.hpp"

namespace symshape::reference {
namespace {

using detail::Clause;
using detail::Lesson;
using detail::Relation;

class AlgebraTrial : RandomFormulas {
 public:
  AlgebraTrial(Choices& choices, const Memory& memory) : RandomFormulas(choices, memory) {}

  TrialOutcome run() {
    const detail::Algebra::Mark start = algebra_.mark();
    const std::vector<Sample> before = pool_;
    for (uint32_t steps = 2 + choices_.below(14); steps > 0 && outcome_.fault.empty(); --steps) step();
    for (const Sample& sample : pool_) check(sample);
    algebra_.roll_back(start);
    const Truths accepted = std::exchange(live_, all_points());
    check_solved_form(accepted);
    for (const Sample& sample : before) check(sample);
    outcome_.ran_out_of_memory = arena_.failed();
    return outcome_;
  }

 private:
  static Truths all_points() {
    Truths truths;
    truths.fill(true);
    return truths;
  }

  void expect(bool truth, const std::string& what, size_t point = 0) {
    if (truth || arena_.failed() || !outcome_.fault.empty()) return;
    outcome_.fault = log_ + "FAULT: " + what + ", at";
    for (const Big& value : points_[point]) outcome_.fault += " " + value.text();
  }

  void step() {
    const uint32_t kind = choices_.below(8);
    if (kind < 3) {
      pool_.push_back(formula(3));
      check(pool_.back());
    } else if (kind < 5) {
      check_answer(condition());
    } else if (kind < 7) {
      assume();
    } else {
      try_scope();
    }
  }

  void check_answer(const Condition& question) {
    const Answer answer = algebra_.holds(question.relation);
    for (size_t i = 0; i < point_count && answer != Answer::unknown; ++i) {
      if (live_[i] && question.truths[i] != (answer == Answer::yes))
        expect(false, "wrong answer to " + question.recipe, i);
    }
  }

  std::string text_of(Clause clause) {
    detail::Text text(arena_);
    print_clause(text, algebra_, clause);
    return std::string(text.view());
  }

  void assume() {
    std::vector<Relation> clause;
    Truths truths{};
    log_ += "assume";
    for (uint32_t count = std::max(1U, choices_.below(4)); count > 0; --count) {
      const Condition alternative = condition();
      if (!alternative.relation.value.known()) continue;
      clause.push_back(alternative.relation);
      log_ += " | " + alternative.recipe;
      for (size_t i = 0; i < point_count; ++i) truths[i] = truths[i] || alternative.truths[i];
    }
    const Lesson lesson = algebra_.assume(clause);
    const bool is_learned = lesson.kind == Lesson::Kind::learned;
    const std::string text =
        is_learned ? text_of(lesson.clause) : (lesson.kind == Lesson::Kind::nothing_new ? "0 == 0" : "0 == 1");
    log_ += "\n  gives " + text + "\n";
    const Truths before = live_;
    for (size_t i = 0; i < point_count; ++i) {
      if (live_[i]) expect(is_true(text, points_[i]) == truths[i], "the lesson differs", i);
      live_[i] = live_[i] && (truths[i] || !is_learned);
    }
    if (is_learned) learned_.push_back(lesson.clause);
    if (is_learned) check_comparisons(lesson.clause, before);
  }

  // At these points they say what the text says, as trees and in a program, even while the clause is itself a fact.
  void check_comparisons(Clause clause, const Truths& points) {
    const std::string text = text_of(clause);
    const std::span<const Comparison> comparisons = comparisons_of(algebra_, clause);
    expect(comparisons.size() == std::max<size_t>(clause.size(), 1), "an alternative is missing from " + text);
    std::vector<Relation> relations;
    for (const Comparison& comparison : comparisons) relations.push_back(detail::relation_of(comparison));
    detail::Program program(arena_, algebra_);
    std::vector<detail::Program::Slot> results;
    for (const Relation& relation : relations) results.push_back(program.add(relation.value));
    for (size_t i = 0; i < point_count && !arena_.failed(); ++i) {
      const std::optional<bool> expected = points[i] ? is_true(text, points_[i]) : std::nullopt;
      if (!expected) continue;
      const std::vector<int64_t> slots = run_at(program, i);
      bool any_holds = false;
      for (size_t k = 0; k < comparisons.size(); ++k) {
        const std::optional<bool> holds = is_true(comparisons[k], points_[i]);
        const int64_t value = slots[results[k]];
        const bool has_value = relations[k].value.known() && value != detail::Program::overflowed;
        if (!holds || (has_value && holds != is_satisfied(relations[k].kind, value)))
          expect(false, "a comparison and its relation differ in " + text, i);
        any_holds = any_holds || holds == true;
      }
      if (any_holds != *expected) expect(false, "the comparisons differ from " + text, i);
    }
  }

  // What is made in a scope must still have a value outside it, once simplified there.
  void try_scope() {
    const detail::Algebra::Mark mark = algebra_.mark();
    const Truths outer = live_;
    const size_t learned = learned_.size();
    log_ += "enter a scope\n";
    assume();
    const Sample inner = formula(2);
    check(inner);
    check(pool_.back());
    algebra_.roll_back(mark);
    learned_.resize(learned);
    log_ += "leave it\n";
    const Expr outside = algebra_.polish(inner.expr);
    compare(outside, inner, "after its scope");
    live_ = outer;
    for (size_t i = 0; i < point_count && outside.known(); ++i) {
      if (live_[i] && !evaluate(outside.text(), points_[i]))
        expect(false, "no value: " + std::string(outside.text()), i);
    }
  }

  // `direction` is the sign that the formula less the sample may have, besides 0.
  void compare(Expr expr, const Sample& sample, const char* what, int direction = 0) {
    for (size_t i = 0; i < point_count && expr.known() && outcome_.fault.empty(); ++i) {
      if (!live_[i]) continue;
      ++outcome_.values_compared;
      const auto value = evaluate(expr.text(), points_[i]);
      if (value && (*value == sample.values[i] || (*value - sample.values[i]).sign() == direction)) continue;
      expect(false, sample.recipe + " " + what + " is " + std::string(expr.text()), i);
    }
  }

  void check(const Sample& sample) {
    if (!sample.expr.known()) return;
    const Expr simplified = algebra_.simplify(sample.expr);
    const Expr polished = algebra_.polish(sample.expr);
    compare(sample.expr, sample, "as built");
    if (simplified != sample.expr) compare(simplified, sample, "simplified");
    if (polished != simplified) compare(polished, sample, "polished");
    expect(algebra_.simplify(simplified) == simplified, "simplifying again changes " + std::string(simplified.text()));
    expect(algebra_.polish(polished) == polished, "polishing again changes " + std::string(polished.text()));
    if (const Expr reread = read(polished.text()); reread != polished) compare(reread, sample, "read back");
    if (!simplified.is_closed()) {
      compare(algebra_.upper_bound(sample.expr), sample, "from above", 1);
      compare(algebra_.lower_bound(sample.expr), sample, "from below", -1);
    }
    const auto [low, high] = algebra_.interval(sample.expr);
    for (size_t i = 0; i < point_count; ++i) {
      const bool inside =
          (low == INT64_MIN || sample.values[i] >= low) && (high == INT64_MAX || sample.values[i] <= high);
      if (live_[i] && !inside) expect(false, sample.recipe + " leaves its interval", i);
    }
    check_program(polished, sample);
    check_tree(sample.expr, sample);
    if (polished != sample.expr) check_tree(polished, sample);
  }

  void check_tree(Expr expr, const Sample& sample) {
    const std::string operations = operations_in(expr.tree());
    expect(operations == operations_in(expr.text()), std::string(expr.text()) + " has the tree " + operations);
    for (size_t i = 0; i < point_count; ++i) {
      if (live_[i] && evaluate(expr.tree(), points_[i]) != sample.values[i])
        expect(false, sample.recipe + " differs from " + operations, i);
    }
  }

  Expr read(std::string_view text) {
    const auto resolve = [](void* self, std::string_view name) {
      return static_cast<AlgebraTrial*>(self)->algebra_.symbol_expr(static_cast<detail::SymbolId>(name[0] - 'a'));
    };
    Expr result;
    const Status status = parse_formula(algebra_, text, {resolve, this}, result);
    // Facts that no point meets can make a divisor 0.
    expect(status.ok() || live_ == Truths{}, std::string(text) + " does not parse: " + status.message());
    return result;
  }

  std::vector<int64_t> run_at(const detail::Program& program, size_t point) const {
    std::vector<int64_t> slots(program.slot_count());
    for (size_t id = 0; id < names.size(); ++id) slots[id] = std::stoll(points_[point][id].text());
    program.run(slots);
    return slots;
  }

  void check_program(Expr expr, const Sample& sample) {
    detail::Program program(arena_, algebra_);
    const detail::Program::Slot result = program.add(expr);
    for (size_t i = 0; i < point_count && !arena_.failed(); ++i) {
      if (!live_[i]) continue;
      const std::vector<int64_t> slots = run_at(program, i);
      if (slots[result] != detail::Program::overflowed && sample.values[i] != slots[result]) {
        expect(false, "the program differs on " + std::string(expr.text()), i);
      }
    }
  }

  void check_solved_form(const Truths& accepted) {
    detail::Vec<detail::SolvedClause> solved(arena_);
    solve_clauses(algebra_, learned_, solved);
    std::vector<std::string> lines;
    for (const detail::SolvedClause& line : solved) {
      lines.push_back(text_of(line.clause));
      log_ += "solved: " + lines.back() + "\n";
      expect(!line.sources.empty() && line.sources[0] < learned_.size(), "a line has no source");
      check_comparisons(line.clause, all_points());
    }
    for (size_t i = 0; i < point_count; ++i) {
      std::optional<bool> truth = true;
      for (const std::string& line : lines) truth = truth == true ? is_true(line, points_[i]) : truth;
      expect(truth == accepted[i], "the solved form differs", i);
    }
  }

  std::vector<Clause> learned_;
  TrialOutcome outcome_;
};

}  // namespace

TrialOutcome run_algebra_trial(Choices& choices, const Memory& memory) { return AlgebraTrial(choices, memory).run(); }

}  // namespace symshape::reference
