// A repair frees the dims in steps, and holds the others at their old sizes meanwhile: first all that were larger than
// 1, then each that was 1. Every step patches the model, which is then inferred again.
#include "fold/repair/repair.hpp"

#include <algorithm>

#include "engine/input_symbols.hpp"
#include "fold/repair/old_sizes.hpp"
#include "fold/repair/samples.hpp"
#include "fold/repair/sizes.hpp"

namespace symshape::detail {
namespace {

constexpr size_t most_freed_names = 16;

class Repair {
 public:
  Repair(FoldData& data, const Options& options) : data_(data), given_(options) {}

  Status run() {
    if (const Status status = find_freed_dims(); !status.ok()) return status;
    if (const Status status = load(copy_of_model()); !status.ok()) return status;
    if (const Status status = data_.stage->inference.status(); !status.ok()) return status;
    for (const FreedDim& dim : names_) {
      if (dim.old_size == 0) note_pin(data_, dim.name, {}, "it was 0, so the model shows nothing of what it holds");
    }
    if (const Status status = free_sizes(); !status.ok()) return status;
    for (const FreedDim& dim : names_) {
      if (const Status status = dim.old_size == 1 ? free_samples(dim) : Status(); !status.ok()) return status;
    }
    if (pin_count() == 0) {
      Result<Inference> inference = infer(data_.stage->model, given_);
      if (!inference) return inference.status();
      data_.stage->inference = *std::move(inference);
      check_requirements();
    }
    if (const size_t pins = pin_count(); pins > 0) {
      data_.verdict = {Code::rejected,
                       {"a freed dim stays pinned or in doubt, in ", Decimal(pins), pins == 1 ? " place" : " places"}};
    }
    return data_.stage->results().memory_status(arena_);
  }

 private:
  size_t pin_count() const {
    return static_cast<size_t>(std::ranges::count(data_.notes, FoldNote::Kind::pin, &FoldNote::kind));
  }

  Status find_freed_dims() {
    for (const InputShape& shape : given_.input_shapes) {
      if (const Status status = read_shape(shape); !status.ok()) return status;
    }
    if (arena_.failed()) return arena_.status();
    if (names_.size() > most_freed_names)
      return {Code::limit, {"a repair frees at most ", Decimal(most_freed_names), " dims"}};
    if (!names_.empty()) return {};
    return {Code::invalid_argument,
            {"there is nothing to repair: no input shape gives a name to a dim that the model declares as a number"}};
  }

  // The first inference has accepted the shape. An anonymous dim that is freed needs a name to be held by.
  Status read_shape(const InputShape& shape) {
    const Value input = data_.stage->model.find_value(shape.input);
    Text spelled(arena_);
    std::string_view rest = without_brackets(shape.dims);
    for (size_t axis = 0; !rest.empty(); ++axis) {
      std::string_view word = trimmed(take_until(rest, ','));
      const std::optional<int64_t> old_size = input.declared_type().dim(axis).size;
      const std::optional<int64_t> size = parse_integer(word);
      if (old_size && size.value_or(-1) >= 0 && size != old_size) {
        return {Code::invalid_argument,
                {"a repair frees dims and does not resize them, but input '", abridged(shape.input), "' has ",
                 Decimal(*old_size), " in place of ", word}};
      }
      if (old_size && size.value_or(-1) < 0) {
        if (size || word == "?") {
          Text name(arena_);
          append_identifier(name, abridged(shape.input));
          word = (name << "_dim" << axis).keep();
        }
        const FreedDim dim{word, *old_size, static_cast<ValueId>(shapes_.size()), axis, axis == 0};
        if (const Status status = add(dim); !status.ok()) return status;
      }
      spelled << (axis > 0 ? "," : "") << word;
    }
    shapes_.push_back({shape.input, spelled.keep()});
    return {};
  }

  Status add(const FreedDim& dim) {
    places_.push_back(dim);
    for (FreedDim& earlier : names_) {
      if (earlier.name != dim.name) continue;
      earlier.leads_an_input = earlier.leads_an_input || dim.leads_an_input;
      if (earlier.old_size == dim.old_size) return {};
      return {Code::invalid_argument,
              {"'", abridged(dim.name), "' stands for dims that were ", Decimal(earlier.old_size), " and ",
               Decimal(dim.old_size)}};
    }
    names_.push_back(dim);
    held_.push_back({dim.name, dim.old_size});
    return {};
  }

  // Valid until the next call. What the caller says of a freed dim waits until the end, since the old size may break
  // it.
  Options step_options() {
    const auto speaks_of_freed = [&](std::string_view condition) {
      return std::ranges::any_of(names_, [&](const FreedDim& dim) { return mentions(condition, dim.name); });
    };
    sizes_.clear();
    sizes_.append(held_);
    for (const SymbolSize& size : given_.sizes) {
      if (std::ranges::find(names_, size.name, &FreedDim::name) == names_.end()) sizes_.push_back(size);
    }
    assumptions_.clear();
    for (const std::string_view condition : given_.assumptions) {
      if (!speaks_of_freed(condition)) assumptions_.push_back(condition);
    }
    Options options = given_;
    options.input_shapes = shapes_;
    options.sizes = sizes_;
    options.assumptions = assumptions_;
    if (options.declared != Declared::ignore) options.declared = Declared::refine;
    return options;
  }

  static bool mentions(std::string_view text, std::string_view name) {
    for (size_t at = text.find(name); at != text.npos; at = text.find(name, at + 1)) {
      const size_t end = at + name.size();
      if ((at == 0 || !is_name_character(text[at - 1])) && (end == text.size() || !is_name_character(text[end])))
        return true;
    }
    return false;
  }

  Result<Bytes> copy_of_model() const { return Patch(data_.stage->model).to_bytes(); }

  Status load(Result<Bytes> bytes) {
    const Options options = step_options();
    if (arena_.failed()) return arena_.status();
    Result<Stage> next =
        StageLoader::inferred(StageLoader(data_.source).load(std::move(bytes), data_.stage->bytes_held()), options);
    if (!next) return next.status();
    data_.stage.reset();
    data_.stage.emplace(*std::move(next));
    return {};
  }

  // Values are numbered anew in each stage.
  void select(Vec<FreedDim>& selected, const FreedDim& dim) const {
    selected.push_back(dim);
    if (!arena_.failed()) selected.back().input = data_.stage->model.find_value(shapes_[dim.input].input).index();
  }

  void release(std::string_view name) {
    const SymbolSize* held = std::ranges::find(held_, name, &SymbolSize::name);
    if (held != held_.end()) held_.erase(static_cast<size_t>(held - held_.begin()));
  }

  Status free_sizes() {
    Vec<FreedDim> dims(arena_);
    for (const FreedDim& dim : names_) {
      if (dim.old_size <= 1) continue;
      select(dims, dim);
      release(dim.name);
    }
    const Options options = step_options();
    if (dims.empty() || arena_.failed()) return arena_.status();
    Result<Bytes> bytes = repair_sizes(data_, options, dims);
    if (!bytes || bytes->size() > 0) return load(std::move(bytes));
    return {};  // The stage still has the old sizes, at which the other dims' pins can be found.
  }

  Status free_samples(const FreedDim& dim) {
    Vec<FreedDim> inputs(arena_);
    for (const FreedDim& place : places_) {
      if (place.name == dim.name) select(inputs, place);
    }
    if (arena_.failed() || !data_.stage->inference.status().ok()) return arena_.status();
    Result<Bytes> bytes = repair_samples(data_, inputs);
    if (bytes && (bytes->size() == 0 || pin_count() > 0)) return {};
    release(dim.name);
    return load(std::move(bytes));
  }

  // What the steps foresaw is held against an inference of their result. A dim that is only restricted is noted.
  void check_requirements() {
    const Inference& inference = data_.stage->inference;
    const Results& results = data_.stage->results();
    Text all(arena_);
    for (const FreedDim& dim : names_) all << (all.empty() ? "" : ", ") << dim.name;
    for (const Diagnostic& diagnostic : inference.diagnostics()) {
      if (diagnostic.severity == Diagnostic::Severity::error)
        note_pin(data_, all.view(), diagnostic.node, diagnostic.text);
    }
    OldSizes old(results, names_, arena_);
    for (const Check& check : results.checks) {
      if (!check.requirement) continue;
      Text dims(arena_);
      old.append_names(dims, old.dims_in(check.clause));
      if (dims.empty()) continue;
      Text text(arena_);
      if (old.pins(check.clause)) {
        const std::span<const Node> nodes = check.requirement->nodes;
        note_pin(data_, dims.view(), nodes.empty() ? Node() : nodes[0],
                 (text << "requires " << check.requirement->text).view());
      } else {
        data_.add_note(FoldNote::Kind::assumption, check.requirement->text);
      }
    }
  }

  FoldData& data_;
  const Options& given_;
  Arena arena_{data_.arena.remaining()};
  Vec<FreedDim> places_{arena_};  // `input` indexes shapes_ in these two
  Vec<FreedDim> names_{arena_};   // one for each name
  Vec<SymbolSize> held_{arena_};
  Vec<InputShape> shapes_{arena_};
  Vec<SymbolSize> sizes_{arena_};
  Vec<std::string_view> assumptions_{arena_};
};

}  // namespace

Status repair(FoldData& data, const Options& options) { return Repair(data, options).run(); }

}  // namespace symshape::detail
