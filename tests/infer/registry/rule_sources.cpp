#include "infer/registry/rule_sources.hpp"

#include <algorithm>
#include <cctype>
#include <span>

namespace symshape::test {
namespace {

struct SourceToken {
  std::string text;  // a string keeps its opening quote
  size_t column = 0;
  bool follows_brace = false;

  bool is_string() const { return text[0] == '"'; }
  bool is_word() const { return std::isalpha(static_cast<unsigned char>(text[0])) != 0; }
};
using SourceTokens = std::span<const SourceToken>;

std::vector<SourceToken> source_tokens(const std::string& text) {
  std::vector<SourceToken> tokens;
  const auto is_letter = [](char c) { return std::isalnum(static_cast<unsigned char>(c)) || c == '_'; };
  for (size_t at = 0, end = 0, line = 0; at < text.size(); at = end) {
    const char first = text[at];
    end = at + 1;
    if (first == '\n') line = end;
    if (first == ' ' || first == '\n' || first == '\r') continue;
    if (first == '#' || (first == '/' && text[end] == '/')) {
      end = text.find('\n', at);
    } else if (first == '"' || first == '\'') {
      while (text.at(end) != first) end += text[end] == '\\' ? 2U : 1U;
      tokens.push_back({text.substr(at, end++ - at), at - line, !tokens.empty() && tokens.back().text == "{"});
    } else {
      const bool is_number = std::isdigit(static_cast<unsigned char>(first)) != 0;
      while (is_letter(first) && (is_letter(text[end]) || (is_number && text[end] == '\''))) ++end;
      tokens.push_back({text.substr(at, end - at), at - line});
    }
  }
  return tokens;
}

bool is_attribute_accessor(const std::string& word) {
  static const Names accessors = {"argument", "attribute", "attribute_tensor", "choice",   "find_attribute", "flag",
                                  "graph",    "has",       "integer",          "integers", "positive",       "real",
                                  "sizes",    "string"};
  return accessors.contains(word);
}

// Of the bracket at `open`. In `Subgraph body(op, "body")` it is the class.
std::string callee_at(SourceTokens tokens, size_t open) {
  if (open < 2 || tokens[open].text != "(") return "";
  const bool constructs = std::isupper(static_cast<unsigned char>(tokens[open - 2].text[0])) != 0;
  return tokens[open - (constructs ? 2 : 1)].text;
}

Definition definition_of(const std::string& file, const std::string& name, SourceTokens tokens) {
  Definition definition{file, name, {}, {}, {}, {}};
  std::vector<std::string> callees = {""};
  Names string_views;
  for (size_t i = 0; i < tokens.size(); ++i) {
    const std::string& text = tokens[i].text;
    const std::string before = i == 0 ? "" : tokens[i - 1].text;
    if (text == "(" || text == "{") callees.push_back(callee_at(tokens, i));
    if ((text == ")" || text == "}") && callees.size() > 1) callees.pop_back();
    if (tokens[i].is_string()) {
      definition.strings.insert(text.substr(1));
      definition.strings_passed[callees.back()].insert(text.substr(1));
    } else if (before == "string_view" || before == "Words") {
      string_views.insert(text);
    } else if (tokens[i].is_word() && before != ".") {
      definition.identifiers.insert(text);
      if (string_views.contains(text) && callees.back() != name) definition.given_its_strings.insert(callees.back());
    }
  }
  return definition;
}

// The word before the first of `( [ = { ; :`. In `Join::of(` that is the class.
std::string defined_name(SourceTokens tokens) {
  for (size_t i = 1; i < tokens.size(); ++i) {
    if (tokens[i].text.find_first_of("([={;:") == 0 && tokens[i - 1].text != "std" && tokens[i - 1].is_word())
      return tokens[i - 1].text;
  }
  return "";
}

// Calls `visit` on each run of tokens from one that `starts` to the next.
template <typename Starts, typename Visit>
void each_token_run(SourceTokens tokens, Starts starts, Visit visit) {
  for (auto from = std::ranges::find_if(tokens, starts); from != tokens.end();) {
    const auto to = std::find_if(from + 1, tokens.end(), starts);
    visit(SourceTokens(from, to));
    from = to;
  }
}

}  // namespace

void RuleSources::add_file(const std::string& file, const std::string& text) {
  const auto starts_definition = [](const SourceToken& token) { return token.column == 0 && token.is_word(); };
  std::map<std::string, Definition> named_rows;  // a row that two tables share is a constant of its own
  const auto starts_row = [&](const SourceToken& token) {
    return (token.is_string() && token.follows_brace) || named_rows.contains(token.text);
  };
  each_token_run(source_tokens(text), starts_definition, [&](SourceTokens tokens) {
    const std::string name = defined_name(tokens);
    if (name.empty()) return;
    if (tokens.size() < 4 || tokens[1].text != "Row") {
      definitions.emplace(name, definition_of(file, name, tokens));
      return;
    }
    std::vector<Definition> rows;
    each_token_run(tokens, starts_row, [&](SourceTokens row) {
      rows.push_back(row[0].is_string() ? definition_of(file, row[0].text.substr(1), row) : named_rows.at(row[0].text));
    });
    if (tokens[3].text == "[") {
      row_tables.push_back(std::move(rows));
    } else {
      named_rows.emplace(name, rows.at(0));
    }
  });
}

std::set<const Definition*> RuleSources::reached_from(const Definition& start) const {
  std::set<const Definition*> reached;
  for (std::vector<const Definition*> pending = {&start}; !pending.empty();) {
    const Definition& user = *pending.back();
    pending.pop_back();
    for (const std::string& name : user.identifiers) {
      const auto [first, last] = definitions.equal_range(name);
      // Another file's definition is visible only if a header has the name too.
      const bool is_shared =
          std::any_of(first, last, [](const auto& entry) { return entry.second.file.ends_with(".hpp"); });
      for (auto entry = first; entry != last; ++entry) {
        const Definition& used = entry->second;
        if ((is_shared || used.file == user.file) && reached.insert(&used).second) pending.push_back(&used);
      }
    }
  }
  return reached;
}

Names RuleSources::attributes_read_by(const Definition& reader) const {
  Names names;
  for (const auto& [callee, strings] : reader.strings_passed) {
    if (takes_attribute_name(callee)) names.insert(strings.begin(), strings.end());
  }
  return names;
}

bool RuleSources::takes_attribute_name(const std::string& callee) const {
  const auto [first, last] = definitions.equal_range(callee);
  return is_attribute_accessor(callee) || std::any_of(first, last, [&](const auto& entry) {
           return std::ranges::any_of(entry.second.given_its_strings,
                                      [&](const std::string& next) { return takes_attribute_name(next); });
         });
}

}  // namespace symshape::test
