// Writes C that checks a request's sizes and gives shapes and offsets, without this library.
#pragma once

#include <string_view>

#include "symshape/plan.hpp"
#include "symshape/sink.hpp"

namespace symshape {

struct GenerateOptions {
  PlanOptions plan = {};
  /// Starts each name in the header; in capitals for constants. Letters, digits and underscores, from a letter on.
  std::string_view prefix = "model";
};

/// Writes one freestanding C99 header. Plan::unsized_values() get no room in it; with ranges, which ask for a proven
/// arena, they give Code::rejected. It also fails as Plan::create() does. The sink gets nothing on such a failure.
SYMSHAPE_API Status generate_header(const Inference& inference, const GenerateOptions& options, const Sink& sink);

}  // namespace symshape
