#include "infer/support.hpp"

using namespace symshape;
using namespace symshape::test;

namespace {

Inferred with_imports(const std::string& imports, const std::string& rest) {
  return Inferred("<ir_version: 8, opset_import: [" + imports + "]> g (float[n] x) => (y) " + rest);
}

}  // namespace

TEST_CASE("of several imports of a domain the last counts, with one warning") {
  const std::string old_form = "{ y = Unsqueeze<axes = [0]>(x) }";
  const Inferred model = with_imports(R"("" : 999, "" : 17, "ai.onnx" : 11)", old_form);
  CHECK(model["y"] == "float[1, n]");
  CHECK(model.warnings() == "the model imports ai.onnx at several versions; the last, opset 11, was used");
  CHECK(with_imports(R"("" : 11, "ai.onnx" : 11)", old_form).warnings() == "");

  const Inferred called = with_imports(
      R"("" : 17, "local" : 1)",
      R"({ y = local.F(x) } <domain: "local", opset_import: ["" : 17, "" : 11]> F (x) => (y) )" + old_form);
  CHECK(called["y"] == "float[1, n]");
  CHECK(called.warnings() == "function 'F' imports ai.onnx at several versions; the last, opset 11, was used");
}

TEST_CASE("a domain that has rules and no import gets one warning") {
  const Inferred model = with_imports(R"("vendor" : 1)", "{ a = Relu(x)  y = Neg(a) }");
  CHECK(model["y"] == "float[n]");
  REQUIRE(model.inference().diagnostics().size() == 1);
  CHECK(model.inference().diagnostics()[0].kind == Diagnostic::Kind::opset);
  CHECK(model.warnings().starts_with("the model imports no opset of ai.onnx; the rules of opset "));
  CHECK(with_imports(R"("" : 17)", "{ y = vendor.Op(x) }").warnings() == "");
}

TEST_CASE("a function's import may be too new") {
  const Inferred model =
      with_imports(R"("" : 17, "local" : 1)",
                   R"({ y = local.F(x) } <domain: "local", opset_import: ["" : 999]> F (x) => (y) { y = Neg(x) })");
  CHECK(model.warnings().starts_with("opset 999 of ai.onnx is newer than this release"));
}
