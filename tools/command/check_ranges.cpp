// symshape check --range
#include <algorithm>
#include <array>
#include <map>

#include "json_parts.hpp"
#include "refusal.hpp"
#include "subcommands.hpp"
#include "summary.hpp"
#include "wording.hpp"

namespace symshape::command {
namespace {

/// One of the three requests that stand for the ranges.
struct Corner {
  std::string_view name;
  std::string_view flag;  // trtexec's
  Sizes given = {};
  std::string refusal = {};           // empty if they run
  std::optional<Sizes> nearest = {};  // within the ranges
  std::string shapes = {};            // as the flag takes them; empty if a dim is open
};

class RangeCheck {
 public:
  RangeCheck(const Job& job, const Arguments& arguments) : job_(job), arguments_(arguments) {
    for (const auto& [name, low, high] : arguments.ranges) {
      least_.given.push_back({name, low});
      most_.given.push_back({name, high});
    }
    usual_.given = arguments.usual_sizes;
    for (Corner* corner : corners_) corner->refusal = refusal_of(corner->given);
    if (!ranged_.status().ok()) return;
    Acceptance acceptance(ranged_);
    find_nearest(acceptance, least_, least_.given, Prefer::larger);
    find_nearest(acceptance, most_, most_.given, Prefer::smaller);
    find_usual(acceptance);
    for (Corner* corner : corners_) corner->shapes = corner->nearest ? shapes_of(acceptance, *corner->nearest) : "";
  }

  const Inference& inference() const { return ranged_; }

  std::optional<Failure> verdict() const {
    for (const Corner* corner : corners_) {
      if (!corner->refusal.empty()) return Failure{Code::rejected, corner->refusal};
    }
    return {};
  }

  /// What only ONNX Runtime refuses is no requirement, and shows only with the sizes set.
  void warn_of_runtime(Console& console) const {
    for (const Corner* corner : corners_) {
      if (!corner->nearest || (corner == &usual_ && most_.nearest && same_sizes(*usual_.nearest, *most_.nearest)))
        continue;
      const Inference fixed = job_.infer(with_set(*corner->nearest));
      const auto found = std::ranges::find(fixed.diagnostics(), Diagnostic::Kind::runtime, &Diagnostic::kind);
      if (found != fixed.diagnostics().end())
        console.warn(concat({"at ", text_of(*corner->nearest), ": ", found->text}), found->node);
    }
  }

  void print(Stream& stream) const {
    Summary summary(stream, true);
    for (const Corner* corner : corners_) {
      if (corner == &usual_ && same_sizes(usual_.given, most_.given)) continue;
      const std::string sizes = text_of(corner->given);
      if (corner->refusal.empty()) {
        summary.add({corner->name, Style::good}, "accepted  " + sizes);
        continue;
      }
      summary.add({corner->name, Style::error}, "refused   " + sizes);
      summary.add({corner->name, Style::error}, "since     " + corner->refusal);
      if (corner->nearest) summary.add({corner->name, Style::error}, "nearest   " + text_of(*corner->nearest));
    }
    summary.print();
    print_part_that_runs(summary);
    for (const Corner* corner : corners_) {
      if (has_flags())
        summary.add({"trtexec", Style::heading}, shell_word(concat({corner->flag, "=", corner->shapes})));
    }
    if (!open_dim_.empty()) summary.add({"trtexec", Style::heading}, open_dim_);
    summary.print();
  }

  void write(Json& json) const {
    json.key("accepted").value(!verdict());
    json.key("runs").value(!ranged_.status().ok() ? "none" : is_partial() ? "part" : "all");
    for (const Corner* corner : corners_) {
      json.key(corner->name).object([&] {
        write_sizes(json.key("sizes"), corner->given);
        json.key("accepted").value(corner->refusal.empty());
        json.key("reason").value(corner->refusal.empty() ? std::nullopt : std::optional(corner->refusal));
        corner->nearest ? write_sizes(json.key("nearest"), *corner->nearest) : json.key("nearest").null();
        json.key("trtexec").value(has_flags() ? std::optional(concat({corner->flag, "=", corner->shapes}))
                                              : std::nullopt);
      });
    }
    write_conditions(json, ranged_);
    write_unknowns(json, ranged_);
  }

 private:
  Sizes with_set(Sizes sizes) const {
    sizes.insert(sizes.end(), arguments_.sizes.begin(), arguments_.sizes.end());
    return sizes;
  }

  // As `check --set` decides.
  std::string refusal_of(const Sizes& given) const {
    const Sizes sizes = with_set(given);
    const Status status = job_.infer(sizes).status();
    if (const SizeVerdict verdict(job_, sizes); verdict.broken) return verdict.reason();
    return status.ok() ? "" : status.message();
  }

  void find_nearest(Acceptance& acceptance, Corner& corner, const Sizes& start, Prefer prefer) const {
    if (corner.refusal.empty() && same_sizes(start, corner.given)) {
      corner.nearest = start;
    } else if (const std::optional<Sizes> found = acceptance.nearest(start, prefer)) {
      if (job_.infer(with_set(*found)).status().ok()) corner.nearest = found;
    }
  }

  bool is_between(const Sizes& sizes) const {
    for (size_t i = 0; i < sizes.size(); ++i) {
      if (sizes[i].size < (*least_.nearest)[i].size || sizes[i].size > (*most_.nearest)[i].size) return false;
    }
    return true;
  }

  int64_t distance_to_usual(const Sizes& sizes) const {
    int64_t farthest = 0;
    for (size_t i = 0; i < sizes.size(); ++i)
      farthest = std::max(farthest, std::abs(sizes[i].size - usual_.given[i].size));
    return farthest;
  }

  // TensorRT wants each of its sizes between the other two.
  void find_usual(Acceptance& acceptance) {
    if (!least_.nearest || !most_.nearest) return;
    Sizes start = usual_.given;
    for (size_t i = 0; i < start.size(); ++i)
      start[i].size = std::min(std::max(start[i].size, (*least_.nearest)[i].size), (*most_.nearest)[i].size);
    std::optional<Sizes> best;
    const auto consider = [&](const std::optional<Sizes>& sizes) {
      if (sizes && is_between(*sizes) && (!best || distance_to_usual(*sizes) < distance_to_usual(*best))) best = sizes;
    };
    for (const Prefer prefer : {Prefer::smaller, Prefer::larger}) {
      find_nearest(acceptance, usual_, start, prefer);
      consider(usual_.nearest);
    }
    consider(most_.nearest);
    usual_.nearest = best;
  }

  // A symbol that has no range may follow from those that have one.
  std::string shapes_of(Acceptance& acceptance, const Sizes& sizes) {
    const Evaluation request = acceptance.evaluate(sizes);
    std::map<const void*, Size> size_of;
    for (const Symbol& symbol : ranged_.symbols()) {
      const auto given = std::ranges::find(sizes, symbol.name, &SymbolSize::name);
      size_of[symbol.expr.node()] =
          given != sizes.end() ? Size{Size::Kind::exact, given->size} : request.value_of(symbol.determined);
    }
    std::string text;
    for (const Value input : job_.inputs()) {
      const Type type = ranged_.type_of(input);
      if (std::ranges::all_of(type.dims(), [](Expr dim) { return dim.constant().has_value(); }) &&
          !is_declared_dynamic(input))
        continue;
      // trtexec takes a name that has a colon between single quotes.
      const bool is_quoted = input.name().find(':') != std::string_view::npos;
      text += concat({text.empty() ? "" : ",", is_quoted ? "'" : "", input.name(), is_quoted ? "'" : ""});
      char separator = ':';
      for (const Expr dim : type.dims()) {
        const Size size = size_of.contains(dim.node()) ? size_of[dim.node()] : request.value_of(dim);
        if (size.kind != Size::Kind::exact) {
          open_dim_ = concat({"its flags need --range or --set for ", dim.text()});
          return {};
        }
        text += std::exchange(separator, 'x') + std::to_string(size.value);
      }
    }
    return text;
  }

  bool has_flags() const {
    return std::ranges::none_of(corners_, [](const Corner* corner) { return corner->shapes.empty(); });
  }

  static bool is_stored(const Assumption& assumption) { return assumption.kind == Assumption::Kind::stored; }

  bool is_partial() const {
    return verdict() || !ranged_.requirements().empty() || std::ranges::any_of(ranged_.assumptions(), is_stored);
  }

  // What the ranges guarantee is no requirement any more, so those that are left say which part runs.
  void print_part_that_runs(Summary& summary) const {
    if (!ranged_.status().ok()) {
      summary.add({"runs", Style::error}, "no size in the ranges");
      return summary.print();
    }
    if (!is_partial()) summary.add({"runs", Style::good}, "every size in the ranges");
    for (const Requirement& requirement : ranged_.requirements()) {
      summary.add({"runs", Style::warning}, concat({"where ", requirement.text}),
                  label_of(requirement.nodes) + (requirement.conditional ? ", if it runs" : ""));
    }
    for (const Assumption& assumption : ranged_.assumptions()) {
      if (is_stored(assumption))
        summary.add({"runs", Style::warning}, concat({"where ", assumption.text}), "stored in the model");
    }
    summary.print();
    summary.add_caution(ranged_);
    summary.print();
  }

  const Job& job_;
  const Arguments& arguments_;
  Inference ranged_ = job_.infer_in_ranges();
  Corner least_{"minimum", "--minShapes"};
  Corner usual_{"usual", "--optShapes"};
  Corner most_{"maximum", "--maxShapes"};
  std::array<Corner*, 3> corners_{&least_, &usual_, &most_};
  std::string open_dim_;
};

}  // namespace

ExitStatus run_check_ranges(Console& console) {
  const Job job(console);
  const RangeCheck check(job, console.arguments);
  check.warn_of_runtime(console);
  std::optional<Failure> verdict = check.verdict();
  if (!verdict) verdict = diagnose(console, job, check.inference());
  if (!verdict) verdict = job.check_demands(check.inference());
  return console.report([&](Stream& stream) { check.print(stream); }, [&](Json& json) { check.write(json); }, verdict);
}

}  // namespace symshape::command
