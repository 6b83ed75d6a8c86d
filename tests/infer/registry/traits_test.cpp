#include "registry/traits.hpp"

#include "infer/support.hpp"
#include "registry/registry.hpp"

namespace symshape::test {
namespace {

TEST_CASE("each entry of traits names an operator that has a rule, and an input that it has") {
  detail::Arena arena;
  detail::Registry registry(arena, nullptr);
  size_t count = 0;
  for (const detail::Family* family : detail::families()) {
    for (const detail::OperatorTraits& traits : detail::traits_in(family->domain)) {
      INFO(std::string(traits.op));
      const detail::Signature* signature = registry.find(family->domain, traits.op, detail::latest);
      REQUIRE(signature);
      if (traits.axes >= detail::AxisFlow::convolution) CHECK(traits.weights < signature->inputs.fewest);
      ++count;
    }
  }
  CHECK(count > 0);
}

}  // namespace
}  // namespace symshape::test
