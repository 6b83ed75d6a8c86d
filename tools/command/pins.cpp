#include "pins.hpp"

#include <algorithm>
#include <map>

#include "acceptance.hpp"
#include "names.hpp"
#include "wording.hpp"

namespace symshape::command {
namespace {

// A requirement on residues is met again within this distance.
constexpr int64_t longest_period = 256;
constexpr int64_t longest_offset = 1024;
constexpr size_t most_freed_symbols = 64;

// Each at twice the size that the model states, which keeps it a multiple of all that it was.
Sizes doubled_freed_symbols(const Job& job, const Inference& inference) {
  Sizes sizes;
  for (const Value input : job.inputs()) {
    const std::span<const Expr> dims = inference.type_of(input).dims();
    for (size_t axis = 0; axis < dims.size() && sizes.size() < most_freed_symbols; ++axis) {
      const int64_t stated = input.declared_type().dim(axis).size.value_or(0);
      if (stated == 0 || stated > INT32_MAX / 4 || dims[axis].constant()) continue;
      const std::string_view name = dims[axis].text();
      if (std::ranges::count(sizes, name, &SymbolSize::name) == 0) sizes.push_back({name, 2 * stated});
    }
  }
  return sizes;
}

bool passes_nearby(Acceptance& acceptance, Sizes sizes) {
  for (int64_t step = 0; step < longest_period; ++step) {
    if (acceptance.evaluate(sizes).ok()) return true;
    for (SymbolSize& symbol : sizes) ++symbol.size;
  }
  return false;
}

// Sizes that are only tied to each other, as in `total == past + 3`, can grow together.
bool one_can_follow(Acceptance& acceptance, const Sizes& doubled) {
  for (size_t i = 0; i < doubled.size() && doubled.size() > 1; ++i) {
    Sizes sizes = doubled;
    const int64_t least = std::max(doubled[i].size / 2 + 1, doubled[i].size - longest_offset);
    for (sizes[i].size = least; sizes[i].size < doubled[i].size + longest_offset; ++sizes[i].size) {
      if (acceptance.evaluate(sizes).ok()) return true;
    }
  }
  return false;
}

// By the name of each symbol, the requirement that says most of it: the first with the fewest symbols.
std::map<std::string_view, const Requirement*> decisive_requirements(const Inference& inference) {
  std::map<std::string_view, const Requirement*> decisive;
  std::map<std::string_view, size_t> fewest;
  for (const Requirement& requirement : inference.requirements()) {
    std::set<std::string_view> names;
    for (const Comparison& alternative : requirement.alternatives) {
      for (const Expr side : {alternative.left, alternative.right}) collect_names(side.tree(), names);
    }
    for (const std::string_view name : names) {
      if (requirement.conditional || (fewest.contains(name) && fewest[name] <= names.size())) continue;
      decisive[name] = &requirement;
      fewest[name] = names.size();
    }
  }
  return decisive;
}

std::string single_size_text(const Symbol& symbol, const Requirement* cause) {
  const std::string text = concat({symbol.name, " can only be ", symbol.determined.text()});
  if (!cause) return text + ", by the assumptions";
  return concat({text, ": ", describe(cause->nodes[0]), origin_of(cause->nodes[0]), " requires ", cause->text});
}

}  // namespace

void warn_of_freed_but_pinned(Console& console, const Job& job, const Inference& inference) {
  Sizes sizes = doubled_freed_symbols(job, inference);
  if (sizes.empty() || inference.requirements().empty()) return;
  Acceptance acceptance(inference);
  bool has_warned = false;
  while (const Requirement* broken = acceptance.evaluate(sizes).broken_requirement()) {
    const Sizes culprits = acceptance.culprits(sizes);
    if (culprits.empty()) break;
    std::string names;
    for (const SymbolSize& culprit : culprits) {
      names += concat({names.empty() ? "" : ", ", culprit.name});
      std::erase_if(sizes, [&](const SymbolSize& symbol) { return symbol.name == culprit.name; });
    }
    if (passes_nearby(acceptance, culprits) || one_can_follow(acceptance, culprits)) continue;
    console.warn(concat({describe(broken->nodes[0]), " pins ", names, ": it requires ", broken->text}),
                 broken->nodes[0]);
    has_warned = true;
  }
  if (has_warned) console.note("if a constant holds the old size, symshape fold --repair may rewrite it");
}

void warn_of_single_sizes(Console& console, const Job& job, const Inference& inference) {
  const auto is_single = [](const Symbol& symbol) { return symbol.determined.constant().has_value(); };
  if (std::ranges::none_of(inference.symbols(), is_single)) return;
  std::set<std::string_view> names;
  for (const Value input : job.inputs()) {
    const std::span<const Expr> dims = inference.type_of(input).dims();
    for (size_t axis = 0; axis < dims.size(); ++axis) {
      if (!input.declared_type().dim(axis).name.empty()) names.insert(dims[axis].text());
    }
  }
  const auto decisive = decisive_requirements(inference);
  // A node that pins several, as by the size of an image, is one cause.
  std::map<uint32_t, std::vector<const Symbol*>> by_node;
  for (const Symbol& symbol : inference.symbols()) {
    if (is_single(symbol) && names.contains(symbol.name) && decisive.contains(symbol.name))
      by_node[decisive.at(symbol.name)->nodes[0].index()].push_back(&symbol);
  }
  for (const auto& [node, symbols] : by_node) {
    std::string text = single_size_text(*symbols[0], decisive.at(symbols[0]->name));
    for (const Symbol* other : std::span(symbols).subspan(1))
      text += concat({"; ", other->name, " can only be ", other->determined.text()});
    console.warn(std::move(text), job.model().node(node));
  }
}

std::optional<Failure> check_dynamic(Console& console, const Inference& inference) {
  std::optional<Failure> failure;
  for (const std::string_view name : console.arguments.dynamic_names) {
    const auto symbol = std::ranges::find(inference.symbols(), name, &Symbol::name);
    if (symbol == inference.symbols().end() || symbol->cause) {
      NearNames near(name);
      for (const Symbol& other : inference.symbols()) near.consider(other.cause ? "" : other.name);
      const bool is_set = std::ranges::count(console.arguments.sizes, name, &SymbolSize::name) > 0;
      throw Failure{Code::invalid_argument,
                    concat({"--require-dynamic: '", name, "' is ",
                            is_set ? "fixed by --set" : "no symbol of the inputs" + near.suggestion()})};
    }
    if (!symbol->determined.constant()) continue;
    const Requirement* cause = decisive_requirements(inference)[name];
    std::string message = "--require-dynamic is not met: " + single_size_text(*symbol, cause);
    console.error(message, cause ? cause->nodes[0] : Node());
    if (!failure) failure = Failure{Code::rejected, std::move(message)};
  }
  return failure;
}

}  // namespace symshape::command
