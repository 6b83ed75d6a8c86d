// The parts that the JSON reports share. docs/json.md describes them.
#pragma once

#include "json.hpp"
#include "symshape/inference.hpp"

namespace symshape::command {

/// An object, or null.
void write_node(Json& json, Node node);
/// A number, a string, or null.
void write_formula(Json& json, Expr formula);
/// An object with a member for each.
void write_sizes(Json& json, std::span<const SymbolSize> sizes);

// These write members of the current object.
void write_cause(Json& json, const Inference& inference, const Unknown* cause);
void write_value(Json& json, const Inference& inference, Value value);
void write_requirement(Json& json, const Requirement& requirement);
void write_unknown(Json& json, const Inference& inference, const Unknown& unknown);
/// "symbols", "requirements" and "assumptions".
void write_conditions(Json& json, const Inference& inference);
/// "unknowns".
void write_unknowns(Json& json, const Inference& inference);

}  // namespace symshape::command
