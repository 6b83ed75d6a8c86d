// Declared::trust: what a model declares fills the gaps that inference leaves.
#pragma once

#include "engine/declarations.hpp"

namespace symshape::detail {

/// Serves one run of one graph. Within it, equal declared names are equal sizes.
class GapFiller {
 public:
  explicit GapFiller(Engine& engine) : engine_(engine) {}

  /// Once the node's outputs are inferred.
  void fill_outputs(NodeId node);

 private:
  const TypeNode* filled(const TypeNode* type, const TypeRecord* declared, bool in_container);
  Expr filled(Expr dim, const DimRecord& declared, bool in_container);

  Engine& engine_;
  DeclarationReader reader_{engine_};
  NameTable sizes_{engine_.arena};  // of the declared names that no input has
  Origin origin_;                   // of the current value's gaps
  bool has_trusted_ = false;        // for the current value
};

/// What a dim's name such as `past + seq` reads as. Unknown unless it is a formula over some of the other names.
Expr formula_in_name(Algebra& algebra, std::string_view name, const NameTable& names);

}  // namespace symshape::detail
