// What a fuzzing engine calls. The build defines HARNESS.
#include <cstdio>
#include <cstdlib>

#include "harnesses.hpp"

extern "C" int LLVMFuzzerInitialize(int*, char***) {
  return std::atexit([] {
    const symshape::fuzz::Tally& tally = symshape::fuzz::process_tally();
    if (tally.trials > 0) std::fputs(text_of(tally).c_str(), stderr);
  });
}

extern "C" int LLVMFuzzerTestOneInput(const uint8_t* data, size_t size) {
  const std::string fault = symshape::fuzz::HARNESS({reinterpret_cast<const char*>(data), size});
  if (fault.empty()) return 0;
  std::fprintf(stderr, "FAULT: %s\n", fault.c_str());
  std::abort();
}
