// What a written model must say of itself, since its shapes rest on it and its nodes do not imply it.
#include "engine/input_values.hpp"
#include "engine/stored_assumptions.hpp"
#include "results/conclude.hpp"
#include "symshape/detail/formula_text.hpp"

namespace symshape::detail {
namespace {

class AssumptionWriter {
 public:
  explicit AssumptionWriter(Engine& engine) : engine_(engine) {}

  void write(const Options& given) {
    add_given();
    add_ranges(given);
    const bool has_all_guesses = add_guesses();
    const bool is_specification = engine_.options.semantics == Semantics::specification;
    const MetadataChange changes[] = {
        {stored_key::assumptions, lines_.keep()},
        {stored_key::semantics, is_specification ? stored_specification : std::string_view()},
        {stored_key::auto_merge, has_all_guesses ? std::string_view() : stored_true},
        {stored_key::input_values, input_values()},
        {stored_key::declared, has_trusted() ? stored_trust : std::string_view()},
    };
    engine_.results.metadata = engine_.arena.copy(std::span<const MetadataChange>(changes));
  }

 private:
  void add(std::string_view condition) {
    Text line(engine_.arena);
    bool is_quoted = false;
    for (const char c : condition) {
      if (c == '`') is_quoted = !is_quoted;
      line << (c == '\n' && !is_quoted ? ' ' : c);
    }
    if (written_.find(line.view())) return;
    written_.add(line.keep());
    lines_ << (lines_.empty() ? "" : "\n") << line.view();
  }

  void add(Clause clause) {
    if (!is_trivially_true(clause)) add(text_of_condition(engine_.algebra, engine_.arena, clause));
  }

  // A symbol that was set is gone from the written model: with h=64, `h == 2*w` is stored as `2*w == 64`.
  void add_given() {
    for (const Condition& condition : engine_.ledger.conditions()) {
      const bool is_trusted_name = condition.assumed_as == Assumption::Kind::declaration && !condition.clause.empty();
      if (condition.assumed_as != Assumption::Kind::given && !is_trusted_name) continue;
      if (!condition.text.empty() && engine_.options.sizes.empty()) {
        add(condition.text);
      } else if (is_closed(condition.clause)) {
        add(condition.clause);
      }
    }
  }

  std::string_view input_values() const {
    Text lines(engine_.arena);
    for (const InputValue& given : engine_.options.input_values) {
      const TypeNode* type = engine_.results.type_of(engine_.model.find_value(main_graph, given.input));
      Vec<GivenElement> elements(engine_.arena);
      if (!type || !read_given_elements(given, type->dtype, elements).ok()) continue;
      append_name(lines << (lines.empty() ? "" : "\n"), given.input);
      append_given_elements(lines << '=', engine_.results, elements, ",");
    }
    return lines.keep();
  }

  bool has_trusted() const {
    for (const MetadataRecord& entry : engine_.model.metadata) {
      if (entry.key == stored_key::declared) return engine_.trusts_declarations;
    }
    for (const Assumption& assumption : engine_.results.assumptions) {
      if (assumption.kind == Assumption::Kind::declaration) return engine_.trusts_declarations;
    }
    return false;
  }

  // As conditions, since those replace the default range just as the options did.
  void add_ranges(const Options& given) {
    for (SymbolId id = 0; id < engine_.results.input_symbol_count; ++id) {
      const Interval range = engine_.algebra.symbol(id).range;
      const auto add_bound = [&](std::string_view sign, int64_t bound) {
        Text text(engine_.arena);
        append_name(text, engine_.algebra.symbol(id).name);
        add((text << sign << bound).view());
      };
      if (given.allow_empty && range.low == 0) add_bound(" >= ", 0);
      if (given.int_max != Options().int_max && range.high == given.int_max) add_bound(" <= ", range.high);
    }
  }

  // False if one is no condition on the inputs' sizes, so that a reader must make it again. A guessed rank needs
  // nothing: it is written as a declaration, and read as one.
  bool add_guesses() {
    bool has_all = true;
    for (const Assumption& assumption : engine_.results.assumptions) {
      if (assumption.kind != Assumption::Kind::guess || assumption.alternatives.empty()) continue;
      bool is_checkable = !assumption.conditional;
      for (const Comparison& comparison : assumption.alternatives)
        is_checkable = is_checkable && comparison.left.is_closed() && comparison.right.is_closed();
      if (is_checkable) add(assumption.text);
      has_all = has_all && is_checkable;
    }
    return has_all;
  }

  static bool is_closed(Clause clause) {
    for (const Relation& relation : clause) {
      if (!relation.value.is_closed()) return false;
    }
    return true;
  }

  Engine& engine_;
  Text lines_{engine_.arena};
  NameTable written_{engine_.arena};
};

}  // namespace

void store_assumptions(Engine& engine, const Options& given) {
  const bool is_plain = given.assumptions.empty() && !given.auto_merge && !given.allow_empty &&
                        given.int_max == Options().int_max && given.semantics == Semantics::runtime &&
                        given.input_values.empty() && given.declared != Declared::trust;
  if ((is_plain && engine.model.metadata.empty()) || engine.stopped()) return;
  AssumptionWriter(engine).write(given);
}

}  // namespace symshape::detail
