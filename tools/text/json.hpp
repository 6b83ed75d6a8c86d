// Writes JSON as it goes, so that a large model's report is never held in memory.
#pragma once

#include <concepts>
#include <functional>
#include <optional>
#include <string>
#include <string_view>
#include <utility>

namespace symshape {

/// The outermost object's members, and the items of its arrays, get a line each.
class Json {
 public:
  using LineWriter = std::function<void(std::string_view)>;

  explicit Json(LineWriter write_line) : write_line_(std::move(write_line)) {}

  Json& key(std::string_view name);
  void null() { literal("null"); }
  void value(std::string_view text);
  template <std::integral T>
  void value(T number) {
    literal(std::same_as<T, bool> ? (number ? "true" : "false") : std::to_string(number));
  }
  template <typename T>
  void value(const std::optional<T>& maybe) {
    maybe ? value(*maybe) : null();
  }

  /// `write` gives the members, or the items.
  void object(const auto& write) { nest('{', '}', write); }
  void array(const auto& write) { nest('[', ']', write); }
  /// An array of these values.
  void tuple(const auto&... items) {
    array([&] { (value(items), ...); });
  }
  /// An array with an object for each item, whose members `write(item)` gives.
  void objects(const auto& items, const auto& write) {
    array([&] {
      for (const auto& item : items) object([&] { write(item); });
    });
  }

 private:
  void nest(char opening, char closing, const auto& write) {
    open(opening);
    write();
    close(closing);
  }
  void open(char bracket);
  void close(char bracket);
  void literal(std::string_view text);
  void separate();
  bool breaks_lines() const { return brackets_ == "{" || brackets_ == "{["; }
  void break_line(size_t depth);

  LineWriter write_line_;
  std::string line_;
  std::string brackets_;  // those that are open
  bool is_first_ = true;
  bool follows_key_ = false;
};

}  // namespace symshape
