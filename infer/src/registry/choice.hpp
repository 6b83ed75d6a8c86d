// The operators that a build names in SYMSHAPE_OPERATORS, such as `Conv,Relu,com.microsoft::FusedConv`.
#pragma once

#include "registry/row.hpp"
#include "symshape/detail/strings.hpp"

namespace symshape::detail {

#ifdef SYMSHAPE_OPERATORS
#define SYMSHAPE_QUOTED(...) #__VA_ARGS__
#define SYMSHAPE_EXPANDED_AND_QUOTED(...) SYMSHAPE_QUOTED(__VA_ARGS__)
inline constexpr std::string_view given_choice = SYMSHAPE_EXPANDED_AND_QUOTED(SYMSHAPE_OPERATORS);
#else
inline constexpr std::string_view given_choice;
#endif

/// Removes the next name from a list, which may be in quotes. Empty at the end.
constexpr std::string_view take_listed_name(std::string_view& list) {
  const auto separates = [](char c) { return c == ',' || c == ' ' || c == '"' || c == '\\'; };
  while (!list.empty() && separates(list.front())) list.remove_prefix(1);
  size_t size = 0;
  while (size < list.size() && !separates(list[size])) ++size;
  const std::string_view name = slice(list, 0, size);
  list.remove_prefix(size);
  return name;
}

/// The name of an operator, as a choice spells it.
struct ChosenName {
  std::string_view domain;
  std::string_view op;

  constexpr explicit ChosenName(std::string_view text) : op(text) {
    for (size_t i = 0; i < text.size(); ++i) {
      if (slice(text, i, 2) != "::") continue;
      domain = slice(text, 0, i) == "ai.onnx" ? onnx_domain : slice(text, 0, i);
      op = slice(text, i + 2);
    }
  }
};

/// A list without a name chooses every operator.
constexpr bool names_any(std::string_view choice) { return !take_listed_name(choice).empty(); }

constexpr bool is_among(std::string_view choice, std::string_view domain, std::string_view op) {
  if (!names_any(choice)) return true;
  for (std::string_view text; text = take_listed_name(choice), !text.empty();) {
    if (slice(text, text.size() - op.size()) != op) continue;  // most end here, which spares the compiler's time
    const ChosenName name(text);
    if (name.domain == domain && name.op == op) return true;
  }
  return false;
}

inline constexpr bool chooses_operators = names_any(given_choice);

/// Runtimes prefer their kernel to a model's function in the standard domain. A build that leaves operators out cannot
/// tell whether there is such a kernel, so it takes no node there for a call.
constexpr bool may_hide_a_kernel(std::string_view function_domain) {
  return chooses_operators && function_domain == onnx_domain;
}

}  // namespace symshape::detail
