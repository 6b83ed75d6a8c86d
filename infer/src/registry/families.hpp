// The families of rules, each defined in the file of its name.
#pragma once

#include "registry/family.hpp"

namespace symshape::detail {

extern const Family creation_rules;
extern const Family elementwise_rules;
extern const Family windows_rules;
extern const Family matrices_rules;
extern const Family normalization_rules;
extern const Family attention_rules;
extern const Family signal_rules;
extern const Family indexing_rules;
extern const Family selection_rules;
extern const Family resizing_rules;
extern const Family reduction_rules;
extern const Family reshaping_rules;
extern const Family slicing_rules;
extern const Family branching_rules;
extern const Family looping_rules;
extern const Family containers_rules;
extern const Family sequence_map_rules;
extern const Family flex_attention_rules;
extern const Family training_rules;

// Left out with SYMSHAPE_NO_ML.
extern const Family ml_rules;

// Left out with SYMSHAPE_NO_MICROSOFT. An array has a family for each domain.
extern const Family microsoft_attention_rules;
extern const Family microsoft_fused_rules;
extern const Family microsoft_other_rules;
extern const Family runtime_addition_rules;  // in microsoft/other.cpp
extern const Family decoder_layer_rules;
extern const Family selected_attention_rules;
extern const Family blocked_layout_rules;
extern const Family channels_last_rules;
extern const Family extension_rules[2];
extern const Family tensorrt_rules[5];

// Left out with SYMSHAPE_NO_ATEN.
extern const Family aten_rules;

}  // namespace symshape::detail
