// For each line "OP OPSET NAME...", prints the defaults of a node without attributes as a JSON line, for defaults.py.
#include <iomanip>
#include <iostream>
#include <sstream>
#include <string>

#include "symshape/attributes.hpp"
#include "symshape/text_format.hpp"

namespace {

using namespace symshape;

void list_items(Node node, const std::string& name, std::ostream& out) {
  out << std::showpoint << std::setprecision(17);
  for (size_t i = 0; const auto item = integer_attribute(node, name, i); ++i) out << ", " << *item;
  for (size_t i = 0; const auto item = real_attribute(node, name, i); ++i) out << ", " << *item;
  for (size_t i = 0; const auto item = string_attribute(node, name, i); ++i) out << ", " << std::quoted(*item);
}

}  // namespace

int main() {
  for (std::string line; std::getline(std::cin, line);) {
    std::istringstream words(line);
    std::string op;
    std::string opset;
    words >> op >> opset;
    std::string text = R"(<ir_version: 8, opset_import: ["": )";
    const Result<Bytes> bytes = read_text_model(text.append(opset).append("]> g () => (y) { y = ").append(op) + "() }");
    const Result<Model> model = bytes ? Model::load(bytes->view()) : bytes.status();
    if (!model) return 1;
    std::cout << '[';
    const char* separator = "";
    for (std::string name; words >> name; separator = ", ") {
      std::cout << separator << '[' << std::quoted(name);
      list_items(model->graph().nodes()[0], name, std::cout);
      std::cout << ']';
    }
    std::cout << "]\n";
  }
}
