// One self-contained HTML page about a model. docs/report.md describes it.
#pragma once

#include <span>
#include <string_view>

#include "symshape/inference.hpp"
#include "symshape/plan.hpp"

namespace symshape::report {

struct PageOptions {
  /// The main graph's name if empty.
  std::string_view title = {};
  /// Where the sliders start, and their ends. The symbols stay free, and names that are none of them are passed over.
  std::span<const SymbolSize> sizes = {};
  std::span<const SymbolRange> ranges = {};
  /// Of the arena.
  int64_t alignment = PlanOptions().alignment;
  Sharing sharing = Sharing::none;
  /// Those that the inference was made with. The work inside the model's functions is counted under them.
  Options inference_options = {};
};

/// It fails if Inference::status() does, as Plan::create() does, and if the sink stops. It may throw std::bad_alloc.
Status write_page(const Model& model, const Inference& inference, const PageOptions& options, const Sink& sink);

}  // namespace symshape::report
