#pragma once

namespace symshape::detail {

class Engine;

/// Warns wherever the opset whose rules were used is not plainly the one that the model names.
void warn_of_imports(Engine& engine);

}  // namespace symshape::detail
