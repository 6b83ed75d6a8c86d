// The shapes of matrix products, for the operators that fuse or quantise them.
#pragma once

#include "context/context.hpp"

namespace symshape::detail {

/// As NumPy's matmul: leading axes broadcast, and a vector loses the axis that it is given.
Dims matrix_product(Context& op, const Dims& a, const Dims& b);

/// From the attributes transA and transB. The bias may be absent.
Dims general_product(Context& op, const Input& a, const Input& b, const Input& bias);

}  // namespace symshape::detail
