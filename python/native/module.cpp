// symshape._native, which is private to the package.
#include "objects.hpp"

NB_MODULE(_native, module) {
  using namespace symshape::python;
  // A daemon thread may hold a result to the end.
  nb::set_leak_warnings(false);
  translate_failures();
  module.attr("version") = SYMSHAPE_VERSION;
  bind_formulas(module);
  OutcomeClass outcome(module, "Outcome");
  bind_reading(outcome);
  bind_analyses(outcome);
  bind_writing(outcome);
  bind_rule_calls(module);
  bind_inferring(module);
}
