// The subcommands, and their help.
#include "subcommands.hpp"

#include "wording.hpp"

namespace symshape::command {
namespace {

constexpr Subcommand all_subcommands[] = {
    {"infer", "MODEL [-o OUT]", 1, 1, "summarise the shapes; OUT gets all of them",
     "Prints the inputs, the outputs, what the sizes must meet, and what stayed unknown and why.\n"
     "OUT is the model with a type on every value. It is written only on success, and may be MODEL.\n",
     "  symshape infer model.onnx -o shaped.onnx\n"
     "  symshape infer model.onnx --set batch=1 --set seq=128 -o static.onnx\n"
     "  symshape infer model.onnx --input-shape x=batch,3,h,w -o dynamic.onnx\n",
     run_infer},
    {"show", "MODEL [PATTERN]", 1, 2, "a table of values",
     "Lists the inputs and the nodes' outputs. With a PATTERN or -v, initializers are listed too.\n"
     "A PATTERN with * or ? must match a whole name; any other may match a part.\n",
     "  symshape show model.onnx '*/attn/*'\n"
     "  symshape show model.onnx --assume 'past >= 0' --json\n",
     run_show},
    {"check", "MODEL", 1, 1, "the sizes that the model accepts; with --set, whether it accepts these",
     "Lists what the inputs' sizes must meet, each with the node that demands it.\n"
     "With --set it exits 0 or 1. A refusal names the broken requirement and the nearest sizes that pass.\n"
     "A size may be 0, and symbols may stay unset.\n"
     "With --range it checks the least, the usual and the greatest sizes, says which part of the range runs, and\n"
     "gives the nearest three that do, as flags for trtexec.\n",
     "  symshape check model.onnx --set height=720 --set width=1280\n"
     "  symshape check model.onnx --range batch=1:8 --range seq=1:128:512\n"
     "  symshape check model.onnx --assume 'past >= 0'\n",
     run_check},
    {"explain", "MODEL VALUE", 2, 2, "where each of a value's dims comes from",
     "For each dim, lists the few nodes that made its formula. For one that has no closed form, it gives\n"
     "the node and the reason at its root, its bounds, and what can be done.\n",
     "  symshape explain model.onnx logits\n", run_explain},
    {"memory", "MODEL", 1, 1, "the bytes of each value, and the peak",
     "Gives the bytes of the weights, and those of each activation as a formula. Once --set has fixed the\n"
     "sizes, it gives the most that is live at once when the nodes run in order, and the largest values there.\n"
     "With --range it gives a proven bound on that peak.\n",
     "  symshape memory model.onnx --set batch=8 --set seq=512\n"
     "  symshape memory model.onnx --json\n",
     run_memory},
    {"cost", "MODEL", 1, 1, "multiply-adds and parameters, as formulas",
     "Counts convolutions, matrix products, Einsum, attention and recurrent layers, the costliest first, and\n"
     "says what it did not count. With --set the counts are numbers.\n",
     "  symshape cost model.onnx --set batch=1 --set seq=512\n"
     "  symshape cost model.onnx --json\n",
     run_cost},
    {"report", "MODEL -o OUT", 1, 1, "a page on which to try sizes",
     "OUT is one HTML file, which loads nothing. For the sizes chosen on it, it shows the verdict, the memory, the\n"
     "cost and each value's shape. --set and --range only place its sliders. It is written only on success.\n",
     "  symshape report model.onnx -o report.html\n"
     "  symshape report model.onnx --set batch=8 --range seq=1:128:4096 -o report.html\n",
     run_report},
    {"fold", "MODEL [-o OUT]", 1, 1, "the model without its arithmetic on sizes",
     "Turns sizes into constants where it can, computes the others once, and removes decided branches and\n"
     "idle nodes. Prints the counts before and after, what is left and why, and what the result rests on.\n"
     "OUT gives the same outputs wherever MODEL runs. It is written only on success, and may be MODEL.\n",
     "  symshape fold model.onnx -o folded.onnx\n"
     "  symshape fold model.onnx --set batch=1 --set seq=128 --forbid Shape,If -o static.onnx\n"
     "  symshape fold model.onnx --input-shape x=batch,3,224,224 --repair -o dynamic.onnx\n",
     run_fold},
    {"plan", "MODEL", 1, 1, "an offset in one arena for each value",
     "Places the inputs and the values that a runtime must store. With --set or --range the offsets are fixed.\n"
     "With neither they follow each request, and the arena's size is a formula. It exits 1 if a size has no bound.\n",
     "  symshape plan model.onnx --range batch=1:8 --range seq=1:512\n"
     "  symshape plan model.onnx --set batch=1 --set seq=128 --share in-place --json\n",
     run_plan},
    {"generate", "MODEL -o OUT", 1, 1, "C that gives shapes and offsets, and needs no library",
     "OUT is one freestanding C99 header. It checks a request's sizes, and gives every value's dims, the size\n"
     "tensors' elements, and the offsets that plan finds with the same options. It is written only on success.\n",
     "  symshape generate model.onnx -o model.h\n"
     "  symshape generate model.onnx --range batch=1:4 --range seq=1:256 --prefix speech -o speech.h\n",
     run_generate},
    {"ops", "[PATTERN]", 0, 1, "the operators that have a rule, and their opsets",
     "A PATTERN with * or ? must match a whole name or DOMAIN::NAME; any other may match a part.\n"
     "With --used-by MODEL..., it prints the list that Meson's -Doperators and SYMSHAPE_OPERATORS take.\n",
     "  symshape ops Conv\n"
     "  symshape ops 'com.microsoft::*' --json\n"
     "  symshape ops --used-by encoder.onnx decoder.onnx\n",
     run_ops},
};

constexpr std::string_view general_help =
    "\nMODEL is a binary ONNX model or one in a text format; - is standard input or output.\n"
    "Exit status: 0 success, even with unknowns; 1 the shapes contradict each other, the sizes are not\n"
    "accepted, or a --require option, --forbid or --repair is not met; 2 wrong usage, or a file that\n"
    "cannot be read or written.\n";

void print_heading(Stream& stream, std::string_view text) {
  stream.write("\n");
  stream.line({{text, Style::heading}});
}

void list_subcommands(Table& table) {
  for (const Subcommand& subcommand : all_subcommands) {
    table.row({"", subcommand.name, subcommand.operands, subcommand.summary});
  }
}

void list_options(Table& table, const Subcommand* subcommand) {
  for (const Option& option : options()) {
    if (subcommand && !applies_to(option, *subcommand)) continue;
    const std::string letter = option.letter ? std::string{'-', option.letter, ',', ' '} : "";
    table.row({"", concat({letter, "--", option.name, " ", option.value}), option.summary});
  }
}

}  // namespace

std::span<const Subcommand> subcommands() { return all_subcommands; }

void print_help(Stream& stream, const Subcommand* subcommand) {
  if (subcommand) {
    stream.line(
        {{"usage: ", Style::heading}, "symshape ", subcommand->name, " ", subcommand->operands, " [OPTION...]"});
    stream.write(concat({"\n", subcommand->details}));
  } else {
    stream.line({{"usage: ", Style::heading}, "symshape COMMAND [ARGUMENT...] [OPTION...]"});
    stream.write("\nInfers the shape of every value in an ONNX model, as a formula over the inputs' sizes.\n");
    print_heading(stream, "commands:");
    Table::print(stream, list_subcommands);
  }
  print_heading(stream, "options:");
  Table::print(stream, [&](Table& table) { list_options(table, subcommand); });
  print_heading(stream, "examples:");
  for (const Subcommand& each : all_subcommands) {
    if (!subcommand) stream.write(each.examples.substr(0, each.examples.find('\n') + 1));
  }
  if (subcommand) stream.write(subcommand->examples);
  if (!subcommand || subcommand->least_operands > 0) stream.write(general_help);
}

}  // namespace symshape::command
