#include "engine/declarations.hpp"

#include "engine/input_symbols.hpp"

namespace symshape::detail {
namespace {

void list_assumption(Context& op, Assumption::Kind kind, ValueId value, const TypeNode& type, std::string_view source) {
  Engine& engine = Engine::of(op);
  Text text(engine.arena);
  text << abridged(engine.model.values[value].name) << " is " << type << ", " << source;
  engine.ledger.add_assumption(kind, engine.site_of(op.node_id()), {}, text.keep());
}

}  // namespace

void use_declarations(Context& op) {
  Engine& engine = Engine::of(op);
  const NodeRecord& node = engine.model.nodes[op.node_id()];
  op.make_unrepeatable();
  Text text(engine.arena);
  describe_operator(text << "no rule for ", engine.model.operators[node.op]);
  const AttributeRecord* aten_name = op.find_attribute("operator");
  if (aten_name && aten_name->strings().size() == 1) text << ' ' << abridged(aten_name->strings()[0]);
  op.blame(Reason::no_rule, (text << " (opset " << op.opset() << ')').keep());

  for (int64_t index = 0; index < op.output_count(); ++index) {
    const Output output = op.output(index);
    if (!output) continue;
    const ValueId id = engine.model.outputs_of(node)[static_cast<size_t>(index)];
    // Replaced input shapes make the declared sizes stale.
    const TypeNode* type = &DeclarationReader(engine).type_of(
        op.declared_output(index), engine.options.input_shapes.empty() ? Reading::names_first : Reading::no_sizes);
    if (type != &unknown_type) list_assumption(op, Assumption::Kind::declaration, id, *type, "as declared");

    const TypeNode& first = op.input(0).type();
    if (engine.options.guess_output_rank && !type->has_rank && !type->is_container() && first.has_rank) {
      const DataType dtype = type->dtype == DataType::unknown ? first.dtype : type->dtype;
      type = engine.types.tensor(dtype, op.repeat(Expr(), op.input(0).rank()).view());
      list_assumption(op, Assumption::Kind::guess, id, *type, "guessed from the first input");
    }
    output.set_type(type);
  }
}

const TypeNode& DeclarationReader::type_of(const TypeRecord* record, Reading reading) {
  return *engine_.types.from_record(record, [&](const DimRecord& dim, size_t, bool) { return size_of(dim, reading); });
}

Expr DeclarationReader::size_of(const DimRecord& dim, Reading reading) {
  if (reading == Reading::no_sizes) return {};
  if (dim.size >= 0) return engine_.algebra.constant(dim.size);
  if (!is_named(dim)) return {};
  const NamedSize* named = engine_.results.input_names.find(dim.name);
  const Expr of_name = named ? named->size : Expr();
  if (is_identifier(dim.name) || (named && reading == Reading::names_first)) return of_name;
  if (const NamedSize* parsed = formulas_.find(dim.name)) return parsed->size;
  // In parentheses, the text is no longer a name.
  Text text(engine_.arena);
  text << '(' << dim.name << ')';
  Expr formula;
  if (!parse_formula(engine_.algebra, text.view(), resolver_for(engine_.results.input_names), formula).ok())
    formula = of_name;
  if (formula.constant().value_or(0) < 0) formula = {};
  formulas_.add(dim.name, formula);
  return formula;
}

}  // namespace symshape::detail
