// Text for people: streams that escape what they are given, and tables.
#pragma once

#include <cstdio>
#include <functional>
#include <initializer_list>
#include <string>
#include <string_view>
#include <vector>

namespace symshape::command {

enum class Style : char { plain, heading, faint, good, warning, error };

struct Cell {
  Cell(std::string_view cell_text, Style cell_style = Style::plain) : text(cell_text), style(cell_style) {}
  Cell(const std::string& cell_text) : text(cell_text) {}
  Cell(const char* cell_text) : text(cell_text) {}

  std::string_view text;
  Style style = Style::plain;
};

/// Standard output or standard error. It uses colour only on a terminal, and not under NO_COLOR.
class Stream {
 public:
  explicit Stream(std::FILE* file);

  /// As it is, so not for names from a model.
  void write(std::string_view bytes);
  /// Escaped, and followed by a line break.
  void line(std::initializer_list<Cell> cells);
  /// Escapes and styles a cell. Returns its width.
  size_t append(std::string& out, const Cell& cell) const;
  /// The errno of the first write that failed, or 0.
  int flush();

 private:
  std::FILE* file_;
  bool has_colour_;
  int error_ = 0;
};

/// Lines columns up without keeping the rows: they are listed twice, first to be measured.
class Table {
 public:
  static void print(Stream& stream, const std::function<void(Table&)>& list_rows);

  /// A row's last cell that is not empty may overflow: it widens no column.
  void row(std::initializer_list<Cell> cells);

 private:
  explicit Table(Stream& stream) : stream_(stream) {}

  Stream& stream_;
  bool is_measuring_ = true;
  std::vector<size_t> widths_;
  std::string line_;
};

}  // namespace symshape::command
