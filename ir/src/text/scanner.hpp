// The tokens that the two text formats share.
#pragma once

#include <cstdint>
#include <string_view>

#include "edit/message_tree.hpp"
#include "symshape/detail/strings.hpp"

namespace symshape::detail {

/// A position in a text. A copy serves to look ahead.
/// Every call but take() and rest() first passes white space and comments. A failure is recorded in the tree and moves
/// to the end of the text, so loops end by themselves.
class TextScanner {
 public:
  /// Without a tree, failures are not recorded.
  TextScanner(std::string_view text, MessageTree* tree);

  /// A copy that records no failure.
  TextScanner ahead() const {
    TextScanner copy = *this;
    copy.tree_ = nullptr;
    return copy;
  }

  bool at_end();
  /// The next character; 0 at the end.
  char peek();
  /// Passes the next character if it is `c`.
  bool accept(char c);
  void expect(char c);
  /// For `for (bool more = !accept(close); more; more = continues(close))`. A list may end with a comma.
  bool continues(char close);

  std::string_view rest() const { return {next_, end_}; }
  std::string_view take(size_t count);

  /// An identifier; empty if none comes next.
  std::string_view word();
  /// A run of the characters that numbers are made of, with its sign; empty if none comes next.
  std::string_view number();
  /// What lies between the next quote and its partner, with escapes left as they are.
  std::string_view quoted(bool may_span_lines);

  /// The two's complement of a number in [least, most]. With `c_bases`, 0x and 0 introduce bases 16 and 8.
  uint64_t integer(int64_t least, uint64_t most, bool c_bases = false);
  /// The bits of a float or a double, by `size`. An `f` may follow it.
  uint64_t real(size_t size);

  /// Fails at the next token with "expected WHAT, found ...".
  void fail_expecting(Words what);
  /// Fails at `token`, which lies in the text, with the token quoted between the two parts.
  void fail_at(std::string_view token, Words before, Words after = "", Code code = Code::invalid_model);

 private:
  void skip_space();
  void report(const char* place, Code code, std::initializer_list<std::string_view> parts);

  const char* start_;
  const char* next_;
  const char* end_;
  MessageTree* tree_;
};

/// 16 for a character that is no hexadecimal digit.
uint32_t digit_value(char c);

}  // namespace symshape::detail
