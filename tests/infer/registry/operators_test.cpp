#include "symshape/operators.hpp"

#include <cstdlib>
#include <fstream>
#include <iterator>

#include "infer/support.hpp"
#include "registry/family.hpp"
#include "registry/signature.hpp"
#include "symshape/detail/data_type_names.hpp"

using namespace symshape;
using namespace symshape::detail;

namespace {

template <typename Visit>
void each_row(Visit visit) {
  for (const Family* family : families()) {
    for (size_t i = 0; i < family->size(); ++i) visit(family->domain, family->row(i));
  }
}

std::string operator_tables() {
  std::string text;
  OperatorInfo last{"none", ""};
  for (auto op = next_operator(); op; last = *op, op = next_operator(*op)) {
    if (op->domain != last.domain) {
      text += text.empty() ? "" : " |\n";
      text += "\n### " + std::string(op->domain.empty() ? "ai.onnx" : op->domain) +
              "\n\n| Operator | Opsets |\n| --- | --- |\n| ";
    } else {
      text += op->name == last.name ? ", " : " |\n| ";
    }
    if (op->domain != last.domain || op->name != last.name) text += std::string(op->name) + " | ";
    text += std::to_string(op->first_opset);
    if (op->last_opset != op->first_opset) {
      text += op->last_opset == every_later_opset ? "+" : "-" + std::to_string(op->last_opset);
    }
    text += op->checked_by_execution ? "" : " †";
  }
  return text + " |\n";
}

[[maybe_unused]] std::string names_as_source() {
  constexpr size_t width = 110;
  std::string text;
  size_t line_start = 0;
  OperatorInfo last{"none", ""};
  for (auto op = next_operator(); op; last = *op, op = next_operator(*op)) {
    if (op->domain == last.domain && op->name == last.name) continue;
    if (op->domain != last.domain) {
      text += (text.empty() ? "    {\"" : "\"},\n    {\"") + std::string(op->domain) + "\",\n";
    } else if (text.size() - line_start + op->name.size() > width) {
      text += "\"\n";
    }
    if (text.back() == '\n') {
      line_start = text.size();
      text += "     \"";
    }
    text += std::string(op->name) + " ";
  }
  return text + "\"},\n};\n// clang-format on\n\n}  // namespace symshape::detail\n";
}

[[maybe_unused]] void check_generated(const char* path, std::string_view marker, std::string (*generate)()) {
  std::ifstream file(path);
  const std::string page(std::istreambuf_iterator<char>(file), {});
  const size_t start = page.find(marker);
  REQUIRE(start != std::string::npos);
  const std::string expected = page.substr(0, start + marker.size()) + generate();
  if (std::getenv("SYMSHAPE_UPDATE_DOCS")) {
    CHECK((std::ofstream(path) << expected).good());
  } else {
    CHECK_MESSAGE((page == expected), std::string(path), " is out of date");
  }
}

}  // namespace

TEST_CASE("a choice names operators with their domains") {
  CHECK(is_among("Conv,Relu", "", "Relu"));
  CHECK(is_among(R"("\"Conv, ai.onnx::Relu\"")", "", "Relu"));
  CHECK(!is_among("Conv,LeakyRelu", "", "Relu"));
  CHECK(!is_among("Conv", "", "ConvTranspose"));
  CHECK(!is_among("Attention", "com.microsoft", "Attention"));
  CHECK(!is_among("com.microsoft::Attention", "", "Attention"));
  CHECK(is_among("com.microsoft::Attention", "com.microsoft", "Attention"));
  CHECK(!is_among("none", "", "Relu"));
  CHECK(is_among(R"("")", "", "Relu"));
}

TEST_CASE("no two rows serve one operator at one opset") {
  each_row([](std::string_view domain, const Row& row) {
    int overlapping = 0;
    each_row([&](std::string_view other_domain, const Row& other) {
      overlapping += other.op == row.op && other_domain == domain && other.first_opset <= row.last_opset &&
                     row.first_opset <= other.last_opset;
    });
    CHECK_MESSAGE(overlapping == 1, std::string(row.op));
  });
}

TEST_CASE("every row names real attribute kinds and element types") {
  Arena arena;
  each_row([&](std::string_view, const Row& row) {
    INFO(std::string(row.op));
    const Signature& signature = *parse_signature(arena, row);
    for (const AttributeParameter& attribute : signature.attributes) CHECK(attribute.kind != AttributeKind::unknown);
    CHECK(!signature.outputs.items.empty());
    for (const Parameters::Item& output : signature.outputs.items) {
      for (std::string_view choices = output.text; !choices.empty();) {
        const std::string_view choice = take_until(choices, '|');
        if (choice.starts_with('@')) {
          CHECK(signature.attribute(choice.substr(1)));
        } else if (choice.starts_with('$')) {
          CHECK(std::cmp_less(parse_integer(choice.substr(1)).value_or(0), signature.inputs.most));
        } else {
          CHECK((choice == "_" || data_type_named(choice) != DataType::unknown));
        }
      }
    }
  });
}

#if !defined(SYMSHAPE_NO_MICROSOFT) && !defined(SYMSHAPE_NO_ATEN) && !defined(SYMSHAPE_NO_ML)
TEST_CASE("docs/operators.md and operator_names.hpp list the registry; SYMSHAPE_UPDATE_DOCS=1 rewrites them") {
  check_generated("docs/operators.md", "<!-- The rest is generated from the registry. -->\n", operator_tables);
  check_generated("infer/src/registry/operator_names.hpp", "operator_names[] = {\n", names_as_source);
}
#endif
