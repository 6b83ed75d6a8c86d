// Loading a model, and what needs the options of an inference: inferring, folding and the report.
#include "page.hpp"
#include "rule_calls.hpp"

namespace symshape::python {
namespace {

using SharedSource = std::shared_ptr<Source>;

std::string path_in(const nb::bytes& path) { return {path.c_str(), path.size()}; }

SharedSource load_bytes(const nb::bytes& bytes, size_t memory_limit) {
  SharedSource source = std::make_shared<Source>();
  source->bytes = bytes;
  source->memory.limit = memory_limit;
  const std::string_view view(bytes.c_str(), bytes.size());
  const LoadOptions options{source->memory, {}, {}};
  source->model = without_gil([&] {
    return take(is_text_model(view) ? Model::load(take(read_text_model(view, options.memory)), options)
                                    : Model::load(view, options));
  });
  return source;
}

SharedSource open_path(const nb::bytes& path, const std::vector<nb::bytes>& data_folders, size_t memory_limit) {
  std::vector<const char*> folders;
  for (const nb::bytes& folder : data_folders) folders.push_back(folder.c_str());
  const OpenOptions options{{{}, memory_limit}, {}, folders, {is_text_model, read_text_model}};
  const std::string name = path_in(path);
  for (;;) {
    SharedSource source = std::make_shared<Source>();
    source->memory = options.memory;
    source->watch.emplace(name);
    source->model = source->read([&] { return without_gil([&] { return take(open_model(name.c_str(), options)); }); });
    // Then the model and the watch may have different files.
    if (source->watch->was_replaced()) continue;
    source->watch->narrow_to(source->model->bytes());
    return source;
  }
}

/// Owns what Options refers to.
class Settings {
 public:
  Settings(const SharedSource& source, const nb::dict& given)
      : rules_(source, nb::cast<nb::tuple>(given["rules"])),
        sizes_(pairs<SymbolSize, int64_t>(given["sizes"])),
        input_shapes_(pairs<InputShape, Text>(given["input_shapes"])),
        input_values_(pairs<InputValue, Text>(given["input_values"])) {
    for (const nb::handle assumption : given["assume"]) assumptions_.push_back(kept(nb::cast<Text>(assumption)));
    options_ = {
        .sizes = sizes_,
        .input_shapes = input_shapes_,
        .assumptions = assumptions_,
        .rules = &rules_.rules(),
        .declared = Declared{nb::cast<uint8_t>(given["declared"])},
        .keep_output_names = nb::cast<bool>(given["keep_output_names"]),
        .auto_merge = nb::cast<bool>(given["auto_merge"]),
        .guess_output_rank = nb::cast<bool>(given["guess_output_rank"]),
        .int_max = nb::cast<int64_t>(given["int_max"]),
        .symbol_prefix = kept(nb::cast<Text>(given["symbol_prefix"])),
        .semantics = Semantics{nb::cast<uint8_t>(given["semantics"])},
        .allow_empty = nb::cast<bool>(given["allow_empty"]),
        .input_values = input_values_,
    };
  }

  /// Gives `work` the options, without the GIL. What a rule raised comes before the work's own failure.
  auto run(Source& source, auto work) const {
    return source.read([&] {
      auto result = without_gil([&] { return work(options_); });
      rules_.rethrow();
      return take(std::move(result));
    });
  }

 private:
  std::string_view kept(Text given) { return texts_.emplace_back(std::move(given)); }
  static int64_t kept(int64_t number) { return number; }

  template <typename Pair, typename Second>
  std::vector<Pair> pairs(nb::handle given) {
    std::vector<Pair> all;
    for (const auto& [name, second] : nb::cast<std::vector<std::pair<Text, Second>>>(given))
      all.push_back({kept(name), kept(second)});
    return all;
  }

  std::deque<std::string> texts_;
  RuleSet rules_;
  std::vector<SymbolSize> sizes_;
  std::vector<InputShape> input_shapes_;
  std::vector<InputValue> input_values_;
  std::vector<std::string_view> assumptions_;
  Options options_;
};

std::shared_ptr<Outcome> infer_source(const SharedSource& source, const nb::dict& settings) {
  auto outcome = std::make_shared<Outcome>(source);
  outcome->plain =
      Settings(source, settings).run(*source, [&](const Options& options) { return infer(*source->model, options); });
  return outcome;
}

std::shared_ptr<Outcome> fold_source(const SharedSource& source, const nb::dict& settings, bool inline_functions,
                                     bool repair) {
  auto outcome = std::make_shared<Outcome>(source);
  outcome->folding = Settings(source, settings).run(*source, [&](const Options& options) {
    return fold(*source->model, options, {inline_functions, repair});
  });
  return outcome;
}

nb::object report_source(const SharedSource& source, const nb::dict& settings, const Text& title, const Sizes& sizes,
                         const Ranges& ranges, int64_t alignment, uint8_t sharing) {
  return text(Settings(source, settings).run(*source, [&](const Options& options) -> Result<std::string> {
    const Result<Inference> inference = infer(*source->model, options);
    if (!inference) return inference.status();
    std::string page;
    const Status status = report::write_page(
        *source->model, *inference, {title, views_of(sizes), views_of(ranges), alignment, Sharing{sharing}, options},
        sink_into(page));
    if (!status.ok()) return status;
    return page;
  }));
}

}  // namespace

void bind_inferring(nb::module_& module) {
  nb::class_<Source>(module, "Source").def("infer", infer_source).def("fold", fold_source).def("report", report_source);
  module.def("load", load_bytes);
  module.def("open", open_path);
}

}  // namespace symshape::python
