#include "symshape/detail/text.hpp"

namespace symshape::detail {

void Decimal::write(uint64_t magnitude, bool negative) {
  do {
    digits_[--start_] = static_cast<char>('0' + magnitude % 10);
    magnitude /= 10;
  } while (magnitude != 0);
  if (negative) digits_[--start_] = '-';
}

Text& Text::operator<<(std::string_view part) {
  characters_.append(part);
  return *this;
}

}  // namespace symshape::detail
