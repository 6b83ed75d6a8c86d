// What a compiler does: it translates formulas and conditions from their trees, through C alone.
#include <algorithm>
#include <fstream>
#include <iterator>
#include <map>
#include <set>

#include "infer/c_api/session.hpp"

namespace symshape::test {
namespace {

/// Computes formulas from their trees, with nothing of the library's arithmetic.
class TreeInterpreter {
 public:
  /// Absent if it needs a symbol that has no value, or divides by 0.
  std::optional<int64_t> value_of(symshape_expr expr) {
    symshape_tree tree{};
    REQUIRE(symshape_tree_of(expr, &tree) == SYMSHAPE_OK);
    return value_of(tree);
  }

  bool holds(const symshape_comparison& comparison) {
    const std::optional<int64_t> left = value_of(comparison.left);
    const std::optional<int64_t> right = value_of(comparison.right);
    REQUIRE((left && right));
    comparisons_met.insert(comparison.kind);
    if (comparison.kind == SYMSHAPE_COMPARISON_AT_MOST) return *left <= *right;
    return (*left == *right) == (comparison.kind == SYMSHAPE_COMPARISON_EQUAL);
  }

  std::map<std::string, int64_t> symbols;
  std::set<int32_t> operations_met;
  std::set<int32_t> comparisons_met;

 private:
  static int64_t quotient_down(int64_t a, int64_t b) { return a / b - (a % b != 0 && (a < 0) != (b < 0)); }

  static std::optional<int64_t> apply(int32_t kind, const std::vector<int64_t>& operands) {
    if (kind == SYMSHAPE_TREE_MIN) return std::ranges::min(operands);
    if (kind == SYMSHAPE_TREE_MAX) return std::ranges::max(operands);
    REQUIRE(operands.size() == (kind == SYMSHAPE_TREE_NEGATE ? 1 : 2));
    const int64_t a = operands.front();
    const int64_t b = operands.back();
    if (kind == SYMSHAPE_TREE_NEGATE) return -a;
    if (kind == SYMSHAPE_TREE_ADD) return a + b;
    if (kind == SYMSHAPE_TREE_SUBTRACT) return a - b;
    if (kind == SYMSHAPE_TREE_MULTIPLY) return a * b;
    if (b == 0) return std::nullopt;
    return kind == SYMSHAPE_TREE_FLOOR_DIV ? quotient_down(a, b) : a - b * quotient_down(a, b);
  }

  std::optional<int64_t> value_of(symshape_tree tree) {
    auto info = sized<symshape_tree_info>();
    REQUIRE(symshape_get_tree(tree, &info) == SYMSHAPE_OK);
    if (info.kind == SYMSHAPE_TREE_UNKNOWN) return std::nullopt;
    operations_met.insert(info.kind);
    if (info.kind == SYMSHAPE_TREE_CONSTANT) {
      auto constant = sized<symshape_expr_info>();
      REQUIRE((symshape_get_expr(info.leaf, &constant) == SYMSHAPE_OK && constant.is_constant));
      return constant.value;
    }
    if (info.kind == SYMSHAPE_TREE_SYMBOL) {
      const auto found = symbols.find(symshape_expr_text(info.leaf));
      return found == symbols.end() ? std::nullopt : std::optional(found->second);
    }
    std::vector<int64_t> operands;
    for (size_t i = 0; i < info.operand_count; ++i) {
      symshape_tree operand{};
      REQUIRE(symshape_get_operand(tree, i, &operand) == SYMSHAPE_OK);
      const std::optional<int64_t> value = value_of(operand);
      if (!value) return std::nullopt;
      operands.push_back(*value);
    }
    return apply(info.kind, operands);
  }
};

/// Holds the interpreter against the evaluator, on one model.
class Translation {
 public:
  Translation(const std::string& source, TreeInterpreter& interpreter, const char* assumption = nullptr)
      : interpreter_(interpreter) {
    REQUIRE(symshape_model_load_text(source.data(), source.size(), nullptr, &session_.model, nullptr) == SYMSHAPE_OK);
    auto options = sized<symshape_options>();
    options.assumptions = &assumption;
    options.assumption_count = assumption ? 1 : 0;
    session_.prepare(&options);
    for (auto symbol = sized<symshape_symbol_info>();
         symshape_get_symbol(session_.inference, inputs_.size() + opaque_.size(), &symbol) == SYMSHAPE_OK;) {
      (symbol.cause ? opaque_ : inputs_).push_back(symbol);
    }
  }

  /// Tries each choice of these sizes for the inputs' symbols. It gives the number of those that are refused.
  size_t check(const std::vector<int64_t>& choices) {
    size_t request_count = 1;
    for (size_t i = 0; i < inputs_.size(); ++i) request_count *= choices.size();
    size_t refusals = 0;
    for (size_t request = 0; request < request_count; ++request) {
      std::vector<symshape_symbol_size> sizes;
      for (size_t i = 0, rest = request; i < inputs_.size(); ++i, rest /= choices.size()) {
        sizes.push_back({inputs_[i].name, choices[rest % choices.size()]});
      }
      refusals += !check_request(sizes);
    }
    CHECK(refusals < request_count);
    return refusals;
  }

 private:
  using ListAlternatives = decltype(symshape_requirement_alternatives);

  size_t first_broken(decltype(symshape_get_requirement) get, ListAlternatives list) {
    auto finding = sized<symshape_finding>();
    for (size_t index = 0; get(session_.inference, index, &finding) == SYMSHAPE_OK; ++index) {
      size_t count = 0;
      REQUIRE(list(session_.inference, index, nullptr, 0, &count) == SYMSHAPE_OK);
      if (count == 0 || finding.is_conditional) continue;
      std::vector<symshape_comparison> alternatives(count);
      REQUIRE(list(session_.inference, index, alternatives.data(), count, &count) == SYMSHAPE_OK);
      if (std::ranges::none_of(alternatives, [&](const auto& one) { return interpreter_.holds(one); })) return index;
    }
    return SYMSHAPE_NONE;
  }

  bool check_request(const std::vector<symshape_symbol_size>& sizes) {
    interpreter_.symbols.clear();
    for (const auto& [name, size] : sizes) interpreter_.symbols[name] = size;
    const size_t assumption = first_broken(symshape_get_assumption, symshape_assumption_alternatives);
    const size_t requirement = first_broken(symshape_get_requirement, symshape_requirement_alternatives);
    const bool is_accepted = assumption == SYMSHAPE_NONE && requirement == SYMSHAPE_NONE;
    REQUIRE_MESSAGE(session_.evaluate(sizes) == (is_accepted ? SYMSHAPE_OK : SYMSHAPE_REJECTED),
                    std::string(session_.error.message));
    if (is_accepted) {
      check_dims();
      return true;
    }
    auto refusal = sized<symshape_refusal_info>();
    REQUIRE(symshape_get_refusal(session_.evaluator, session_.buffer.data(), session_.buffer.size(), &refusal) ==
            SYMSHAPE_OK);
    CHECK(refusal.assumption == assumption);
    CHECK(refusal.requirement == (assumption == SYMSHAPE_NONE ? requirement : SYMSHAPE_NONE));
    return false;
  }

  // The dims of these models grow with their opaque symbols, so a dim's bound is its value at the symbols' bounds.
  void check_dims() {
    for (const symshape_symbol_info& symbol : opaque_) {
      if (const auto high = interpreter_.value_of(symbol.high)) interpreter_.symbols[symbol.name] = *high;
    }
    symshape_type type{};
    for (symshape_id value = 0; symshape_type_of(session_.inference, value, &type) == SYMSHAPE_OK; ++value) {
      symshape_expr dim{};
      for (size_t axis = 0; symshape_get_dim(type, axis, &dim) == SYMSHAPE_OK; ++axis) {
        INFO(std::string(symshape_expr_text(dim)));
        auto info = sized<symshape_expr_info>();
        symshape_size size{};
        REQUIRE(symshape_get_expr(dim, &info) == SYMSHAPE_OK);
        REQUIRE(symshape_request_dim(session_.request, value, axis, &size) == SYMSHAPE_OK);
        CHECK(size.kind == (info.is_closed ? SYMSHAPE_SIZE_EXACT : SYMSHAPE_SIZE_AT_MOST));
        CHECK(size.value == interpreter_.value_of(dim).value_or(-1));
      }
    }
  }

  Session session_{""};
  TreeInterpreter& interpreter_;
  std::vector<symshape_symbol_info> inputs_;
  std::vector<symshape_symbol_info> opaque_;
};

std::string example_model(const std::string& name) {
  std::ifstream file("examples/" + name + ".onnxtxt");
  REQUIRE_MESSAGE(file.is_open(), "the tests run in the project's root");
  return {std::istreambuf_iterator<char>(file), {}};
}

constexpr std::string_view pooled_and_joined = R"((float[1, 1, h] x, float[1, 1, w] z) => (y)
    <float[3] twice = {1, 1, 2}, int64[1] zero = {0}, int64[1] two = {2}, int64[1] five = {5}> {
  small = MaxPool <kernel_shape = [3], strides = [2], pads = [1, 1]> (x)
  smaller = MaxPool <kernel_shape = [2], strides = [2]> (small)
  wide = Resize (smaller, , twice)
  y = Concat <axis = 1> (wide, small)
  head = Slice (z, zero, five, two)
  tail = Slice (z, two, five, two) })";

constexpr std::string_view computed_sizes = R"((float[a] x, float[b] z, float[c] t) => (y) <int64[1] five = {5}> {
  sa = Shape (x)  sb = Shape (z)
  rest = Mod (sa, five)  ratio = Div (sa, sb)  most = Max (sa, sb, five)  gap = Sub (sa, sb)
  minus = Neg (sa)  lack = Mod (minus, sb)
  shape = Concat <axis = 0> (rest, ratio, most, gap, lack)
  y = ConstantOfShape (shape)
  sum = Add (z, t)
  found = NonZero (sum)
  twice = Concat <axis = 1> (found, found) })";

TEST_CASE("C: dims and conditions that are rebuilt from their trees give the evaluator's values and verdicts") {
  TreeInterpreter interpreter;
  CHECK(Translation(example_model("unet"), interpreter).check({1, 8, 12, 24, 1 << 23}) > 0);
  CHECK(Translation(example_model("decoder"), interpreter).check({1, 2, 3, 5}) > 0);
  CHECK(Translation(example_model("detector"), interpreter).check({1, 7, 1000}) == 0);
  CHECK(Translation(example_model("detector"), interpreter, "n != 7").check({1, 7, 1000}) == 1);
  CHECK(Translation(model_text(17, pooled_and_joined), interpreter).check({1, 2, 3, 4, 5, 6, 7, 8, 19}) > 0);
  CHECK(Translation(model_text(17, computed_sizes), interpreter).check({1, 2, 3, 7, 16}) > 0);
  for (int32_t kind = SYMSHAPE_TREE_CONSTANT; kind <= SYMSHAPE_TREE_MAX; ++kind) {
    CHECK_MESSAGE(interpreter.operations_met.contains(kind), kind);
  }
  CHECK(interpreter.comparisons_met.size() == 3);
}

TEST_CASE("C: an unknown formula has an unknown tree, without operands") {
  symshape_tree tree{};
  auto info = sized<symshape_tree_info>();
  REQUIRE(symshape_tree_of({}, &tree) == SYMSHAPE_OK);
  CHECK((symshape_get_tree(tree, &info) == SYMSHAPE_OK && info.kind == SYMSHAPE_TREE_UNKNOWN));
  CHECK(symshape_get_operand(tree, 0, &tree) == refused);
}

}  // namespace
}  // namespace symshape::test
