#include "symshape/plan.hpp"

#include <map>
#include <vector>

#include "support.hpp"

namespace symshape::test {
namespace {

class Planned {
 public:
  explicit Planned(std::string_view graph, const PlanOptions& plan_options = {}, const Options& options = {})
      : inferred_(17, graph, options), plan_(Plan::create(inferred_.inference(), plan_options)) {}

  const Result<Plan>& result() const { return plan_; }
  const Plan* operator->() const {
    REQUIRE_MESSAGE(plan_.ok(), std::string(plan_.status().message()));
    return &*plan_;
  }

  /// As in "x 0-1, y=x 1-2", where y shares the room of x.
  std::string lifetimes() const {
    std::string text;
    for (const auto& [value, first, last, owner] : (*this)->values()) {
      text.append(text.empty() ? "" : ", ").append(name_of(value)).append(owner == value ? "" : "=" + name_of(owner));
      text += " " + std::to_string(first) + "-" + std::to_string(last);
    }
    return text;
  }

  Result<Layout> layout(std::initializer_list<SymbolSize> sizes) {
    const Result<Evaluator> evaluator = Evaluator::create(inferred_.inference());
    std::vector<int64_t> slots(evaluator->buffer_size());
    buffer_.resize((*this)->buffer_size());
    return plan_->layout(evaluator->for_sizes(sizes, slots), buffer_);
  }

  std::string name_of(uint32_t value) const { return std::string(inferred_.model().value(value).name()); }
  uint32_t index_of(std::string_view name) const { return inferred_.model().find_value(name).index(); }

 private:
  Inferred inferred_;
  Result<Plan> plan_;
  std::vector<int64_t> buffer_;
};

constexpr std::string_view chain = "(float[n, 4] x) => (z) { y = Relu(x) z = Exp(y) }";

}  // namespace

TEST_CASE("values with one bound each get their own room in a range") {
  constexpr std::string_view graph =
      R"((float[n] x, int64[1] start) => (y) <int64[2] picks = {0, -1}, int64 one = {1}> {
      count = Size(x) trips = Sub(count, one)
      last, y = Loop(trips, "", start) <body = b (i, go, state) => (go, next, next) { next = Gather(state, picks) }> })";
  const SymbolRange once[] = {{"n", 1, 2}};
  const Planned plan(graph, {.ranges = once});
  std::map<std::string, int64_t> bytes;
  for (const PlannedValue& value : plan->values())
    bytes[plan.name_of(value.value)] = plan->fixed_layout()->place_of(value.value)->bytes;
  CHECK(bytes["next"] == 16);
}

TEST_CASE("with the sizes set, the offsets are fixed") {
  const SymbolSize sizes[] = {{"n", 3}};
  const Planned plan(chain, {.alignment = 32}, {.sizes = sizes});
  const Layout layout = plan->fixed_layout().value();
  CHECK(layout.arena_bytes() == 128);
  CHECK(layout.place_of(plan.index_of("x")) == Place{0, 48});
  CHECK(layout.place_of(plan.index_of("y")) == Place{64, 48});
  CHECK(layout.place_of(plan.index_of("z")) == Place{0, 48});
  CHECK(!layout.place_of(99));
}

TEST_CASE("without sizes, a short request takes a small arena") {
  Planned plan(chain);
  CHECK(!plan->fixed_layout());
  CHECK(plan->arena_formula().formula.text() == "32*n");
  CHECK(!plan->arena_formula().is_bound);
  CHECK(plan.layout({{"n", 1}})->arena_bytes() == 32);
  CHECK(plan.layout({{"n", 1000}})->arena_bytes() == 32'000);
  CHECK(plan.layout({}).status().code() == Code::invalid_argument);
  CHECK(plan.layout({{"n", 0}}).status().code() == Code::rejected);
  Planned huge("(float[n, n, 4] x) => (y) { y = Relu(x) }");
  CHECK(huge.layout({{"n", INT32_MAX}}).status().code() == Code::overflow);
}

TEST_CASE("a range is served at its worst size, wherever that lies") {
  const SymbolRange ranges[] = {{"n", 8, 16}};
  // The padding is 0 at both ends, and 7 at n == 9.
  Planned plan(R"((int8[n] x) => (y) <int64[1] k8 = {8}> {
    s = Shape(x) m = Neg(s) rest = Mod(m, k8) y = ConstantOfShape(rest) })",
               {.ranges = ranges});
  CHECK(plan->fixed_layout()->place_of(plan.index_of("y"))->bytes == 28);
  CHECK(plan.layout({{"n", 16}}).ok());
  CHECK(plan.layout({{"n", 17}}).status().code() == Code::rejected);
}

TEST_CASE("ranges must be sensible, and cover what the sizes need") {
  const auto fault_of = [](std::string_view graph, SymbolRange range) {
    return std::string(Planned(graph, {.ranges = {&range, 1}}).result().status().message());
  };
  const std::string_view two = "(float[n, m] x) => (y) { y = Relu(x) }";
  CHECK(fault_of(two, {"n", 1, 8}) == "the bytes of 'x' depend on m, which has no range");
  CHECK(fault_of(two, {"k", 1, 8}) == "the range k=1:8 names no symbol of the inputs");
  CHECK(fault_of(chain, {"n", 8, 1}) == "the range n=8:1 must go from 0 or more upwards");
  CHECK(fault_of(chain, {"n", 0, 8}) == "the range n=0:8 goes past the sizes for which the model was inferred");
  CHECK(fault_of("(float[n] x) => (y) <int64[2] t = {-1, 8}> { y = Reshape(x, t) }", {"n", 1, 7}) ==
        "the range n=1:7 has no size that the model accepts");
  CHECK(fault_of("(float[n, 2] x, float[m, 2] w) => (y) { y = Concat<axis=1>(x, w) }", {"n", 1, 7}).empty());
  CHECK(Planned(chain, {.alignment = 24}).result().status().code() == Code::invalid_argument);
}

TEST_CASE("constants and size tensors take no room, and a Shape keeps nothing alive") {
  const Planned plan(R"((float[n, 4] x) => (z) <float[4] w = {1, 2, 3, 4}> {
    v = Neg(w) a = Add(x, v) b = Exp(a) s = Shape(x) mask = ConstantOfShape(s) z = Add(b, mask) })");
  CHECK(plan.lifetimes() == "x 0-0, a 0-1, b 1-3, mask 2-3, z 3-4");
  CHECK(plan->steps().size() == 4);
}

TEST_CASE("a size that depends on contents takes its bound, and one without is named") {
  const SymbolSize sizes[] = {{"n", 5}};
  const Planned plan("(float[n] x, int64[1] k) => (i, e) { i = NonZero(x) e = ConstantOfShape(k) }", {},
                     {.sizes = sizes});
  CHECK(plan->fixed_layout()->place_of(plan.index_of("i"))->bytes == 40);
  REQUIRE(plan->unsized_values().size() == 1);
  CHECK(plan.name_of(plan->unsized_values()[0]) == "e");
}

TEST_CASE("views share their input's room, and elementwise nodes a dead operand's") {
  const std::string_view graph = R"((float[n, 4] x) => (z) <int64[1] flat = {-1}> {
    a = Relu(x) v = Reshape(a, flat) b = Exp(a) c = Reshape(b, flat) z = Add(c, v) })";
  CHECK(Planned(graph).lifetimes() == "x 0-0, a 0-2, v 1-4, b 2-3, c 3-4, z 4-5");
  CHECK(Planned(graph, {.sharing = Sharing::views}).lifetimes() == "x 0-0, a 0-2, v=a 1-4, b 2-3, c=b 3-4, z 4-5");
  // Exp may not overwrite `a`, since its view is read later.
  CHECK(Planned(graph, {.sharing = Sharing::in_place}).lifetimes() ==
        "x 0-0, a=x 0-2, v=x 1-4, b 2-3, c=b 3-4, z=b 4-5");
}

TEST_CASE("nothing is overwritten that is broadcast, of another width, or an output") {
  const PlanOptions in_place{.sharing = Sharing::in_place};
  CHECK(
      Planned("(float[n] x) => (y) <int64[1] k1 = {1}> { c = Unsqueeze(x, k1) y = Add(x, c) }", in_place).lifetimes() ==
      "x 0-1, c=x 0-1, y 1-2");
  CHECK(Planned("(float[n] x) => (y) { y = Cast<to=11>(x) }", in_place).lifetimes() == "x 0-0, y 0-1");
  CHECK(Planned("(float[n] x) => (y, z) { y = Relu(x) z = Exp(y) }", in_place).lifetimes() == "x 0-0, y=x 0-2, z 1-2");
}

TEST_CASE("branches share room") {
  Planned plan(R"((float[n, 4] x, bool c) => (y) {
    y = If(c) <then_branch = t () => (p) { p = Relu(x) }, else_branch = e () => (q) { q = Exp(x) }> })");
  CHECK(plan.lifetimes() == "x 0-4, c 0-4, y 0-5, p 0-1, q 2-3");
  CHECK(plan.layout({{"n", 10}})->arena_bytes() == 3 * 160 + 16);
}

TEST_CASE("what a loop carries or captures is safe in every iteration") {
  const std::string_view graph = R"((float[n] x, float[n] k, int64 trips) => (y) {
    y = Loop(trips, , x) <body = b (i, go, v) => (on, w) { t = Add(v, k) w = Relu(t) on = Not(go) }> })";
  CHECK(Planned(graph, {.sharing = Sharing::in_place}).lifetimes() ==
        "x 0-4, k 0-4, trips 0-4, y 0-5, i 0-3, go 0-3, v 0-3, t 0-1, w=t 1-3, on 2-3");
}

TEST_CASE("a plan outlives its model and its inference") {
  const SymbolSize sizes[] = {{"n", 4}};
  std::optional<Result<Plan>> plan;
  plan.emplace(Plan::create(Inferred(17, chain, {.sizes = sizes}).inference()));
  CHECK((*plan)->fixed_layout()->place_of(1) == Place{64, 64});
}

}  // namespace symshape::test
