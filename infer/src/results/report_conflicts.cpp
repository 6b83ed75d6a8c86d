// The declarations that are false in some run, gathered by their cause.
//
// A dim conflicts only if that is proven, or shown by sizes. Failing to prove two formulas equal says nothing: a
// printed formula need not even parse back to its own normal form.
#include "engine/declarations.hpp"
#include "results/conclude.hpp"
#include "results/counterexample.hpp"
#include "symshape/detail/formula_text.hpp"
#include "symshape/detail/solved_form.hpp"

namespace symshape::detail {
namespace {

/// The first thing in which a declaration is wrong.
struct Mismatch {
  /// A corner is a dim that is right unless one of the two sizes is 0 or 1, as when a mask has one column.
  enum class Kind : uint8_t { nothing, type, rank, dim, corner };
  Kind kind = Kind::nothing;
  uint64_t key = 0;   // equal for mismatches that are alike
  Expr claimed = {};  // of a corner
  Expr real = {};

  explicit operator bool() const { return kind != Kind::nothing; }
};

class DeclarationJudge {
 public:
  explicit DeclarationJudge(Engine& engine) : engine_(engine) {}

  Mismatch judge(const ValueRecord& value, const TypeNode& inferred) {
    const uint64_t hash = mix(mix(value.graph, value.declared), &inferred);
    const Verdict* known = verdicts_.find(hash, [&](const Verdict& other) {
      return other.declared == value.declared && other.inferred == &inferred && other.graph == value.graph;
    });
    if (known) return known->mismatch;
    const Mismatch mismatch = compare(value.declared, inferred, value.graph);
    verdicts_.insert(hash, {value.declared, &inferred, value.graph, mismatch});
    return mismatch;
  }

  const TypeNode& declared_type(const ValueRecord& value) {
    return reader_.type_of(value.declared, Reading::names_first);
  }

 private:
  struct Verdict {
    const TypeRecord* declared;
    const TypeNode* inferred;
    GraphId graph;
    Mismatch mismatch;
  };
  struct DimVerdict {
    Expr claimed;
    Expr real;
    GraphId graph;
    Mismatch::Kind kind;
  };
  /// A condition that holds wherever a subgraph runs, in that graph's list.
  struct LocalFact {
    Clause clause;
    uint32_t next;
  };

  Mismatch compare(const TypeRecord* declared, const TypeNode& inferred, GraphId graph) {
    if (!declared || declared->kind == TypeKind::unknown || inferred.kind == TypeKind::unknown) return {};
    const auto pair = [](auto a, auto b) { return mix(static_cast<uint64_t>(a), static_cast<uint64_t>(b) << 32); };
    const bool is_tensor = declared->kind == TypeKind::tensor || declared->kind == TypeKind::sparse_tensor;
    if (!is_tensor || inferred.is_container()) {
      if (declared->kind != inferred.kind) return {Mismatch::Kind::type, ~pair(declared->kind, inferred.kind)};
      return compare(declared->element, *inferred.element, graph);
    }
    const bool both_typed = declared->dtype != DataType::unknown && inferred.dtype != DataType::unknown;
    if (both_typed && declared->dtype != inferred.dtype)
      return {Mismatch::Kind::type, pair(declared->dtype, inferred.dtype)};
    if (!declared->has_rank || !inferred.has_rank) return {};
    if (declared->dims.size() != inferred.dims.size()) return {Mismatch::Kind::rank, mix(0, &inferred)};
    Mismatch corner;
    for (size_t axis = 0; axis < inferred.dims.size(); ++axis) {
      const DimRecord& dim = declared->dims[axis];
      const Expr real = inferred.dims[axis];
      if (!real.known() || (dim.size >= 0 ? real.is(dim.size) : !is_named(dim) || is_text_of(dim.name, real))) continue;
      const Expr claimed = reader_.size_of(dim, Reading::names_first);
      const Mismatch::Kind kind = difference(claimed, real, graph);
      if (kind == Mismatch::Kind::nothing ||
          difference(reader_.size_of(dim, Reading::formulas_first), real, graph) == Mismatch::Kind::nothing)
        continue;
      if (kind == Mismatch::Kind::dim) return {kind, key_of(claimed, real)};
      if (!corner) corner = {kind, engine_.model.hash(claimed.text()), claimed, real};
    }
    return corner;
  }

  // Only a symbol prints as a bare name, so other formulas need not be spelled to be told from one.
  bool is_text_of(std::string_view name, Expr size) const {
    return (algebra_.as_symbol(size) || !is_identifier(name)) && same_text(name, size.text());
  }

  // A size that was traced as a constant is one cause wherever it shows: 1 for `batch`, and 12 for `12*batch`.
  uint64_t key_of(Expr claimed, Expr real) {
    Vec<SymbolId> symbols(engine_.arena);
    if (claimed.constant()) algebra_.collect_symbols(real, symbols);
    uint64_t key = symbols.empty() ? hash_of(claimed, real) : 0;
    for (const SymbolId symbol : symbols) key += mix(1, uint64_t{symbol} << 1);
    return key;
  }

  uint64_t hash_of(Expr claimed, Expr real) const {
    return engine_.model.hash(claimed.text(), engine_.model.hash(real.text()));
  }

  Mismatch::Kind difference(Expr claimed, Expr real, GraphId graph) {
    using enum Mismatch::Kind;
    if (claimed == real || !claimed.known()) return nothing;
    const uint64_t hash = mix(mix(graph, claimed.node()), real.node());
    const DimVerdict* known = dim_verdicts_.find(hash, [&](const DimVerdict& other) {
      return other.claimed == claimed && other.real == real && other.graph == graph;
    });
    if (known) return known->kind;
    const Algebra::Mark facts = algebra_.mark();
    const Mismatch::Kind result = !enter(graph) || !differs_here(claimed, real) ? nothing
                                  : agree_past_one(claimed, real)               ? corner
                                                                                : dim;
    algebra_.roll_back(facts);
    dim_verdicts_.insert(hash, {claimed, real, graph, result});
    return result;
  }

  bool differs_here(Expr claimed, Expr real) {
    const Answer answer = algebra_.holds(equal(claimed, real));
    if (answer != Answer::unknown || !real.is_closed()) return answer == Answer::no;
    const SearchEffort effort = full_searches_left_ > 0 ? SearchEffort::full : SearchEffort::one_trial;
    if (is_sometimes_nonzero(algebra_, claimed - real, effort)) return true;
    if (full_searches_left_ > 0) --full_searches_left_;
    return false;
  }

  // It leaves facts behind.
  bool agree_past_one(Expr claimed, Expr real) {
    if (claimed.constant() || real.constant() || !real.is_closed()) return false;
    for (const Expr size : {claimed, real}) {
      if (algebra_.assume(greater(size, 1)).kind == Lesson::Kind::contradiction) return false;
    }
    if (algebra_.proves(equal(claimed, real))) return true;
    // Each alternative of a requirement may have to be refuted on its own side.
    for (const Relation apart : {less(claimed, real), greater(claimed, real)}) {
      const Algebra::Mark facts = algebra_.mark();
      const bool is_refuted = algebra_.assume(apart).kind == Lesson::Kind::contradiction;
      algebra_.roll_back(facts);
      if (!is_refuted) return false;
    }
    return true;
  }

  // Assumes what holds wherever the graph runs. False if it never does.
  bool enter(GraphId graph) {
    if (graph == main_graph) return true;
    if (first_fact_.empty()) list_local_facts();
    for (; graph != main_graph && graph < first_fact_.size(); graph = engine_.model.layouts[graph].parent) {
      for (uint32_t fact = first_fact_[graph]; fact != none; fact = facts_[fact].next) {
        if (algebra_.assume(facts_[fact].clause).kind == Lesson::Kind::contradiction) return false;
      }
    }
    return true;
  }

  // Each list is built from its end, so that a graph's own condition comes first.
  void list_local_facts() {
    if (!first_fact_.resize(engine_.model.graphs.size(), none)) return;
    const auto add = [&](GraphId graph, Clause clause) {
      if (facts_.push_back({clause, first_fact_[graph]})) first_fact_[graph] = static_cast<uint32_t>(facts_.size() - 1);
    };
    const std::span<const Condition> conditions = engine_.ledger.conditions();
    for (size_t i = conditions.size(); i-- > 0;) {
      const Condition& condition = conditions[i];
      const bool is_fact = condition.is_requirement() || condition.assumed_as == Assumption::Kind::guess;
      if (is_fact && condition.node != none && !condition.clause.empty())
        add(engine_.model.nodes[condition.node].graph, condition.clause);
    }
    for (const EntryCondition& entry : engine_.ledger.entry_conditions()) add(entry.graph, {&entry.relation, 1});
  }

  Engine& engine_;
  Algebra& algebra_ = engine_.algebra;
  DeclarationReader reader_{engine_};
  HashTable<Verdict> verdicts_{engine_.arena};
  HashTable<DimVerdict> dim_verdicts_{engine_.arena};
  Vec<LocalFact> facts_{engine_.arena};
  Vec<uint32_t> first_fact_{engine_.arena};  // by GraphId
  uint32_t full_searches_left_ = 256;        // of those that find nothing, which are the slow ones
};

// Conflicts have one cause if they are alike, or if one value is computed from the other with no right one between.
class ConflictCauses {
 public:
  struct Group {
    ValueId first;
    Mismatch mismatch;
    size_t count;
  };

  ConflictCauses(Engine& engine, std::span<const Mismatch> mismatches) : engine_(engine), mismatches_(mismatches) {
    if (!group_of_.resize(model_.values.size(), none)) return;
    for (const GraphRecord& graph : model_.graphs) {
      for (const NodeId node : graph.nodes) visit(model_.nodes[node]);
    }
  }

  std::span<const Group> groups() const { return groups_; }

 private:
  void visit(const NodeRecord& node) {
    uint32_t inherited = none;
    for (const ValueId input : model_.inputs_of(node)) {
      if (input != none && inherited == none) inherited = group_of_[input];
    }
    for (const ValueId output : model_.outputs_of(node)) {
      if (output == none) continue;
      if (mismatches_[output]) {
        group_of_[output] = join(output, inherited);
      } else if (!model_.values[output].declared) {
        group_of_[output] = inherited;
      }
    }
  }

  uint32_t join(ValueId value, uint32_t inherited) {
    const Mismatch mismatch = mismatches_[value];
    const Alike* alike = alike_.find(mismatch.key, [&](const Alike& other) {
      return other.mismatch.kind == mismatch.kind && other.mismatch.key == mismatch.key;
    });
    const bool follows = inherited != none && groups_[inherited].mismatch.kind == mismatch.kind;
    const uint32_t group = alike ? alike->group : follows ? inherited : static_cast<uint32_t>(groups_.size());
    if (group == groups_.size() && !groups_.push_back({value, mismatch, 0})) return none;
    if (!alike) alike_.insert(mismatch.key, {mismatch, group});
    ++groups_[group].count;
    return group;
  }

  struct Alike {
    Mismatch mismatch;
    uint32_t group;
  };

  Engine& engine_;
  const ModelData& model_ = engine_.model;
  std::span<const Mismatch> mismatches_;  // by ValueId
  Vec<uint32_t> group_of_{engine_.arena};
  Vec<Group> groups_{engine_.arena};
  HashTable<Alike> alike_{engine_.arena};
};

// What is still missing for the relation to hold: `seq <= 96` for `96*min(1, max(0, seq - 96)) == 0`.
void print_as_assumption(Text& text, Algebra& algebra, Relation relation) {
  const Algebra::Mark facts = algebra.mark();
  const Lesson lesson = algebra.assume(relation);
  algebra.roll_back(facts);
  Vec<Clause> parts(algebra.arena());
  for (const Relation& part : lesson.parts) parts.push_back({&part, 1});
  Vec<SolvedClause> solved(algebra.arena());
  solve_clauses(algebra, parts, solved);
  print_clause(text, algebra, solved.size() == 1 ? solved[0].clause : Clause(&relation, 1));
}

void warn_of_corner(Engine& engine, const ConflictCauses::Group& group) {
  const ValueRecord& value = engine.model.values[group.first];
  const Relation same = equal(group.mismatch.claimed, group.mismatch.real);
  Text text(engine.arena);
  text << '\'' << abridged(value.name) << '\'';
  if (group.count > 1) text << " and " << group.count - 1 << " more";
  text << (group.count > 1 ? " are" : " is") << " declared with " << group.mismatch.claimed
       << ", which is right except at a size of 0 or 1; to rule that out, assume ";
  print_as_assumption(text, engine.algebra, same);
  engine.ledger.add_warning(Diagnostic::Kind::declaration, value.producer, text);
}

}  // namespace

bool report_conflicts(Engine& engine) {
  const ModelData& model = engine.model;
  DeclarationJudge judge(engine);
  Vec<Mismatch> mismatches(engine.arena);
  for (ValueId id = 0; id < model.values.size() && !engine.stopped(); ++id) {
    const ValueRecord& value = model.values[id];
    const TypeNode* inferred = value.declared && value.producer != none ? engine.results.type_of(id) : nullptr;
    const Mismatch mismatch = inferred ? judge.judge(value, *inferred) : Mismatch();
    if (mismatch && mismatches.resize(model.values.size())) mismatches[id] = mismatch;
  }
  if (mismatches.empty()) return false;

  const ConflictCauses causes(engine, mismatches);
  const bool is_error = engine.options.declared == Declared::strict;
  for (const ConflictCauses::Group& group : causes.groups()) {
    if ((is_error ? engine.ledger.errors() : engine.ledger.warnings()).size() >= Ledger::most_diagnostics) break;
    if (group.mismatch.kind == Mismatch::Kind::corner) {
      warn_of_corner(engine, group);
      continue;
    }
    const ValueRecord& value = model.values[group.first];
    Text text(engine.arena);
    text << '\'' << abridged(value.name) << "' is declared as " << judge.declared_type(value) << ", but is "
         << *engine.results.type_of(group.first);
    if (group.count > 1) text << "; likewise " << group.count - 1 << (group.count > 2 ? " more values" : " more value");
    constexpr Diagnostic::Kind kind = Diagnostic::Kind::declaration;
    is_error ? engine.ledger.add_error(kind, value.producer, text)
             : engine.ledger.add_warning(kind, value.producer, text);
  }
  return true;
}

}  // namespace symshape::detail
