#include "json.hpp"

#include <utility>

#include "escape.hpp"

namespace symshape {

Json& Json::key(std::string_view name) {
  value(name);
  line_ += ": ";
  follows_key_ = true;
  return *this;
}

void Json::value(std::string_view text) {
  separate();
  append_json_string(line_, text);
}

void Json::literal(std::string_view text) {
  separate();
  line_ += text;
}

void Json::open(char bracket) {
  literal({&bracket, 1});
  brackets_ += bracket;
  is_first_ = true;
}

void Json::close(char bracket) {
  if (breaks_lines() && !is_first_) break_line(brackets_.size() - 1);
  line_ += bracket;
  brackets_.pop_back();
  is_first_ = false;
  if (brackets_.empty()) break_line(0);
}

void Json::separate() {
  if (std::exchange(follows_key_, false)) return;
  if (!std::exchange(is_first_, false)) line_ += breaks_lines() ? "," : ", ";
  if (breaks_lines()) break_line(brackets_.size());
}

void Json::break_line(size_t depth) {
  write_line_(line_ += '\n');
  line_.assign(2 * depth, ' ');
}

}  // namespace symshape
