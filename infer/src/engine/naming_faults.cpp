#include "engine/naming_faults.hpp"

#include "engine/engine.hpp"

namespace symshape::detail {

void report_naming_faults(Engine& engine) {
  if (engine.options.semantics != Semantics::specification) return;
  const ModelData& model = engine.model;
  for (const RepeatedConstant& repeated : model.repeated_constants) {
    Text text(engine.arena);
    text << "a Constant defines '" << abridged(model.values[repeated.value].name)
         << "' again, but the specification allows one definition of a name";
    engine.ledger.add_error(Diagnostic::Kind::malformed, repeated.node, text);
  }
  if (model.has_nameless_initializer) {
    Text text(engine.arena);
    text << "an initializer of the main graph has no name, which the specification requires";
    engine.ledger.add_error(Diagnostic::Kind::malformed, none, text);
  }
}

}  // namespace symshape::detail
