// Folds in rounds: each patches the outline, which is loaded and inferred again, until one finds nothing to do. The
// caller's options are written into the first, so every round sees what folding the result again would see.
#include "fold/rounds.hpp"

#include <algorithm>

#include "engine/stored_assumptions.hpp"
#include "fold/fold_data.hpp"
#include "fold/functions.hpp"
#include "fold/lost_conditions.hpp"
#include "fold/repair/repair.hpp"
#include "registry/row.hpp"
#include "symshape/detail/outline.hpp"
#include "symshape/detail/tensor_data.hpp"

namespace symshape::detail {
namespace {

constexpr uint32_t most_size_rounds = 16;
constexpr uint64_t inlined_nodes_for_each_node = 16;

bool may_be_read(const TensorRecord& tensor) {
  const bool holds_sizes = tensor.dtype == DataType::int64 || tensor.dtype == DataType::int32;
  return std::cmp_less_equal(element_count(tensor).value_or(UINT64_MAX),
                             holds_sizes ? most_read_elements : most_folded_elements(DataType::int8));
}

// What a written model does not store.
Options lasting_options(const Options& given) {
  return {.rules = given.rules,
          .keep_output_names = given.keep_output_names,
          .symbol_prefix = given.symbol_prefix,
          .limits = given.limits};
}

// Empty if there is none.
std::string_view obstacle_to_folding(const Results& results) {
  if (results.obstacle_to_annotation) return results.obstacle_to_annotation->text;
  // No run would show such a guess to be wrong once the nodes rest on it.
  for (const MetadataChange& stored : results.metadata) {
    if (stored.key == stored_key::auto_merge && !stored.value.empty())
      return "a guess that two sizes are equal cannot be checked from the inputs' sizes; fold without guessing";
  }
  for (const OperatorRecord& op : results.model.operators) {
    if (op.domain == training_domain && op.name == "Gradient") return "a Gradient node names values in its attributes";
  }
  return {};
}

// Of results that assume the conditions of nodes which are to go. If those cannot be stored, the nodes must stay.
std::string_view obstacle_to_storing(const Results& results) {
  const auto is_unread = [](const Comparison& each) { return !each.left.known() || !each.right.known(); };
  for (const Assumption& assumption : results.assumptions) {
    if (assumption.kind == Assumption::Kind::given && std::ranges::any_of(assumption.alternatives, is_unread))
      return "the nodes that could go have a condition that is too long to store";
  }
  return obstacle_to_folding(results);
}

class Rounds {
 public:
  Rounds(FoldData& data, const Options& options) : data_(data), given_(options) {}

  Status run(const FoldOptions& fold_options) {
    if (const Status status = start(); !status.ok()) return status;
    inlines_ = fold_options.inline_functions || fold_options.repair;
    if (inlines_) {
      if (const Status status = inline_calls(); !status.ok()) return status;
    }
    if (fold_options.repair) {
      if (const Status status = repair(data_, given_); !status.ok()) return status;
    }
    if (data_.verdict.ok()) {
      if (const Status status = stage().inference.status(); !status.ok()) return status;
      if (const Status status = fold(); !status.ok()) return status;
    }
    data_.after = count_nodes(stage().results());
    return stage().results().arena.status();
  }

 private:
  const Stage& stage() const { return *data_.stage; }

  Result<Stage> next(Result<Bytes> bytes, const Options& options, size_t also_held = 0) const {
    const size_t held = data_.stage ? stage().bytes_held() : 0;
    return StageLoader::inferred(loader_.load(std::move(bytes), held + also_held), options);
  }

  Status become(Result<Stage> next) {
    if (!next) return next.status();
    data_.stage.reset();
    data_.stage.emplace(*std::move(next));
    return {};
  }

  Status start() {
    Bytes outline;
    Arena scratch(data_.arena.remaining());
    if (const Status status = outline_of(data_.source, may_be_read, scratch, outline); !status.ok()) return status;
    if (const Status status = become(next(std::move(outline), given_)); !status.ok()) return status;
    data_.before = count_nodes(stage().results());
    return stage().results().arena.status();
  }

  Status inline_calls() {
    for (uint32_t depth = 0; depth <= given_.limits.nesting; ++depth) {
      Result<Bytes> bytes = Bytes();
      if (Patch patch(stage().model); inline_functions(stage().model, patch, most_nodes_)) bytes = patch.to_bytes();
      if (bytes && bytes->size() == 0) break;
      if (const Status status = become(next(std::move(bytes), given_)); !status.ok()) return status;
    }
    return {};
  }

  Status fold() {
    if (const std::string_view obstacle = obstacle_to_folding(stage().results()); !obstacle.empty()) {
      data_.add_note(FoldNote::Kind::unfinished, obstacle);
      return {};
    }
    note_assumptions();
    if (const Status status = become(next(stage().inference.to_bytes(), lasting_)); !status.ok()) return status;
    for (uint32_t size_rounds = 0; size_rounds < most_size_rounds && !has_met_obstacle_;) {
      if (!obstacle_to_folding(stage().results()).empty()) break;
      Result<Bytes> bytes = patched(size_rounds);
      if (bytes && bytes->size() == 0) break;
      const Status status = advance(std::move(bytes));
      if (status.ok()) continue;
      if (status.code() == Code::out_of_memory) return status;
      // The last stage is a sound result.
      Text text(data_.arena);
      data_.add_note(FoldNote::Kind::unfinished, (text << "the next step failed: " << status.message()).view());
      break;
    }
    return {};
  }

  // Empty if there is nothing to do. Branches go first, since a loader checks even the one that never runs.
  Result<Bytes> patched(uint32_t& size_rounds) const {
    const Results& results = stage().results();
    Patch patch(stage().model);
    Arena scratch(results.arena.remaining());
    bool has_changed = inline_decided_branches(results, scratch, patch);
    if (!has_changed) {
      ++size_rounds;
      has_changed = simplify_sizes(results, scratch, patch);
    }
    // A function may have lost its last call.
    if (!has_changed && inlines_) has_changed = inline_functions(stage().model, patch, most_nodes_);
    if (const Status status = results.memory_status(scratch); !status.ok()) return status;
    return has_changed ? patch.to_bytes() : Bytes();
  }

  Status advance(Result<Bytes> bytes) {
    Result<Stage> patched = next(std::move(bytes), lasting_);
    if (!patched || !patched->inference.status().ok()) return patched ? patched->inference.status() : patched.status();
    Vec<std::string_view> lost(data_.arena);
    find_lost_conditions(stage().results(), patched->results(), lost);
    if (const Status status = patched->results().memory_status(data_.arena); !status.ok()) return status;
    if (lost.empty()) return become(std::move(patched));

    Options assuming = lasting_;
    assuming.assumptions = lost;
    const Result<Inference> stricter = infer(patched->model, assuming);
    if (!stricter) return stricter.status();
    if (const std::string_view obstacle = obstacle_to_storing(stricter->results()); !obstacle.empty()) {
      data_.add_note(FoldNote::Kind::unfinished, obstacle);
      has_met_obstacle_ = true;
      return {};
    }
    Result<Stage> stored = next(stricter->to_bytes(), lasting_, patched->bytes_held());
    if (!stored || !stored->inference.status().ok()) return stored ? stored->inference.status() : stored.status();
    for (const std::string_view condition : lost) data_.add_note(FoldNote::Kind::condition, condition);
    return become(std::move(stored));
  }

  // The others are stored, or are found again.
  void note_assumptions() {
    for (const Assumption& assumption : stage().results().assumptions) {
      if (assumption.kind == Assumption::Kind::default_value)
        data_.add_note(FoldNote::Kind::assumption, assumption.text);
    }
  }

  FoldData& data_;
  const Options& given_;
  const Options lasting_ = lasting_options(given_);
  const StageLoader loader_{data_.source};
  const uint64_t most_nodes_ = given_.limits.node_visits + inlined_nodes_for_each_node * data_.source.nodes.size();
  bool inlines_ = false;
  bool has_met_obstacle_ = false;
};

}  // namespace

Status run_rounds(FoldData& data, const Options& options, const FoldOptions& fold_options) {
  return Rounds(data, options).run(fold_options);
}

}  // namespace symshape::detail
