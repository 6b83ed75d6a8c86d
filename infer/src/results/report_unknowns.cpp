// The opaque symbols that remain in the results: their names, their bounds and their causes.
#include "engine/input_symbols.hpp"
#include "results/conclude.hpp"
#include "symshape/detail/formula_text.hpp"

namespace symshape::detail {
namespace {

class UnknownReporter {
 public:
  explicit UnknownReporter(Engine& engine) : engine_(engine) {}

  void report() {
    if (!results_.place_of_symbol.resize(algebra_.symbol_count(), none)) return;
    if (!unknown_of_cause_.resize(engine_.causes.size(), none) || !is_used_.resize(algebra_.symbol_count()) ||
        !has_value_.resize(algebra_.symbol_count()) || !names_.resize(algebra_.symbol_count())) {
      return;
    }
    for (ValueId id = 0; id < results_.values.size() && !arena_.failed(); ++id) {
      const TypeNode* type = results_.type_of(id);
      if (type && (!type->exact || type->is_container())) visit(id, *type);
    }
    for (size_t i = 0; i < used_.size() && !arena_.failed(); ++i) list_opaque(used_[i], i);
  }

 private:
  void list(SymbolId id, const Symbol& symbol) {
    if (results_.symbols.push_back(symbol))
      results_.place_of_symbol[id] = static_cast<uint32_t>(results_.symbols.size() - 1);
  }

  void visit(ValueId id, const TypeNode& type) {
    const TypeNode& tensor = innermost(type);
    Vec<SymbolId> symbols(arena_);
    for (const Expr dim : tensor.dims) {
      if (!dim.is_closed()) algebra_.collect_symbols(dim, symbols);
    }
    Vec<CauseId> causes(arena_);
    if (!type.exact && (!type.has_rank || type.dtype == DataType::unknown))
      causes.push_back(results_.values[id]->cause);
    for (const SymbolId symbol : symbols) {
      if (symbol < results_.input_symbol_count) continue;
      if (!is_used_[symbol]) used_.push_back(symbol);
      is_used_[symbol] = true;
      if (!type.is_container() && results_.model.values[id].graph == main_graph) has_value_[symbol] = true;
      const CauseId cause = engine_.origins[symbol].cause;
      if (!causes.contains(cause)) causes.push_back(cause);
    }
    for (const CauseId cause : causes) count(id, cause, type.exact);
    adopt_declared_names(results_.model.values[id].declared, type);
  }

  void count(ValueId id, CauseId cause, bool is_exact) {
    if (cause >= unknown_of_cause_.size()) return;
    const ModelData& model = results_.model;
    if (unknown_of_cause_[cause] == none) {
      const Cause& record = engine_.causes[cause];
      if (!results_.unknowns.push_back({record.reason, record.text, Node(&model, record.node), Value(&model, id), 0,
                                        deciding_condition(record)}))
        return;
      unknown_of_cause_[cause] = static_cast<uint32_t>(results_.unknowns.size() - 1);
    }
    ++results_.unknowns[unknown_of_cause_[cause]].value_count;
    if (is_exact || !results_.unknown_of_value.resize(model.values.size(), none)) return;
    if (results_.unknown_of_value[id] == none) results_.unknown_of_value[id] = unknown_of_cause_[cause];
  }

  std::string_view deciding_condition(const Cause& cause) {
    if (cause.node == none || (cause.reason != Reason::undecided && cause.reason != Reason::control_flow)) return {};
    const ModelData& model = results_.model;
    const NodeRecord& node = model.nodes[cause.node];
    Text text(arena_);
    const auto add = [&](Relation relation) {
      // What it would teach is its plain form: `n >= 5`, where the branch tests a boolean made of that.
      const Algebra::Mark facts = algebra_.mark();
      const Lesson lesson = algebra_.assume(relation);
      algebra_.roll_back(facts);
      if (lesson.kind != Lesson::Kind::learned || (lesson.clause.size() > 1 && !text.empty())) return;
      for (const Relation& alternative : lesson.clause) {
        if (!alternative.value.is_closed()) return;
      }
      print_clause(text << (text.empty() ? "" : " and "), algebra_, lesson.clause);
    };
    if (const EntryCondition* branch = first_branch_of(cause.node)) add(branch->relation);
    // A view of one operand whose rank is undecided drops the dims that are 1.
    const ValueId operand = node.input_count > 0 ? model.inputs_of(node)[0] : none;
    const bool is_alone = node.input_count == 1 || (node.input_count == 2 && model.inputs_of(node)[1] == none);
    if (is_alone && operand != none && results_.type_of(operand) &&
        results_.traits_of(node.op).has(OperatorTraits::view)) {
      for (const Expr dim : results_.type_of(operand)->dims)
        add(algebra_.proves(greater(dim, 0)) ? greater(dim, 1) : unequal(dim, 1));
    }
    return text.keep();
  }

  // Null unless sizes choose between two subgraphs of the node.
  const EntryCondition* first_branch_of(NodeId node) {
    const ModelData& model = results_.model;
    if (entries_.empty() && entries_.resize(model.graphs.size())) {
      for (const EntryCondition& entry : engine_.ledger.entry_conditions()) entries_[entry.graph] = &entry;
    }
    const EntryCondition* first = nullptr;
    for (const AttributeId attribute : model.attributes_of(model.nodes[node])) {
      for (const GraphId graph : model.attributes[attribute].graphs()) {
        if (graph >= entries_.size() || !entries_[graph]) continue;
        // An inequality leaves the model more sizes than an equality does.
        if (first) return first->relation.kind == Relation::Kind::zero ? entries_[graph] : first;
        first = entries_[graph];
      }
    }
    return nullptr;
  }

  // A declared name goes to one symbol at most, so it never claims that two are equal.
  void adopt_declared_names(const TypeRecord* declared, const TypeNode& type) {
    if (!declared || engine_.options.declared == Declared::ignore) return;
    if (type.is_container()) {
      adopt_declared_names(declared->element, *type.element);
      return;
    }
    for (size_t axis = 0; axis < type.dims.size() && type.dims.size() == declared->dims.size(); ++axis) {
      const std::optional<SymbolId> symbol = algebra_.as_symbol(type.dims[axis]);
      const DimRecord& dim = declared->dims[axis];
      if (!symbol || *symbol < results_.input_symbol_count || !names_[*symbol].empty()) continue;
      if (!is_named(dim) || dim.name.size() > longest_symbol_name) continue;
      if (!is_identifier(dim.name) || is_taken(dim.name)) continue;
      names_[*symbol] = arena_.copy(dim.name);
      taken_.add(names_[*symbol]);
    }
  }

  bool is_taken(std::string_view name) const { return taken_.find(name) || results_.input_names.find(name); }

  std::string_view new_name(NodeId node, size_t number) {
    Text name(arena_);
    append_identifier(name, engine_.options.symbol_prefix);
    if (name.empty() && node != none) {
      constexpr size_t longest = 32;
      for (const char c : slice(results_.model.operators[results_.model.nodes[node].op].name, 0, longest)) {
        const char lower = lower_case(c);
        append_identifier(name, {&lower, 1});
      }
    }
    if (engine_.options.symbol_prefix.empty()) name << '_';
    name << number;
    while (is_taken(name.view()) && !arena_.failed()) name << '_';
    const std::string_view kept = name.keep();
    taken_.add(kept);
    return kept;
  }

  // A requirement on one symbol can narrow the bounds of another, which no node then looks at again.
  void refuse_crossed_bounds(NodeId node, Expr low, Expr high) {
    if (engine_.ledger.error_count() > 0) return;
    Text text(arena_);
    describe_node(text, results_.model, node);
    engine_.ledger.add_error(Diagnostic::Kind::sizes, node,
                             text << " gives a size that must be at least " << low << ", but at most " << high);
  }

  void list_opaque(SymbolId id, size_t number) {
    const Origin origin = engine_.origins[id];
    const std::string_view name = names_[id].empty() ? new_name(origin.node, number) : names_[id];
    algebra_.rename(id, name);
    const Expr symbol = algebra_.symbol_expr(id);
    const Expr low = algebra_.polish(algebra_.lower_bound(symbol));
    const Expr high = algebra_.polish(algebra_.upper_bound(symbol));
    if (has_value_[id] && (low - high).constant() > 0) refuse_crossed_bounds(origin.node, low, high);
    const uint32_t cause = origin.cause < unknown_of_cause_.size() ? unknown_of_cause_[origin.cause] : none;
    list(id, {name, symbol, low.known() ? low : algebra_.constant(0), high,
              cause == none ? nullptr : &results_.unknowns[cause], Node(&results_.model, origin.node)});
  }

  Engine& engine_;
  Results& results_ = engine_.results;
  Arena& arena_ = engine_.arena;
  Algebra& algebra_ = engine_.algebra;
  Vec<uint32_t> unknown_of_cause_{arena_};
  Vec<bool> is_used_{arena_};                   // by SymbolId
  Vec<bool> has_value_{arena_};                 // by SymbolId: in every run
  Vec<std::string_view> names_{arena_};         // by SymbolId
  Vec<SymbolId> used_{arena_};                  // in order of appearance
  Vec<const EntryCondition*> entries_{arena_};  // by GraphId
  NameTable taken_{arena_};
};

}  // namespace

void report_unknowns(Engine& engine) { UnknownReporter(engine).report(); }

}  // namespace symshape::detail
