#include "engine/imports.hpp"

#include "engine/engine.hpp"
#include "registry/family.hpp"

namespace symshape::detail {
namespace {

std::string_view shown_domain(std::string_view domain) { return domain.empty() ? "ai.onnx" : abridged(domain); }

void warn_of_repeated_import(Engine& engine, const RepeatedImport& repeated) {
  Text text(engine.arena);
  if (repeated.function == none) {
    text << "the model";
  } else {
    text << "function '" << abridged(engine.model.functions[repeated.function].name) << '\'';
  }
  text << " imports " << shown_domain(repeated.last.domain) << " at several versions; the last, opset "
       << repeated.last.version << ", was used";
  engine.ledger.add_warning(Diagnostic::Kind::opset, none, text);
}

// The ledger drops the repeats that a domain's other operators give.
void warn_of_opset_without_rules(Engine& engine, const OperatorRecord& op) {
  const int64_t newest = newest_opset(op.domain);
  if (newest == 0 || op.function != none || (op.opset > 0 && op.opset <= newest)) return;
  Text text(engine.arena);
  if (op.opset > 0) {
    text << "opset " << op.opset << " of " << shown_domain(op.domain) << " is newer than this release";
  } else {
    text << "the model imports no opset of " << shown_domain(op.domain);
  }
  text << "; the rules of opset " << newest << " were used";
  engine.ledger.add_warning(Diagnostic::Kind::opset, none, text);
}

}  // namespace

void warn_of_imports(Engine& engine) {
  for (const RepeatedImport& repeated : engine.model.repeated_imports) warn_of_repeated_import(engine, repeated);
  for (const OperatorRecord& op : engine.model.operators) warn_of_opset_without_rules(engine, op);
}

}  // namespace symshape::detail
