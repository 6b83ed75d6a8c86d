// The public face of folding.
#include "fold/fold_data.hpp"
#include "symshape/detail/outline.hpp"

namespace symshape {
namespace {

template <typename Destination>
Status write_folded(const detail::FoldData& data, Destination& destination) {
  if (!data.verdict.ok()) return data.verdict;
  const Result<Model> annotated =
      detail::StageLoader(data.source).load(data.stage->inference.to_bytes(), data.stage->bytes_held());
  if (!annotated) return annotated.status();
  detail::Arena scratch(annotated->data().arena.remaining());
  return write_filled(annotated->data(), data.source, scratch, destination);
}

}  // namespace

Folding::Folding(Folding&& other) noexcept : data_(std::exchange(other.data_, nullptr)) {}

Folding& Folding::operator=(Folding&& other) noexcept {
  std::swap(data_, other.data_);
  return *this;
}

Folding::~Folding() { detail::destroy(data_); }

Status Folding::status() const { return data_->verdict; }
const Model& Folding::outline() const { return data_->stage->model; }
const Inference& Folding::inference() const { return data_->stage->inference; }
NodeCounts Folding::counts_before() const { return data_->before; }
NodeCounts Folding::counts_after() const { return data_->after; }
std::span<const FoldNote> Folding::notes() const { return data_->notes; }

std::span<const Leftover> Folding::leftovers() const { return data_->leftovers; }

const Leftover* Folding::leftover_of(Node node) const {
  const detail::ModelData& model = outline().data();
  if (!node || node != Node(&model, node.index())) return nullptr;
  const detail::FunctionId function = model.graphs[model.nodes[node.index()].graph].function;
  const uint32_t index =
      function == detail::none ? data_->leftover_of_node[node.index()] : data_->leftover_of_function[function];
  return index == detail::none ? nullptr : &data_->leftovers[index];
}

size_t Folding::count_remaining(std::string_view domain, std::string_view op_type, std::span<Node> first) const {
  const detail::ModelData& model = outline().data();
  size_t count = 0;
  for (const detail::GraphRecord& graph : model.graphs) {
    if (graph.function != detail::none && data_->leftover_of_function[graph.function] == detail::none) continue;
    for (const detail::NodeId id : graph.nodes) {
      const detail::OperatorRecord& op = model.operators[model.nodes[id].op];
      if (op.name != op_type || op.domain != domain) continue;
      if (count < first.size()) first[count] = Node(&model, id);
      ++count;
    }
  }
  return count;
}

Status Folding::write(const Sink& sink) const { return write_folded(*data_, sink); }

Result<Bytes> Folding::to_bytes() const {
  Bytes bytes;
  if (const Status status = write_folded(*data_, bytes); !status.ok()) return status;
  return bytes;
}

Result<Folding> fold(const Model& model, const Options& options, const FoldOptions& fold_options) {
  auto* data = detail::create<detail::FoldData>(model.data().arena.remaining(), model.data());
  if (!data) return detail::out_of_memory();
  Folding folding(data);
  if (const Status status = run_rounds(*data, options, fold_options); !status.ok()) return status;
  if (const Status status = find_leftovers(*data, fold_options); !status.ok()) return status;
  if (data->arena.failed()) return data->arena.status();
  return folding;
}

}  // namespace symshape
