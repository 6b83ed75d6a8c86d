// How calls report failure. The library throws nothing and never aborts.
#pragma once

#include <cstddef>
#include <cstdint>
#include <initializer_list>
#include <optional>
#include <string_view>
#include <utility>

#include "symshape/export.h"

namespace symshape {

enum class Code : uint8_t {
  ok,
  invalid_argument,  ///< An option, a name or a size that the caller gave is wrong.
  invalid_model,     ///< The bytes are not a valid model.
  limit,             ///< The model is past one of the limits, which the message names.
  out_of_memory,     ///< The allocator failed, or the memory limit was reached.
  io,                ///< A file could not be read or written.
  contradiction,     ///< The model's shapes contradict each other, so no run succeeds.
  rejected,          ///< The model does not accept these sizes.
  overflow,          ///< A size does not fit in 64 bits.
};

/// Success, or a code with a message. It owns the message and allocates nothing.
class [[nodiscard]] Status {
 public:
  Status() { message_[0] = '\0'; }
  /// The message is the parts, joined. A long one is cut short.
  SYMSHAPE_API Status(Code code, std::initializer_list<std::string_view> parts);

  bool ok() const { return code_ == Code::ok; }
  Code code() const { return code_; }
  /// Terminated by a zero byte. It may quote names from the model, which are untrusted bytes.
  const char* message() const { return message_; }

 private:
  static constexpr size_t capacity = 511;
  Code code_ = Code::ok;
  char message_[capacity];
};

/// A value, or the reason why there is none.
template <typename T>
class [[nodiscard]] Result {
 public:
  Result(T value) : value_(std::move(value)) {}
  Result(const Status& failure) : status_(failure) {}

  bool ok() const { return value_.has_value(); }
  explicit operator bool() const { return ok(); }
  const Status& status() const { return status_; }

  /// Only when ok().
  T& operator*() & { return *value_; }
  const T& operator*() const& { return *value_; }
  T&& operator*() && { return *std::move(value_); }
  T* operator->() { return &*value_; }
  const T* operator->() const { return &*value_; }

 private:
  std::optional<T> value_;
  Status status_;
};

}  // namespace symshape
