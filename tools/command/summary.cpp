#include "summary.hpp"

#include "wording.hpp"

namespace symshape::command {
namespace {

constexpr size_t most_lines = 10;
constexpr size_t label_width = 8;

Cell heading(std::string_view text) { return {text, Style::heading}; }

std::string_view option_for(Reason reason) {
  switch (reason) {
    case Reason::no_rule: return "; see --rules";
    case Reason::undeclared_input: return "; see --input-shape";
    case Reason::undecided: return "; see --assume";
    case Reason::external_data: return "; see --data-folder";
    case Reason::inexact_float: return "; see --set";
    case Reason::limit: return "; see --limit";
    default: return "";
  }
}

}  // namespace

void Summary::add(Cell label, std::string text, std::string detail) {
  if (label.text != section_) end_section();
  section_ = label.text;
  if (section_size_++ > 0) label.text = {};
  // One more than the most is kept, since a line that counts it would be no shorter.
  if (is_whole_ || section_size_ <= most_lines + 1) lines_.push_back({label, std::move(text), std::move(detail)});
}

void Summary::end_section() {
  if (!is_whole_ && section_size_ > most_lines + 1) {
    lines_.back() = {"", concat({"... and ", std::to_string(section_size_ - most_lines), " more; -v lists them"}), {}};
  }
  section_size_ = 0;
}

void Summary::print() {
  end_section();
  Table::print(stream_, [&](Table& table) {
    for (const Line& line : lines_) {
      std::string label(line.label.text);
      label.resize(label_width, ' ');
      table.row({{label, line.label.style}, line.text, line.detail});
    }
  });
  lines_.clear();
}

void Summary::add_requirements(const Inference& inference) {
  for (const Requirement& requirement : inference.requirements()) {
    add(heading("requires"), std::string(requirement.text),
        label_of(requirement.nodes) + (requirement.conditional ? ", if it runs" : ""));
  }
}

void Summary::add_assumptions(const Inference& inference) {
  for (const Assumption& assumption : inference.assumptions()) {
    if (assumption.kind == Assumption::Kind::stored) {
      add(heading("assumes"), std::string(assumption.text), "stored in the model");
      continue;
    }
    const std::string_view purpose = assumption.kind == Assumption::Kind::exact_float  ? ", for exact rounding"
                                     : assumption.kind == Assumption::Kind::open_slice ? ", to slice to the end"
                                     : assumption.kind == Assumption::Kind::guess      ? ", a guess"
                                                                                       : "";
    add(heading("assumes"), std::string(assumption.text),
        assumption.node ? concat({label_of(assumption.node), purpose, assumption.conditional ? ", if it runs" : ""})
                        : "");
  }
}

void Summary::add_unknowns(const Inference& inference) {
  for (const Unknown& unknown : inference.unknowns()) {
    const size_t others = unknown.value_count > 0 ? unknown.value_count - 1 : 0;
    const std::string rest = others ? concat({" and ", std::to_string(others), " after it"}) : "";
    add({"unknown", Style::warning},
        concat({unknown.first_value.name(), rest, ": ", unknown.text, option_for(unknown.reason)}));
  }
}

std::string_view advice_for(Reason reason) {
  switch (reason) {
    case Reason::contents: return "only a run can tell; plan with its bounds, or make the operand a constant";
    case Reason::no_rule: return "give the operator's signature with --rules, or declare its outputs in the model";
    case Reason::undeclared_input: return "give the input's shape with --input-shape";
    case Reason::undecided: return "decide it with --assume or --set";
    case Reason::control_flow: return "if sizes decide the branch or the count, fix them with --assume or --set";
    case Reason::external_data: return "put the data file beside the model, or allow its folder with --data-folder";
    case Reason::inexact_float: return "fix the size with --set, or export sizes in place of scales";
    case Reason::limit: return "raise the limit with --limit, or fix some sizes with --set";
    case Reason::runtime_rounding: return "compute the size in integers, or in a wider floating-point type";
    case Reason::error: break;
  }
  return "mend the node's error";
}

}  // namespace symshape::command
