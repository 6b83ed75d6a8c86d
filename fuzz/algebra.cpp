// The input's bytes choose formulas and facts. Values must be kept, proofs right, and printing must read back.
#include <cstdio>
#include <cstdlib>
#include <span>

#include "../tests/lib/algebra_trial.hpp"

namespace {

class ByteChoices : public symshape::reference::Choices {
 public:
  explicit ByteChoices(std::span<const uint8_t> bytes) : bytes_(bytes) {}
  uint32_t below(uint32_t count) override { return used_ < bytes_.size() ? bytes_[used_++] % count : 0; }

 private:
  std::span<const uint8_t> bytes_;
  size_t used_ = 0;
};

}  // namespace

extern "C" int LLVMFuzzerTestOneInput(const uint8_t* data, size_t size) {
  ByteChoices choices({data, size});
  const std::string fault = symshape::reference::run_algebra_trial(choices).fault;
  if (fault.empty()) return 0;
  std::fprintf(stderr, "%s\n", fault.c_str());
  std::abort();
}
