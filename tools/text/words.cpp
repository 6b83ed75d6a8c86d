#include "words.hpp"

namespace symshape {

const char* word_for(TypeKind kind) {
  switch (kind) {
    case TypeKind::tensor: return "tensor";
    case TypeKind::sparse_tensor: return "sparse_tensor";
    case TypeKind::sequence: return "sequence";
    case TypeKind::optional: return "optional";
    case TypeKind::map: return "map";
    case TypeKind::unknown: break;
  }
  return "unknown";
}

const char* word_for(Reason reason) {
  switch (reason) {
    case Reason::contents: return "contents";
    case Reason::no_rule: return "no_rule";
    case Reason::undeclared_input: return "undeclared_input";
    case Reason::undecided: return "undecided";
    case Reason::control_flow: return "control_flow";
    case Reason::external_data: return "external_data";
    case Reason::inexact_float: return "inexact_float";
    case Reason::runtime_rounding: return "runtime_rounding";
    case Reason::limit: return "limit";
    case Reason::error: break;
  }
  return "error";
}

const char* word_for(Assumption::Kind kind) {
  switch (kind) {
    case Assumption::Kind::range: return "range";
    case Assumption::Kind::given: return "given";
    case Assumption::Kind::exact_float: return "exact_float";
    case Assumption::Kind::declaration: return "declaration";
    case Assumption::Kind::stored: return "stored";
    case Assumption::Kind::open_slice: return "open_slice";
    case Assumption::Kind::default_value: return "default_value";
    case Assumption::Kind::input_value: return "input_value";
    case Assumption::Kind::guess: break;
  }
  return "guess";
}

const char* word_for(Leftover::Kind kind) {
  switch (kind) {
    case Leftover::Kind::symbols: return "symbols";
    case Leftover::Kind::tensor: return "tensor";
    case Leftover::Kind::branch: return "branch";
    case Leftover::Kind::contents: return "contents";
    case Leftover::Kind::unknown: return "unknown";
    case Leftover::Kind::call: return "call";
    case Leftover::Kind::not_inlined: return "not_inlined";
    case Leftover::Kind::other: break;
  }
  return "other";
}

const char* word_for(FoldNote::Kind kind) {
  switch (kind) {
    case FoldNote::Kind::condition: return "condition";
    case FoldNote::Kind::assumption: return "assumption";
    case FoldNote::Kind::guess: return "guess";
    case FoldNote::Kind::pin: return "pin";
    case FoldNote::Kind::unfinished: break;
  }
  return "unfinished";
}

const char* word_for(Derivation::Kind kind) {
  switch (kind) {
    case Derivation::Kind::element: return "element";
    case Derivation::Kind::opaque: return "opaque";
    case Derivation::Kind::pinned: return "pinned";
    case Derivation::Kind::dim: break;
  }
  return "dim";
}

}  // namespace symshape
