// The public face of the results.
#include "symshape/inference.hpp"

#include "results/results.hpp"

namespace symshape {

TypeKind Type::kind() const { return node_ ? node_->kind : TypeKind::unknown; }
DataType Type::dtype() const { return node_ ? node_->dtype : DataType::unknown; }
bool Type::has_rank() const { return node_ && node_->has_rank; }
std::span<const Expr> Type::dims() const { return node_ ? node_->dims : std::span<const Expr>(); }
Type Type::element() const { return Type(node_ && node_->element != &detail::unknown_type ? node_->element : nullptr); }
bool Type::is_exact() const { return node_ && node_->exact; }

Inference::Inference(Inference&& other) noexcept : results_(std::exchange(other.results_, nullptr)) {}

Inference& Inference::operator=(Inference&& other) noexcept {
  std::swap(results_, other.results_);
  return *this;
}

Inference::~Inference() { detail::destroy(results_); }

Status Inference::status() const { return results_->verdict(); }

Type Inference::type_of(Value value) const {
  const detail::TypeNode* type = results_->has(value) ? results_->type_of(value.index()) : nullptr;
  return Type(type == &detail::unknown_type ? nullptr : type);
}

Type Inference::type_of(std::string_view name) const {
  return type_of(Value(&results_->model, results_->model.find_value(detail::main_graph, name)));
}

std::string_view Inference::text_of(Type type) const {
  const detail::TypeNode& node = type.node() ? *type.node() : detail::unknown_type;
  auto& texts = results_->type_texts;
  if (node.id >= texts.size() && !texts.resize(size_t{node.id} + 1)) return "?";
  if (texts[node.id].empty()) {
    detail::Text text(results_->arena);
    texts[node.id] = (text << node).keep();
  }
  return texts[node.id];
}

std::span<const Expr> Inference::elements_of(Value value) const {
  return results_->has(value) ? results_->elements_of(value.index()) : std::span<const Expr>();
}

bool Inference::may_run(Graph graph) const {
  return graph && graph == Graph(&results_->model, graph.index()) && results_->may_run(graph.index());
}

const Unknown* Inference::cause_of(Value value) const {
  const auto& causes = results_->unknown_of_value;
  const uint32_t cause = value.index() < causes.size() ? causes[value.index()] : detail::none;
  return cause == detail::none ? nullptr : &results_->unknowns[cause];
}

std::span<const Symbol> Inference::symbols() const { return results_->symbols; }
std::span<const Requirement> Inference::requirements() const { return results_->requirements; }
std::span<const Assumption> Inference::assumptions() const { return results_->assumptions; }
std::span<const Unknown> Inference::unknowns() const { return results_->unknowns; }
std::span<const Diagnostic> Inference::diagnostics() const { return results_->diagnostics; }

Status Inference::write(const Sink& sink) const { return detail::write_annotated(*results_, sink); }

Result<Bytes> Inference::to_bytes() const {
  Bytes bytes;
  if (const Status status = detail::write_annotated(*results_, bytes); !status.ok()) return status;
  return bytes;
}

}  // namespace symshape
