// Fills the marked places of index.html.
#include "page.hpp"

#include "page_data.hpp"
#include "whole_cost.hpp"

namespace symshape::report {
namespace {

#include "page_files.inc"

class PageWriter {
 public:
  explicit PageWriter(const Sink& sink) : sink_(sink) {}

  Status write(const PageSubject& subject) {
    copy_up_to("/* style */");
    put(style);
    copy_up_to("\"data\"\n");
    Json json([&](std::string_view line) { put_json(line); });
    write_page_data(json, subject);
    copy_up_to("/* script */");
    for (const std::string_view script : scripts) put(script);
    put(rest_);
    return has_stopped_ ? Status(Code::io, {"the page could not be written"}) : Status();
  }

 private:
  void put(std::string_view text) { has_stopped_ = has_stopped_ || !sink_.write(sink_.user, text.data(), text.size()); }

  void copy_up_to(std::string_view mark) {
    const size_t at = rest_.find(mark);
    put(rest_.substr(0, at));
    rest_.remove_prefix(at + mark.size());
  }

  // Without a `<`, which only a string can hold, nothing can end the script element or open a comment in it.
  void put_json(std::string_view text) {
    for (size_t at = text.find('<'); at != text.npos; at = text.find('<')) {
      put(text.substr(0, at));
      put("\\u003c");
      text.remove_prefix(at + 1);
    }
    put(text);
  }

  const Sink& sink_;
  std::string_view rest_ = markup;
  bool has_stopped_ = false;
};

}  // namespace

Status write_page(const Model& model, const Inference& inference, const PageOptions& options, const Sink& sink) {
  const Result<Evaluator> evaluator = Evaluator::create(inference);
  if (!evaluator) return evaluator.status();
  const Result<Footprint> footprint = Footprint::create(inference);
  if (!footprint) return footprint.status();
  const Result<Plan> plan = Plan::create(inference, {.alignment = options.alignment, .sharing = options.sharing});
  if (!plan) return plan.status();
  const Result<WholeCost> work = count_whole_cost(model, inference, options.inference_options);
  if (!work) return work.status();
  return PageWriter(sink).write(
      {model, inference, options, *evaluator, *footprint, *plan, work->cost, work->parameters});
}

}  // namespace symshape::report
