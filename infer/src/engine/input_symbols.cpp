#include "engine/input_symbols.hpp"

#include "engine/cache_lengths.hpp"
#include "engine/symbol_ranges.hpp"

namespace symshape::detail {
namespace {

constexpr size_t most_names_listed = 12;

std::string_view trimmed(std::string_view text) {
  while (text.starts_with(' ')) text.remove_prefix(1);
  while (text.ends_with(' ')) text.remove_suffix(1);
  return text;
}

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
    for (const auto step : {&InputBinder::collect_inputs, &InputBinder::collect_names, &InputBinder::make_symbols,
                            &InputBinder::assume_conditions, &InputBinder::set_types}) {
      const Status status = (this->*step)();
      if (arena_.failed()) return arena_.status();
      if (!status.ok()) return status;
    }
    return {};
  }

 private:
  Status collect_inputs() {
    Vec<std::string_view> names(arena_);
    for (const ValueId id : engine_.model.graphs[main_graph].inputs) {
      const ValueRecord& value = engine_.model.values[id];
      if (value.initializer) {
        if (!has_symbolic_dim(value.declared) || !engine_.results.is_fed.resize(engine_.model.values.size())) continue;
        engine_.results.is_fed[id] = true;
      }
      inputs_.push_back({id, value.declared ? *value.declared : TypeRecord()});
      names.push_back(value.name);
    }
    for (const InputShape& shape : options_.input_shapes) {
      const ValueId id = engine_.model.find_value(main_graph, shape.input);
      GraphInput* input = inputs_.begin();
      while (input != inputs_.end() && input->id != id) ++input;
      Text message(arena_);
      if (input == inputs_.end())
        return with_names(arena_, message << "no input is named '" << shape.input << '\'', "inputs", names);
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
    std::string_view rest = trimmed(shape.dims);
    if (rest.starts_with('[') && rest.ends_with(']')) rest = slice(rest, 1, rest.size() - 2);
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
    NameTable listed(arena_);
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
        if (listed.find(dim.name)) continue;
        listed.add(dim.name);
        names_.push_back(arena_.copy(dim.name));
        // A name that an earlier run wrote still counts as anonymous, so that a second run changes nothing.
        kinds_.push_back(starts_with(dim.name, own.view()) ? SymbolKind::anonymous : SymbolKind::named);
      }
      if (is_tensor) input.type.dims = dims;
    }
    return {};
  }

  static std::span<const DimRecord> dims_inside(const TypeRecord& type) {
    return type.element ? dims_inside(*type.element) : type.dims;
  }

  Status fix_sizes() {
    for (const SymbolSize& given : options_.sizes) {
      Text message(arena_);
      if (!names_.contains(given.name)) {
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

  Status make_symbols() {
    if (options_.int_max < 1) return {Code::invalid_argument, {"int_max must be positive"}};
    if (const Status status = fix_sizes(); !status.ok()) return status;
    Vec<Interval> ranges(arena_);
    if (!ranges.resize(names_.size())) return {};
    if (const Status status = stated_ranges(engine_, names_, ranges); !status.ok()) {
      Text message(arena_);
      return with_names(arena_, message << status.message(), "symbols", names_);
    }

    const NameTable caches =
        options_.allow_empty ? NameTable(arena_) : find_cache_lengths(engine_.model, inputs_, arena_);
    Text defaulted(arena_);
    for (size_t i = 0; i < names_.size(); ++i) {
      if (engine_.results.input_names.find(names_[i])) continue;
      Interval range = ranges[i];
      if (range.low == INT64_MIN && range.high >= 1 && !options_.allow_empty && !caches.find(names_[i])) {
        defaulted << (defaulted.empty() ? "" : ", ") << names_[i];
        range.low = 1;
      }
      if (range.low < 0) range.low = 0;
      if (range.high == INT64_MAX && range.low <= options_.int_max) range.high = options_.int_max;
      if (range.high < range.low)
        return {Code::invalid_argument, {"the assumptions leave no size for '", names_[i], "'"}};
      engine_.results.input_names.add(names_[i], engine_.algebra.add_symbol({names_[i], kinds_[i], range, {}, {}}));
    }
    engine_.results.input_symbol_count = static_cast<SymbolId>(engine_.algebra.symbol_count());
    if (!defaulted.empty()) {
      engine_.ledger.add_assumption(Assumption::Kind::range, none, {}, (defaulted << " >= 1").keep());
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
    return {};
  }

  Engine& engine_;
  Arena& arena_;
  const Options& options_;
  Vec<GraphInput> inputs_{arena_};
  Vec<std::string_view> names_{arena_};  // in order of appearance
  Vec<SymbolKind> kinds_{arena_};
};

}  // namespace

Status bind_inputs(Engine& engine) { return InputBinder(engine).bind(); }

void append_identifier(Text& text, std::string_view name) {
  if (text.empty() && !name.empty() && is_decimal_digit(name[0])) text << '_';
  for (const char c : name) text << (is_name_character(c) ? c : '_');
}

NameResolver resolver_for(NameTable& names) {
  const auto resolve = [](void* table, std::string_view name) {
    const NamedSize* found = static_cast<NameTable*>(table)->find(name);
    return found ? found->size : Expr();
  };
  return {resolve, &names};
}

}  // namespace symshape::detail
