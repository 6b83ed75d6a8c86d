#include "generate/c_formulas.hpp"

#include <algorithm>

namespace symshape::detail {
namespace {

// The two least numbers of the type are @_UNKNOWN and @_OVERFLOW.
constexpr int64_t least_c_number = INT64_MIN + 2;

struct COperation {
  ExprTree::Kind kind;
  std::string_view sign;  // empty if C has none
  int precedence;
  std::string_view function;
  std::string_view body;
};

constexpr COperation c_operations[] = {
    {ExprTree::Kind::add, " + ", 1, "add",
     "  if (a <= @_OVERFLOW || b <= @_OVERFLOW) return a < b ? a : b;\n"
     "  return (b < 0 ? a <= @_OVERFLOW - b : a > INT64_MAX - b) ? @_OVERFLOW : a + b;\n"},
    {ExprTree::Kind::subtract, " - ", 1, "subtract", "  return $_add(a, b <= @_OVERFLOW ? b : -b);\n"},
    {ExprTree::Kind::multiply, " * ", 2, "multiply",
     "  const uint64_t x = a < 0 ? 0 - (uint64_t)a : (uint64_t)a, y = b < 0 ? 0 - (uint64_t)b : (uint64_t)b;\n"
     "  const uint64_t more = x > y ? x : y, less = x > y ? y : x;\n"
     "  if (less == 0) return 0; /* even times a size in a branch that is not taken */\n"
     "  if (a <= @_OVERFLOW || b <= @_OVERFLOW) return a < b ? a : b;\n"
     "  if (less >> 32 != 0 || ((more >> 32) * less + ((more & 0xFFFFFFFFu) * less >> 32)) >> 31 != 0)\n"
     "    return @_OVERFLOW;\n"
     "  return a * b;\n"},
    {ExprTree::Kind::floor_div, " / ", 2, "floor_div",
     "  if (a <= @_OVERFLOW || b <= @_OVERFLOW) return a < b ? a : b;\n"
     "  return b == 0 ? @_UNKNOWN : a / b - (a % b != 0 && (a < 0) != (b < 0));\n"},
    {ExprTree::Kind::mod, " % ", 2, "mod",
     "  if (a <= @_OVERFLOW || b <= @_OVERFLOW) return a < b ? a : b;\n"
     "  return b == 0 ? @_UNKNOWN : a % b + (a % b != 0 && (a < 0) != (b < 0) ? b : 0);\n"},
    {ExprTree::Kind::min, "", 0, "min", "  return a < b ? a : b;\n"},
    {ExprTree::Kind::max, "", 0, "max", "  return (a < b) == (a <= @_OVERFLOW || b <= @_OVERFLOW) ? a : b;\n"},
};

const COperation* c_operation(ExprTree::Kind kind) {
  const auto* found = std::ranges::find(c_operations, kind, &COperation::kind);
  return found == std::end(c_operations) ? nullptr : found;
}

// Of an operation that is monotonic in each operand. Absent if it may overflow.
std::optional<Interval> over_corners(ExprTree::Kind kind, Interval a, Interval b) {
  using enum ExprTree::Kind;
  Interval range{INT64_MAX, INT64_MIN};
  for (const int64_t x : {a.low, a.high}) {
    for (const int64_t y : {b.low, b.high}) {
      int64_t z = kind == min ? std::min(x, y) : std::max(x, y);
      if (kind == floor_div) z = x / y - (x % y < 0 ? 1 : 0);
      if ((kind == add && add_overflows(x, y, z)) || (kind == subtract && subtract_overflows(x, y, z)) ||
          (kind == multiply && multiply_overflows(x, y, z)) || z < least_c_number)
        return {};
      range = {std::min(range.low, z), std::max(range.high, z)};
    }
  }
  return range;
}

}  // namespace

CFormulas::CFormulas(const Results& results, Arena& arena, std::span<const Interval> ranges,
                     std::span<const std::string_view> names)
    : results_(results), arena_(arena), names_(names), slot_count_(names.size()) {
  for (uint32_t i = 0; i < names.size(); ++i) {
    const bool is_opaque = i >= ranges.size();
    terms_.push_back(
        {.kind = Kind::symbol, .range = is_opaque ? Interval() : ranges[i], .may_fail = is_opaque, .number = i});
  }
}

CFormulas::Id CFormulas::add(Expr formula) {
  if (const std::optional<int64_t> value = formula.constant()) return add_constant(*value);
  const uint64_t hash = mix(0, formula.node());
  if (const Id* found = by_formula_.find(hash, [&](Id id) { return terms_[id].formula == formula; })) return *found;
  const Id id = add(formula.tree());
  if (!arena_.failed() && formula.known() && !terms_[id].formula.known() && by_formula_.insert(hash, id))
    terms_[id].formula = formula;
  return id;
}

CFormulas::Id CFormulas::add(ExprTree tree) {
  if (tree.kind() == Kind::constant) {
    const int64_t value = tree.leaf().constant().value_or(INT64_MIN);
    return value >= least_c_number ? add_constant(value) : intern({Kind::unknown, 0, 0, 1});
  }
  if (tree.kind() == Kind::symbol) {
    const Symbol* symbol = results_.find_symbol(results_.algebra.as_symbol(tree.leaf()).value_or(none));
    if (symbol) return static_cast<Id>(symbol - results_.symbols.data());
  }
  const std::span<const ExprTree> operands = tree.operands();
  if (operands.empty()) return intern({});
  Id result = add(operands[0]);
  if (tree.kind() == Kind::negate) return intern({Kind::subtract, add_constant(0), result});
  for (const ExprTree operand : operands.subspan(1)) result = intern({tree.kind(), result, add(operand)});
  return result;
}

CFormulas::Id CFormulas::intern(Term term) {
  constexpr uint32_t deepest = 12;
  if (arena_.failed()) return 0;
  const uint64_t hash = mix(mix(mix(static_cast<uint64_t>(term.kind), uint64_t{term.a}), uint64_t{term.b}),
                            static_cast<uint64_t>(term.leaf));
  const Id* found = known_.find(hash, [&](Id id) {
    const Term& other = terms_[id];
    return other.kind == term.kind && other.a == term.a && other.b == term.b && other.leaf == term.leaf;
  });
  if (found) return *found;
  find_range(term);
  if (c_operation(term.kind)) {
    ++terms_[term.a].uses;
    ++terms_[term.b].uses;
    term.depth = (std::max(terms_[term.a].depth, terms_[term.b].depth) + 1) % deepest;
    term.is_kept = term.depth == 0;
  }
  const auto id = static_cast<Id>(terms_.size());
  return terms_.push_back(term) && known_.insert(hash, id) ? id : 0;
}

void CFormulas::find_range(Term& term) const {
  std::optional<Interval> range;
  if (term.kind == Kind::constant) {
    range = {term.leaf, term.leaf};
  } else if (term.kind != Kind::unknown && !may_fail(term.a) && !may_fail(term.b)) {
    const Interval b = range_of(term.b);
    if (b.low > 0 || (term.kind != Kind::floor_div && term.kind != Kind::mod))
      range = term.kind == Kind::mod ? Interval{0, b.high - 1} : over_corners(term.kind, range_of(term.a), b);
  }
  term.range = range.value_or(Interval());
  term.may_fail = !range;
}

CFormulas::Id CFormulas::keep(Id id) {
  if (!arena_.failed()) terms_[id].is_kept = true;
  return id;
}

void CFormulas::place() {
  for (Term& term : terms_) {
    if (term.kind == Kind::symbol || term.kind == Kind::constant) continue;
    if (term.is_kept || term.uses > 1) term.number = static_cast<uint32_t>(slot_count_++);
  }
}

bool CFormulas::is_narrow() const {
  return std::ranges::all_of(terms_, [](const Term& term) {
    const bool is_only_listed = term.kind == Kind::constant && term.is_kept && term.uses == 0;
    return is_only_listed || (term.range.low > INT32_MIN + 1 && term.range.high <= INT32_MAX);
  });
}

int64_t CFormulas::number_of(Id id) {
  Term& term = terms_[id];
  if (term.number == none) {
    term.number = static_cast<uint32_t>(slot_count_ + constants_.size());
    constants_.push_back(term.leaf);
  }
  return term.number;
}

bool CFormulas::is_call(const Term& term) const {
  const bool divides = term.kind == Kind::floor_div || term.kind == Kind::mod;
  return term.may_fail || c_operation(term.kind)->sign.empty() || (divides && range_of(term.a).low < 0);
}

void CFormulas::write(CText& text, Id id, int least_precedence) const {
  const Term& term = terms_[id];
  if (term.kind == Kind::constant) {
    text << term.leaf;
  } else if (term.kind == Kind::symbol) {
    text << "n[" << names_[id] << "]";
  } else if (term.number != none) {
    text << "n[" << term.number << "]";
  } else {
    write_operation(text, term, least_precedence);
  }
}

void CFormulas::write_operation(CText& text, const Term& term, int least_precedence) const {
  const COperation* operation = c_operation(term.kind);
  if (!operation) {
    text << (term.leaf ? "@_OVERFLOW" : "@_UNKNOWN");
  } else if (is_call(term)) {
    write(text << "$_" << operation->function << "(", term.a);
    write(text << ", ", term.b);
    text << ")";
  } else {
    const bool is_bracketed = operation->precedence < least_precedence;
    write(text << (is_bracketed ? "(" : ""), term.a, operation->precedence);
    write(text << operation->sign, term.b, operation->precedence + 1);
    text << (is_bracketed ? ")" : "");
  }
}

void CFormulas::write_helpers(CText& text, bool for_layout) const {
  const auto is_called = [&](Kind kind) {
    return std::ranges::any_of(terms_, [&](const Term& term) { return term.kind == kind && is_call(term); });
  };
  for (const COperation& operation : c_operations) {
    if (!is_called(operation.kind) && !(operation.kind == Kind::add && is_called(Kind::subtract)) &&
        !(operation.kind == Kind::multiply && for_layout))
      continue;
    text << "static inline $_number $_" << operation.function << "($_number a, $_number b) {\n"
         << operation.body << "}\n\n";
  }
}

void CFormulas::write_statements(CText& text) const {
  constexpr size_t longest_comment = 200;
  for (const Term& term : terms_) {
    if (term.kind == Kind::symbol || term.kind == Kind::constant || term.number == none) continue;
    write_operation(text << "  n[" << term.number << "] = ", term, 0);
    const std::string_view comment = term.formula.known() ? term.formula.text() : "";
    if (!comment.empty() && comment.size() <= longest_comment) {
      text << "; /* " << Quoted{comment} << " */\n";
    } else {
      text << ";\n";
    }
  }
}

}  // namespace symshape::detail
