// The types that a model declares for its outputs and inner values. They are often stale, so they are not trusted.
#pragma once

#include "context/context.hpp"
#include "engine/engine.hpp"

namespace symshape::detail {

/// Stands in for the rule of an unknown operator: its outputs take their declared types, or a guess, or stay unknown.
void use_declarations(Context& op);

/// An input's dim may be named like a formula, as in `past + seq`. Elsewhere that text could mean either.
enum class Reading : uint8_t { no_sizes, names_first, formulas_first };

/// Reads declarations while the facts stay the same. Many share a formula, which is parsed once.
class DeclarationReader {
 public:
  explicit DeclarationReader(Engine& engine) : engine_(engine), formulas_(engine.arena) {}

  const TypeNode& type_of(const TypeRecord* record, Reading reading);
  /// Unknown unless it is a size, or a formula over the inputs' symbols.
  Expr size_of(const DimRecord& dim, Reading reading);

 private:
  Engine& engine_;
  NameTable formulas_;
};

}  // namespace symshape::detail
