#include "symshape/detail/records.hpp"
#include "symshape/detail/text.hpp"

namespace symshape {

NodeDescription Node::description() const {
  NodeDescription result;
  const auto write = [&](std::initializer_list<std::string_view> parts) {
    for (const std::string_view part : parts) {
      for (const char character : detail::abridged(part)) result.text_[result.size_++] = character;
    }
    return result;
  };
  if (!name().empty()) return write({"node '", name(), "'"});
  for (const Value output : outputs()) {
    if (output) return write({"the node of '", output.name(), "'"});
  }
  return *this ? write({"node ", detail::Decimal(index())}) : write({"no node"});
}

}  // namespace symshape
