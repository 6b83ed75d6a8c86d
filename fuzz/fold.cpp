// The input is a model in a text format, as for the rules harness. Its folded form must be the same model to a caller,
// as far as inference on sizes can tell.
#include "symshape/fold.hpp"

#include <algorithm>
#include <deque>

#include "harnesses.hpp"
#include "oracle/agreement.hpp"
#include "trials.hpp"

namespace symshape::fuzz {
namespace {

constexpr int sizes_for_each_folding = 3;

std::string failure(std::string_view step, const Status& status) { return std::string(step) + ": " + status.message(); }

// Before IR version 4, the inputs list the initializers too.
Words interface_of(const Model& model) {
  Words names;
  for (const Value input : model.graph().inputs()) {
    if (model.ir_version() >= 4 || !input.initializer()) names.emplace_back(input.name());
  }
  names.emplace_back("=>");
  for (const Value output : model.graph().outputs()) names.emplace_back(output.name());
  return names;
}

std::vector<SymbolSize> sizes_for(const Inference& inference, std::vector<SymbolSize> sizes) {
  std::erase_if(sizes, [&](const SymbolSize& size) { return !is_input_symbol(inference, size.name); });
  return sizes;
}

// Whether the evaluator accepts some sizes.
struct Verdict {
  Verdict(const Inference& inference, const std::vector<SymbolSize>& sizes) {
    const Result<Evaluator> evaluator = Evaluator::create(inference);
    status = evaluator.status();
    if (!evaluator) return;
    std::vector<int64_t> buffer(evaluator->buffer_size());
    const Evaluation request = evaluator->for_sizes(sizes_for(inference, sizes), buffer);
    status = request.status();
  }

  Status status;
};

// Of two models that were inferred on the same sizes. What both know must be the same.
class Likeness {
 public:
  Likeness(const Inferred& before, const Inferred& after, Tally& tally)
      : before_(before), after_(after), tally_(tally) {}

  std::string difference() {
    for (const Node node : after_.model.graph().nodes()) {
      for (const Value value : node.outputs()) {
        const Value old = value ? before_.model.find_value(value.name()) : Value();
        if (!old || values_agree(old, value)) continue;
        return std::string(value.name()) + " was " + describe(before_, old) + ", and is " + describe(after_, value);
      }
    }
    return "";
  }

 private:
  static std::string describe(const Inferred& side, Value value) {
    std::string text(side.inference.text_of(side.inference.type_of(value)));
    for (const Expr element : side.inference.elements_of(value)) text.append(" ").append(element.text());
    return text;
  }

  bool values_agree(Value old, Value value) {
    ++tally_.values;
    const std::span<const Expr> was = before_.inference.elements_of(old);
    const std::span<const Expr> is = after_.inference.elements_of(value);
    return types_agree(before_.inference.type_of(old), after_.inference.type_of(value)) &&
           (was.empty() || is.empty() || numbers_agree(was, is));
  }

  bool types_agree(Type was, Type is) {
    if (was.kind() == TypeKind::unknown || is.kind() == TypeKind::unknown) return true;
    const bool has_dtypes = was.dtype() != DataType::unknown && is.dtype() != DataType::unknown;
    return was.kind() == is.kind() && (!has_dtypes || was.dtype() == is.dtype()) &&
           (!was.has_rank() || !is.has_rank() || numbers_agree(was.dims(), is.dims()));
  }

  bool numbers_agree(std::span<const Expr> was, std::span<const Expr> is) {
    return std::ranges::equal(was, is, [&](Expr a, Expr b) {
      if (!a.constant() || !b.constant()) return true;
      ++tally_.formulas;
      return a.constant() == b.constant();
    });
  }

  const Inferred& before_;
  const Inferred& after_;
  Tally& tally_;
};

class FoldTrial {
 public:
  FoldTrial(const Model& model, const Options& options, const FoldOptions& fold_options, Tally& tally)
      : model_(model), options_(options), fold_options_(fold_options), tally_(tally) {}

  std::string run(Dice dice) {
    const Result<Inference> original = infer(model_, options_);
    const Result<Folding> folding = fold(model_, options_, fold_options_);
    if (!original || !original->status().ok()) return "";
    if (!folding) return failure("only folding fails", folding.status());
    bool has_obstacle = false;
    for (const FoldNote& note : folding->notes()) {
      if (note.kind != FoldNote::Kind::unfinished) continue;
      if (note.text.starts_with("the next step failed")) return std::string(note.text);
      has_obstacle = true;
    }
    const Result<Bytes> bytes = folding->to_bytes();
    if (!bytes) return failure("writing", bytes.status());
    const Result<Model> folded = Model::load(bytes->view());
    if (!folded) return failure("loading", folded.status());
    if (interface_of(*folded) != interface_of(model_)) return "the inputs or the outputs changed";
    const bool may_grow = fold_options_.inline_functions && model_.function_count() > 0;
    if (!may_grow && folding->counts_after().nodes > folding->counts_before().nodes) return "it has more nodes";
    // Such a model does not store the options, so the next job is another one.
    if (has_obstacle) return "";

    const Result<Folding> again = fold(*folded, {}, fold_options_);
    const Result<Bytes> same = again ? again->to_bytes() : again.status();
    if (!same) return failure("folding again", same.status());
    if (same->view() != bytes->view()) return "folding again changes it";
    const Result<Inference> inference = infer(*folded);
    if (!inference) return failure("inferring", inference.status());
    return try_sizes(dice, {model_, *original}, {*folded, *inference});
  }

 private:
  std::string try_sizes(Dice& dice, const Inferred& before, const Inferred& after) {
    const Result<Evaluator> evaluator = Evaluator::create(before.inference);
    for (int round = 0; round < sizes_for_each_folding; ++round) {
      std::vector<SymbolSize> sizes(options_.sizes.begin(), options_.sizes.end());
      if (sizes.empty()) sizes = draw_sizes(dice, before.inference, evaluator, options_, round > 0);
      if (const std::string fault = compare(before, after, sizes); !fault.empty())
        return fault + "; with" + text_of(sizes);
      if (sizes.empty() || !options_.sizes.empty()) break;
    }
    return "";
  }

  std::string compare(const Inferred& before, const Inferred& after, const std::vector<SymbolSize>& sizes) {
    ++tally_.trials;
    const Status was = Verdict(before.inference, sizes).status;
    const Status is = Verdict(after.inference, sizes).status;
    if (was.code() == Code::rejected && is.ok()) return failure("it no longer refuses", was);
    const Result<Inference> reference = infer_on_sizes(model_, reference_options(), sizes);
    if (!was.ok() || !reference || !reference->status().ok() || is_excused(before, {model_, *reference}, sizes, tally_))
      return "";
    ++tally_.valid_trials;
    if (!is.ok()) return failure("it refuses good sizes", is);
    const Result<Inference> specific =
        infer_on_sizes(after.model, reference_options(), sizes_for(after.inference, sizes));
    const Status status = specific ? specific->status() : specific.status();
    if (!status.ok()) return failure("it fails on good sizes", status);
    return Likeness({model_, *reference}, {after.model, *specific}, tally_).difference();
  }

  Options reference_options() const {
    Options options = options_;
    options.assumptions = {};
    return options;
  }

  const Model& model_;
  const Options& options_;
  const FoldOptions& fold_options_;
  Tally& tally_;
};

std::string try_with_sizes_set(Dice dice, const Model& model, Options options, const FoldOptions& fold_options,
                               Tally& tally) {
  const Result<Inference> general = infer(model, options);
  if (!general) return "";
  const std::vector<SymbolSize> sizes = draw_sizes(dice, *general, Evaluator::create(*general), options, true);
  options.sizes = sizes;
  const std::string fault = sizes.empty() ? "" : FoldTrial(model, options, fold_options, tally).run(dice);
  return fault.empty() ? "" : fault + "; having set" + text_of(sizes);
}

// Makes the model static, and frees the dims that were symbols. Nothing says what the guesses should be.
std::string try_repair(Dice dice, const Model& model) {
  const Result<Inference> general = infer(model);
  if (!general || !general->status().ok()) return "";
  std::vector<SymbolSize> sizes = draw_sizes(dice, *general, Evaluator::create(*general), {}, true);
  if (!sizes.empty() && dice.one_in(2)) sizes[0].size = 1;
  const Result<Folding> fixed = fold(model, {.sizes = sizes});
  const Result<Bytes> bytes = fixed ? fixed->to_bytes() : fixed.status();
  const Result<Model> exported = bytes ? Model::load(bytes->view()) : bytes.status();
  if (!exported) return "";

  std::deque<std::string> dims;
  std::vector<InputShape> shapes;
  for (const Value input : model.graph().inputs()) {
    const Type type = general->type_of(input);
    if (type.kind() != TypeKind::tensor || !type.has_rank() || input.initializer()) continue;
    std::string& text = dims.emplace_back();
    for (const Expr dim : type.dims()) text.append(text.empty() ? "" : ",").append(dim.text());
    shapes.push_back({input.name(), text});
  }
  const Result<Folding> repaired = fold(*exported, {.input_shapes = shapes}, {.repair = true});
  if (!repaired) return "";
  const bool has_pin = std::ranges::count(repaired->notes(), FoldNote::Kind::pin, &FoldNote::kind) > 0;
  const Result<Bytes> written = repaired->to_bytes();
  if (has_pin) return written.status().code() == Code::rejected ? "" : "a pinned repair is written";
  const Status status = written ? Model::load(written->view()).status() : written.status();
  return status.ok() ? "" : failure("writing the repair of" + text_of(sizes), status);
}

}  // namespace

std::string try_fold_with(std::string_view input, Tally& tally) {
  const Result<Model> model = load_text(input);
  if (!model) return "";
  const Dice dice = stirred(Dice(0), input);
  const Words conditions = zero_conditions(*model);
  const std::vector<std::string_view> assumptions(conditions.begin(), conditions.end());
  Options options{.assumptions = assumptions};
  std::string fault = FoldTrial(*model, options, {}, tally).run(dice);
  if (fault.empty()) fault = try_repair(dice, *model);
  if (!fault.empty()) return fault;

  const FoldOptions inlining{.inline_functions = model->function_count() > 0};
  const std::string varied = vary(dice, options) + (inlining.inline_functions ? " inline_functions" : "");
  if (!varied.empty()) fault = FoldTrial(*model, options, inlining, tally).run(stirred(dice, varied));
  if (fault.empty()) fault = try_with_sizes_set(dice, *model, options, inlining, tally);
  return fault.empty() || varied.empty() ? fault : fault + "; under" + varied;
}

std::string try_fold(std::string_view input) { return try_fold_with(input, process_tally()); }

}  // namespace symshape::fuzz
