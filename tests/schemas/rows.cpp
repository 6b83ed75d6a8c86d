// Prints the registry's rows as the engine parses them, one JSON line each, for compare.py.
#include <cstdio>
#include <string>

#include "registry/family.hpp"
#include "registry/signature.hpp"

namespace {

using namespace symshape;
using namespace symshape::detail;

std::string quoted(std::string_view text) { return '"' + std::string(text) + '"'; }

std::string arity(const Parameters& parameters) {
  std::string options;
  for (const Parameters::Item& item : parameters.items) {
    const bool repeats = &item == &parameters.items.back() && parameters.most == SIZE_MAX;
    options += (options.empty() ? "" : ", ") + quoted(repeats ? "variadic" : item.optional ? "optional" : "single");
  }
  return R"({"fewest": )" + std::to_string(parameters.fewest) + R"(, "options": [)" + options + "]}";
}

std::string attributes(const Signature& signature) {
  std::string all;
  for (const AttributeParameter& attribute : signature.attributes) {
    const std::string fallback = !attribute.has_default                    ? "null"
                                 : attribute.kind == AttributeKind::string ? quoted(attribute.default_string)
                                                                           : std::to_string(attribute.default_integer);
    all += (all.empty() ? "" : ", ") + quoted(attribute.name) + ": [" + quoted(name_of(attribute.kind)) + ", " +
           fallback + "]";
  }
  return "{" + all + "}";
}

}  // namespace

int main() {
  Arena arena;
  for (const Family* family : families()) {
    for (size_t i = 0; i < family->size(); ++i) {
      const Row row = family->row(i);
      const Signature& signature = *parse_signature(arena, row);
      const std::string line = R"({"domain": )" + quoted(family->domain) + R"(, "op": )" + quoted(row.op) +
                               R"(, "first": )" + std::to_string(row.first_opset) + R"(, "last": )" +
                               std::to_string(row.last_opset) + R"(, "inputs": )" + arity(signature.inputs) +
                               R"(, "outputs": )" + arity(signature.outputs) + R"(, "attributes": )" +
                               attributes(signature) + "}";
      std::puts(line.c_str());
    }
  }
}
