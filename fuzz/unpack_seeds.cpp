// unpack-seeds text|binary FOLDER: writes each line of standard input, which is a model, to a file of its own.
#include <fstream>
#include <iostream>

#include "symshape/text_format.hpp"

int main(int count, char** words) {
  if (count != 3) return 2;
  const bool is_binary = std::string_view(words[1]) == "binary";
  size_t number = 0;
  for (std::string line; std::getline(std::cin, line);) {
    const symshape::Result<symshape::Bytes> bytes = symshape::read_text_model(line += '\n');
    std::ofstream file(std::string(words[2]) + "/seed-" + std::to_string(++number), std::ios::binary);
    if (bytes && file << (is_binary ? bytes->view() : line)) continue;
    std::cerr << "seed " << number << " was not written. " << bytes.status().message() << '\n';
    return 1;
  }
}
