// Compiles the nodes' parameters, each distinct list once, and resolves them for requests.
#include "symshape/parameters.hpp"

#include <algorithm>

#include "parameters/node_formulas.hpp"
#include "symshape/detail/program.hpp"

namespace symshape {
namespace detail {

// A request's buffer holds the numbers of the lists that vary, then the program's slots.
struct ParameterData {
  struct List {
    std::span<const Expr> formulas;
    uint32_t first = 0;  // in `constants`, or else in the buffer
    bool is_constant = false;
  };
  struct Entry {
    NodeId node = none;
    Parameter parameter = Parameter::axis;
    uint32_t list = 0;
  };
  struct SymbolSource {
    SymbolId id = 0;
    uint32_t place = 0;  // among the report's symbols
  };

  explicit ParameterData(const Memory& memory) : arena(memory) {}

  const List* find(size_t node, Parameter parameter) const {
    const Entry* entry = std::ranges::lower_bound(entries, node, {}, [](Entry other) { return size_t{other.node}; });
    for (; entry != entries.end() && entry->node == node; ++entry) {
      if (entry->parameter == parameter) return &lists[entry->list];
    }
    return nullptr;
  }

  Arena arena;
  ProgramCode program;
  Vec<Entry> entries{arena};  // by ascending node
  Vec<List> lists{arena};
  Vec<int64_t> constants{arena};
  Vec<Program::Slot> varying{arena};
  Vec<SymbolSource> symbols{arena};  // those that the formulas mention
};

namespace {

class ParameterCompiler {
 public:
  ParameterCompiler(const Results& results, ParameterData& data, Arena& scratch)
      : results_(results), data_(data), scratch_(scratch) {}

  void compile() {
    Vec<ParameterFormulas> found(scratch_);
    for (NodeId node = 0; node < results_.model.nodes.size() && !scratch_.failed(); ++node) {
      found.clear();
      derive_parameters(results_, node, found);
      for (const auto& [parameter, formulas] : found) data_.entries.push_back({node, parameter, intern(formulas)});
    }
    for (SymbolId id = 0; id < is_mentioned_.size(); ++id) {
      if (is_mentioned_[id] && results_.find_symbol(id)) data_.symbols.push_back({id, results_.place_of_symbol[id]});
    }
    data_.program = {program_.code().symbol_count, data_.arena.copy(program_.code().instructions)};
  }

 private:
  uint32_t intern(std::span<const Expr> given) {
    polished_.clear();
    uint64_t hash = 0;
    for (const Expr formula : given) {
      const Expr polished = formula.constant() ? formula : results_.algebra.polish(formula);
      polished_.push_back(polished);
      hash = mix(hash, polished.node());
    }
    const auto is_equal = [&](uint32_t list) { return same_items(data_.lists[list].formulas, polished_.view()); };
    if (const uint32_t* known = list_ids_.find(hash, is_equal)) return *known;
    const auto list = static_cast<uint32_t>(data_.lists.size());
    if (data_.lists.push_back(compile_list(data_.arena.copy(polished_.view())))) list_ids_.insert(hash, list);
    return list;
  }

  ParameterData::List compile_list(std::span<const Expr> formulas) {
    const bool is_constant = std::ranges::all_of(formulas, [](Expr formula) { return formula.constant().has_value(); });
    const size_t first = is_constant ? data_.constants.size() : data_.varying.size();
    Vec<SymbolId> symbols(scratch_);
    for (const Expr formula : formulas) {
      if (is_constant) {
        data_.constants.push_back(formula.constant().value_or(0));
      } else {
        data_.varying.push_back(program_.add(formula));
        results_.algebra.collect_symbols(formula, symbols);
      }
    }
    for (const SymbolId id : symbols) {
      if (is_mentioned_.resize(results_.algebra.symbol_count())) is_mentioned_[id] = true;
    }
    return {formulas, static_cast<uint32_t>(first), is_constant};
  }

  const Results& results_;
  ParameterData& data_;
  Arena& scratch_;
  Program program_{scratch_, results_.algebra};
  HashTable<uint32_t> list_ids_{scratch_};
  Vec<Expr> polished_{scratch_};
  Vec<bool> is_mentioned_{scratch_};  // by SymbolId
};

}  // namespace
}  // namespace detail

std::optional<std::span<const int64_t>> ResolvedParameters::of(size_t node, Parameter parameter) const {
  const detail::ParameterData::List* list = data_->find(node, parameter);
  if (!list) return {};
  if (list->is_constant) return data_->constants.view().subspan(list->first, list->formulas.size());
  const std::span<const int64_t> numbers(numbers_ + list->first, list->formulas.size());
  for (const int64_t number : numbers) {
    if (number == detail::Program::no_value || number == detail::Program::overflowed) return {};
  }
  return numbers;
}

Result<NodeParameters> NodeParameters::create(const Inference& inference) {
  if (const Status status = inference.status(); !status.ok()) return status;
  const detail::Results& results = inference.results();
  NodeParameters parameters(detail::create<detail::ParameterData>(results.arena.remaining()));
  if (!parameters.data_) return detail::out_of_memory();
  detail::Arena scratch(parameters.data_->arena.remaining());
  detail::ParameterCompiler(results, *parameters.data_, scratch).compile();
  for (const detail::Arena* arena : {&scratch, &parameters.data_->arena}) {
    if (const Status status = results.memory_status(*arena); !status.ok()) return status;
  }
  return parameters;
}

NodeParameters::NodeParameters(NodeParameters&& other) noexcept : data_(std::exchange(other.data_, nullptr)) {}

NodeParameters& NodeParameters::operator=(NodeParameters&& other) noexcept {
  std::swap(data_, other.data_);
  return *this;
}

NodeParameters::~NodeParameters() { detail::destroy(data_); }

std::optional<std::span<const Expr>> NodeParameters::formulas_of(size_t node, Parameter parameter) const {
  const detail::ParameterData::List* list = data_->find(node, parameter);
  return list ? std::optional(list->formulas) : std::nullopt;
}

size_t NodeParameters::buffer_size() const { return data_->varying.size() + data_->program.slot_count(); }

Result<ResolvedParameters> NodeParameters::resolve(const Evaluation& request, std::span<int64_t> buffer) const {
  if (!request.ok()) return request.status();
  if (buffer.size() < buffer_size())
    return Status(Code::invalid_argument, {"the buffer needs ", detail::Decimal(buffer_size()), " elements"});
  const std::span<int64_t> slots = buffer.subspan(data_->varying.size(), data_->program.slot_count());
  std::ranges::fill(slots.first(data_->program.symbol_count), detail::Program::no_value);
  for (const auto [id, place] : data_->symbols) {
    if (const Size size = request.symbol(place); size.kind == Size::Kind::exact) slots[id] = size.value;
  }
  data_->program.run(slots);
  for (size_t i = 0; i < data_->varying.size(); ++i) buffer[i] = slots[data_->varying[i]];
  return ResolvedParameters(data_, buffer.data());
}

}  // namespace symshape
