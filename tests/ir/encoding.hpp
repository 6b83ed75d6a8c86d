// Runs the encoder into a string.
#pragma once

#include <string>
#include <vector>

#include "symshape/detail/encoder.hpp"

namespace symshape::test {

inline constexpr detail::DimRecord n_by_4_dims[] = {{-1, "n"}, {4, ""}};
inline constexpr detail::TypeRecord float_n_by_4{TypeKind::tensor, true, DataType::float32, n_by_4_dims, nullptr};

inline Sink sink_into(std::string& text) {
  const auto append = [](void* user, const void* bytes, size_t size) {
    static_cast<std::string*>(user)->append(static_cast<const char*>(bytes), size);
    return true;
  };
  return {append, &text};
}

/// Gives every value one type.
inline Status encode_all_as(const Model& model, const detail::TypeRecord& type, const Sink& sink,
                            const Memory& memory = {}) {
  const std::vector<uint32_t> type_of_value(model.value_count(), 0);
  detail::Arena scratch(memory);
  return detail::encode(model.data(), {{&type, 1}, type_of_value, {}}, scratch, sink);
}

}  // namespace symshape::test
