// How the command ends without success.
#pragma once

#include <string>

#include "symshape/status.hpp"

namespace symshape::command {

enum ExitStatus : unsigned char {
  success = 0,
  refusal = 1,  // the answer is no
  trouble = 2,  // there is no answer
};

/// Thrown before any result is printed.
struct Failure {
  Code code = Code::invalid_argument;
  std::string message;
};

inline void throw_if_failed(const Status& status) {
  if (!status.ok()) throw Failure{status.code(), status.message()};
}

template <typename T>
T take(Result<T>&& result) {
  throw_if_failed(result.status());
  return *std::move(result);
}

}  // namespace symshape::command
