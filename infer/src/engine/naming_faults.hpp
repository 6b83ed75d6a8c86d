#pragma once

namespace symshape::detail {

class Engine;

/// Under Semantics::specification, makes errors of the names that the decoder let pass because ONNX Runtime does.
void report_naming_faults(Engine& engine);

}  // namespace symshape::detail
