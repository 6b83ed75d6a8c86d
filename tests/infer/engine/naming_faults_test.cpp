#include "infer/semantics.hpp"

using namespace symshape;
using namespace symshape::test;

TEST_CASE("the last Constant of a name holds for every use") {
  const std::string one = " c = Constant<value = int64[1] {1}>() ";
  const std::string two = " c = Constant<value = int64[1] {2}>() ";
  const std::string use = " y = ConstantOfShape(c) ";
  for (const std::string& nodes : {one + two + use, one + use + two, use + one + one + two}) {
    check_only_runtime(17, "float[n] x", nodes, "float[2]", "a Constant defines 'c' again");
  }
  check_only_runtime(17, "float[n] x | int64[1] c = {3}", use + two, "float[2]", "a Constant defines 'c' again");
  check_only_runtime(17, "int64[1] c = {3}", two + use, "float[2]", "a Constant defines 'c' again");

  const std::string written = graph_of(17, "float[n] x", one + use + two).written();
  CHECK(Inferred(written).model().node_count() == 3);
  CHECK(Inferred(written).written() == written);
}

TEST_CASE("an initializer without a name is ignored") {
  check_only_runtime(17, "float[n] x | float[1] = {0}", "y = Relu(x)", "float[n]", "has no name");
}
