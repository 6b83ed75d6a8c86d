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

/// Writes one freestanding C99 header. It fails as Plan::create() does, and with Code::rejected if a value that needs
/// room has no bound on its size. The sink gets nothing on such a failure.
SYMSHAPE_API Status generate_header(const Inference& inference, const GenerateOptions& options, const Sink& sink);

}  // namespace symshape
