#pragma once

#include "c_api/bridge.hpp"
#include "symshape/fold.hpp"

struct symshape_folding {
  symshape::Allocator allocator;
  symshape::Folding folding;
  const symshape::detail::ModelData& source;
  symshape::detail::c_api::Borrowed<symshape_inference> inference;
};
