// The input is read as a model in either text format, as a formula, as a condition and as a rules file.
#include "harnesses.hpp"
#include "symshape/detail/formula_text.hpp"
#include "symshape/rules.hpp"
#include "symshape/text_format.hpp"

namespace symshape::fuzz {
namespace {

// The seeds' rules are for these operators, and their formulas use these symbols.
constexpr std::string_view subject_text = R"(<opset_import: ["": 21, "v": 1]>
  subject (float[a, b, 4] x, int32[b, c] w, float[] u) => (y) <int64[2] k = {3, 5}> {
    y = v.One<n = 2, ns = [1, 2], s = "same">(x)
    p, q = v.Two<n = -1>(x, w)
    r, "", t = v.Three(u, "", k)
  })";

const Model& subject() {
  static const Model model = *Model::load(*read_text_model(subject_text));
  return model;
}

std::string try_model(std::string_view text) {
  const Result<Bytes> bytes = read_text_model(text);
  if (bytes)
    return Model::load(bytes->view()).status().code() == Code::out_of_memory ? "a small text took all memory" : "";
  const bool has_place = std::string_view(bytes.status().message()).find("line") != std::string_view::npos;
  return has_place || !is_text_model(text) || text.find('\0') != std::string_view::npos ||
                 static_cast<uint8_t>(text[0]) >= 0xfe
             ? ""
             : std::string("a mistake has no line: ") + bytes.status().message();
}

std::string try_formula(std::string_view text) {
  detail::Arena arena;
  detail::Algebra algebra(arena);
  for (const char* name : {"a", "b", "c", "a b"})
    algebra.add_symbol({name, detail::SymbolKind::named, {0, INT32_MAX}, {}, {}});
  const auto resolve = [](void* user, std::string_view name) {
    const detail::Algebra& known = *static_cast<detail::Algebra*>(user);
    for (detail::SymbolId id = 0; id < known.symbol_count(); ++id) {
      if (known.symbol(id).name == name) return known.symbol_expr(id);
    }
    return Expr();
  };
  Expr formula;
  if (!detail::parse_formula(algebra, text, {resolve, &algebra}, formula).ok() || !formula.known()) return "";
  Expr again;
  const Status status = detail::parse_formula(algebra, formula.text(), {resolve, &algebra}, again);
  if (!status.ok()) return std::string(formula.text()) + " does not read back: " + status.message();
  if (!algebra.proves(detail::unequal(formula, again))) return "";
  return std::string(formula.text()) + " reads back as " + std::string(again.text());
}

std::string try_options(const Options& options) {
  const Result<Inference> inference = infer(subject(), options);
  const Status status = inference ? use_results(subject(), *inference) : inference.status();
  return status.ok() || status.code() == Code::invalid_argument ? "" : status.message();
}

}  // namespace

std::string try_text(std::string_view input) {
  std::string fault = try_model(input) + try_formula(input) + try_options({.assumptions = {&input, 1}});
  Rules rules;
  if (rules.add_text(input).ok()) fault += try_options({.rules = &rules});
  if (input.starts_with('[')) {
    const InputShape shape{"u", input};
    fault += try_options({.input_shapes = {&shape, 1}});
  }
  return fault;
}

}  // namespace symshape::fuzz
