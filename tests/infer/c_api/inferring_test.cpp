// Loading, inferring and writing through C.
#include <cstdlib>
#include <cstring>
#include <filesystem>
#include <random>

#include "infer/c_api/session.hpp"
#include "symshape/builder.hpp"

namespace symshape::test {
namespace {

bool append_to_string(void* user, const void* bytes, size_t size) {
  static_cast<std::string*>(user)->append(static_cast<const char*>(bytes), size);
  return true;
}

TEST_CASE("C: options reach inference, and contradictions are reported") {
  Session session(binary(pairs));
  symshape_symbol_size size{"b", 3};
  const symshape_input_shape shape{"x", "b,k"};
  const char* assumption = "k == 8";
  auto options = sized<symshape_options>();
  options.sizes = &size;
  options.input_shapes = &shape;
  options.assumptions = &assumption;
  options.size_count = options.input_shape_count = options.assumption_count = 1;
  options.symbol_prefix = "some";
  REQUIRE(session.infer(&options) == SYMSHAPE_OK);
  CHECK(session["y"] == "float[3, 4, 2]");
  CHECK(contains(session["found"], "some"));

  assumption = "k == 7";
  REQUIRE(session.infer(&options) == SYMSHAPE_OK);
  CHECK(symshape_inference_status(session.inference, &session.error) == SYMSHAPE_CONTRADICTION);
  auto diagnostic = sized<symshape_finding>();
  REQUIRE(symshape_get_diagnostic(session.inference, 0, &diagnostic) == SYMSHAPE_OK);
  CHECK((diagnostic.is_error && diagnostic.node == 0 && contains(session.error.message, diagnostic.text)));
  int32_t kind = 0;
  CHECK((symshape_diagnostic_kind(session.inference, 0, &kind) == SYMSHAPE_OK && kind == SYMSHAPE_DIAGNOSTIC_SIZES));
  CHECK(symshape_evaluator_create(session.inference, &session.evaluator, nullptr) == SYMSHAPE_CONTRADICTION);

  size.name = nullptr;
  CHECK(session.infer(&options) == refused);
  options = sized<symshape_options>();
  options.declared = SYMSHAPE_DECLARED_TRUST + 1;
  CHECK((session.infer(&options) == refused && session.inference == nullptr));
}

TEST_CASE("C: the first release's options are taken, and what follows them is not read") {
  Session session(binary(pairs));
  symshape_options options{};
  options.struct_size = offsetof(symshape_options, semantics);
  options.semantics = 99;
  CHECK(session.infer(&options) == SYMSHAPE_OK);
  options.struct_size = sizeof options;
  CHECK((session.infer(&options) == refused && contains(session.error.message, "semantics")));
  options.semantics = SYMSHAPE_SEMANTICS_SPECIFICATION;
  CHECK(session.infer(&options) == SYMSHAPE_OK);
}

TEST_CASE("C: a struct of a later release is taken unless it sets what this one lacks") {
  Session session(binary(pairs));
  struct {
    symshape_options known;
    int64_t added;
  } later{};
  CHECK(session.infer(&later.known) == refused);
  later.known.struct_size = sizeof later;
  CHECK(session.infer(&later.known) == SYMSHAPE_OK);
  later.added = 1;
  CHECK((session.infer(&later.known) == refused && contains(session.error.message, "newer")));

  struct {
    symshape_model_info known;
    int64_t added;
  } info{{}, 7};
  CHECK(symshape_get_model(session.model, &info.known) == refused);
  info.known.struct_size = sizeof info;
  CHECK(symshape_get_model(session.model, &info.known) == SYMSHAPE_OK);
  CHECK((info.added == 7 && info.known.struct_size == sizeof info));
}

TEST_CASE("C: writes what C++ does, and reads text") {
  const std::string source = model_text(17, pairs);
  Session session("");
  REQUIRE(symshape_model_load_text(source.data(), source.size(), nullptr, &session.model, nullptr) == SYMSHAPE_OK);
  REQUIRE(session.infer() == SYMSHAPE_OK);
  std::string written;
  CHECK(symshape_write(session.inference, append_to_string, &written, nullptr) == SYMSHAPE_OK);
  CHECK(written == Inferred(source).written());
  const auto refuse = [](void*, const void*, size_t) { return false; };
  CHECK(symshape_write(session.inference, refuse, nullptr, nullptr) == SYMSHAPE_IO);

#ifndef SYMSHAPE_NO_FILES
  const std::string folder =
      (std::filesystem::temp_directory_path() / ("symshape-" + std::to_string(std::random_device()()))).string();
  REQUIRE(std::filesystem::create_directory(folder));
  const std::string path = folder + "/model.onnx";
  Session reopened("");
  CHECK(symshape_model_open(path.c_str(), nullptr, &reopened.model, nullptr) == SYMSHAPE_IO);
  CHECK(symshape_save(session.inference, (path + "/below").c_str(), nullptr) == SYMSHAPE_IO);
  CHECK(symshape_save(session.inference, path.c_str(), nullptr) == SYMSHAPE_OK);
  CHECK(symshape_model_open(path.c_str(), nullptr, &reopened.model, nullptr) == SYMSHAPE_OK);
  CHECK(std::filesystem::file_size(path) == written.size());

  Session with_data(binary(R"(() => (y) <float[1] w = ["location": "model.onnx"]> { y = Relu(w) })"));
  REQUIRE(with_data.infer() == SYMSHAPE_OK);
  CHECK(symshape_save(with_data.inference, path.c_str(), nullptr) == SYMSHAPE_INVALID_ARGUMENT);
  CHECK(std::filesystem::file_size(path) == written.size());
  symshape_model_free(std::exchange(reopened.model, nullptr));
  std::filesystem::remove_all(folder);
#endif
}

TEST_CASE("C: load options reach the loader") {
  ModelBuilder builder;
  const GraphBuilder graph = builder.opset("", 17).graph();
  graph.input("x").tensor(DataType::float32, {"n", 6});
  graph.initializer("shape", DataType::int64, {1}).external("weights", 40, 8);
  graph.node("Reshape", {"x", "shape"}, {"y"});
  Session session{std::string(builder.finish()->view())};
  auto options = sized<symshape_load_options>();
  options.max_rank = 1;
  CHECK((session.load(&options) == SYMSHAPE_LIMIT && session.model == nullptr));
  options.max_rank = 0;
  options.memory_limit = 100;
  CHECK(session.load(&options) == SYMSHAPE_OUT_OF_MEMORY);
  options.memory_limit = 0;
  options.read_external = [](void*, symshape_string path, uint64_t offset, void* out, size_t size) {
    std::memset(out, 255, size);
    return text(path) == "weights" && offset == 40;
  };
  REQUIRE(session.load(&options) == SYMSHAPE_OK);
  CHECK(std::string(session.error.message).empty());
  REQUIRE(session.infer() == SYMSHAPE_OK);
  CHECK(session["y"] == "float[6*n]");
  CHECK(Session("not a model").load() == SYMSHAPE_INVALID_MODEL);
}

}  // namespace
}  // namespace symshape::test
