// What an Inference holds. The engine fills it during infer(), and from then on it is only seen as const: no type,
// condition or fact changes again. What is mutable only remembers answers, and makes the formulas that callers ask for.
#pragma once

#include "registry/traits.hpp"
#include "symshape/detail/encoder.hpp"
#include "symshape/inference.hpp"
#include "values/contents.hpp"
#include "values/entry_condition.hpp"
#include "values/name_table.hpp"

namespace symshape::detail {

/// A condition on the inputs' sizes that can be evaluated.
struct Check {
  Clause clause;
  const Requirement* requirement = nullptr;  // one of these two
  const Assumption* assumption = nullptr;
};

struct Results {
  Results(const Memory& memory, const ModelData& model_data, const Budgets& budgets)
      : arena(memory), model(model_data), algebra(arena, budgets) {}

  /// Code::contradiction, with the first error, if there is one.
  Status verdict() const;
  /// The failure of an arena that works on these results, or of their own.
  Status memory_status(const Arena& other) const { return other.failed() ? other.status() : arena.status(); }
  /// False for a null value, and for one of another model.
  bool has(Value value) const { return value && value == Value(&model, value.index()); }

  /// Whether it was taken for its initializer. An input with a symbolic dim is not: that is only its default.
  bool is_initialized(ValueId id) const { return model.values[id].initializer && !(id < is_fed.size() && is_fed[id]); }
  /// Null for a value that was not inferred.
  const TypeNode* type_of(ValueId value) const { return values[value] ? values[value]->type : nullptr; }
  /// As Inference's.
  std::span<const Expr> elements_of(ValueId id) const;
  /// The same if the value is a size tensor whose elements a request gives, and otherwise empty.
  std::span<const Expr> size_elements_of(ValueId id) const;
  bool may_run(GraphId graph) const;
  Role role_of(NodeId node) const;
  /// The defaults for a function or a user's operator, whatever its name.
  OperatorTraits traits_of(OperatorId op) const {
    return has_built_in_rule[op] ? detail::traits_of(model.operators[op].domain, model.operators[op].name)
                                 : OperatorTraits();
  }

  /// Null for an opaque symbol that no type mentions.
  const Symbol* find_symbol(SymbolId id) const;
  /// Only the inputs' own types still have a symbol that the requirements pin, or determine from others.
  Expr settled(Expr dim) const {
    const SymbolId symbol = algebra.as_symbol(dim).value_or(none);
    return symbol < input_symbol_count ? input_sizes[symbol] : dim;
  }
  /// A closed form that is no less than the size. Unknown if there is none.
  Expr upper_bound(Expr size) const;

  mutable Arena arena;
  const ModelData& model;
  /// Its facts are the assumptions alone. What the requirements imply is already in every formula below.
  mutable Algebra algebra;
  TypeTable types{arena};

  bool follows_specification = false;  // the semantics in force, which the model may have stored
  NameTable input_names{arena};
  SymbolId input_symbol_count = 0;  // later symbols are opaque
  Vec<Expr> input_sizes{arena};     // by SymbolId: what the requirements make of each input's symbol

  Vec<const InferredValue*> values{arena};      // by ValueId; null for a value that was not inferred
  Vec<bool> is_fed{arena};                      // by ValueId, as far as needed: an input whose default does not count
  Vec<bool> is_ruled_out{arena};                // by GraphId: its node never enters it
  Vec<EntryCondition> entry_conditions{arena};  // a subgraph without one runs once, if at all
  Vec<bool> has_built_in_rule{arena};           // by OperatorId

  Vec<Symbol> symbols{arena};
  Vec<uint32_t> place_of_symbol{arena};  // by SymbolId: an index into `symbols`
  Vec<Requirement> requirements{arena};
  Vec<Assumption> assumptions{arena};
  Vec<Unknown> unknowns{arena};
  Vec<uint32_t> unknown_of_value{arena};  // by ValueId: an index into `unknowns`; empty if all values are exact
  Vec<Diagnostic> diagnostics{arena};
  /// The given assumptions and guesses, then the requirements, then the bounds for exact floats.
  Vec<Check> checks{arena};

  // For writing.
  bool keeps_output_names = false;
  bool declarations_are_stale = false;
  bool inputs_are_reshaped = false;
  std::span<const MetadataChange> metadata;
  /// If there is one, the model is written as it was. No scope takes it back: runtimes check dead branches too.
  std::optional<Diagnostic> obstacle_to_annotation;
  Vec<bool> is_withheld{arena};  // by ValueId, or empty: it is written as if it had not been inferred

  // Made on first use.
  mutable Vec<std::string_view> type_texts{arena};          // by type id
  mutable Vec<std::span<const Expr>> element_lists{arena};  // by InferredValue::serial
  mutable Vec<Role> roles{arena};                           // by NodeId
};

/// Writes the model with the final types.
Status write_annotated(const Results& results, const Sink& sink);
Status write_annotated(const Results& results, Bytes& out);

}  // namespace symshape::detail
