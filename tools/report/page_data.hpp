// What the page's script reads. page/data.d.ts has the layout.
#pragma once

#include "json.hpp"
#include "page.hpp"
#include "symshape/cost.hpp"

namespace symshape::report {

struct PageSubject {
  const Model& model;
  const Inference& inference;
  const PageOptions& options;
  const Evaluator& evaluator;
  const Footprint& footprint;
  const Plan& plan;
  const Cost& cost;  ///< It may be of the model with its functions inlined.
  int64_t parameter_count;
};

void write_page_data(Json& json, const PageSubject& subject);

}  // namespace symshape::report
