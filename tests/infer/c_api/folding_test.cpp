// Folding in C.
#include <filesystem>
#include <fstream>
#include <random>

#include "failing_allocator.hpp"
#include "infer/c_api/session.hpp"

namespace symshape::test {
namespace {

constexpr std::string_view foldable = R"((float[n, w] x) => (y, zeros, count) <int64[2] twos = {-1, 2}> {
    s = Shape (x)
    unused = Reshape (x, twos)
    same = Reshape (x, s)
    y = Relu (same)
    zeros = ConstantOfShape (s)
    found = NonZero (x)
    count = Size (found) })";

struct FoldSession : Session {
  using Session::Session;
  ~FoldSession() { symshape_folding_free(folding); }

  symshape_status fold(const symshape_options* options = nullptr, const symshape_fold_options* choices = nullptr) {
    symshape_folding_free(folding);
    if (!model) REQUIRE(load() == SYMSHAPE_OK);
    const symshape_status status = symshape_fold(model, options, choices, &folding, &error);
    return status ? status : symshape_get_folding(folding, &info);
  }
  symshape_status write(std::string& out) {
    const auto append = [](void* user, const void* piece, size_t size) {
      static_cast<std::string*>(user)->append(static_cast<const char*>(piece), size);
      return true;
    };
    return symshape_folding_write(folding, append, &out, &error);
  }

  symshape_folding* folding = nullptr;
  symshape_folding_info info = sized<symshape_folding_info>();
};

TEST_CASE("C: a folding tells its counts, its notes and what is left") {
  FoldSession session(binary(foldable));
  REQUIRE(session.fold() == SYMSHAPE_OK);
  CHECK(symshape_folding_status(session.folding, nullptr) == SYMSHAPE_OK);
  CHECK((session.info.nodes_before == 7 && session.info.nodes_after == 5));
  CHECK((session.info.size_nodes_before == 3 && session.info.size_nodes_after == 3));

  auto note = sized<symshape_note_info>();
  REQUIRE(symshape_get_note(session.folding, 0, &note) == SYMSHAPE_OK);
  CHECK((note.kind == SYMSHAPE_NOTE_CONDITION && contains(note.text, "% 2 == 0")));
  CHECK(symshape_get_note(session.folding, session.info.note_count, &note) == refused);

  symshape_id nodes[2];
  size_t count = 0;
  REQUIRE(symshape_count_remaining(session.folding, "", "Size", nodes, 2, &count) == SYMSHAPE_OK);
  CHECK((count == 1 && nodes[1] == SYMSHAPE_NONE));
  auto node = sized<symshape_node_info>();
  REQUIRE(symshape_get_node(session.info.outline, nodes[0], &node) == SYMSHAPE_OK);
  CHECK(text(node.op_type) == "Size");

  size_t index = 0;
  auto leftover = sized<symshape_leftover_info>();
  REQUIRE(symshape_leftover_of(session.folding, nodes[0], &index) == SYMSHAPE_OK);
  REQUIRE(symshape_get_leftover(session.folding, index, &leftover) == SYMSHAPE_OK);
  CHECK((leftover.kind == SYMSHAPE_LEFTOVER_CONTENTS && leftover.first_node == nodes[0] && leftover.node_count == 1));
  auto cause = sized<symshape_finding>();
  REQUIRE(symshape_get_unknown(session.info.inference, leftover.cause, &cause) == SYMSHAPE_OK);
  CHECK(contains(leftover.text, cause.text));
  CHECK(symshape_get_leftover(session.folding, session.info.leftover_count, &leftover) == refused);
  CHECK(symshape_leftover_of(session.folding, 5, &index) == refused);
}

TEST_CASE("C: folding takes the options, and writes a model") {
  FoldSession session(binary(foldable));
  symshape_symbol_size sizes[] = {{"n", 3}, {"w", 4}};
  auto options = sized<symshape_options>();
  options.sizes = sizes;
  options.size_count = 2;
  REQUIRE(session.fold(&options) == SYMSHAPE_OK);
  size_t count = 1;
  CHECK(symshape_count_remaining(session.folding, "", "Shape", nullptr, 0, &count) == SYMSHAPE_OK);
  CHECK(count == 0);
  std::string bytes;
  REQUIRE(session.write(bytes) == SYMSHAPE_OK);
  Session written(bytes);
  REQUIRE(written.infer() == SYMSHAPE_OK);
  CHECK(written["zeros"] == "float[3, 4]");
#ifndef SYMSHAPE_NO_FILES
  const std::string path =
      (std::filesystem::temp_directory_path() / ("symshape-folded-" + std::to_string(std::random_device()()) + ".onnx"))
          .string();
  REQUIRE(symshape_folding_save(session.folding, path.c_str(), nullptr) == SYMSHAPE_OK);
  std::ifstream file(path, std::ios::binary);
  CHECK(std::string(std::istreambuf_iterator<char>(file), {}) == bytes);
  file.close();
  std::filesystem::remove(path);
  CHECK(symshape_folding_save(session.folding, nullptr, nullptr) == refused);
#endif
  sizes[1].size = 5;
  CHECK(session.fold(&options) == SYMSHAPE_CONTRADICTION);
  CHECK(session.folding == nullptr);
}

TEST_CASE("C: folding inlines on request, and refuses wrong arguments") {
  FoldSession session(binary(R"((float[n] x) => (y) { y = local.F (x) }
      <domain: "local", opset_import: ["": 17]> F (a) => (b) { b = Relu (a) })"));
  auto choices = sized<symshape_fold_options>();
  REQUIRE(session.fold(nullptr, &choices) == SYMSHAPE_OK);
  CHECK(session.info.leftover_count == 1);
  choices.inline_functions = true;
  REQUIRE(session.fold(nullptr, &choices) == SYMSHAPE_OK);
  CHECK(session.info.leftover_count == 0);

  const symshape_folding* const foldings[] = {session.folding, nullptr};
  for (const symshape_folding* folding : foldings) {
    CHECK(symshape_get_folding(folding, nullptr) == refused);
    CHECK(symshape_get_note(folding, 0, nullptr) == refused);
    CHECK(symshape_get_leftover(folding, 0, nullptr) == refused);
    CHECK(symshape_leftover_of(folding, 0, nullptr) == refused);
    CHECK(symshape_count_remaining(folding, nullptr, nullptr, nullptr, 0, nullptr) == refused);
    CHECK(symshape_folding_write(folding, nullptr, nullptr, nullptr) == refused);
  }
  CHECK(symshape_folding_status(nullptr, nullptr) == refused);
  CHECK(symshape_fold(session.model, nullptr, nullptr, nullptr, nullptr) == refused);
  choices.struct_size = 0;
  CHECK(session.fold(nullptr, &choices) == refused);
}

TEST_CASE("C: a repair tells its guesses, or its pins") {
  const symshape_input_shape shape = {"x", "n,2,3"};
  auto options = sized<symshape_options>();
  options.input_shapes = &shape;
  options.input_shape_count = 1;
  auto choices = sized<symshape_fold_options>();
  choices.repair = true;
  auto note = sized<symshape_note_info>();
  std::string bytes;

  FoldSession mended(binary("(float[1, 2, 3] x) => (y) <int64[2] s = {1, 6}> { y = Reshape (x, s) }"));
  CHECK(mended.fold(nullptr, &choices) == refused);
  REQUIRE(mended.fold(&options, &choices) == SYMSHAPE_OK);
  CHECK(symshape_folding_status(mended.folding, nullptr) == SYMSHAPE_OK);
  REQUIRE(symshape_get_note(mended.folding, 0, &note) == SYMSHAPE_OK);
  CHECK((note.kind == SYMSHAPE_NOTE_GUESS && contains(note.text, "[1, 6] becomes [n, 6]")));
  REQUIRE(mended.write(bytes) == SYMSHAPE_OK);
  Session written(bytes);
  REQUIRE(written.infer() == SYMSHAPE_OK);
  CHECK(written["y"] == "float[n, 6]");

  FoldSession pinned(binary("(float[1, 2, 3] x) => (y) <int64 first = {0}> { y = Gather (x, first) }"));
  REQUIRE(pinned.fold(&options, &choices) == SYMSHAPE_OK);
  CHECK(symshape_folding_status(pinned.folding, nullptr) == SYMSHAPE_REJECTED);
  REQUIRE(symshape_get_note(pinned.folding, 0, &note) == SYMSHAPE_OK);
  CHECK((note.kind == SYMSHAPE_NOTE_PIN && contains(note.text, "constant 'first'")));
  bytes.clear();
  CHECK(pinned.write(bytes) == SYMSHAPE_REJECTED);
  CHECK(bytes.empty());
}

// The last round's patch is never written, so its failure changes nothing.
TEST_CASE("C: whichever allocation fails, folding gives the same model or says so, and leaks nothing") {
  const std::string bytes = binary(foldable);
  FoldSession unhindered(bytes);
  std::string expected;
  REQUIRE((unhindered.fold() == SYMSHAPE_OK && unhindered.write(expected) == SYMSHAPE_OK));
  for (size_t failing = 0;; ++failing) {
    FailingAllocator heap{failing};
    symshape_status status = SYMSHAPE_OK;
    {
      FoldSession session(bytes);
      auto load_options = sized<symshape_load_options>();
      load_options.allocator = {FailingAllocator::allocate, FailingAllocator::release, &heap};
      std::string out;
      status = session.load(&load_options);
      if (!status) status = session.fold();
      if (!status) status = session.write(out);
      if (!status) CHECK((out == expected && session.info.leftover_count == unhindered.info.leftover_count));
    }
    CHECK(heap.held == 0);
    CHECK((status == SYMSHAPE_OK || (status == SYMSHAPE_OUT_OF_MEMORY && heap.has_failed())));
    if (!heap.has_failed()) break;
  }
}

}  // namespace
}  // namespace symshape::test
