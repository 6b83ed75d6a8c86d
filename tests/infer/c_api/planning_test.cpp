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

}  // namespace
}  // namespace symshape::test
