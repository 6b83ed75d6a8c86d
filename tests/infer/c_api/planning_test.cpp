// What a runtime needs for a request, through C: dims, size tensors and a layout.
#include "failing_allocator.hpp"
#include "infer/c_api/session.hpp"

namespace symshape::test {
namespace {

using Numbers = std::vector<int64_t>;

struct Runtime : Session {
  explicit Runtime(std::string_view graph) : Session(binary(graph)) {}

  symshape_status make_plan(const symshape_plan_options* options = nullptr) {
    symshape_plan_free(plan);
    if (const symshape_status status = symshape_plan_create(inference, options, &plan, &error)) return status;
    REQUIRE(symshape_get_plan(plan, &info) == SYMSHAPE_OK);
    numbers.resize(info.buffer_size);
    return SYMSHAPE_OK;
  }
  symshape_status lay_out() {
    return symshape_plan_layout(plan, request, numbers.data(), numbers.size(), &layout, &error);
  }
  int64_t arena_bytes() const {
    int64_t total = 0;
    REQUIRE(symshape_layout_bytes(layout, &total) == SYMSHAPE_OK);
    return total;
  }
  /// The offset and the bytes.
  Numbers place(symshape_id id) const {
    symshape_place found{};
    return symshape_layout_place(layout, id, &found) == SYMSHAPE_OK ? Numbers{found.offset, found.bytes} : Numbers();
  }
  /// As in "2 3", "<= 2 3" or "? 2 -1".
  std::string read(decltype(symshape_request_dims) get, symshape_id id) const {
    int64_t found[8];
    symshape_size_list list{};
    if (get(request, id, found, 8, &list) != SYMSHAPE_OK) return "none";
    std::string all = list.kind == SYMSHAPE_SIZE_EXACT ? "" : list.kind == SYMSHAPE_SIZE_AT_MOST ? "<=" : "?";
    for (size_t i = 0; i < list.count; ++i) all += (all.empty() ? "" : " ") + std::to_string(found[i]);
    return all;
  }
  std::string dims(const char* name) const { return read(symshape_request_dims, value(name)); }
  std::string elements(const char* name) const { return read(symshape_request_elements, value(name)); }

  symshape_plan_info info = sized<symshape_plan_info>();
  Numbers numbers;
  const symshape_layout* layout = nullptr;
};

constexpr std::string_view with_size_tensors = R"((float[n, 4] x) => (z) <int64[2] limit = {2, 9}> {
    s = Shape(x) minus = Neg(s) above = Greater(s, limit) y = Reshape(x, s) z = Exp(y) })";

TEST_CASE("C: a request gives all dims, the elements of size tensors, and any formula") {
  Runtime runtime(with_size_tensors);
  runtime.prepare();
  REQUIRE(runtime.evaluate({{"n", 3}}) == SYMSHAPE_OK);
  CHECK(runtime.dims("z") == "3 4");
  CHECK(runtime.elements("s") == "3 4");
  CHECK(runtime.elements("minus") == "-3 -4");
  CHECK(runtime.elements("above") == "1 0");
  CHECK(runtime.elements("y") == "none");
  CHECK(runtime.elements("limit") == "none");
  CHECK(runtime.read(symshape_request_dims, 99) == "none");
  CHECK(runtime.read(symshape_request_elements, 99) == "none");

  int64_t first[2] = {0, 77};
  symshape_size_list list{};
  REQUIRE(symshape_request_dims(runtime.request, runtime.value("z"), first, 1, &list) == SYMSHAPE_OK);
  CHECK((list.count == 2 && first[0] == 3 && first[1] == 77));
  CHECK(symshape_request_dims(runtime.request, runtime.value("z"), nullptr, 1, &list) == refused);

  symshape_expr formulas[2];
  size_t count = 0;
  REQUIRE(symshape_elements_of(runtime.inference, runtime.value("minus"), formulas, 2, &count) == SYMSHAPE_OK);
  symshape_size size{};
  REQUIRE(symshape_request_formula(runtime.request, formulas[0], &size) == SYMSHAPE_OK);
  CHECK((size.kind == SYMSHAPE_SIZE_EXACT && size.value == -3));

  REQUIRE(runtime.evaluate({}) == SYMSHAPE_OK);
  CHECK(runtime.dims("z") == "? -1 4");
  CHECK(runtime.elements("minus") == "? -1 -4");
  REQUIRE(symshape_request_formula(runtime.request, formulas[0], &size) == SYMSHAPE_OK);
  CHECK(size.kind == SYMSHAPE_SIZE_UNKNOWN);
}

TEST_CASE("C: a plan lays out each request") {
  Runtime runtime(with_size_tensors);
  runtime.prepare();
  REQUIRE(runtime.make_plan() == SYMSHAPE_OK);
  CHECK((runtime.info.steps.count == 2 && runtime.info.steps.ids[0] == 3 && runtime.info.steps.ids[1] == 4));
  CHECK((runtime.info.value_count == 3 && runtime.info.unsized_values.count == 0 && !runtime.info.fixed_layout));
  auto planned = sized<symshape_planned_value>();
  REQUIRE(symshape_get_planned_value(runtime.plan, 1, &planned) == SYMSHAPE_OK);
  CHECK((planned.value == runtime.value("y") && planned.owner == planned.value));
  CHECK((planned.first_step == 0 && planned.last_step == 1));
  CHECK(symshape_get_planned_value(runtime.plan, 3, &planned) == refused);

  REQUIRE(runtime.evaluate({{"n", 3}}) == SYMSHAPE_OK);
  REQUIRE(runtime.lay_out() == SYMSHAPE_OK);
  CHECK(runtime.arena_bytes() == 96);
  CHECK(runtime.place(runtime.value("x"))[0] + runtime.place(runtime.value("y"))[0] == 48);
  CHECK(runtime.place(runtime.value("s")).empty());
  symshape_size size{};
  REQUIRE(symshape_request_formula(runtime.request, runtime.info.arena.formula, &size) == SYMSHAPE_OK);
  CHECK(size.value == 96);

  CHECK(symshape_plan_layout(runtime.plan, runtime.request, runtime.buffer.data(), 999, &runtime.layout, {}) ==
        refused);
  runtime.numbers.pop_back();
  CHECK((runtime.lay_out() == refused && !runtime.layout));
  Runtime other(with_size_tensors);
  other.prepare();
  REQUIRE(other.make_plan() == SYMSHAPE_OK);
  other.request = runtime.request;
  CHECK(other.lay_out() == refused);
  CHECK(contains(other.error.message, "different inferences"));
}

TEST_CASE("C: ranges fix a plan's offsets") {
  Runtime runtime(with_size_tensors);
  runtime.prepare();
  symshape_symbol_range range{"n", 1, 5};
  auto options = sized<symshape_plan_options>();
  options.ranges = &range;
  options.range_count = 1;
  options.sharing = SYMSHAPE_SHARE_IN_PLACE;
  options.alignment = 64;
  REQUIRE(runtime.make_plan(&options) == SYMSHAPE_OK);
  CHECK(runtime.info.buffer_size == 0);
  REQUIRE(runtime.evaluate({{"n", 2}}) == SYMSHAPE_OK);
  REQUIRE(runtime.lay_out() == SYMSHAPE_OK);
  CHECK(runtime.layout == runtime.info.fixed_layout);
  CHECK(runtime.arena_bytes() == 128);
  CHECK(runtime.place(runtime.value("z")) == Numbers{0, 80});
  REQUIRE(runtime.evaluate({{"n", 6}}) == SYMSHAPE_OK);
  CHECK(runtime.lay_out() == SYMSHAPE_REJECTED);

  range.name = nullptr;
  CHECK((runtime.make_plan(&options) == refused && !runtime.plan));
  range.name = "n";
  options.sharing = 3;
  CHECK(runtime.make_plan(&options) == refused);
  options.sharing = 0;
  options.alignment = 3;
  CHECK(runtime.make_plan(&options) == refused);
}

TEST_CASE("C: size tensors keep the extreme constants that exporters use as bounds") {
  Runtime runtime(R"((float[n] x) => (ends) <int64[3] far = {-9223372036854775807, 9223372036854775807, -1}> {
    s = Shape(x) ends = Concat<axis=0>(far, s) })");
  runtime.prepare();
  REQUIRE(runtime.evaluate({{"n", 3}}) == SYMSHAPE_OK);
  CHECK(runtime.elements("ends") == "-9223372036854775807 9223372036854775807 -1 3");
}

TEST_CASE("C: dims, elements and bytes follow an opaque size, and no offset moves") {
  Runtime runtime(R"((float[n] x) => (z) {
    found = NonZero(x) twice = Concat<axis=1>(found, found) s = Shape(twice) z = ConstantOfShape(s) })");
  runtime.prepare();
  REQUIRE(runtime.make_plan() == SYMSHAPE_OK);
  REQUIRE(runtime.evaluate({{"n", 10}}) == SYMSHAPE_OK);
  REQUIRE(runtime.lay_out() == SYMSHAPE_OK);
  CHECK(runtime.dims("z") == "<= 1 20");
  CHECK(runtime.elements("s") == "? 1 -1");
  CHECK(runtime.place(runtime.value("s")).empty());
  const Numbers before = runtime.place(runtime.value("twice"));
  const int64_t arena = runtime.arena_bytes();
  CHECK(before[1] == 160);

  const auto set = [&](size_t index, int64_t size) {
    return symshape_request_set_symbol(runtime.request, index, size, &runtime.error);
  };
  for (const int64_t count : {3, 0, 10, 4}) {
    REQUIRE(set(1, count) == SYMSHAPE_OK);
    CHECK(runtime.dims("z") == "1 " + std::to_string(2 * count));
    CHECK(runtime.elements("s") == runtime.dims("z"));
    REQUIRE(runtime.lay_out() == SYMSHAPE_OK);
    CHECK(runtime.place(runtime.value("twice")) == Numbers{before[0], 16 * count});
    CHECK(runtime.arena_bytes() == arena);
  }
  CHECK((set(1, 11) == SYMSHAPE_REJECTED && contains(runtime.error.message, "is 11, but must be at most 10")));
  CHECK((set(1, -1) == SYMSHAPE_REJECTED && contains(runtime.error.message, "is -1, but must be at least 0")));
  CHECK((set(0, 5) == refused && set(2, 5) == refused));
  CHECK(runtime.dims("z") == "1 8");
  REQUIRE(runtime.evaluate({{"n", 10}}) == SYMSHAPE_OK);
  CHECK(runtime.dims("z") == "<= 1 20");
}

TEST_CASE("C: an evaluator and a plan outlive their model and inference") {
  FailingAllocator heap;
  {
    Runtime runtime(R"((float[rows, 4] x, float[rows, w] other) => (z) <int64[2] t = {-1, 8}> {
      [pair] y = Reshape(x, t) s = Shape(y) z = NonZero(y) })");
    auto options = sized<symshape_load_options>();
    options.allocator = {FailingAllocator::allocate, FailingAllocator::release, &heap};
    REQUIRE(runtime.load(&options) == SYMSHAPE_OK);
    runtime.prepare();
    REQUIRE(runtime.make_plan() == SYMSHAPE_OK);
    const symshape_id s = runtime.value("s");
    const symshape_id z = runtime.value("z");
    symshape_inference_free(std::exchange(runtime.inference, nullptr));
    symshape_model_free(std::exchange(runtime.model, nullptr));
    std::ranges::fill(runtime.bytes, '#');
    CHECK(heap.held < 3000);
    const size_t calls = heap.calls;

    REQUIRE(runtime.evaluate({{"rows", 6}, {"w", 1}}) == SYMSHAPE_OK);
    CHECK(runtime.read(symshape_request_elements, s) == "3 8");
    REQUIRE(symshape_request_set_symbol(runtime.request, 2, 5, nullptr) == SYMSHAPE_OK);
    CHECK(runtime.read(symshape_request_dims, z) == "2 5");
    symshape_size size{};
    CHECK((symshape_request_dim(runtime.request, z, 1, &size) == SYMSHAPE_OK && size.value == 5));
    CHECK((symshape_request_symbol(runtime.request, 0, &size) == SYMSHAPE_OK && size.value == 6));
    REQUIRE(runtime.lay_out() == SYMSHAPE_OK);
    CHECK(runtime.place(z)[1] == 80);

    const auto refusal_of = [&](const Numbers& x, const Numbers& other) {
      const symshape_shape shapes[] = {{x.data(), x.size()}, {other.data(), other.size()}};
      CHECK(symshape_evaluate(runtime.evaluator, shapes, 2, runtime.buffer.data(), runtime.buffer.size(),
                              &runtime.request, &runtime.error) == SYMSHAPE_REJECTED);
      return std::string(runtime.error.message);
    };
    CHECK(refusal_of({2}, {2, 1}) == "input 'x' has rank 1, but must have rank 2");
    CHECK(refusal_of({2, 4}, {4, 1}) == "axis 0 of input 'other' is 4, but rows is 2");
    CHECK(contains(refusal_of({0, 4}, {0, 1}), "rows is 0, but was assumed to be from 1"));
    CHECK(refusal_of({3, 4}, {3, 1}) == "node 'pair' (Reshape) requires rows % 2 == 0");
    auto refusal = sized<symshape_refusal_info>();
    REQUIRE(symshape_get_refusal(runtime.evaluator, runtime.buffer.data(), runtime.buffer.size(), &refusal) ==
            SYMSHAPE_OK);
    CHECK(refusal.requirement == 0);
    symshape_symbol_size odd{"rows", 7};
    REQUIRE(symshape_nearest_sizes(runtime.evaluator, &odd, 1, SYMSHAPE_PREFER_LARGER, runtime.buffer.data(),
                                   runtime.buffer.size(), &odd, nullptr) == SYMSHAPE_OK);
    CHECK(odd.size == 8);
    CHECK(heap.calls == calls);
  }
  CHECK(heap.held == 0);
}

}  // namespace
}  // namespace symshape::test
