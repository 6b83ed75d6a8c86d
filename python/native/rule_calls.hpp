// Rules that are Python functions.
#pragma once

#include <deque>

#include "objects.hpp"

namespace symshape::python {

/// The rules of one inference, which runs on this thread and without the GIL.
class RuleSet {
 public:
  /// Each item is a text, or (domain, op, first opset, last opset, function).
  RuleSet(std::shared_ptr<Source> source, const nb::tuple& items);
  RuleSet(const RuleSet&) = delete;
  RuleSet& operator=(const RuleSet&) = delete;

  const Rules& rules() const { return rules_; }
  /// Throws what the first function to fail has raised. None is called after that one.
  void rethrow() const;

 private:
  struct Function {
    RuleSet& set;
    nb::object callable;
  };

  static void on_node(const RuleContext& context, void* function) noexcept;
  void call(nb::handle callable, const RuleContext& context);

  std::shared_ptr<Source> source_;
  Rules rules_;
  std::deque<Function> functions_;
  PyThreadState* thread_ = PyThreadState_Get();
  std::exception_ptr raised_;
};

}  // namespace symshape::python
