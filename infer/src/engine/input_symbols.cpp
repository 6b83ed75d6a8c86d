#include "engine/input_symbols.hpp"

#include "engine/cache_lengths.hpp"
#include "engine/input_values.hpp"
#include "engine/symbol_ranges.hpp"
#include "engine/trust.hpp"

namespace symshape::detail {
namespace {

constexpr size_t most_names_listed = 12;

Status with_names(Arena& arena, Text& message, std::string_view plural, std::span<const std::string_view> names) {
  message << (names.empty() ? "; the model has no " : "; the model's ") << plural << (names.empty() ? "" : " are ");
  for (size_t i = 0; i < names.size() && i < most_names_listed; ++i) message << (i ? ", " : "") << names[i];
  if (names.size() > most_names_listed) message << " and " << names.size() - most_names_listed << " more";
  return arena.failed() ? arena.status() : Status(Code::invalid_argument, {message.view()});
}

bool has_symbolic_dim(const TypeRecord* declared) {
  for (const DimRecord& dim : declared ? declared->dims : std::span<const DimRecord>()) {
    if (dim.size < 0) return true;
  }
  return false;
}

class InputBinder {
 public:
  explicit InputBinder(Engine& engine) : engine_(engine), arena_(engine.arena), options_(engine.options) {}

  Status bind() {
    // A list without a name would share a section with other constants, and link the algebra into every program.
    static constexpr Status (InputBinder::* steps[])() = {
        &InputBinder::collect_inputs, &InputBinder::collect_names,     &InputBinder::collect_values,
        &InputBinder::fix_sizes,      &InputBinder::fit_values,        &InputBinder::read_formulas,
        &InputBinder::make_symbols,   &InputBinder::assume_conditions, &InputBinder::assume_formulas,
        &InputBinder::set_types};
    for (const auto step : steps) {
      const Status status = (this->*step)();
      if (arena_.failed()) return arena_.status();
      if (!status.ok()) return status;
    }
    return {};
  }

 private:
  /// What is known of a name before it becomes a symbol.
  struct NameUse {
    SymbolKind kind = SymbolKind::named;
    bool is_dim = true;
    bool is_formula = false;
    int64_t largest = INT64_MAX;  // that the inputs which have it for an element can hold
  };
  struct ValuedInput {
    const GraphInput* input;
    std::span<const GivenElement> elements;
  };

  Status find_input(std::string_view name, GraphInput*& found) {
    const ValueId id = engine_.model.find_value(main_graph, name);
    for (found = inputs_.begin(); found != inputs_.end(); ++found) {
      if (found->id == id) return {};
    }
    Vec<std::string_view> names(arena_);
    for (const GraphInput& input : inputs_) names.push_back(engine_.model.values[input.id].name);
    Text message(arena_);
    return with_names(arena_, message << "no input is named '" << name << '\'', "inputs", names);
  }

  // Before IR version 4 a run cannot feed an input that has an initializer.
  bool overrides_default(const ValueRecord& value) const {
    for (const InputValue& given : options_.input_values) {
      if (given.input == value.name) return engine_.model.ir_version >= 4;
    }
    return false;
  }

  Status collect_inputs() {
    for (const ValueId id : engine_.model.graphs[main_graph].inputs) {
      const ValueRecord& value = engine_.model.values[id];
      if (value.initializer) {
        if (!has_symbolic_dim(value.declared) && !overrides_default(value)) continue;
        if (!engine_.results.is_fed.resize(engine_.model.values.size())) return {};
        engine_.results.is_fed[id] = true;
      }
      inputs_.push_back({id, value.declared ? *value.declared : TypeRecord()});
    }
    for (const InputShape& shape : options_.input_shapes) {
      GraphInput* input = nullptr;
      if (const Status status = find_input(shape.input, input); !status.ok()) return status;
      if (const Status status = replace_shape(input->type, shape); !status.ok()) return status;
    }
    return {};
  }

  Status replace_shape(TypeRecord& type, const InputShape& shape) {
    const auto wrong = [&](std::string_view fault) {
      return Status(Code::invalid_argument, {"the shape '", shape.dims, "' for input '", shape.input, "' ", fault});
    };
    if (type.kind != TypeKind::tensor && type.kind != TypeKind::sparse_tensor && type.kind != TypeKind::unknown) {
      return wrong("does not apply, since that is no tensor");
    }
    Vec<DimRecord> dims(arena_);
    std::string_view rest = without_brackets(shape.dims);
    if (rest.ends_with(',')) return wrong("has an empty dim");
    while (!rest.empty()) {
      const std::string_view word = trimmed(take_until(rest, ','));
      const std::optional<int64_t> size = parse_integer(word);
      if (word.empty()) return wrong("has an empty dim");
      const bool is_numeric = word[0] == '-' || is_decimal_digit(word[0]);
      if (is_numeric && size.value_or(-2) < -1) return wrong("has a dim that is neither a size nor a name");
      dims.push_back(size ? DimRecord{*size, {}} : DimRecord{-1, arena_.copy(word)});
    }
    if (dims.size() > options_.limits.rank) return wrong("is past the limit on rank");
    if (type.has_rank && type.dims.size() != dims.size()) {
      return {Code::invalid_argument,
              {"input '", shape.input, "' has rank ", Decimal(type.dims.size()), ", but the shape '", shape.dims,
               "' has ", Decimal(dims.size())}};
    }
    type = {type.kind == TypeKind::unknown ? TypeKind::tensor : type.kind, true, type.dtype, arena_.copy(dims.view()),
            nullptr};
    return {};
  }

  // Anonymous dims get their names here, so that from then on every dim has one.
  Status collect_names() {
    NameTable taken(arena_);
    for (const GraphInput& input : inputs_) {
      for (const DimRecord& dim : dims_inside(input.type)) {
        if (is_named(dim) && !taken.find(dim.name)) taken.add(dim.name);
      }
    }
    for (GraphInput& input : inputs_) {
      const bool is_tensor = !input.type.element;
      const std::span<DimRecord> dims = arena_.copy(dims_inside(input.type));
      for (size_t axis = 0; axis < dims.size(); ++axis) {
        DimRecord& dim = dims[axis];
        if (dim.size >= 0 || (!is_named(dim) && !is_tensor)) continue;
        const std::string_view input_name = abridged(engine_.model.values[input.id].name);
        if (dim.name.size() > longest_symbol_name) {
          return {Code::limit, {"a dim's name is past the limit of 1024 bytes, in input '", input_name, "'"}};
        }
        Text own(arena_);
        append_identifier(own, input_name);
        own << "_dim" << axis;
        if (!is_named(dim)) {
          // Many inputs' names may make one identifier, and underscores alone would pile up.
          if (taken.find(own.view())) own << '_';
          if (taken.find(own.view())) own << names_.size();
          while (taken.find(own.view()) && !arena_.failed()) own << '_';
          dim.name = own.keep();
          taken.add(dim.name);
        }
        if (listed_.find(dim.name)) continue;
        // A name that an earlier run wrote still counts as anonymous, so that a second run changes nothing.
        add_name(dim.name, {starts_with(dim.name, own.view()) ? SymbolKind::anonymous : SymbolKind::named});
      }
      if (is_tensor) input.type.dims = dims;
    }
    return {};
  }

  static std::span<const DimRecord> dims_inside(const TypeRecord& type) {
    return type.element ? dims_inside(*type.element) : type.dims;
  }

  void add_name(std::string_view name, NameUse use) {
    listed_.add(name);
    names_.push_back(arena_.copy(name));
    uses_.push_back(use);
  }

  Status collect_values() {
    for (const InputValue& given : options_.input_values) {
      GraphInput* input = nullptr;
      if (const Status status = find_input(given.input, input); !status.ok()) return status;
      for (const ValuedInput& earlier : valued_) {
        if (earlier.input == input)
          return {Code::invalid_argument, {"input '", given.input, "' is given elements twice"}};
      }
      const DataType dtype = input->type.kind == TypeKind::tensor ? input->type.dtype : DataType::unknown;
      Vec<GivenElement> elements(arena_);
      if (const Status status = read_given_elements(given, dtype, elements); !status.ok()) return status;
      for (const GivenElement& element : elements) {
        if (element.kind == GivenElement::Kind::name) name_element(element.word, largest_of(dtype));
      }
      valued_.push_back({input, arena_.copy(elements.view())});
    }
    return {};
  }

  void name_element(std::string_view name, int64_t largest) {
    if (!listed_.find(name)) add_name(name, {.is_dim = false});
    for (size_t i = 0; i < names_.size() && !arena_.failed(); ++i) {
      if (names_[i] == name && largest < uses_[i].largest) uses_[i].largest = largest;
    }
  }

  Status fix_sizes() {
    for (const SymbolSize& given : options_.sizes) {
      Text message(arena_);
      if (!listed_.find(given.name)) {
        return with_names(arena_, message << "no symbol is named '" << given.name << '\'', "symbols", names_);
      }
      if (given.size < 0) return {Code::invalid_argument, {"the size of '", given.name, "' is negative"}};
      const NamedSize* earlier = engine_.results.input_names.find(given.name);
      if (earlier && !earlier->size.is(given.size))
        return {Code::invalid_argument, {"'", given.name, "' is given two sizes"}};
      if (!earlier) engine_.results.input_names.add(arena_.copy(given.name), engine_.algebra.constant(given.size));
    }
    return {};
  }

  // Holds the count of elements against the shape. It settles one open dim: three elements make `[n]` a `[3]`.
  Status fit_values() {
    for (const auto& [input, elements] : valued_) {
      const std::string_view name = engine_.model.values[input->id].name;
      std::string_view open;
      Expr known = engine_.algebra.constant(1);
      bool is_determined = input->type.has_rank;
      for (const DimRecord& dim : input->type.dims) {
        const NamedSize* fixed = dim.size < 0 ? engine_.results.input_names.find(dim.name) : nullptr;
        if (dim.size >= 0 || fixed) {
          known = fixed ? known * fixed->size : known * dim.size;
        } else if (!std::exchange(open, dim.name).empty()) {
          is_determined = false;
        }
      }
      if (!is_determined) {
        return {Code::invalid_argument,
                {"input '", name, "' needs a shape with at most one symbol to be given elements"}};
      }
      const auto count = static_cast<int64_t>(elements.size());
      const int64_t step = known.constant().value_or(INT64_MAX);
      if (open.empty() || step == 0 ? count != step : count % step != 0) {
        return {Code::invalid_argument,
                {"input '", name, "' is given ", Decimal(count), count == 1 ? " element" : " elements",
                 ", but its shape has ", open.empty() || step == 0 ? "" : "a multiple of ", known.text()}};
      }
      if (!open.empty() && step > 0)
        engine_.results.input_names.add(arena_.copy(open), engine_.algebra.constant(count / step));
    }
    return {};
  }

  // The symbols' ranges depend on which names are formulas, so those are first read in an algebra of their own.
  Status read_formulas() {
    if (!engine_.trusts_declarations) return {};
    Algebra unbounded(arena_);
    NameTable sizes(arena_);
    for (const std::string_view name : names_) {
      const NamedSize* fixed = engine_.results.input_names.find(name);
      sizes.add(name, fixed ? unbounded.constant(fixed->size.constant().value_or(0))
                            : unbounded.add_symbol({name, SymbolKind::named, {}, {}, {}}));
    }
    for (size_t i = 0; i < names_.size(); ++i) {
      const Expr formula = formula_in_name(unbounded, names_[i], sizes);
      if (!formula.known()) continue;
      // As an anonymous symbol, it is the one that the equation replaces.
      uses_[i] = {.kind = SymbolKind::anonymous, .is_formula = true};
      const int64_t size = formula.constant().value_or(-1);
      if (size >= 0 && !engine_.results.input_names.find(names_[i]))
        engine_.results.input_names.add(names_[i], engine_.algebra.constant(size));
    }
    return {};
  }

  Status assume_formulas() {
    const NameTable& sizes = engine_.results.input_names;
    for (size_t i = 0; i < names_.size(); ++i) {
      if (!uses_[i].is_formula) continue;
      const Expr size = sizes.find(names_[i])->size;
      const Expr formula = formula_in_name(engine_.algebra, names_[i], sizes);
      const Relation claim = equal(size, formula);
      const Lesson::Kind lesson = engine_.algebra.assume(claim).kind;
      Text text(arena_);
      if (lesson == Lesson::Kind::contradiction) {
        text << "the dim named '" << abridged(names_[i])
             << "' is trusted to equal that formula, which the sizes or assumptions rule out";
        engine_.ledger.add_error(Diagnostic::Kind::declaration, none, text);
      } else if (lesson == Lesson::Kind::learned) {
        engine_.ledger.add_assumption(Assumption::Kind::declaration, none, {&claim, 1});
      }
    }
    return {};
  }

  Status make_symbols() {
    if (options_.int_max < 1) return {Code::invalid_argument, {"int_max must be positive"}};
    Vec<StatedRange> ranges(arena_);
    if (!ranges.resize(names_.size())) return {};
    if (const Status status = stated_ranges(engine_, names_, ranges); !status.ok()) {
      Text message(arena_);
      return with_names(arena_, message << status.message(), "symbols", names_);
    }

    const NameTable caches =
        options_.allow_empty ? NameTable(arena_) : find_cache_lengths(engine_.model, inputs_, arena_);
    Text defaulted(arena_);
    Text unsigned_elements(arena_);
    for (size_t i = 0; i < names_.size(); ++i) {
      const NameUse& use = uses_[i];
      if (const NamedSize* fixed = engine_.results.input_names.find(names_[i])) {
        if (fixed->size.constant().value_or(0) <= use.largest) continue;
        return {Code::invalid_argument,
                {"'", names_[i], "' is an element of an input that holds no more than ", Decimal(use.largest)}};
      }
      auto [range, has_high] = ranges[i];
      const bool is_flag = use.largest == 1;
      const bool may_be_zero = options_.allow_empty || is_flag || use.is_formula || caches.find(names_[i]);
      if (range.low == INT64_MIN && range.high >= 1 && !may_be_zero) {
        defaulted << (defaulted.empty() ? "" : ", ") << names_[i];
        range.low = 1;
      }
      // A dim is never negative. Of an element that is an assumption.
      if (range.low < 0 && !use.is_dim && !is_flag)
        unsigned_elements << (unsigned_elements.empty() ? "" : ", ") << names_[i];
      if (range.low < 0) range.low = 0;
      if (!has_high && range.low <= options_.int_max) range.high = options_.int_max;
      if (range.high > use.largest) range.high = use.largest;
      if (range.high < range.low)
        return {Code::invalid_argument, {"the assumptions leave no size for '", names_[i], "'"}};
      engine_.results.input_names.add(names_[i], engine_.algebra.add_symbol({names_[i], use.kind, range, {}, {}}));
    }
    engine_.results.input_symbol_count = static_cast<SymbolId>(engine_.algebra.symbol_count());
    if (!defaulted.empty()) {
      engine_.ledger.add_assumption(Assumption::Kind::range, none, {}, (defaulted << " >= 1").keep());
    }
    if (!unsigned_elements.empty()) {
      engine_.ledger.add_assumption(Assumption::Kind::range, none, {}, (unsigned_elements << " >= 0").keep());
    }
    return {};
  }

  Status assume_conditions() {
    for (const std::string_view condition : options_.assumptions) {
      Vec<Clause> clauses(arena_);
      Status status = parse_condition(engine_.algebra, condition, resolver_for(engine_.results.input_names), clauses);
      if (!status.ok()) return status;
      std::string_view text = arena_.copy(condition);
      for (const Clause clause : clauses) {
        if (engine_.algebra.assume(clause).kind == Lesson::Kind::contradiction) {
          return {Code::invalid_argument,
                  {"the assumption '", condition, "' contradicts the other assumptions or sizes"}};
        }
        if (clauses.size() > 1) text = {};
        engine_.ledger.add_assumption(Assumption::Kind::given, none, clause, text);
      }
    }
    return {};
  }

  Status set_types() {
    for (const GraphInput& input : inputs_) {
      const TypeNode* type = engine_.types.from_record(&input.type, [&](const DimRecord& dim, size_t, bool) {
        const NamedSize* named = is_named(dim) ? engine_.results.input_names.find(dim.name) : nullptr;
        return dim.size >= 0 ? engine_.algebra.constant(dim.size) : named ? named->size : Expr();
      });
      const std::string_view fault = innermost(*type).dtype == DataType::unknown ? "the input declares no element type"
                                                                                 : "the input declares no shape";
      const CauseId cause = type->exact ? none : engine_.add_cause(Reason::undeclared_input, none, fault);
      engine_.values[input.id] = engine_.make_value(type, nullptr, cause);
    }
    for (const auto& [input, elements] : valued_) set_given_elements(engine_, input->id, elements);
    return {};
  }

  Engine& engine_;
  Arena& arena_;
  const Options& options_;
  Vec<GraphInput> inputs_{arena_};
  Vec<std::string_view> names_{arena_};  // in order of appearance
  Vec<NameUse> uses_{arena_};            // likewise
  NameTable listed_{arena_};             // the same names
  Vec<ValuedInput> valued_{arena_};
};

}  // namespace

Status bind_inputs(Engine& engine) { return InputBinder(engine).bind(); }

void append_identifier(Text& text, std::string_view name) {
  if (text.empty() && !name.empty() && is_decimal_digit(name[0])) text << '_';
  for (const char c : name) text << (is_name_character(c) ? c : '_');
}

std::string_view trimmed(std::string_view text) {
  while (text.starts_with(' ')) text.remove_prefix(1);
  while (text.ends_with(' ')) text.remove_suffix(1);
  return text;
}

std::string_view without_brackets(std::string_view list) {
  list = trimmed(list);
  return list.starts_with('[') && list.ends_with(']') ? slice(list, 1, list.size() - 2) : list;
}

NameResolver resolver_for(const NameTable& names) {
  const auto resolve = [](void* table, std::string_view name) {
    const NamedSize* found = static_cast<const NameTable*>(table)->find(name);
    return found ? found->size : Expr();
  };
  return {resolve, const_cast<NameTable*>(&names)};
}

}  // namespace symshape::detail
