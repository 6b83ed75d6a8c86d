#include "engine/declarations.hpp"

#include "engine/input_symbols.hpp"

namespace symshape::detail {
namespace {

// An input's dim may be named like a formula, as in `past + seq`. Elsewhere that text could mean either.
enum class Reading : uint8_t { no_sizes, names_first, formulas_first };

// Reads declarations while the facts stay the same. Many share a formula, which is parsed once.
class DeclarationReader {
 public:
  explicit DeclarationReader(Engine& engine) : engine_(engine), formulas_(engine.arena) {}

  const TypeNode& type_of(const TypeRecord* record, Reading reading) {
    return *engine_.types.from_record(record, [&](const DimRecord& dim, size_t, bool) {
      const Expr size = size_of(dim, reading);
      return size.constant().value_or(0) < 0 ? Expr() : size;
    });
  }

 private:
  // Unknown unless it is a size, or a formula over the inputs' symbols.
  Expr size_of(const DimRecord& dim, Reading reading) {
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
    formulas_.add(dim.name, formula);
    return formula;
  }

  Engine& engine_;
  NameTable formulas_;
};

bool conflicts(Algebra& algebra, const TypeNode& declared, const TypeNode& inferred) {
  if (declared.kind == TypeKind::unknown || inferred.kind == TypeKind::unknown) return false;
  if (declared.is_container() || inferred.is_container()) {
    return declared.kind != inferred.kind || conflicts(algebra, *declared.element, *inferred.element);
  }
  const bool both_typed = declared.dtype != DataType::unknown && inferred.dtype != DataType::unknown;
  if (both_typed && declared.dtype != inferred.dtype) return true;
  if (!declared.has_rank || !inferred.has_rank) return false;
  if (declared.dims.size() != inferred.dims.size()) return true;
  for (size_t axis = 0; axis < declared.dims.size(); ++axis) {
    const Expr claimed = declared.dims[axis];
    const Expr real = inferred.dims[axis];
    if (claimed == real || !claimed.known()) continue;
    const Answer answer = algebra.holds(equal(claimed, real));
    if (answer == Answer::no || (answer == Answer::unknown && real.is_closed())) return true;
  }
  return false;
}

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

bool report_conflicts(Engine& engine) {
  const ModelData& model = engine.model;
  struct Agreement {
    const TypeRecord* declared;
    const TypeNode* inferred;
  };
  HashTable<Agreement> agreed(engine.arena);
  DeclarationReader reader(engine);
  bool found = false;
  for (ValueId id = 0; id < model.values.size() && !engine.stopped(); ++id) {
    const ValueRecord& value = model.values[id];
    const TypeNode* inferred = value.declared && value.producer != none ? engine.results.type_of(id) : nullptr;
    if (!inferred) continue;
    const uint64_t hash = mix(mix(0, value.declared), inferred);
    const auto is_same = [&](const Agreement& other) {
      return other.declared == value.declared && other.inferred == inferred;
    };
    if (agreed.find(hash, is_same)) continue;
    const TypeNode& declared = reader.type_of(value.declared, Reading::names_first);
    if (!conflicts(engine.algebra, declared, *inferred) ||
        !conflicts(engine.algebra, reader.type_of(value.declared, Reading::formulas_first), *inferred)) {
      agreed.insert(hash, {value.declared, inferred});
      continue;
    }
    found = true;
    const bool is_error = engine.options.declared == Declared::strict;
    if ((is_error ? engine.ledger.errors() : engine.ledger.warnings()).size() >= Ledger::most_diagnostics) break;
    Text text(engine.arena);
    text << '\'' << value.name << "' is declared as " << declared << ", but is " << *inferred;
    constexpr Diagnostic::Kind kind = Diagnostic::Kind::declaration;
    is_error ? engine.ledger.add_error(kind, value.producer, text)
             : engine.ledger.add_warning(kind, value.producer, text);
  }
  return found;
}

}  // namespace symshape::detail
