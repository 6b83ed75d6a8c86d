#include "registry/families.hpp"

namespace symshape::detail {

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
