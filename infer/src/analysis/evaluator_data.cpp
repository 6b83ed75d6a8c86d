// Compiles an Inference into an evaluator's tables.
#include "evaluator_data.hpp"

#include <algorithm>

namespace symshape::detail {
namespace {

class EvaluatorCompiler {
 public:
  explicit EvaluatorCompiler(const Results& results) : results_(results), arena_(results.arena.remaining()) {}

  Result<EvaluatorData*> compile() {
    add_symbols();
    add_inputs();
    // Requirements were derived under the assumptions, so a broken one means nothing unless those hold.
    for (const bool is_requirement : {false, true}) {
      for (const Check& check : results_.checks) {
        if ((check.requirement != nullptr) == is_requirement) add_condition(check);
      }
    }
    list_uses();
    add_values();
    if (const Status status = results_.memory_status(arena_); !status.ok()) return status;
    data_.model = &model_;
    data_.program = program_.code();
    data_.conditions = conditions_.view();
    data_.watched = watched_.view();
    data_.rows = rows_.view();
    data_.numbers = numbers_.view();
    data_.constants = constants_.view();
    return compact(data_, arena_);
  }

 private:
  using Number = EvaluatorData::Number;

  struct KnownNumber {
    Expr formula;
    Number number;
  };
  struct KnownRow {
    std::span<const Expr> dims;
    std::span<const Expr> elements;
    uint32_t row = 0;
  };

  // No message has room for more.
  static std::string_view for_a_message(std::string_view name) { return slice(name, 0, sizeof(Status)); }

  Number number_of(Expr formula) {
    const uint64_t hash = mix(0, formula.node());
    if (const auto* found = known_numbers_.find(hash, [&](KnownNumber other) { return other.formula == formula; }))
      return found->number;
    Number number{static_cast<uint32_t>(constants_.size()), Number::in_constants};
    if (const std::optional<int64_t> constant = formula.constant()) {
      constants_.push_back(*constant);
    } else {
      number = {program_.add(formula), none};
    }
    known_numbers_.insert(hash, {formula, number});
    return number;
  }

  Number size_of(Expr formula) {
    Number number = number_of(formula);
    const Expr bound = formula.is_closed() ? Expr() : results_.upper_bound(formula);
    if (bound.known()) number.bound = program_.add(bound);
    return number;
  }

  EvaluatorData::InputDim input_dim(Expr dim) const {
    return {dim.constant().value_or(0), algebra_.as_symbol(dim).value_or(none)};
  }

  void add_symbols() {
    const std::span ranges = arena_.make_array<Interval>(results_.input_symbol_count);
    for (SymbolId id = 0; id < ranges.size(); ++id) ranges[id] = algebra_.symbol(id).range;
    data_.ranges = ranges;
    const std::span symbols = arena_.make_array<EvaluatorData::NamedSymbol>(results_.symbols.size());
    for (size_t i = 0; i < symbols.size(); ++i) {
      const Symbol& symbol = results_.symbols[i];
      symbols[i] = {symbol.name, size_of(symbol.expr), number_of(symbol.low)};
    }
    data_.symbols = symbols;
    results_.input_names.for_each(
        [&](const NamedSize& named) { dim_names_.push_back({named.name, input_dim(named.size)}); });
    // A heap sort has the least code.
    std::ranges::make_heap(dim_names_, {}, &EvaluatorData::InputName::name);
    std::ranges::sort_heap(dim_names_, {}, &EvaluatorData::InputName::name);
    data_.dim_names = dim_names_.view();
  }

  void add_inputs() {
    for (const ValueId id : model_.graphs[main_graph].inputs) {
      if (model_.values[id].initializer) continue;
      inputs_.push_back(Value(&model_, id));
      input_names_.push_back(for_a_message(model_.values[id].name));
      for (const Expr dim : results_.type_of(id)->dims) input_dims_.push_back(input_dim(dim));
    }
    data_.inputs = inputs_.view();
    data_.input_names = input_names_.view();
    data_.input_dims = input_dims_.view();
  }

  static Status refusal_for(const Check& check) {
    if (check.assumption) return {Code::rejected, {"the sizes break the assumption ", check.assumption->text}};
    const Node node = check.requirement->nodes[0];
    return {Code::rejected, {node.description(), " (", node.op_type(), ") requires ", check.requirement->text}};
  }

  void add_condition(const Check& check) {
    const std::span alternatives = arena_.make_array<EvaluatorData::Alternative>(check.clause.size());
    Vec<Program::Slot> steps(arena_);
    Vec<SymbolId> symbols(arena_);
    for (size_t i = 0; i < alternatives.size(); ++i) {
      alternatives[i] = {program_.add(check.clause[i].value), check.clause[i].kind};
      program_.list_steps(alternatives[i].slot, static_cast<uint32_t>(conditions_.size() + 1), stamps_, steps);
      algebra_.collect_symbols(check.clause[i].value, symbols);
    }
    for (size_t i = 1; i < symbols.size(); ++i) {
      for (size_t j = i; j > 0 && symbols[j] < symbols[j - 1]; --j) std::swap(symbols[j], symbols[j - 1]);
    }
    conditions_.push_back({check.requirement, check.assumption, arena_.copy(refusal_for(check).message()), alternatives,
                           arena_.copy(steps.view()), arena_.copy(symbols.view())});
  }

  void list_uses() {
    if (!first_use_.resize(program_.code().symbol_count, none) || arena_.failed()) return;
    for (auto index = static_cast<uint32_t>(conditions_.size()); index-- > 0;) {
      for (const SymbolId symbol : conditions_[index].symbols) {
        if (uses_.push_back({index, first_use_[symbol]})) first_use_[symbol] = static_cast<uint32_t>(uses_.size() - 1);
      }
    }
    data_.first_use = first_use_.view();
    data_.uses = uses_.view();
  }

  uint32_t row_for(std::span<const Expr> dims, std::span<const Expr> elements) {
    uint64_t hash = dims.size();
    for (const std::span<const Expr> list : {dims, elements}) {
      for (const Expr formula : list) hash = mix(hash, formula.node());
    }
    const KnownRow* found = known_rows_.find(hash, [&](const KnownRow& other) {
      return same_items(other.dims, dims) && same_items(other.elements, elements);
    });
    if (found) return found->row;
    const auto row = static_cast<uint32_t>(rows_.size());
    rows_.push_back({static_cast<uint32_t>(numbers_.size()), static_cast<uint32_t>(dims.size()),
                     static_cast<uint32_t>(elements.size())});
    for (const Expr dim : dims) numbers_.push_back(size_of(dim));
    for (const Expr element : elements) numbers_.push_back(number_of(element));
    known_rows_.insert(hash, {dims, elements, row});
    return row;
  }

  void watch(ValueId id, std::span<const Expr> dims, const EvaluatorData::Row& row) {
    if (!is_watched_.resize(program_.slot_count())) return;
    for (size_t axis = 0; axis < dims.size(); ++axis) {
      const Number dim = numbers_[row.first + axis];
      if (!dim.is_constant() && dims[axis].is_closed() && !std::exchange(is_watched_[dim.exact], true))
        watched_.push_back({dim.exact, for_a_message(model_.values[id].name)});
    }
  }

  void add_values() {
    const std::span rows = arena_.make_array<uint32_t>(results_.values.size());
    rows_.push_back({});
    for (ValueId id = 0; id < rows.size(); ++id) {
      const TypeNode* type = results_.type_of(id);
      if (!type || !type->has_rank) continue;
      rows[id] = row_for(type->dims, results_.size_elements_of(id));
      if (arena_.failed()) return;
      // A formula in a subgraph that does not run may give anything.
      if (model_.values[id].graph == main_graph) watch(id, type->dims, rows_[rows[id]]);
    }
    const size_t width = rows_.size() <= 0x100 ? 1 : rows_.size() <= 0x10000 ? 2 : 4;
    const std::span bytes = arena_.make_array<uint8_t>(rows.size() * width);
    for (size_t i = 0; i < bytes.size(); ++i) bytes[i] = static_cast<uint8_t>(rows[i / width] >> (8 * (i % width)));
    data_.value_count = rows.size();
    data_.row_width = width;
    data_.row_of_value = bytes;
  }

  const Results& results_;
  const ModelData& model_ = results_.model;
  const Algebra& algebra_ = results_.algebra;
  Arena arena_;
  Program program_{arena_, algebra_};
  EvaluatorData data_;

  Vec<Value> inputs_{arena_};
  Vec<std::string_view> input_names_{arena_};
  Vec<EvaluatorData::InputDim> input_dims_{arena_};
  Vec<EvaluatorData::InputName> dim_names_{arena_};
  Vec<EvaluatorData::Condition> conditions_{arena_};
  Vec<uint32_t> first_use_{arena_};
  Vec<EvaluatorData::Use> uses_{arena_};
  Vec<EvaluatorData::Watched> watched_{arena_};
  Vec<EvaluatorData::Row> rows_{arena_};
  Vec<Number> numbers_{arena_};
  Vec<int64_t> constants_{arena_};

  HashTable<KnownNumber> known_numbers_{arena_};
  HashTable<KnownRow> known_rows_{arena_};
  Vec<uint32_t> stamps_{arena_};  // by slot: the last condition that needs it, from 1
  Vec<bool> is_watched_{arena_};  // by slot
};

}  // namespace

void EvaluatorData::move_with(Compactor& compactor) {
  compactor.move(program.instructions);
  compactor.move(inputs);
  compactor.move(input_dims);
  compactor.move(ranges);
  compactor.move(first_use);
  compactor.move(uses);
  compactor.move(rows);
  compactor.move(numbers);
  compactor.move(constants);
  compactor.move(row_of_value);
  for (std::string_view& name : compactor.move(input_names)) compactor.move(name);
  for (InputName& named : compactor.move(dim_names)) compactor.move(named.name);
  for (NamedSymbol& symbol : compactor.move(symbols)) compactor.move(symbol.name);
  for (Watched& dim : compactor.move(watched)) compactor.move(dim.value);
  for (Condition& condition : compactor.move(conditions)) {
    compactor.move(condition.alternatives);
    compactor.move(condition.steps);
    compactor.move(condition.symbols);
    compactor.move(condition.refusal);
  }
}

const EvaluatorData::InputDim* EvaluatorData::find_name(std::string_view name) const {
  const auto found = std::ranges::lower_bound(dim_names, name, {}, &InputName::name);
  return found != dim_names.end() && found->name == name ? &found->dim : nullptr;
}

Result<EvaluatorData*> compile_evaluator(const Results& results) { return EvaluatorCompiler(results).compile(); }

}  // namespace symshape::detail
