#include "registry/registry.hpp"

#include "custom/rule_table.hpp"

namespace symshape::detail {

int64_t newest_opset(std::string_view domain) {
  constexpr int64_t newest_standard_opset = 28;
  if (domain == onnx_domain) return newest_standard_opset;
  if (domain == ml_domain) return 5;
  for (const Family* family : families()) {
    if (family->domain == domain) return domain == nhwc_domain ? newest_standard_opset : 1;
  }
  return 0;
}

int64_t opset_in_force(const OperatorRecord& op) {
  if (op.opset > 0) return op.opset;
  const int64_t newest = newest_opset(op.domain);
  return newest > 0 ? newest : 1;
}

const Row* Registry::custom_row(std::string_view domain, std::string_view op, int64_t opset) const {
  const RuleTable* table = custom_ ? custom_->table() : nullptr;
  return table ? table->find(domain, op, opset < latest ? opset : latest) : nullptr;
}

const Signature* Registry::find(std::string_view domain, std::string_view op, int64_t opset, bool with_built_in) {
  if (opset > latest) opset = latest;
  if (const Row* row = custom_row(domain, op, opset)) return signature_of(row, *row);
  if (!with_built_in) return nullptr;
  for (const Family* family : families()) {
    if (!family->may_have(op) || !same_text(family->domain, domain)) continue;
    for (size_t i = 0; i < family->size(); ++i) {
      if (!same_text(family->op(i), op)) continue;
      const Row row = family->row(i);
      if (row.first_opset <= opset && opset <= row.last_opset) return signature_of(&family->table->rows[i], row);
    }
  }
  return nullptr;
}

const Signature* Registry::signature_of(const void* place, const Row& row) {
  const uint64_t hash = mix(0, place);
  if (const Parsed* found = parsed_.find(hash, [&](const Parsed& other) { return other.place == place; }))
    return found->signature;
  const Row* kept = place == &row ? &row : arena_.make<Row>(row);
  const Signature* signature = kept ? parse_signature(arena_, *kept) : nullptr;
  if (signature) parsed_.insert(hash, {place, signature});
  return signature;
}

}  // namespace symshape::detail
