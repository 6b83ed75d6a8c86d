// What each option means.
#include <algorithm>
#include <charconv>
#include <limits>
#include <utility>

#include "arguments.hpp"
#include "wording.hpp"

namespace symshape::command {
namespace {

[[noreturn]] void expected(std::string_view what, std::string_view given) {
  throw Failure{Code::invalid_argument, concat({"expected ", what, ", but got '", given, "'"})};
}

template <typename T>
T number_in(std::string_view text, T least = 0) {
  T number = 0;
  const auto [end, error] = std::from_chars(text.data(), text.data() + text.size(), number);
  if (error != std::errc() || end != text.data() + text.size() || number < least) {
    const T most = std::numeric_limits<T>::max();
    expected(concat({"a whole number from ", std::to_string(least), " to ", std::to_string(most)}), text);
  }
  return number;
}

// A name may hold `=` itself.
std::pair<std::string_view, std::string_view> split_setting(std::string_view text, std::string_view form) {
  const size_t at = text.rfind('=');
  if (at == text.npos || at == 0) expected(form, text);
  return {text.substr(0, at), text.substr(at + 1)};
}

size_t bytes_in(std::string_view text) {
  const size_t unit = text.empty() ? text.npos : std::string_view("KMG").find(text.back());
  if (unit == text.npos) return number_in<size_t>(text);
  const size_t shift = 10 * (unit + 1);
  return std::min(number_in<size_t>(text.substr(0, text.size() - 1)), SIZE_MAX >> shift) << shift;
}

void set_size(Arguments& arguments, const char* value) {
  const auto [name, text] = split_setting(value, "NAME=SIZE");
  arguments.sizes.push_back({name, number_in<int64_t>(text)});
}

void set_range(Arguments& arguments, const char* value) {
  constexpr std::string_view form = "NAME=LOW:HIGH or NAME=LOW:USUAL:HIGH";
  const auto [name, text] = split_setting(value, form);
  const size_t first = text.find(':');
  const size_t last = text.rfind(':');
  if (first == text.npos) expected(form, value);
  if (std::ranges::count(arguments.ranges, name, &SymbolRange::name) > 0) expected("one range for each symbol", value);
  const int64_t low = number_in<int64_t>(text.substr(0, first));
  const int64_t usual = number_in<int64_t>(text.substr(first + 1, last - first - 1), low);
  arguments.ranges.push_back({name, low, number_in<int64_t>(text.substr(last + 1), usual)});
  arguments.usual_sizes.push_back({name, usual});
}

void set_sharing(Arguments& arguments, const char* value) {
  constexpr std::string_view kinds[] = {"none", "views", "in-place"};  // in the order of Sharing
  const auto* found = std::ranges::find(kinds, value);
  if (found == std::end(kinds)) expected("none, views or in-place", value);
  arguments.planning.sharing = static_cast<Sharing>(found - kinds);
}

void set_input_shape(Arguments& arguments, const char* value) {
  const auto [name, dims] = split_setting(value, "NAME=DIM,DIM,...");
  arguments.input_shapes.push_back({name, dims});
}

void set_input_value(Arguments& arguments, const char* value) {
  const auto [name, elements] = split_setting(value, "NAME=V,V,...");
  arguments.input_values.push_back({name, elements});
}

template <auto list>
void append_names_to(Arguments& arguments, const char* value) {
  const std::string_view names = value;
  for (size_t start = 0; start <= names.size();) {
    const std::string_view name = names.substr(start, names.find(',', start) - start);
    if (name.empty()) expected(list == &Arguments::forbidden ? "OPERATOR,OPERATOR,..." : "NAME,NAME,...", names);
    (arguments.*list).push_back(name);
    start += name.size() + 1;
  }
}

void set_declared(Arguments& arguments, const char* value) {
  constexpr std::string_view policies[] = {"refine", "strict", "ignore", "trust"};  // in the order of Declared
  const auto* found = std::ranges::find(policies, value);
  if (found == std::end(policies)) expected("refine, strict, ignore or trust", value);
  arguments.inference.declared = static_cast<Declared>(found - policies);
}

void set_semantics(Arguments& arguments, const char* value) {
  const std::string_view which = value;
  if (which != "runtime" && which != "specification") expected("runtime or specification", which);
  arguments.inference.semantics = which == "runtime" ? Semantics::runtime : Semantics::specification;
}

void set_limit(Arguments& arguments, const char* value) {
  const auto [given, text] = split_setting(value, "NAME=N");
  std::string name(given);
  std::ranges::replace(name, '_', '-');
  if (name == "memory") {
    arguments.memory.limit = bytes_in(text);
    return;
  }
  LoadLimits& load = arguments.load_limits;
  InferenceLimits& inference = arguments.inference.limits;
  const std::pair<std::string_view, uint32_t*> limits[] = {
      {"rank", &inference.rank},
      {"graph-nesting", &load.graph_nesting},
      {"type-nesting", &load.type_nesting},
      {"nesting", &inference.nesting},
      {"node-visits", &inference.node_visits},
      {"formula-terms", &inference.formula_terms},
      {"formula-size", &inference.formula_size},
  };
  std::string names = "one of memory";
  for (const auto& [known, limit] : limits) {
    names += concat({", ", known});
    if (known != name) continue;
    *limit = number_in<uint32_t>(text);
    load.rank = inference.rank;
    return;
  }
  expected(names, given);
}

template <bool Arguments::* flag>
void turn_on(Arguments& arguments, const char*) {
  arguments.*flag = true;
}

template <bool Options::* flag>
void turn_on(Arguments& arguments, const char*) {
  arguments.inference.*flag = true;
}

template <auto list>
void append_to(Arguments& arguments, const char* value) {
  (arguments.*list).push_back(value);
}

constexpr Option all_options[] = {
    {"output", 'o', "OUT", "write the result: a model with its shapes, a header or a page",
     [](Arguments& arguments, const char* value) { arguments.output = value; }},
    {"set", 0, "NAME=SIZE", "fix a symbol to a size", set_size},
    {"input-shape", 0, "NAME=DIM,...", "replace an input's shape with sizes and names", set_input_shape},
    {"input-value", 0, "NAME=V,...", "give a small input's elements, as numbers and names", set_input_value},
    {"assume", 0, "RELATION", "a fact about the symbols, such as 'past >= 0'", append_to<&Arguments::assumptions>},
    {"allow-empty", 0, "", "let every symbol be 0", turn_on<&Options::allow_empty>},
    {"semantics", 0, "WHICH", "what counts as a run: runtime (default) or specification", set_semantics},
    {"rules", 0, "FILE", "signatures of custom operators", append_to<&Arguments::rule_files>},
    {"declared", 0, "POLICY", "declared shapes: refine (default), strict, ignore or trust", set_declared},
    {"keep-output-names", 0, "", "write the dim names that the outputs declare", turn_on<&Options::keep_output_names>},
    {"int-max", 0, "N", "the largest size of a symbol (default 2147483647)",
     [](Arguments& arguments, const char* value) { arguments.inference.int_max = number_in<int64_t>(value, 1); }},
    {"auto-merge", 0, "", "assume that sizes which meet in a broadcast are equal", turn_on<&Options::auto_merge>},
    {"guess-output-rank", 0, "", "assume that an unknown operator keeps its input's rank",
     turn_on<&Options::guess_output_rank>},
    {"symbol-prefix", 0, "TEXT", "start the names of opaque symbols with this",
     [](Arguments& arguments, const char* value) { arguments.inference.symbol_prefix = value; }},
    {"require-complete", 0, "", "exit 1 unless every value is exact", turn_on<&Arguments::require_complete>},
    {"require-dynamic", 0, "NAME,...", "exit 1 if one of these symbols can take only one size",
     append_names_to<&Arguments::dynamic_names>},
    {"inline-functions", 0, "", "replace calls by their functions' bodies",
     [](Arguments& arguments, const char*) { arguments.folding.inline_functions = true; }},
    {"repair", 0, "", "rewrite the constants that pin a dim which --input-shape frees",
     [](Arguments& arguments, const char*) { arguments.folding.repair = true; }},
    {"forbid", 0, "OPERATOR,...", "exit 1 if one of these remains after folding",
     append_names_to<&Arguments::forbidden>},
    {"data-folder", 0, "DIR", "a further folder that links to external data may lead into",
     append_to<&Arguments::data_folders>},
    {"range", 0, "NAME=LOW:HIGH", "answer for all these sizes of a symbol; also LOW:USUAL:HIGH", set_range},
    {"align", 0, "BYTES", "align every offset to this power of two (default 16)",
     [](Arguments& arguments, const char* value) { arguments.planning.alignment = number_in<int64_t>(value, 1); }},
    {"share", 0, "WHAT", "what may share room: none (default), views or in-place", set_sharing},
    {"prefix", 0, "NAME", "start the header's names with this (default model)",
     [](Arguments& arguments, const char* value) { arguments.prefix = value; }},
    {"used-by", 0, "", "take models, and print the operators that a build needs for them",
     turn_on<&Arguments::used_by>},
    {"limit", 0, "NAME=N", "change a limit, such as memory=8G or rank=128", set_limit},
    {"json", 0, "", "print the results as JSON", turn_on<&Arguments::json>},
    {"verbose", 'v', "", "print long lists whole; with infer, a line for each node", turn_on<&Arguments::verbose>},
    {"quiet", 'q', "", "print only errors", turn_on<&Arguments::quiet>},
    {"help", 'h', "", "print this help", turn_on<&Arguments::help>},
    {"version", 0, "", "print the version", turn_on<&Arguments::version>},
};

}  // namespace

std::span<const Option> options() { return all_options; }

bool applies_to(const Option& option, const Subcommand& subcommand) {
  if (option.name == "output") return subcommand.operands.find("-o OUT") != std::string_view::npos;
  if (option.name == "used-by") return subcommand.name == "ops";
  if (option.name == "prefix") return subcommand.name == "generate";
  constexpr std::string_view of_fold[] = {"inline-functions", "repair", "forbid"};
  if (std::ranges::count(of_fold, option.name) > 0) return subcommand.name == "fold";
  if (option.name == "range" && (subcommand.name == "check" || subcommand.name == "memory")) return true;
  constexpr std::string_view of_plans[] = {"range", "align", "share"};
  constexpr std::string_view planners[] = {"plan", "generate", "report"};
  if (std::ranges::count(of_plans, option.name) > 0) return std::ranges::count(planners, subcommand.name) > 0;
  constexpr std::string_view without_model[] = {"limit", "json", "verbose", "quiet", "help", "version"};
  return subcommand.least_operands > 0 || std::ranges::count(without_model, option.name) > 0;
}

}  // namespace symshape::command
