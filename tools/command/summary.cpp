#include "summary.hpp"

#include "advice.hpp"
#include "wording.hpp"

namespace symshape::command {
namespace {

constexpr size_t most_lines = 10;
constexpr size_t most_declared_types = 3;
constexpr size_t label_width = 8;

Cell heading(std::string_view text) { return {text, Style::heading}; }

std::string purpose_of(const Assumption& assumption) {
  if (assumption.kind == Assumption::Kind::stored) return "stored in the model";
  if (!assumption.node) return assumption.kind == Assumption::Kind::declaration ? "as its name says" : "";
  const std::string_view purpose = assumption.kind == Assumption::Kind::exact_float  ? ", for exact rounding"
                                   : assumption.kind == Assumption::Kind::open_slice ? ", to slice to the end"
                                   : assumption.kind == Assumption::Kind::guess      ? ", a guess"
                                                                                     : "";
  return concat({label_of(assumption.node), purpose, assumption.conditional ? ", if it runs" : ""});
}

// The text is a list of names and their bound, as in "batch, seq >= 1".
std::string shortened_range(std::string_view text) {
  constexpr size_t room = 100;
  const size_t cut = text.rfind(", ", room);
  if (text.size() <= 2 * room || cut == text.npos) return std::string(text);
  return concat({text.substr(0, cut), ", ...", text.substr(text.rfind(" >= ")), "; see -v"});
}

// As in "height, width <= 8388607; seq <= 4096", as far as a line has room.
std::string bounds_in_one_line(std::span<const Assumption* const> bounds) {
  constexpr size_t room = 60;
  const auto limit_in = [](const Assumption& bound) {
    const bool is_plain = bound.alternatives.size() == 1 && bound.alternatives[0].right.constant();
    const size_t at = is_plain ? bound.text.rfind(" <= ") : std::string_view::npos;
    return bound.text.substr(std::min(at, bound.text.size()));
  };
  std::string line;
  std::string_view limit;  // that the line ends in
  size_t shown = 0;
  for (const Assumption* bound : bounds) {
    const bool shares_limit = !limit.empty() && limit == limit_in(*bound);
    std::string longer = concat({std::string_view(line).substr(0, line.size() - (shares_limit ? limit.size() : 0)),
                                 line.empty()   ? ""
                                 : shares_limit ? ", "
                                                : "; ",
                                 bound->text});
    if (longer.size() > room) continue;
    line = std::move(longer);
    limit = limit_in(*bound);
    ++shown;
  }
  if (shown == bounds.size()) return line;
  return shown == 0 ? counted(bounds.size(), "bound") + " on sizes; see -v"
                    : concat({line, " and ", std::to_string(bounds.size() - shown), " more; see -v"});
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

void Summary::add_interface(const Inference& inference, std::span<const Value> inputs, HandleList<Value> outputs) {
  const auto add_value = [&](std::string_view label, Value value) {
    add(heading(label), std::string(value.name()), std::string(inference.text_of(inference.type_of(value))));
  };
  for (const Value input : inputs) add_value("inputs", input);
  for (const Value output : outputs) add_value("outputs", output);
}

void Summary::add_requirements(const Inference& inference) {
  for (const Requirement& requirement : inference.requirements()) {
    add(heading("requires"), std::string(requirement.text),
        label_of(requirement.nodes) + (requirement.conditional ? ", if it runs" : ""));
  }
}

void Summary::add_assumptions(const Inference& inference, bool verbose, const std::set<std::string_view>& shown) {
  std::vector<const Assumption*> types;
  std::vector<const Assumption*> bounds;
  for (const Assumption& assumption : inference.assumptions()) {
    if (shown.contains(assumption.text)) continue;
    if (!verbose && assumption.kind == Assumption::Kind::exact_float) {
      bounds.push_back(&assumption);
    } else if (!verbose && assumption.kind == Assumption::Kind::declaration && assumption.node) {
      types.push_back(&assumption);
    } else if (!verbose && assumption.kind == Assumption::Kind::range) {
      add(heading("assumes"), shortened_range(assumption.text));
    } else {
      add(heading("assumes"), std::string(assumption.text), purpose_of(assumption));
    }
  }
  if (types.size() > most_declared_types) {
    add(heading("assumes"), counted(types.size(), "declared type") + "; see -v");
  } else {
    for (const Assumption* type : types) add(heading("assumes"), std::string(type->text), purpose_of(*type));
  }
  if (!bounds.empty()) add(heading("assumes"), bounds_in_one_line(bounds), "for exact rounding");
}

void Summary::add_unknowns(const Inference& inference) {
  for (const Unknown& unknown : inference.unknowns()) {
    const size_t others = unknown.value_count > 0 ? unknown.value_count - 1 : 0;
    const std::string rest = others ? concat({" and ", std::to_string(others), " after it"}) : "";
    const std::string option = advice_for(inference, unknown).option;
    add({"unknown", Style::warning}, concat({unknown.first_value.name(), rest, origin_of(unknown.node), ": ",
                                             unknown.text, option.empty() ? "" : "; see ", option}));
  }
}

void Summary::add_caution(const Inference& inference) {
  if (std::ranges::all_of(inference.unknowns(),
                          [](const Unknown& unknown) { return unknown.reason == Reason::contents; }))
    return;
  add_unknowns(inference);
  add({"caution", Style::warning}, "what the nodes require of unknown sizes is not checked");
}

void Summary::add_advice(std::string text) {
  if (!text.empty()) add(heading("advice"), std::move(text));
}

}  // namespace symshape::command
