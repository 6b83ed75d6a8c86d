// A rough reading of the rules' source text. It relies on clang-format: a definition starts in the first column.
#pragma once

#include <map>
#include <set>
#include <string>
#include <vector>

namespace symshape::test {

using Names = std::set<std::string>;

/// A function, a class, a constant or a row.
struct Definition {
  std::string file;
  std::string name;  // a method's is that of its class, and a row's that of its operator
  Names identifiers;
  Names strings;
  std::map<std::string, Names> strings_passed;  // by callee: `op.has("axis")` passes "axis" to has
  Names given_its_strings;                      // the callees to which it passes a string_view of its own
};

struct RuleSources {
  std::multimap<std::string, Definition> definitions;  // by name
  std::vector<std::vector<Definition>> row_tables;

  void add_file(const std::string& file, const std::string& text);
  /// The definitions that this one names, those that they name, and so on.
  std::set<const Definition*> reached_from(const Definition& start) const;
  /// The strings that it passes to an accessor of attributes, directly or through other functions.
  Names attributes_read_by(const Definition& reader) const;

 private:
  bool takes_attribute_name(const std::string& callee) const;
};

}  // namespace symshape::test
