// Finds the name by trial: it renames some of its dims, and infers again.
#include "shared_name.hpp"

#include <algorithm>
#include <map>
#include <set>
#include <tuple>

#include "wording.hpp"

namespace symshape::command {
namespace {

constexpr size_t most_renamings = 8;

struct InputDim {
  Value input;
  size_t axis;
};

/// Some of the dims that have one name.
struct Renaming {
  std::string_view name;
  std::vector<InputDim> dims;
};

// As in `total == 1 or total + seq == 1`, where only the broadcasting of a single column is left.
bool pins(const Requirement& requirement, int64_t largest) {
  return std::ranges::all_of(requirement.alternatives, [&](const Comparison& comparison) {
    return comparison.kind == Comparison::Kind::equal && comparison.right.constant() &&
           *comparison.right.constant() <= largest && comparison.left.tree().kind() != ExprTree::Kind::mod;
  });
}

auto count_pins(const Inference& inference, int64_t largest) {
  return std::ranges::count_if(inference.requirements(), [&](const Requirement& each) { return pins(each, largest); });
}

bool has_size_error(const Inference& inference) {
  return !inference.status().ok() && inference.diagnostics()[0].kind == Diagnostic::Kind::sizes;
}

// Dims in the same place of inputs of one rank, as in the caches of all layers, are first renamed together.
void add_renamings(const Inference& inference, std::string_view name, const std::vector<InputDim>& dims,
                   std::vector<Renaming>& renamings) {
  std::map<std::pair<size_t, size_t>, std::vector<InputDim>> by_place;
  for (const InputDim& dim : dims) by_place[{inference.type_of(dim.input).dims().size(), dim.axis}].push_back(dim);
  if (by_place.size() == 1) {
    renamings.push_back({name, {dims.back()}});
    if (dims.size() > 2) renamings.push_back({name, {dims.front()}});
    return;
  }
  for (const auto& [place, together] : by_place) {
    renamings.push_back({name, together});
  }
}

// The names in the pinning requirements come first, and then the renamings that take the fewest options, from the
// last input on.
std::vector<Renaming> likely_renamings(const Job& job, const Inference& inference) {
  std::map<std::string_view, std::vector<InputDim>> dims_of_name;
  for (const Value input : job.inputs()) {
    const std::span<const Expr> dims = inference.type_of(input).dims();
    for (size_t axis = 0; axis < dims.size(); ++axis) {
      if (!dims[axis].constant()) dims_of_name[dims[axis].text()].push_back({input, axis});
    }
  }
  std::vector<Renaming> renamings;
  for (const auto& [name, dims] : dims_of_name) {
    if (dims.size() > 1) add_renamings(inference, name, dims, renamings);
  }
  std::set<std::string_view> pinned;
  for (const Requirement& requirement : inference.requirements()) {
    if (!pins(requirement, 1)) continue;
    for (const Comparison& comparison : requirement.alternatives) collect_names(comparison.left.tree(), pinned);
  }
  std::ranges::sort(renamings, {}, [&](const Renaming& renaming) {
    return std::tuple(!pinned.contains(renaming.name), renaming.dims.size(), ~renaming.dims[0].input.index(),
                      renaming.dims[0].axis);
  });
  if (renamings.size() > most_renamings) renamings.resize(most_renamings);
  return renamings;
}

// --input-shape cannot spell every name, and an unnamed dim is the nearest that it can.
std::string as_dim(std::string_view name) {
  const bool fits = !name.empty() && name.find_first_of(",=") == name.npos && name.back() != ' ' &&
                    std::string_view(" [-0123456789").find(name.front()) == name.npos;
  return fits ? std::string(name) : "?";
}

std::string unused_name(const Inference& inference, std::string_view name) {
  for (size_t number = 2;; ++number) {
    std::string candidate = concat({name, "_", std::to_string(number)});
    if (std::ranges::count(inference.symbols(), candidate, &Symbol::name) == 0) return candidate;
  }
}

// A renaming has at most one dim of an input.
std::vector<std::string> shapes_after(const Inference& inference, const Renaming& renaming) {
  const std::string new_name = as_dim(unused_name(inference, renaming.name));
  std::vector<std::string> shapes;
  for (const InputDim& renamed : renaming.dims) {
    const std::span<const Expr> dims = inference.type_of(renamed.input).dims();
    std::string& shape = shapes.emplace_back();
    for (size_t axis = 0; axis < dims.size(); ++axis) {
      if (axis > 0) shape += ',';
      shape += axis == renamed.axis    ? new_name
               : dims[axis].constant() ? std::string(dims[axis].text())
                                       : as_dim(dims[axis].text());
    }
  }
  return shapes;
}

// A fault that only hides behind something unknown is not mended.
bool is_mended(const Inference& before, const Inference& after) {
  const auto count_blind_spots = [](const Inference& inference) {
    return std::ranges::count(inference.unknowns(), Reason::no_rule, &Unknown::reason);
  };
  if (!after.status().ok() || count_blind_spots(after) > count_blind_spots(before)) return false;
  return !before.status().ok() || count_pins(after, INT64_MAX) < count_pins(before, INT64_MAX);
}

void search_renamings(Console& console, const Job& job, const Inference& inference) {
  if (!has_size_error(inference) && (!inference.status().ok() || count_pins(inference, 1) == 0)) return;
  for (const Renaming& renaming : likely_renamings(job, inference)) {
    const std::vector<std::string> texts = shapes_after(inference, renaming);
    std::vector<InputShape> shapes;
    for (size_t i = 0; i < texts.size(); ++i) shapes.push_back({renaming.dims[i].input.name(), texts[i]});
    const Result<Inference> renamed = job.infer_reshaped(shapes);
    if (!renamed || !is_mended(inference, *renamed)) continue;
    std::string text = concat({"the dim name '", renaming.name, "' stands for different sizes; tell them apart with"});
    for (const auto& [input, dims] : shapes) text += " --input-shape " + shell_word(concat({input, "=", dims}));
    console.warn(std::move(text));
    return;
  }
}

}  // namespace

void warn_of_shared_name(Console& console, const Job& job, const Inference& inference) {
  if (console.arguments.sizes.empty()) return search_renamings(console, job, inference);
  // The sizes that were set hide the names.
  if (inference.status().ok() && count_pins(inference, 1) == 0) return;
  if (const Result<Inference> symbolic = job.infer_reshaped({})) search_renamings(console, job, *symbolic);
}

}  // namespace symshape::command
