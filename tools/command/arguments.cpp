// The command line's syntax.
#include "arguments.hpp"

#include <algorithm>
#include <optional>

#include "names.hpp"
#include "wording.hpp"

namespace symshape::command {
namespace {

[[noreturn]] void wrong_usage(std::initializer_list<std::string_view> parts) {
  throw Failure{Code::invalid_argument, concat(parts)};
}

template <typename Named>
const Named& find_named(std::span<const Named> all, std::string_view kind, std::string_view prefix, std::string name) {
  std::ranges::replace(name, '_', '-');
  std::vector<std::string> spellings;
  for (const Named& named : all) spellings.push_back(concat({prefix, named.name}));
  NearNames near(name);
  for (size_t i = 0; i < all.size(); ++i) {
    if (spellings[i] == name) return all[i];
    near.consider(spellings[i]);
  }
  const std::string hint = near.suggestion();
  wrong_usage({"there is no ", kind, " '", name, "'", hint.empty() ? "; see symshape --help" : hint});
}

const Subcommand* find_subcommand(const char* name) { return &find_named(subcommands(), "command", "", name); }

class Parser {
 public:
  Parser(std::span<char* const> words, Arguments& arguments) : words_(words), arguments_(arguments) {}

  void parse() {
    std::optional<Failure> first_failure;
    while (!words_.empty()) {
      try {
        read(next());
      } catch (const Failure& failure) {
        if (!first_failure) first_failure = failure;
      }
    }
    if (first_failure) throw Failure(*first_failure);
    if (!arguments_.help && !arguments_.version) validate();
  }

 private:
  const char* next() {
    const char* word = words_.front();
    words_ = words_.subspan(1);
    return word;
  }

  void read(const char* word) {
    const std::string_view text = word;
    if (only_operands_ || !text.starts_with('-') || text == "-") {
      read_operand(word);
    } else if (text == "--") {
      only_operands_ = true;
    } else if (text.starts_with("--")) {
      const size_t equals = text.find('=');
      const Option& option = find_named(options(), "option", "--", std::string(text.substr(0, equals)));
      apply(option, equals == text.npos ? nullptr : word + equals + 1);
    } else {
      read_letters(word);
    }
  }

  void read_operand(const char* word) {
    if (arguments_.subcommand) {
      arguments_.operands.push_back(word);
    } else if (std::string_view(word) == "help") {
      arguments_.help = true;
    } else if (std::string_view(word).find('.') != std::string_view::npos) {
      wrong_usage({"a command must come first, as in: symshape infer ", word});
    } else {
      arguments_.subcommand = find_subcommand(word);
    }
  }

  // As in `-v`, `-qo OUT` and `-oOUT`.
  void read_letters(const char* word) {
    // A long option that lacks a dash, such as -output, must not be read as -o with the path "utput".
    for (const Option& option : options()) {
      if (option.name == word + 1) wrong_usage({"there is no option '", word, "'; did you mean '-", word, "'?"});
    }
    for (const char* letter = word + 1; *letter; ++letter) {
      const auto option = std::ranges::find(options(), *letter, &Option::letter);
      if (option == options().end()) wrong_usage({"there is no option '", word, "'; see symshape --help"});
      const bool holds_value = !option->value.empty() && letter[1] != '\0';
      apply(*option, holds_value ? letter + (letter[1] == '=' ? 2 : 1) : nullptr);
      if (holds_value) return;
    }
  }

  void apply(const Option& option, const char* value) {
    if (option.value.empty() && value) wrong_usage({"--", option.name, " takes no value"});
    if (!option.value.empty() && !value) {
      if (words_.empty() || std::string_view(words_.front()).starts_with("--")) {
        wrong_usage({"--", option.name, " needs a value: ", option.value});
      }
      value = next();
    }
    used_.push_back(&option);
    try {
      option.apply(arguments_, value);
    } catch (const Failure& failure) {
      wrong_usage({"--", option.name, ": ", failure.message});
    }
  }

  void validate() const {
    if (!arguments_.subcommand) wrong_usage({"a command is needed; see symshape --help"});
    const Subcommand& subcommand = *arguments_.subcommand;
    for (const Option* option : used_) {
      if (!applies_to(*option, subcommand)) wrong_usage({"--", option->name, " does not apply to ", subcommand.name});
    }
    const std::vector<const char*>& operands = arguments_.operands;
    const std::string usage = concat({"; usage: symshape ", subcommand.name, " ", subcommand.operands});
    if (arguments_.used_by) {
      if (operands.empty()) wrong_usage({"MODEL is missing; usage: symshape ops --used-by MODEL..."});
      return;
    }
    if (operands.size() < subcommand.least_operands) {
      wrong_usage({operands.empty() ? "MODEL" : "VALUE", " is missing", usage});
    }
    if (operands.size() > subcommand.most_operands) {
      wrong_usage({"'", operands[subcommand.most_operands], "' is one argument too many", usage});
    }
  }

  std::span<char* const> words_;
  Arguments& arguments_;
  std::vector<const Option*> used_;
  bool only_operands_ = false;
};

}  // namespace

void parse_arguments(std::span<char* const> words, Arguments& arguments) { Parser(words, arguments).parse(); }

}  // namespace symshape::command
