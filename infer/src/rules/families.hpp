// The families of rules, each defined in the file of its name.
#pragma once

#include "row.hpp"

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

}  // namespace symshape::detail
