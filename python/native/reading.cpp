// What a result holds, as tuples. Values, nodes and causes are given by their indices.
#include <algorithm>

#include "objects.hpp"
#include "words.hpp"

namespace symshape::python {
namespace {

// These are the words of the command's JSON.
nb::object cause_index(const Outcome& outcome, const Unknown* cause) {
  return cause ? nb::object(nb::int_(cause - outcome.inference().unknowns().data())) : nb::none();
}

nb::object dims_of(Outcome& outcome, std::span<const Expr> formulas) {
  return tuple_of(formulas, [&](Expr formula) { return outcome.dim(formula); });
}

bool is_container(Type type) {
  return type.kind() == TypeKind::sequence || type.kind() == TypeKind::optional || type.kind() == TypeKind::map;
}

nb::object read_type(Outcome& outcome, Type type) {
  return nb::make_tuple(text(outcome.inference().text_of(type)), word_for(type.kind()), dtype_name(type.dtype()),
                        static_cast<int32_t>(type.dtype()),
                        type.has_rank() ? dims_of(outcome, type.dims()) : nb::none(), type.is_exact(),
                        is_container(type) ? read_type(outcome, type.element()) : nb::none());
}

nb::object read_value(Outcome& outcome, size_t index) {
  const Value value = outcome.model().value(index);
  const Inference& inference = outcome.inference();
  const std::span<const Expr> elements = inference.elements_of(value);
  return nb::make_tuple(text(value.name()), read_type(outcome, inference.type_of(value)), index_of(value.producer()),
                        cause_index(outcome, inference.cause_of(value)),
                        elements.empty() ? nb::none() : dims_of(outcome, elements));
}

nb::object read_node(Outcome& outcome, size_t index) {
  const Node node = outcome.model().node(index);
  const NodeSource source = node.source();
  return nb::make_tuple(text(node.name()), text(node.op_type()), text(node.domain()), text(source.module_path),
                        text(source.file), source.line);
}

nb::object read_names(Outcome& outcome) {
  const Model& model = outcome.model();
  nb::list names;
  for (size_t i = 0; i < model.value_count(); ++i) {
    const Value value = model.value(i);
    Graph outermost = value.graph();
    while (outermost.owner()) outermost = outermost.owner().graph();
    if (outermost == model.graph()) names.append(nb::make_tuple(text(value.name()), i, value.graph() == outermost));
  }
  return names;
}

nb::object read_inputs(Outcome& outcome) {
  nb::list inputs;
  for (const Value input : outcome.model().graph().inputs()) {
    const std::span<const Expr> dims = outcome.inference().type_of(input).dims();
    const bool is_fixed = std::ranges::all_of(dims, [](Expr dim) { return dim.constant().has_value(); });
    if (!input.initializer() || !is_fixed) inputs.append(input.index());
  }
  return inputs;
}

nb::object read_outputs(Outcome& outcome) { return tuple_of(outcome.model().graph().outputs(), index_of<Value>); }

std::pair<size_t, size_t> count_values(Outcome& outcome) {
  size_t exact = 0;
  size_t all = 0;
  for (size_t i = 0; i < outcome.model().value_count(); ++i) {
    const Value value = outcome.model().value(i);
    const Type type = outcome.inference().type_of(value);
    if (!value.producer() || (type.kind() == TypeKind::unknown && !outcome.inference().cause_of(value))) continue;
    exact += type.is_exact();
    ++all;
  }
  return {exact, all};
}

nb::object first_incomplete(Outcome& outcome) {
  for (const Node node : outcome.model().graph().nodes()) {
    for (const Value output : node.outputs()) {
      const Type type = outcome.inference().type_of(output);
      const bool is_complete = is_container(type) ? type.is_exact() : type.has_rank() && type.dtype() != DataType{};
      if (output && !is_complete) return index_of(output);
    }
  }
  return nb::none();
}

nb::object read_symbols(Outcome& outcome) {
  return tuple_of(outcome.inference().symbols(), [&](const Symbol& symbol) {
    return nb::make_tuple(text(symbol.name), outcome.dim(symbol.expr), outcome.dim(symbol.low),
                          outcome.dim(symbol.high), cause_index(outcome, symbol.cause), index_of(symbol.node));
  });
}

nb::object read_requirements(Outcome& outcome) {
  return tuple_of(outcome.inference().requirements(), [](const Requirement& requirement) {
    return nb::make_tuple(text(requirement.text), tuple_of(requirement.nodes, index_of<Node>), requirement.conditional);
  });
}

nb::object read_assumptions(Outcome& outcome) {
  return tuple_of(outcome.inference().assumptions(), [](const Assumption& assumption) {
    return nb::make_tuple(text(assumption.text), word_for(assumption.kind), index_of(assumption.node),
                          assumption.conditional);
  });
}

nb::object read_unknowns(Outcome& outcome) {
  return tuple_of(outcome.inference().unknowns(), [](const Unknown& unknown) {
    return nb::make_tuple(text(unknown.text), word_for(unknown.reason), index_of(unknown.node),
                          text(unknown.first_value.name()), unknown.value_count, text(unknown.deciding_condition));
  });
}

nb::object read_diagnostics(Outcome& outcome) {
  return tuple_of(outcome.inference().diagnostics(), [](const Diagnostic& diagnostic) {
    const char* severity = diagnostic.severity == Diagnostic::Severity::error ? "error" : "warning";
    return nb::make_tuple(text(diagnostic.text), severity, index_of(diagnostic.node));
  });
}

nb::object read_failure(Outcome& outcome) {
  const Status status = outcome.folding ? outcome.folding->status() : outcome.inference().status();
  return status.ok() ? nb::none() : text(status.message());
}

nb::object read_folding(Outcome& outcome) {
  if (!outcome.folding) throw nb::type_error("it is no folding");
  const Folding& folding = *outcome.folding;
  const auto counts = [](NodeCounts both) { return std::pair(both.nodes, both.size_nodes); };
  const auto leftover = [&](const Leftover& left) {
    return nb::make_tuple(text(left.text), word_for(left.kind), index_of(left.first_node), left.node_count,
                          cause_index(outcome, left.cause));
  };
  const auto note = [](const FoldNote& item) { return nb::make_tuple(text(item.text), word_for(item.kind)); };
  return nb::make_tuple(counts(folding.counts_before()), counts(folding.counts_after()),
                        tuple_of(folding.leftovers(), leftover), tuple_of(folding.notes(), note));
}

}  // namespace

void bind_reading(OutcomeClass& outcome) {
  add_method(outcome, "value", read_value);
  add_method(outcome, "node", read_node);
  add_method(outcome, "names", read_names);
  add_method(outcome, "inputs", read_inputs);
  add_method(outcome, "outputs", read_outputs);
  add_method(outcome, "counts", count_values);
  add_method(outcome, "first_incomplete", first_incomplete);
  add_method(outcome, "symbols", read_symbols);
  add_method(outcome, "requirements", read_requirements);
  add_method(outcome, "assumptions", read_assumptions);
  add_method(outcome, "unknowns", read_unknowns);
  add_method(outcome, "diagnostics", read_diagnostics);
  add_method(outcome, "failure", read_failure);
  add_method(outcome, "folding", read_folding);
}

}  // namespace symshape::python
