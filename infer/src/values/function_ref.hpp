// Lets a function take a lambda without being compiled once for each.
#pragma once

namespace symshape::detail {

template <typename Signature>
class FunctionRef;

/// For parameters only: it does not own what it calls.
template <typename Return, typename... Arguments>
class FunctionRef<Return(Arguments...)> {
 public:
  template <typename Callable>
  FunctionRef(const Callable& callable)
      : callable_(&callable), call_([](const void* own, Arguments... arguments) -> Return {
          return (*static_cast<const Callable*>(own))(arguments...);
        }) {}

  Return operator()(Arguments... arguments) const { return call_(callable_, arguments...); }

 private:
  const void* callable_;
  Return (*call_)(const void*, Arguments...);
};

}  // namespace symshape::detail
