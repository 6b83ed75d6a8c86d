#include "results/conclude.hpp"

#include "registry/machinery.hpp"

namespace symshape::detail {
namespace {

// Facts learned late improve early shapes and elements. Many values are one, and each is polished once.
class ValuePolisher {
 public:
  explicit ValuePolisher(Engine& engine) : engine_(engine) {}

  /// Returns whether every value is a tensor whose type is exact.
  bool polish_all() {
    const ModelData& model = engine_.model;
    Vec<bool> is_inferred(engine_.arena);
    if (!is_inferred.resize(model.graphs.size()) || !types_.resize(engine_.types.size()) ||
        !values_.resize(engine_.made_value_count)) {
      return false;
    }
    for (const GraphId graph : engine_.ledger.inferred_graphs()) is_inferred[graph] = true;
    Vec<const InferredValue*>& values = engine_.results.values = std::move(engine_.values);
    for (size_t id = 0; id < values.size(); ++id) {
      const ValueRecord& record = model.values[id];
      if (!is_inferred[record.graph]) values[id] = nullptr;
      if (!values[id]) continue;
      // The inputs keep the names that the user knows them by.
      if (record.producer == none && record.graph == main_graph) {
        note(*values[id]->type);
      } else {
        values[id] = polished(*values[id]);
      }
    }
    return all_are_exact_;
  }

 private:
  void note(const TypeNode& type) { all_are_exact_ &= type.exact && !type.is_container(); }

  const TypeNode* polished(const TypeNode& type) {
    const TypeNode*& better = types_[type.id];
    if (!better) note(*(better = engine_.polished(&type)));
    return better;
  }

  const InferredValue* polished(const InferredValue& value) {
    if (value.serial == none) return &polished(*value.type)->plain;
    const InferredValue*& better = values_[value.serial];
    if (better) return better;
    const TypeNode* type = polished(*value.type);
    const Contents* contents = value.contents ? polished(*value.contents) : nullptr;
    const bool is_same = type == value.type && contents == value.contents;
    return better = is_same ? &value : engine_.make_value(type, contents, value.cause);
  }

  const Contents* polished(const Contents& contents) {
    const auto changes = [&](Element element) { return engine_.polished(element.integer) != element.integer; };
    bool is_changed = changes(contents.uniform);
    for (const Element element : contents.elements) is_changed = is_changed || changes(element);
    if (!is_changed) return &contents;
    Contents better = contents;
    const std::span<Element> elements = engine_.arena.copy(contents.elements);
    for (Element& element : elements) element.integer = engine_.polished(element.integer);
    better.elements = elements;
    better.uniform.integer = engine_.polished(contents.uniform.integer);
    return engine_.arena.make<Contents>(better);
  }

  Engine& engine_;
  Vec<const TypeNode*> types_{engine_.arena};        // by type id
  Vec<const InferredValue*> values_{engine_.arena};  // by serial
  bool all_are_exact_ = true;
};

void report_input_symbols(Engine& engine) {
  Algebra& algebra = engine.algebra;
  for (SymbolId id = 0; id < engine.results.input_symbol_count; ++id) {
    const SymbolRecord& record = algebra.symbol(id);
    const Expr symbol = algebra.symbol_expr(id);
    const Expr high = record.range.high == INT64_MAX ? Expr() : algebra.constant(record.range.high);
    const Expr determined = record.range.low == record.range.high ? high : engine.polished(symbol);
    engine.results.input_sizes.push_back(determined);
    if (engine.results.symbols.push_back(
            {record.name, symbol, algebra.constant(record.range.low), high, nullptr, {}, determined})) {
      engine.results.place_of_symbol.push_back(id);
    }
  }
}

// From IR version 4 on, a run may feed an input that has an initializer. Its elements are read only when a rule asks.
void assume_defaults(Engine& engine) {
  const ModelData& model = engine.model;
  if (model.ir_version < 4) return;
  Text names(engine.arena);
  size_t count = 0;
  for (const ValueId id : model.graphs[main_graph].inputs) {
    const InferredValue* value = engine.results.is_initialized(id) ? engine.results.values[id] : nullptr;
    if (!value || !value->contents || value->contents->elements.empty()) continue;
    names << (count++ == 0 ? "" : ", ") << abridged(model.values[id].name);
  }
  if (count == 0) return;
  names << (count == 1 ? " keeps its default" : " keep their defaults");
  engine.ledger.add_assumption(Assumption::Kind::default_value, none, {}, names.keep());
}

void rule_out_graphs(Engine& engine) {
  if (!engine.results.is_ruled_out.resize(engine.model.graphs.size())) return;
  for (EntryCondition entry : engine.ledger.entry_conditions()) {
    if (engine.algebra.proves(negation(entry.relation))) engine.results.is_ruled_out[entry.graph] = true;
    if (entry.trips) entry.trips = engine.polished(*entry.trips);
    engine.results.entry_conditions.push_back(entry);
  }
}

void report_diagnostics(Engine& engine) {
  const auto list = [&](Diagnostic::Severity severity, std::span<const DiagnosticRecord> records) {
    for (const auto& [kind, node, text] : records) {
      engine.results.diagnostics.push_back({severity, text, Node(&engine.model, node), kind});
    }
  };
  list(Diagnostic::Severity::error, engine.ledger.errors());
  list(Diagnostic::Severity::warning, engine.ledger.warnings());
  const std::optional<Diagnostic>& obstacle = engine.results.obstacle_to_annotation;
  if (obstacle && engine.ledger.warnings().size() < Ledger::most_diagnostics)
    engine.results.diagnostics.push_back(*obstacle);
}

}  // namespace

void conclude(Engine& engine) {
  Results& results = engine.results;
  const Options& options = engine.options;
  const bool all_are_exact = ValuePolisher(engine).polish_all();
  if (engine.stopped()) return;
  assume_defaults(engine);
  rule_out_graphs(engine);
  if (links_dead_graphs) try_dead_graphs(engine);
  report_input_symbols(engine);
  if (!all_are_exact) report_unknowns(engine);
  // Sizes that the caller replaced make the declarations stale as a matter of course, which deserves no warning.
  const bool is_resized = !options.input_shapes.empty() || !options.sizes.empty();
  const bool compares = options.declared == Declared::strict || (options.declared != Declared::ignore && !is_resized);
  const bool has_conflicts = compares && report_conflicts(engine);
  results.declarations_are_stale = has_conflicts || is_resized || options.declared == Declared::ignore;
  if (!all_are_exact && options.declared != Declared::ignore) report_varying_ranks(engine);
  results.inputs_are_reshaped = !options.input_shapes.empty();
  results.follows_specification = options.semantics == Semantics::specification;
  results.keeps_output_names = options.keep_output_names;
  report_conditions(engine);
  report_diagnostics(engine);
}

}  // namespace symshape::detail
