// The input's bytes choose formulas and facts. Values must be kept, proofs right, and printing must read back.
#include "../tests/lib/algebra_trial.hpp"
#include "harnesses.hpp"

namespace symshape::fuzz {
namespace {

class ByteChoices : public reference::Choices {
 public:
  explicit ByteChoices(std::string_view bytes) : bytes_(bytes) {}
  uint32_t below(uint32_t count) override {
    return used_ < bytes_.size() ? static_cast<uint8_t>(bytes_[used_++]) % count : 0;
  }

 private:
  std::string_view bytes_;
  size_t used_ = 0;
};

}  // namespace

std::string try_algebra(std::string_view input) {
  ByteChoices choices(input);
  return reference::run_algebra_trial(choices).fault;
}

}  // namespace symshape::fuzz
