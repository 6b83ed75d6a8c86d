#include <cstdlib>
#include <cstring>
#include <filesystem>
#include <vector>

#include "failing_allocator.hpp"
#include "infer/support.hpp"
#include "symshape/builder.hpp"
#include "symshape/symshape.h"
#include "symshape/text_format.hpp"

namespace symshape::test {
namespace {

constexpr symshape_status refused = SYMSHAPE_INVALID_ARGUMENT;

template <typename Struct>
Struct sized() {
  Struct result{};
  result.struct_size = sizeof result;
  return result;
}

std::string text(symshape_string string) { return {string.data, string.size}; }

std::string binary(std::string_view graph) { return std::string(read_text_model(model_text(17, graph))->view()); }

/// Owns the handles of one model.
struct Session {
  explicit Session(std::string model_bytes) : bytes(std::move(model_bytes)) {}
  ~Session() {
    symshape_evaluator_free(evaluator);
    symshape_inference_free(inference);
    symshape_model_free(model);
  }

  symshape_status load(const symshape_load_options* options = nullptr) {
    return symshape_model_load(bytes.data(), bytes.size(), options, &model, &error);
  }
  symshape_status infer(const symshape_options* options = nullptr) {
    symshape_inference_free(inference);
    if (!model) REQUIRE(load() == SYMSHAPE_OK);
    return symshape_infer(model, options, &inference, &error);
  }
  symshape_id value(const char* name) const {
    symshape_id id = 0;
    REQUIRE(symshape_find_value(model, name, &id) == SYMSHAPE_OK);
    return id;
  }
  symshape_type type(const char* name) const {
    symshape_type found{};
    REQUIRE(symshape_type_of(inference, value(name), &found) == SYMSHAPE_OK);
    return found;
  }
  std::string operator[](const char* name) const {
    const char* found = nullptr;
    REQUIRE(symshape_type_text(inference, type(name), &found) == SYMSHAPE_OK);
    return found;
  }
  std::string finding(decltype(symshape_get_requirement) get, size_t index = 0) const {
    auto found = sized<symshape_finding>();
    return get(inference, index, &found) == SYMSHAPE_OK ? found.text : "none";
  }

  std::string bytes;
  symshape_model* model = nullptr;
  symshape_inference* inference = nullptr;
  symshape_evaluator* evaluator = nullptr;
  symshape_error error{};
};

constexpr std::string_view pairs = R"((float[n, w] x) => (y, found) <int64[3] shape = {0, -1, 2}> {
    [pair] y = Reshape <allowzero = 0> (x, shape)
    flat = Flatten <axis = 0> (y)
    found = NonZero (flat) })";

bool append_to_string(void* user, const void* bytes, size_t size) {
  static_cast<std::string*>(user)->append(static_cast<const char*>(bytes), size);
  return true;
}

TEST_CASE("C: walks graphs, nodes, values and initializers") {
  Session session(binary(pairs));
  REQUIRE(session.load() == SYMSHAPE_OK);
  auto model = sized<symshape_model_info>();
  auto graph = sized<symshape_graph_info>();
  auto node = sized<symshape_node_info>();
  auto value = sized<symshape_value_info>();
  auto tensor = sized<symshape_tensor_info>();
  REQUIRE(symshape_get_model(session.model, &model) == SYMSHAPE_OK);
  CHECK((model.graph_count == 1 && model.node_count == 3 && model.value_count == 5));
  REQUIRE(symshape_get_graph(session.model, SYMSHAPE_MAIN_GRAPH, &graph) == SYMSHAPE_OK);
  REQUIRE((graph.nodes.count == 3 && graph.inputs.count == 1 && graph.outputs.count == 2));
  REQUIRE(symshape_get_node(session.model, graph.nodes.ids[0], &node) == SYMSHAPE_OK);
  CHECK(text(node.name) + " " + text(node.op_type) + text(node.domain) == "pair Reshape");
  CHECK((node.opset == 17 && node.function_body == SYMSHAPE_NONE && node.outputs.ids[0] == session.value("y")));
  REQUIRE(symshape_get_value(session.model, node.inputs.ids[1], &value) == SYMSHAPE_OK);
  CHECK((text(value.name) == "shape" && value.producer == SYMSHAPE_NONE));
  REQUIRE(symshape_get_tensor(session.model, value.initializer, &tensor) == SYMSHAPE_OK);
  CHECK(std::string(symshape_dtype_name(tensor.dtype)) == "int64");
  CHECK((tensor.rank == 1 && tensor.dims[0] == 3 && tensor.byte_size == 24));
  unsigned char raw[24] = {};
  CHECK(symshape_read_tensor(session.model, value.initializer, raw, 24, nullptr) == SYMSHAPE_OK);
  CHECK((raw[0] == 0 && raw[15] == 255 && raw[16] == 2));
  CHECK(symshape_read_tensor(session.model, value.initializer, raw, 23, nullptr) == refused);

  CHECK(symshape_get_graph(session.model, 1, &graph) == refused);
  CHECK(symshape_get_node(session.model, 3, &node) == refused);
  CHECK(symshape_get_value(session.model, SYMSHAPE_NONE, &value) == refused);
  symshape_id id = 0;
  CHECK(symshape_find_value(session.model, "z", &id) == refused);
}

TEST_CASE("C: reads attributes of each kind") {
  Session session(binary(R"(() => (y) {
    y = vendor.Op <i = [4, 5], f = 0.5, s = ["a", "bc"], t = float[2] {1, 2}, g = inner () => (z) { z = vendor.Op () }> () })"));
  REQUIRE(session.load() == SYMSHAPE_OK);
  auto y = sized<symshape_value_info>();
  auto node = sized<symshape_node_info>();
  REQUIRE(symshape_get_value(session.model, session.value("y"), &y) == SYMSHAPE_OK);
  REQUIRE(symshape_get_node(session.model, y.producer, &node) == SYMSHAPE_OK);
  REQUIRE(node.attributes.count == 5);
  const auto attribute = [&](size_t index) {
    auto info = sized<symshape_attribute_info>();
    REQUIRE(symshape_get_attribute(session.model, node.attributes.ids[index], &info) == SYMSHAPE_OK);
    return info;
  };
  CHECK((text(attribute(0).name) == "i" && attribute(0).kind == 7 && attribute(0).count == 2));
  CHECK((attribute(0).integers[1] == 5 && !attribute(0).reals && attribute(1).reals[0] == 0.5F));
  symshape_string string{};
  REQUIRE(symshape_get_attribute_string(session.model, node.attributes.ids[2], 1, &string) == SYMSHAPE_OK);
  CHECK(text(string) == "bc");
  CHECK(symshape_get_attribute_string(session.model, node.attributes.ids[2], 2, &string) == refused);
  const symshape_tensor* tensor = nullptr;
  CHECK(symshape_get_attribute_tensor(session.model, node.attributes.ids[0], 0, &tensor) == refused);
  REQUIRE(symshape_get_attribute_tensor(session.model, node.attributes.ids[3], 0, &tensor) == SYMSHAPE_OK);
  auto elements = sized<symshape_tensor_info>();
  CHECK((symshape_get_tensor(session.model, tensor, &elements) == SYMSHAPE_OK && elements.byte_size == 8));
  auto graph = sized<symshape_graph_info>();
  REQUIRE(symshape_get_graph(session.model, attribute(4).graphs[0], &graph) == SYMSHAPE_OK);
  CHECK(text(graph.name) == "inner");
}

TEST_CASE("C: gives types, formulas and the report") {
  Session session(binary(pairs));
  REQUIRE(session.infer() == SYMSHAPE_OK);
  CHECK(symshape_inference_status(session.inference, nullptr) == SYMSHAPE_OK);
  CHECK(session["y"] == "float[n, w // 2, 2]");
  auto type = sized<symshape_type_info>();
  REQUIRE(symshape_get_type(session.type("y"), &type) == SYMSHAPE_OK);
  CHECK((type.kind == SYMSHAPE_TYPE_TENSOR && type.dtype == 1 && type.has_rank && type.is_exact && type.rank == 3));
  symshape_expr n{};
  symshape_expr two{};
  REQUIRE(symshape_get_dim(session.type("y"), 0, &n) == SYMSHAPE_OK);
  REQUIRE(symshape_get_dim(session.type("y"), 2, &two) == SYMSHAPE_OK);
  CHECK(symshape_get_dim(session.type("y"), 3, &two) == refused);
  auto expr = sized<symshape_expr_info>();
  CHECK((symshape_get_expr(two, &expr) == SYMSHAPE_OK && expr.is_constant && expr.value == 2));
  CHECK((symshape_get_expr(n, &expr) == SYMSHAPE_OK && expr.is_closed && !expr.is_constant));
  std::string formulas;
  for (const auto operation : {symshape_add, symshape_subtract, symshape_multiply, symshape_floor_div, symshape_mod}) {
    formulas += symshape_expr_text(operation(n, two)) + std::string("; ");
    CHECK(std::string(symshape_expr_text(operation({}, {}))) == "?");
  }
  CHECK(formulas == "n + 2; n - 2; 2*n; n // 2; n % 2; ");
  CHECK(symshape_min(n, symshape_add(n, two)).internal == n.internal);
  CHECK(symshape_max(n, symshape_subtract(n, two)).internal == n.internal);

  auto report = sized<symshape_report_info>();
  REQUIRE(symshape_get_report(session.inference, &report) == SYMSHAPE_OK);
  CHECK((report.symbol_count == 3 && report.requirement_count == 1 && report.unknown_count == 1));
  CHECK(session.finding(symshape_get_requirement) == "w % 2 == 0");
  CHECK(session.finding(symshape_get_requirement, 1) == "none");
  CHECK(contains(session.finding(symshape_get_assumption), "w"));
  auto symbol = sized<symshape_symbol_info>();
  REQUIRE(symshape_get_symbol(session.inference, 2, &symbol) == SYMSHAPE_OK);
  CHECK(symbol.cause == session.finding(symshape_get_unknown));
  CHECK(std::string(symshape_expr_text(symbol.low)) == "0");
  CHECK(symshape_get_symbol(session.inference, 3, &symbol) == refused);
  symshape_type absent{};
  CHECK(symshape_type_of(session.inference, 5, &absent) == refused);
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
  CHECK(symshape_evaluator_create(session.inference, &session.evaluator, nullptr) == SYMSHAPE_CONTRADICTION);

  size.name = nullptr;
  CHECK(session.infer(&options) == refused);
  options = sized<symshape_options>();
  options.declared = 3;
  CHECK((session.infer(&options) == refused && session.inference == nullptr));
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

TEST_CASE("C: evaluates requests in the caller's buffer") {
  Session session(binary(pairs));
  REQUIRE(session.infer() == SYMSHAPE_OK);
  REQUIRE(symshape_evaluator_create(session.inference, &session.evaluator, nullptr) == SYMSHAPE_OK);
  auto info = sized<symshape_evaluator_info>();
  REQUIRE(symshape_get_evaluator(session.evaluator, &info) == SYMSHAPE_OK);
  REQUIRE((info.inputs.count == 1 && info.inputs.ids[0] == session.value("x")));
  std::vector<int64_t> buffer(info.buffer_size);
  const symshape_request* request = nullptr;
  const auto evaluate = [&](std::vector<int64_t> dims, size_t room) {
    const symshape_shape shape{dims.data(), dims.size()};
    return symshape_evaluate(session.evaluator, &shape, 1, buffer.data(), room, &request, &session.error);
  };

  REQUIRE(evaluate({3, 10}, buffer.size()) == SYMSHAPE_OK);
  size_t rank = 0;
  symshape_size size{};
  CHECK((symshape_request_rank(request, session.value("y"), &rank) == SYMSHAPE_OK && rank == 3));
  REQUIRE(symshape_request_dim(request, session.value("y"), 1, &size) == SYMSHAPE_OK);
  CHECK((size.kind == SYMSHAPE_SIZE_EXACT && size.value == 5));
  REQUIRE(symshape_request_symbol(request, 2, &size) == SYMSHAPE_OK);
  CHECK((size.kind == SYMSHAPE_SIZE_AT_MOST && size.value == 30));
  CHECK(symshape_request_dim(request, session.value("y"), 3, &size) == refused);
  CHECK(symshape_request_rank(request, 5, &rank) == refused);
  CHECK(symshape_request_symbol(request, 3, &size) == refused);

  CHECK((evaluate({3, 11}, buffer.size()) == SYMSHAPE_REJECTED && request == nullptr));
  CHECK(contains(session.error.message, "w % 2 == 0"));
  CHECK(evaluate({3, 10}, buffer.size() - 1) == refused);

  const std::vector<symshape_symbol_size> sizes(100, {"w", 6});
  const auto evaluate_sizes = [&](size_t count) {
    return symshape_evaluate_sizes(session.evaluator, sizes.data(), count, buffer.data(), buffer.size(), &request, {});
  };
  REQUIRE(evaluate_sizes(1) == SYMSHAPE_OK);
  CHECK((symshape_request_dim(request, session.value("y"), 1, &size) == SYMSHAPE_OK && size.value == 3));
  CHECK((symshape_request_dim(request, session.value("y"), 0, &size) == SYMSHAPE_OK && size.kind == 0));
  CHECK(evaluate_sizes(100) == refused);
}

// Repeats its input `times` times, and gives a second output as its second input's elements say.
void repeat_rule(symshape_rule_context* context, void* calls) {
  ++*static_cast<int*>(calls);
  const symshape_model* model = nullptr;
  symshape_id attribute = 0;
  auto times = sized<symshape_attribute_info>();
  symshape_rule_model(context, &model);
  symshape_rule_attribute(context, "times", &attribute);
  if (symshape_get_attribute(model, attribute, &times) != SYMSHAPE_OK) symshape_rule_fail(context, "it lacks times");
  symshape_expr dims[2];
  symshape_rule_dims(context, 0, dims, 2);
  symshape_rule_require_equal(context, dims[0], symshape_rule_constant(context, 4));
  symshape_rule_require_at_least(context, dims[1], symshape_rule_constant(context, 3));
  dims[1] = symshape_multiply(dims[1], symshape_rule_constant(context, times.integers ? times.integers[0] : 1));
  symshape_rule_set_shape(context, 0, 1, dims, 2);

  size_t count = 0;
  symshape_rule_elements(context, 1, dims, 2, &count);
  dims[0] = symshape_rule_broadcast(context, symshape_rule_constant(context, 1), dims[0]);
  dims[1] = symshape_rule_opaque(context, dims[0], dims[1]);
  symshape_rule_set_shape(context, 1, 7, dims, count);
  symshape_type input{};
  symshape_rule_input(context, 1, &input);
  symshape_rule_set_type(context, 2, input);
  symshape_rule_set_dtype(context, 3, 9);
}

symshape_rule repeat(int& calls) { return {sizeof(symshape_rule), "vendor", "Repeat", repeat_rule, &calls, 0, 0}; }

constexpr std::string_view repeats = R"((float[n, w] x) => (z) <int64[2] s = {5, 9}> {
    y, second, third, fourth = vendor.Repeat <times = 3> (x, s)
    z = vendor.Halve (y) })";

TEST_CASE("C: custom rules, in code and in text") {
  symshape_rules* rules = nullptr;
  int calls = 0;
  const symshape_rule rule = repeat(calls);
  REQUIRE(symshape_rules_create(nullptr, &rules) == SYMSHAPE_OK);
  CHECK(symshape_rules_add(rules, &rule, nullptr) == SYMSHAPE_OK);
  CHECK(symshape_rules_add_text(rules, "vendor::Halve(T[a, b]) -> T[a // 2, b]", nullptr) == SYMSHAPE_OK);
  CHECK(symshape_rules_add_text(rules, "vendor::(", nullptr) == refused);
  auto options = sized<symshape_options>();
  options.rules = rules;
  Session session(binary(repeats));
  Session lacking(binary("(float[n, w] x) => (y) { y = vendor.Repeat (x, x) }"));
  REQUIRE(session.infer(&options) == SYMSHAPE_OK);
  REQUIRE(lacking.infer(&options) == SYMSHAPE_OK);
  symshape_rules_free(rules);

  CHECK(calls >= 2);
  CHECK(session["z"] == "float[2, 3*w]");
  CHECK(session["second"].starts_with("int64[5, repeat"));
  CHECK(session["third"] == "int64[2]");
  CHECK(session["fourth"].starts_with("bool"));
  CHECK(session.finding(symshape_get_requirement, 1) != "none");
  CHECK(contains(lacking.finding(symshape_get_diagnostic), "it lacks times"));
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
  std::string folder = std::filesystem::temp_directory_path() / "symshape-XXXXXX";
  REQUIRE(mkdtemp(folder.data()) != nullptr);
  const std::string path = folder + "/model.onnx";
  Session reopened("");
  CHECK(symshape_model_open(path.c_str(), nullptr, &reopened.model, nullptr) == SYMSHAPE_IO);
  CHECK(symshape_save(session.inference, (path + "/below").c_str(), nullptr) == SYMSHAPE_IO);
  CHECK(symshape_save(session.inference, path.c_str(), nullptr) == SYMSHAPE_OK);
  CHECK(symshape_model_open(path.c_str(), nullptr, &reopened.model, nullptr) == SYMSHAPE_OK);
  CHECK(std::filesystem::file_size(path) == written.size());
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

symshape_status run_everything(const symshape_allocator& allocator, const std::string& bytes) {
  Session session(bytes);
  int calls = 0;
  const symshape_rule rule = repeat(calls);
  const char* assumption = "w <= 9";
  auto load_options = sized<symshape_load_options>();
  load_options.allocator = allocator;
  symshape_rules* rules = nullptr;
  symshape_status status = symshape_rules_create(&allocator, &rules);
  auto options = sized<symshape_options>();
  options.rules = rules;
  options.assumptions = &assumption;
  options.assumption_count = 1;
  std::string written;
  if (!status) status = symshape_rules_add(rules, &rule, nullptr);
  if (!status) status = session.load(&load_options);
  if (!status) status = session.infer(&options);
  if (!status) status = symshape_evaluator_create(session.inference, &session.evaluator, nullptr);
  if (!status) status = symshape_write(session.inference, append_to_string, &written, nullptr);
  symshape_rules_free(rules);
  return status;
}

TEST_CASE("C: each failed allocation is reported, and leaks nothing") {
  const std::string bytes = binary(repeats);
  for (size_t failing = 0;; ++failing) {
    FailingAllocator heap{failing};
    const symshape_status status =
        run_everything({FailingAllocator::allocate, FailingAllocator::release, &heap}, bytes);
    CHECK(heap.held == 0);
    CHECK(status == (heap.has_failed() ? SYMSHAPE_OUT_OF_MEMORY : SYMSHAPE_OK));
    if (heap.has_failed()) continue;
    CHECK(failing > 8);
    break;
  }
}

template <typename... Arguments>
symshape_status with_zeros(symshape_status (*function)(Arguments...)) {
  return function(Arguments{}...);
}

template <typename Handle, typename... Arguments>
symshape_status with_zeros(symshape_status (*function)(const Handle*, Arguments...), const Handle* handle) {
  return function(handle, Arguments{}...);
}

TEST_CASE("C: null arguments are refused") {
  Session session(binary(pairs));
  REQUIRE(session.infer() == SYMSHAPE_OK);
  REQUIRE(symshape_evaluator_create(session.inference, &session.evaluator, nullptr) == SYMSHAPE_OK);
  const auto alone = [](auto... functions) { return ((with_zeros(functions) == refused) && ...); };
  const auto after = [&](const auto* handle, auto... functions) {
    return alone(functions...) && ((with_zeros(functions, handle) == refused) && ...);
  };
  CHECK(after(session.model, symshape_get_model, symshape_get_graph, symshape_get_node, symshape_get_value,
              symshape_find_value, symshape_get_attribute, symshape_get_attribute_string, symshape_get_attribute_tensor,
              symshape_get_tensor, symshape_read_tensor, symshape_infer));
  CHECK(after(session.inference, symshape_write, symshape_type_of, symshape_type_text, symshape_get_report,
              symshape_get_symbol, symshape_get_requirement, symshape_get_assumption, symshape_get_unknown,
              symshape_get_diagnostic, symshape_evaluator_create));
  CHECK(after(session.evaluator, symshape_get_evaluator, symshape_evaluate, symshape_evaluate_sizes));
  CHECK(alone(symshape_model_load, symshape_model_load_text, symshape_inference_status, symshape_get_type,
              symshape_get_dim, symshape_get_expr, symshape_request_rank, symshape_request_dim, symshape_request_symbol,
              symshape_rules_create, symshape_rules_add, symshape_rules_add_text));
  CHECK(alone(symshape_rule_node, symshape_rule_attribute, symshape_rule_model, symshape_rule_input, symshape_rule_dims,
              symshape_rule_elements, symshape_rule_require_equal, symshape_rule_require_at_least,
              symshape_rule_set_shape, symshape_rule_set_dtype, symshape_rule_set_type, symshape_rule_fail));
#ifndef SYMSHAPE_NO_FILES
  CHECK((alone(symshape_model_open) && after(session.inference, symshape_save)));
#endif
  symshape_model* model = session.model;
  CHECK(symshape_model_load(nullptr, 1, nullptr, &model, &session.error) == refused);
  CHECK((model == nullptr && contains(session.error.message, "null")));
  CHECK(symshape_rule_constant(nullptr, 1).internal == nullptr);
  CHECK(std::string(symshape_dtype_name(-5)) == "?");
  symshape_rules_free(nullptr);
}

}  // namespace
}  // namespace symshape::test
