#include "engine/stored_assumptions.hpp"

#include "context/reals.hpp"
#include "engine/input_symbols.hpp"
#include "engine/input_values.hpp"

namespace symshape::detail {
namespace {

// A name in backticks may hold a line break.
void split_conditions(std::string_view text, Vec<std::string_view>& lines) {
  bool is_quoted = false;
  size_t start = 0;
  for (size_t at = 0; at <= text.size(); ++at) {
    if (at < text.size() && text[at] == '`') is_quoted = !is_quoted;
    if (at < text.size() && (is_quoted || text[at] != '\n')) continue;
    if (at > start) lines.push_back(slice(text, start, at - start));
    start = at + 1;
  }
}

std::string_view without_backticks(Arena& arena, std::string_view name) {
  if (name.size() < 2 || !name.starts_with('`') || !name.ends_with('`')) return name;
  Text text(arena);
  for (size_t at = 1; at + 1 < name.size(); at += name[at] == '`' ? 2 : 1) text << name[at];
  return text.keep();
}

void warn_of_metadata(Engine& engine, const Text& text) {
  engine.ledger.add_warning(Diagnostic::Kind::declaration, none, text);
}

// A stored condition names the dims that the file's inputs declare. The options may have put a size or another name in
// the place of each, so it is read in an engine that has bound the inputs and done no more.
class ConditionTranslator {
 public:
  ConditionTranslator(Engine& engine, Engine& bound) : engine_(engine), bound_(bound) {
    // Where the dims of one name have come apart, one that still has the name counts, or else the first.
    for (const bool only_unchanged : {true, false}) {
      for (const ValueId id : engine.model.graphs[main_graph].inputs) {
        if (bound.values[id]) add_dims(engine.model.values[id].declared, *bound.values[id]->type, only_unchanged);
      }
    }
  }

  bool is_past_limit() const {
    return relation_count_ > most_relations + 4 * size_t{bound_.results.input_symbol_count};
  }

  /// The options may have given the input other elements, or renamed a dim that shares a name with one. What the stored
  /// elements then say becomes a condition: a stored `4` where the caller has `n` is `n == 4`.
  Status translate(const InputValue& stored, Vec<std::string_view>& conditions) {
    const InferredValue* value = bound_.values[engine_.model.find_value(main_graph, stored.input)];
    Vec<GivenElement> elements(bound_.arena);
    if (const Status status = read_given_elements(stored, value->type->dtype, elements); !status.ok()) return status;
    const std::span<const Element> now = value->contents->elements;
    bool agrees = elements.size() == now.size();
    for (size_t i = 0; agrees && i < now.size(); ++i) agrees = agree(elements[i], now[i], conditions);
    if (agrees) return {};
    Text text(engine_.arena);
    text << "the model's shapes were written under the assumption that " << abridged(stored.input) << " holds "
         << abridged(stored.elements) << ", which the options contradict";
    engine_.ledger.add_error(Diagnostic::Kind::declaration, none, text);
    return {};
  }

  void translate(std::string_view line, Vec<std::string_view>& conditions) {
    changed_.clear();
    Vec<Clause> clauses(bound_.arena);
    const auto resolve = [](void* self, std::string_view name) {
      return static_cast<ConditionTranslator*>(self)->dim_named(name);
    };
    const Status status = parse_condition(bound_.algebra, line, {resolve, this}, clauses);
    if (!status.ok()) return leave_out(line, status.message());
    const bool stays_as_it_is = changed_.empty() && clauses.size() == 1;
    for (const Clause clause : clauses) {
      relation_count_ += clause.size();
      if (is_past_limit()) return;
      for (const Relation& relation : clause) {
        if (!relation.value.known() && !stays_as_it_is) return leave_out(line, "it is past a limit");
      }
      const std::string_view text = stays_as_it_is ? line
                                    : is_trivially_true(clause)
                                        ? std::string_view()
                                        : text_of_condition(bound_.algebra, engine_.arena, clause);
      if (bound_.algebra.assume(clause).kind == Lesson::Kind::contradiction) return refuse(line);
      if (!text.empty()) conditions.push_back(text);
    }
  }

 private:
  // Each new fact is held against the earlier ones, so a file must not bring any number of them.
  static constexpr size_t most_relations = 1024;

  bool agree(const GivenElement& stored, Element now, Vec<std::string_view>& conditions) {
    using Kind = GivenElement::Kind;
    if (stored.kind == Kind::unknown || !now.known()) return stored.kind == Kind::unknown;
    if (stored.kind == Kind::real) return now.real->constant == stored.real;
    const NamedSize* named = stored.kind == Kind::name ? dims_.find(stored.word) : nullptr;
    if (stored.kind == Kind::name && !named) {
      dims_.add(stored.word, now.integer);
      return true;
    }
    const Relation same = equal(now.integer, named ? named->size : bound_.algebra.constant(stored.integer));
    if (same.value.constant()) return same.value.is(0);
    const std::string_view text = text_of_condition(bound_.algebra, engine_.arena, {&same, 1});
    return bound_.algebra.assume(same).kind != Lesson::Kind::contradiction && conditions.push_back(text);
  }

  bool is_unchanged(std::string_view name, Expr dim) const {
    const std::optional<SymbolId> symbol = bound_.algebra.as_symbol(dim);
    return symbol && bound_.algebra.symbol(*symbol).name == name;
  }

  void add_dims(const TypeRecord* declared, const TypeNode& type, bool only_unchanged) {
    if (!declared) return;
    if (type.is_container()) return add_dims(declared->element, *type.element, only_unchanged);
    for (size_t axis = 0; axis < declared->dims.size() && axis < type.dims.size(); ++axis) {
      const DimRecord& dim = declared->dims[axis];
      if (!is_named(dim) || dims_.find(dim.name)) continue;
      if (!only_unchanged || is_unchanged(dim.name, type.dims[axis])) dims_.add(dim.name, type.dims[axis]);
    }
  }

  Expr dim_named(std::string_view name) {
    constexpr size_t most_quoted = 8;
    const NamedSize* dim = dims_.find(name);
    if (!dim) return {};
    if (!is_unchanged(name, dim->size) && changed_.size() < most_quoted && !changed_.contains(dim))
      changed_.push_back(dim);
    return dim->size;
  }

  void leave_out(std::string_view line, std::string_view reason) {
    Text text(engine_.arena);
    warn_of_metadata(engine_, text << "the stored assumption '" << abridged(line) << "' is left out: " << reason);
  }

  void refuse(std::string_view line) {
    Text text(engine_.arena);
    text << "the model's shapes were written under the assumption " << abridged(line) << ", which ";
    if (changed_.empty()) text << "contradicts the other assumptions";
    for (size_t i = 0; i < changed_.size(); ++i)
      text << (i > 0 ? ", " : "fails for ") << changed_[i]->name << '=' << changed_[i]->size;
    engine_.ledger.add_error(Diagnostic::Kind::declaration, none, text);
  }

  Engine& engine_;
  Engine& bound_;
  NameTable dims_{bound_.arena};
  Vec<const NamedSize*> changed_{bound_.arena};  // of the names in the current line
  size_t relation_count_ = 0;
};

}  // namespace

void append_name(Text& text, std::string_view name) {
  const bool is_plain = is_identifier(name) && name != "and" && name != "or" && name != "in";
  if (!is_plain) text << '`';
  for (const char c : name) c == '`' ? text << "``" : text << c;
  if (!is_plain) text << '`';
}

bool is_trivially_true(Clause clause) {
  for (const Relation& relation : clause) {
    const std::optional<int64_t> value = relation.value.constant();
    if (value && is_satisfied(relation.kind, *value)) return true;
  }
  return false;
}

std::string_view text_of_condition(Algebra& algebra, Arena& arena, Clause clause) {
  Vec<Relation> open(arena);
  for (const Relation& relation : clause) {
    if (!relation.value.constant()) open.push_back(relation);
  }
  Text text(arena);
  print_clause(text, algebra, open);
  return text.keep();
}

Status StoredAssumptions::adopt() {
  Options& options = engine_.options;
  if (options.declared == Declared::ignore) return {};
  Vec<std::string_view> lines(engine_.arena);
  Vec<std::string_view> value_lines(engine_.arena);
  for (const auto& [entry, key, value] : engine_.model.metadata) {
    if (!starts_with(key, stored_key::prefix)) continue;
    if (key == stored_key::assumptions) {
      split_conditions(value, lines);
    } else if (key == stored_key::input_values) {
      split_conditions(value, value_lines);
    } else if (key == stored_key::declared && value == stored_trust) {
      engine_.trusts_declarations = true;
    } else if (key == stored_key::auto_merge && value == stored_true) {
      options.auto_merge = true;
    } else if (key == stored_key::semantics && value == stored_specification) {
      if (std::exchange(options.semantics, Semantics::specification) == Semantics::specification) continue;
      engine_.ledger.add_assumption(Assumption::Kind::stored, none, {}, "runs follow the specification");
    } else {
      Text text(engine_.arena);
      warn_of_metadata(engine_, text << "this release does not know the metadata " << abridged(key) << " = '"
                                     << abridged(value) << "', on which the model's shapes may rest");
    }
  }
  if (!value_lines.empty()) adopt_input_values(value_lines);
  return lines.empty() && stored_values_.empty() ? Status() : explain(adopt_conditions(lines));
}

void StoredAssumptions::adopt_input_values(std::span<const std::string_view> lines) {
  const ModelData& model = engine_.model;
  NameTable inputs(engine_.arena);
  NameTable valued(engine_.arena);
  for (const ValueId id : model.graphs[main_graph].inputs) inputs.add(model.values[id].name);
  for (const InputValue& given : engine_.options.input_values) valued.add(given.input);
  input_values_.append(engine_.options.input_values);
  for (const std::string_view line : lines) {
    const size_t sign = line.rfind('=');
    const InputValue stored{without_backticks(engine_.arena, slice(line, 0, sign)), slice(line, sign + 1)};
    if (sign == line.npos || !inputs.find(stored.input)) {
      Text text(engine_.arena);
      warn_of_metadata(engine_,
                       text << "the stored elements '" << abridged(line) << "' are left out: they name no input");
      continue;
    }
    stored_values_.push_back(stored);
    if (valued.find(stored.input)) continue;
    valued.add(stored.input);
    input_values_.push_back(stored);
  }
  engine_.options.input_values = input_values_;
}

Status StoredAssumptions::adopt_conditions(std::span<const std::string_view> lines) {
  // A condition may replace the default range, so that must not contradict it here.
  Options widest = engine_.options;
  widest.allow_empty = true;
  if (widest.int_max >= 1) widest.int_max = INT64_MAX;
  Budgets budgets;
  budgets.terms = widest.limits.formula_terms;
  budgets.weight = widest.limits.formula_size;
  Results scratch(engine_.arena.remaining(), engine_.model, budgets);
  Engine bound(scratch, widest);
  if (!bound.values.resize(engine_.model.values.size())) return scratch.arena.status();
  if (const Status status = bind_inputs(bound); !status.ok()) return status;

  ConditionTranslator translator(engine_, bound);
  for (const InputValue& stored : stored_values_) {
    if (const Status status = translator.translate(stored, conditions_); !status.ok()) return status;
  }
  for (const std::string_view line : lines) {
    if (!scratch.arena.failed()) translator.translate(line, conditions_);
    if (translator.is_past_limit())
      return {Code::limit, {"the model's stored assumptions are past the limit; ignoring its declarations drops them"}};
  }
  count_ = conditions_.size();
  NameTable known(scratch.arena);
  for (const std::string_view condition : conditions_) {
    if (!known.find(condition)) known.add(condition);
  }
  for (const std::string_view condition : engine_.options.assumptions) {
    if (!known.find(condition)) conditions_.push_back(condition);
  }
  engine_.options.assumptions = conditions_;
  return engine_.results.memory_status(scratch.arena);
}

Status StoredAssumptions::explain(const Status& failure) const {
  if ((count_ == 0 && stored_values_.empty()) || failure.code() != Code::invalid_argument) return failure;
  return {failure.code(), {failure.message(), "; the model stores assumptions, which ignoring its declarations drops"}};
}

void StoredAssumptions::mark_in_results() {
  if (count_ == 0) return;
  NameTable stored(engine_.arena);
  for (const std::string_view condition : conditions_.view().first(count_)) {
    if (!stored.find(condition)) stored.add(condition);
  }
  for (Assumption& assumption : engine_.results.assumptions) {
    if (assumption.kind == Assumption::Kind::given && stored.find(assumption.text))
      assumption.kind = Assumption::Kind::stored;
  }
}

}  // namespace symshape::detail
