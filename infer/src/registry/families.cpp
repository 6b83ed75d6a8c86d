#include "registry/families.hpp"

#include "registry/operator_names.hpp"

namespace symshape::detail {
namespace {

consteval bool is_operator_name(std::string_view text) {
  const ChosenName name(text);
  for (const DomainNames& known : operator_names) {
    for (std::string_view rest = known.domain == name.domain ? known.names : ""; !rest.empty();) {
      if (take_listed_name(rest) == name.op) return true;
    }
  }
  return false;
}

// As a template's argument, it shows in the compiler's message.
struct MisspeltName {
  char text[64] = {};
};

consteval MisspeltName first_misspelt_name(std::string_view choice) {
  MisspeltName misspelt;
  std::string_view name = take_listed_name(choice);
  while (!name.empty() && (name == "none" || is_operator_name(name))) name = take_listed_name(choice);
  for (size_t i = 0; i < name.size() && i + 1 < sizeof misspelt.text; ++i) misspelt.text[i] = name[i];
  return misspelt;
}

template <MisspeltName name>
struct CheckOfChoice {
  static_assert(name.text[0] == 0, "SYMSHAPE_OPERATORS names an operator that has no rule; see `symshape ops`");
};

template struct CheckOfChoice<first_misspelt_name(given_choice)>;

}  // namespace

std::span<const Family* const> families() {
  // clang-format off
  static constexpr const Family* all[] = {
      &creation_rules,
      &elementwise_rules,
      &reshaping_rules,
      &slicing_rules,
      &windows_rules,
      &matrices_rules,
      &normalization_rules,
      &attention_rules,
      &signal_rules,
      &indexing_rules,
      &selection_rules,
      &resizing_rules,
      &reduction_rules,
      &branching_rules,
      &looping_rules,
      &containers_rules,
      &sequence_map_rules,
      &flex_attention_rules,
      &training_rules,
#ifndef SYMSHAPE_NO_ML
      &ml_rules,
#endif
#ifndef SYMSHAPE_NO_MICROSOFT
      &microsoft_attention_rules,
      &microsoft_fused_rules,
      &microsoft_other_rules,
      &runtime_addition_rules,
      &decoder_layer_rules,
      &selected_attention_rules,
      &blocked_layout_rules,
      &channels_last_rules,
      &extension_rules[0], &extension_rules[1],
      &tensorrt_rules[0], &tensorrt_rules[1], &tensorrt_rules[2], &tensorrt_rules[3], &tensorrt_rules[4],
#endif
#ifndef SYMSHAPE_NO_ATEN
      &aten_rules,
#endif
  };
  // clang-format on
  return all;
}

}  // namespace symshape::detail
