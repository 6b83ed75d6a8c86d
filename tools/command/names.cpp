#include "names.hpp"

#include <algorithm>
#include <array>
#include <numeric>

#include "wording.hpp"

namespace symshape::command {
namespace {

constexpr size_t longest_compared = 127;

char folded(char c) { return c >= 'A' && c <= 'Z' ? static_cast<char>(c - 'A' + 'a') : c; }
bool is_same_letter(char a, char b) { return folded(a) == folded(b); }

// Insertions, deletions, replacements and swaps of neighbours, in either letter case.
size_t edit_distance(std::string_view a, std::string_view b) {
  std::array<std::array<size_t, longest_compared + 1>, 3> rows;
  std::iota(rows[0].begin(), rows[0].end(), size_t{0});
  for (size_t i = 1; i <= a.size(); ++i) {
    auto& row = rows[i % 3];
    const auto& above = rows[(i - 1) % 3];
    row[0] = i;
    for (size_t j = 1; j <= b.size(); ++j) {
      row[j] = std::min({above[j] + 1, row[j - 1] + 1, above[j - 1] + !is_same_letter(a[i - 1], b[j - 1])});
      if (i > 1 && j > 1 && a[i - 1] == b[j - 2] && a[i - 2] == b[j - 1]) {
        row[j] = std::min(row[j], rows[(i - 2) % 3][j - 2] + 1);
      }
    }
  }
  return rows[a.size() % 3][b.size()];
}

}  // namespace

bool matches(std::string_view pattern, std::string_view name) {
  if (pattern.find_first_of("*?") == pattern.npos) return name.find(pattern) != name.npos;
  // Only the last star need ever take more.
  size_t at = 0;
  size_t after_star = pattern.npos;
  size_t star_end = 0;
  for (size_t i = 0; i < name.size();) {
    if (at < pattern.size() && pattern[at] == '*') {
      after_star = ++at;
      star_end = i;
    } else if (at < pattern.size() && (pattern[at] == '?' || pattern[at] == name[i])) {
      ++at;
      ++i;
    } else if (after_star != pattern.npos) {
      at = after_star;
      i = ++star_end;
    } else {
      return false;
    }
  }
  return pattern.find_first_not_of('*', at) == pattern.npos;
}

void NearNames::consider(std::string_view name) {
  const size_t shorter = std::min(name.size(), wanted_.size());
  const size_t longer = std::max(name.size(), wanted_.size());
  if (longer > longest_compared) return;
  const size_t tolerance = std::min<size_t>(longer / 3, 3);
  size_t distance = longer - shorter <= tolerance ? edit_distance(wanted_, name) : SIZE_MAX;
  if (distance > tolerance) {
    // An abbreviation ranks behind every slip of the fingers.
    const bool is_part = shorter >= 3 && (name.find(wanted_) != name.npos || wanted_.starts_with(name));
    distance = is_part ? longest_compared + longer - shorter : SIZE_MAX;
  }
  if (distance < distance_) {
    distance_ = distance;
    nearest_ = name;
  }
}

std::string NearNames::suggestion() const {
  return nearest_.empty() ? "" : concat({"; did you mean '", nearest_, "'?"});
}

std::string suggest_value(const Model& model, std::string_view name) {
  NearNames near(name);
  for (size_t i = 0; i < model.value_count(); ++i) near.consider(model.value(i).name());
  return near.suggestion();
}

}  // namespace symshape::command
