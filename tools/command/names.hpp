// Finds the names that a user means.
#pragma once

#include <string>
#include <string_view>

#include "symshape/model.hpp"

namespace symshape::command {

/// A pattern with `*` or `?` must match the whole name; any other, a part of it.
bool matches(std::string_view pattern, std::string_view name);

/// Finds what a misspelt name may have meant.
class NearNames {
 public:
  explicit NearNames(std::string_view wanted) : wanted_(wanted) {}

  void consider(std::string_view name);
  /// "; did you mean 'batch'?", or empty.
  std::string suggestion() const;

 private:
  std::string_view wanted_;
  std::string_view nearest_;
  size_t distance_ = SIZE_MAX;
};

/// NearNames::suggestion() among the model's values.
std::string suggest_value(const Model& model, std::string_view name);

}  // namespace symshape::command
