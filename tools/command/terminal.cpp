#include "terminal.hpp"

#include <algorithm>
#include <cerrno>
#include <cstdlib>

#include "escape.hpp"
#include "system.hpp"

namespace symshape::command {
namespace {

// One huge name must not pad every other row.
constexpr size_t widest_column = 72;
constexpr size_t column_gap = 2;

std::string_view environment(const char* name) {
  const char* value = std::getenv(name);
  return value ? value : "";
}

std::string_view escape_sequence(Style style) {
  switch (style) {
    case Style::heading: return "\x1b[1m";
    case Style::faint: return "\x1b[2m";
    case Style::good: return "\x1b[1;32m";
    case Style::warning: return "\x1b[1;33m";
    case Style::error: return "\x1b[1;31m";
    case Style::plain: break;
  }
  return "\x1b[0m";
}

}  // namespace

Stream::Stream(std::FILE* file)
    : file_(file),
      has_colour_(shows_colour(file) && environment("NO_COLOR").empty() && environment("TERM") != "dumb") {}

void Stream::write(std::string_view bytes) {
  if (error_ == 0 && std::fwrite(bytes.data(), 1, bytes.size(), file_) != bytes.size()) error_ = errno;
}

void Stream::line(std::initializer_list<Cell> cells) {
  std::string text;
  for (const Cell& cell : cells) append(text, cell);
  write(text += '\n');
}

size_t Stream::append(std::string& out, const Cell& cell) const {
  const bool is_styled = has_colour_ && cell.style != Style::plain && !cell.text.empty();
  if (is_styled) out += escape_sequence(cell.style);
  const size_t width = append_printable(out, cell.text);
  if (is_styled) out += escape_sequence(Style::plain);
  return width;
}

int Stream::flush() {
  if (error_ == 0 && std::fflush(file_) != 0) error_ = errno;
  return error_;
}

void Table::print(Stream& stream, const std::function<void(Table&)>& list_rows) {
  Table table(stream);
  list_rows(table);
  table.is_measuring_ = false;
  list_rows(table);
}

void Table::row(std::initializer_list<Cell> cells) {
  size_t count = cells.size();
  while (count > 0 && cells.begin()[count - 1].text.empty()) --count;
  widths_.resize(std::max(widths_.size(), count));
  line_.clear();
  for (size_t column = 0; column < count; ++column) {
    const size_t width = stream_.append(line_, cells.begin()[column]);
    if (column + 1 == count) break;
    if (width <= widest_column) widths_[column] = std::max(widths_[column], width);
    line_.append(std::max(widths_[column], width) - width + column_gap, ' ');
  }
  if (!is_measuring_) stream_.write(line_ += '\n');
}

}  // namespace symshape::command
