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
  if (data->arena.failed()) return data->arena.status();
  return folding;
}

}  // namespace symshape
