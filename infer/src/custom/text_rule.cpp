#include "custom/text_rule.hpp"

#include "custom/rule_table.hpp"
#include "symshape/detail/data_type_names.hpp"
#include "symshape/detail/formula_text.hpp"

namespace symshape::detail {
namespace {

class PatternMatcher {
 public:
  explicit PatternMatcher(Context& op) : op_(op), rule_(*static_cast<const TextRule*>(custom_rule_of(op).user)) {}

  void apply() {
    if (op_.input(std::ssize(rule_.inputs)) || op_.output(std::ssize(rule_.outputs))) {
      op_.fail() << "its rule has only " << rule_.inputs.size() << " inputs and " << rule_.outputs.size() << " outputs";
    }
    each_input([&](const TensorPattern& pattern, const Input& input) { match_element_type(pattern, input); });
    for (int64_t i = 0; const TensorPattern& pattern : rule_.outputs)
      op_.output(i++).set_dtype(element_type_of(pattern));

    // Bare names are bound first, so that a formula can use a name that stands after it.
    for (const bool binds : {true, false}) {
      each_input([&](const TensorPattern& pattern, const Input& input) { match_dims(pattern, input, binds); });
    }
    for (int64_t i = 0; const TensorPattern& pattern : rule_.outputs) {
      if (const Output output = op_.output(i++); output && pattern.has_shape) output.set_shape(shape_of(pattern));
    }
  }

 private:
  struct Binding {
    std::string_view name;
    Expr size;
    DataType dtype = DataType::unknown;
  };

  template <typename Visit>
  void each_input(Visit visit) {
    for (int64_t i = 0; const TensorPattern& pattern : rule_.inputs) {
      const Input input = op_.input(i++);
      if (!input && !pattern.is_optional) input.fail() << "is required";
      if (input) visit(pattern, input);
    }
  }

  static Binding* find(List<Binding>& bindings, std::string_view name) {
    for (Binding& binding : bindings) {
      if (binding.name == name) return &binding;
    }
    return nullptr;
  }

  DataType element_type_of(const TensorPattern& pattern) {
    const Binding* variable = find(element_types_, pattern.element_type);
    return variable ? variable->dtype : data_type_named(pattern.element_type);
  }

  void match_element_type(const TensorPattern& pattern, const Input& input) {
    if (pattern.element_type == TensorPattern::anything || input.dtype() == DataType::unknown) return;
    const DataType expected = element_type_of(pattern);
    if (expected == DataType::unknown) {
      element_types_.push_back({pattern.element_type, {}, input.dtype()});
    } else if (expected != input.dtype()) {
      input.fail(Diagnostic::Kind::type) << "holds " << name_of(input.dtype()) << ", but its rule wants "
                                         << name_of(expected);
    }
  }

  void match_dims(const TensorPattern& pattern, const Input& input, bool binds) {
    if (!pattern.has_shape) return;
    const int64_t count = std::ssize(pattern.dims);
    const bool has_ellipsis = pattern.ellipsis != TensorPattern::no_ellipsis;
    Dims dims = has_ellipsis ? input.dims_at_least(count) : input.dims(count);
    if (has_ellipsis) {
      const auto start = static_cast<int64_t>(pattern.ellipsis);
      const int64_t end = start + dims.size() - count;
      if (binds) leading_ = op_.broadcast(leading_, dims.slice(start, end));
      dims = dims.slice(0, start) + dims.slice(end);
    }
    for (int64_t axis = 0; const std::string_view text : pattern.dims) {
      const Expr dim = dims[axis++];
      Binding* bound = find(sizes_, text);
      if (!binds) {
        op_.merge(dim, value_of(text), "a dim and the size that its rule wants");
      } else if (bound && !bound->size.known()) {
        bound->size = dim;
      } else if (!bound && is_identifier(text) && !op_.has(text)) {
        sizes_.push_back({text, dim});
      }
    }
  }

  Dims shape_of(const TensorPattern& pattern) {
    Dims dims = op_.dims();
    for (const std::string_view text : pattern.dims) dims.push_back(value_of(text));
    if (pattern.ellipsis == TensorPattern::no_ellipsis) return dims;
    const auto start = static_cast<int64_t>(pattern.ellipsis);
    return dims.slice(0, start) + leading_ + dims.slice(start);
  }

  Expr value_of(std::string_view formula) {
    if (formula == TensorPattern::anything) return {};
    is_derivable_ = true;
    const auto resolve = [](void* self, std::string_view name) {
      return static_cast<PatternMatcher*>(self)->size_named(name);
    };
    Expr result;
    const Status status = parse_formula(op_.algebra(), formula, {resolve, this}, result);
    if (!status.ok() && is_derivable_) op_.fail() << "in its rule's formula '" << formula << "': " << status.message();
    return is_derivable_ ? result : Expr();
  }

  // The parser takes an unknown size for a misspelt name, so a stand-in lets it finish.
  Expr size_named(std::string_view name) {
    const Binding* bound = find(sizes_, name);
    if (!bound && op_.has(name)) return op_.constant(op_.integer(name));
    if (!bound && !is_dim_of_absent_input(name)) {
      op_.fail() << "its rule uses '" << name << "', which is neither an input's dim nor an attribute of the node";
    }
    if (bound && bound->size.known()) return bound->size;
    is_derivable_ = false;
    return op_.constant(1);
  }

  bool is_dim_of_absent_input(std::string_view name) const {
    for (const TensorPattern& pattern : rule_.inputs) {
      for (const std::string_view text : pattern.dims) {
        if (pattern.is_optional && text == name) return true;
      }
    }
    return false;
  }

  Context& op_;
  const TextRule& rule_;
  List<Binding> element_types_ = op_.list<Binding>();
  List<Binding> sizes_ = op_.list<Binding>();
  Dims leading_ = op_.dims();
  bool is_derivable_ = true;
};

}  // namespace

void apply_text_rule(Context& op) { PatternMatcher(op).apply(); }

}  // namespace symshape::detail
