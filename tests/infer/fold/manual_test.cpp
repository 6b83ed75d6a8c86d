// Runs the programs in docs/folding.md.
#include <cstdio>
#include <fstream>

#include "infer/c_api/session.hpp"
#include "symshape/fold.hpp"

namespace symshape::test {
namespace {

// clang-format off
symshape::Status write_static(const symshape::Model& model, const symshape::Sink& sink) {
  const symshape::SymbolSize sizes[] = {{"batch", 1}, {"seq", 4}};
  const auto folding = symshape::fold(model, {.sizes = sizes}, {.inline_functions = true});
  if (!folding) return folding.status();
  for (const symshape::Leftover& left : folding->leftovers()) std::puts(left.text.data());
  if (folding->count_remaining("", "Shape") > 0) return {symshape::Code::rejected, {"a Shape remains"}};
  return folding->write(sink);
}

// NOLINTBEGIN(modernize-use-nullptr): this one is C
symshape_status write_folded(const symshape_model* model, bool (*write)(void*, const void*, size_t), void* user) {
  symshape_folding* folding;
  symshape_status status = symshape_fold(model, NULL, NULL, &folding, NULL);
  if (status == SYMSHAPE_OK) status = symshape_folding_write(folding, write, user, NULL);
  symshape_folding_free(folding);
  return status;
}
// NOLINTEND(modernize-use-nullptr)
// clang-format on

std::string contents_of_file(const char* path) {
  std::ifstream file(path);
  return {std::istreambuf_iterator<char>(file), {}};
}

TEST_CASE("the manual's programs fold its example") {
  const std::string page = contents_of_file("docs/folding.md");
  const std::string source = contents_of_file("tests/infer/fold/manual_test.cpp");
  for (const std::string_view fence : {"```cpp\n", "```c\n"}) {
    REQUIRE(page.find(fence) != page.npos);
    const size_t start = page.find(fence) + fence.size();
    CHECK(contains(source, page.substr(start, page.find("```", start) - start)));
  }

  const auto append = [](void* user, const void* piece, size_t size) {
    static_cast<std::string*>(user)->append(static_cast<const char*>(piece), size);
    return true;
  };
  Session session(std::string(read_text_model(contents_of_file("examples/heads.onnxtxt"))->view()));
  REQUIRE(session.load() == SYMSHAPE_OK);
  std::string dynamic;
  REQUIRE(write_folded(session.model, append, &dynamic) == SYMSHAPE_OK);
  CHECK(Model::load(dynamic)->node_count() == 5);
  std::string fixed;
  REQUIRE(write_static(*Model::load(session.bytes), {append, &fixed}).ok());
  CHECK(Inferred(fixed)["mask"] == "float[1, 4]");
}

}  // namespace
}  // namespace symshape::test
