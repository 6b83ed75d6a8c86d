// One rule serves several rows, so an attribute that its row does not list is simply absent. A misspelt name would be
// absent from every node, in silence. So the rules' source text is held against the rows, in both directions.
#include <doctest/doctest.h>

#include <algorithm>
#include <filesystem>
#include <fstream>
#include <sstream>

#include "infer/registry/rule_sources.hpp"
#include "registry/family.hpp"
#include "registry/signature.hpp"

using namespace symshape;
using namespace symshape::test;

namespace {

using SourceTexts = std::map<std::string, std::string>;  // by file name

SourceTexts rule_source_texts() {
  SourceTexts texts;
  for (const char* folder : {"infer/src/rules", "infer/src/control"}) {
    for (const auto& entry : std::filesystem::recursive_directory_iterator(folder)) {
      if (!entry.is_regular_file()) continue;
      std::ostringstream text;
      text << std::ifstream(entry.path()).rdbuf();
      texts[entry.path().lexically_relative("infer/src").generic_string()] = text.str();
    }
  }
  return texts;
}

// One table may serve several domains.
std::vector<const detail::Family*> families_of(const std::vector<Definition>& table) {
  std::vector<const detail::Family*> found;
  for (const detail::Family* family : detail::families()) {
    bool is_same = table.size() == family->size();
    for (size_t i = 0; is_same && i < table.size(); ++i) is_same = table[i].name == family->op(i);
    if (is_same) found.push_back(family);
  }
  return found;
}

class AttributeAudit {
 public:
  explicit AttributeAudit(const SourceTexts& texts) {
    for (const auto& [file, text] : texts) sources_.add_file(file, text);
    size_t family_count = 0;
    for (const std::vector<Definition>& table : sources_.row_tables) {
      const std::vector<const detail::Family*> served = families_of(table);
      family_count += served.size();
      for (size_t i = 0; i < table.size(); ++i)
        served.empty() ? pass_over(table[i]) : audit(table[i], served[0]->row(i));
    }
    REQUIRE(family_count == detail::families().size());
    for (const auto& entry : sources_.definitions) audit(entry.second);
  }

  const std::string& complaints() const { return complaints_; }

 private:
  // What a row lists, its rule must name, or else its signature, as in "@to".
  void audit(const Definition& source, const detail::Row& row) {
    const std::set<const Definition*> rule = sources_.reached_from(source);
    detail::Arena arena;
    for (const detail::AttributeParameter& attribute : detail::parse_signature(arena, row)->attributes) {
      const std::string name(attribute.name);
      bool is_read = std::string_view(row.signature).find('@' + name) != std::string_view::npos;
      for (const Definition* part : rule) {
        listed_[part].insert(name);
        is_read = is_read || part->strings.contains(name);
      }
      if (!is_read) complaints_ += source.name + " lists '" + name + "', which its rule never reads\n";
    }
  }

  // The build leaves this row out, so its attributes cannot be had.
  void pass_over(const Definition& source) {
    for (const Definition* part : sources_.reached_from(source)) unaudited_.insert(part);
  }

  // What a function reads, one of the rows that it serves must list.
  void audit(const Definition& part) {
    for (const std::string& name : sources_.attributes_read_by(part)) {
      if (!listed_[&part].contains(name) && !unaudited_.contains(&part))
        complaints_ += part.file + ": " + part.name + " reads '" + name + "', which none of its rows lists\n";
    }
  }

  RuleSources sources_;
  std::map<const Definition*, Names> listed_;
  std::set<const Definition*> unaudited_;
  std::string complaints_;
};

std::string complaints_with_typo(const std::string& file, const std::string& right, const std::string& wrong) {
  SourceTexts texts = rule_source_texts();
  std::string& text = texts.at(file);
  const size_t at = text.find(right);
  REQUIRE(at != std::string::npos);
  text.replace(at, right.size(), wrong);
  return AttributeAudit(texts).complaints();
}

}  // namespace

TEST_CASE("rules and their rows spell attributes alike") {
  CHECK(AttributeAudit(rule_source_texts()).complaints() == "");
}

TEST_CASE("a misspelt attribute is noticed") {
  const auto is_noticed = [](const char* file, const char* right, const char* wrong, const char* complaint) {
    const std::string complaints = complaints_with_typo(file, right, wrong);
    INFO(complaints);
    CHECK(complaints.find(complaint) != std::string::npos);
  };
  is_noticed("rules/onnx/windows.cpp", "has(\"output_shape\")", "has(\"output_shap\")", "reads 'output_shap'");
  // The name of another operator's attribute, in the same file.
  is_noticed("rules/onnx/creation.cpp", "integer(\"start\"", "integer(\"value\"", "shape_of reads 'value'");
  // Names that reach their accessor through a function, and through a variable.
  is_noticed("rules/onnx/attention.cpp", "rank, \"kv_num_heads\"", "rank, \"kv_heads\"", "reads 'kv_heads'");
  is_noticed("rules/onnx/creation.cpp", "\"value_ints\"", "\"values_int\"", "Constant lists 'value_ints'");
}
