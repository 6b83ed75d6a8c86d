#include "forbidden.hpp"

#include "advice.hpp"
#include "names.hpp"
#include "symshape/operators.hpp"
#include "wording.hpp"

namespace symshape::command {
namespace {

constexpr size_t most_offending_nodes = 3;

std::set<OperatorName> known_operators(const Model& model) {
  std::set<OperatorName> known;
  for (auto op = next_operator(); op; op = next_operator(*op)) {
    // These are told apart by an attribute.
    known.insert({op->domain, op->domain == "org.pytorch.aten" ? "ATen" : op->name});
  }
  for (size_t i = 0; i < model.node_count(); ++i) known.insert({model.node(i).domain(), model.node(i).op_type()});
  return known;
}

std::string why_left(const Folding& folding, Node node) {
  if (const Leftover* leftover = folding.leftover_of(node)) return reason_and_advice(folding, *leftover);
  return folding.inference().role_of(node) == Role::constant ? "it is constant, but folding does not compute weights"
                                                             : "it works on data, not on sizes alone";
}

}  // namespace

std::set<OperatorName> forbidden_operators(const Arguments& arguments, const Model& model) {
  std::set<OperatorName> forbidden;
  if (arguments.forbidden.empty()) return forbidden;
  const std::set<OperatorName> known = known_operators(model);
  std::vector<std::string> full_names;
  full_names.reserve(known.size());
  for (const auto& [domain, name] : known)
    full_names.push_back(concat({domain.empty() ? "ai.onnx" : domain, "::", name}));

  for (const std::string_view wanted : arguments.forbidden) {
    NearNames near(wanted);
    bool is_known = false;
    auto full_name = full_names.begin();
    for (const OperatorName& op : known) {
      if (wanted == op.name || wanted == *full_name) {
        forbidden.insert(op);
        is_known = true;
      }
      near.consider(wanted.find("::") == wanted.npos ? op.name : *full_name);
      ++full_name;
    }
    if (is_known) continue;
    throw Failure{Code::invalid_argument,
                  concat({"--forbid: '", wanted, "' is no known operator, nor one of the model", near.suggestion()})};
  }
  return forbidden;
}

std::vector<Offence> find_offences(const Folding& folding, const std::set<OperatorName>& forbidden, bool verbose) {
  std::vector<Offence> offences;
  for (const OperatorName& op : forbidden) {
    const size_t count = folding.count_remaining(op.domain, op.name);
    if (count == 0) continue;
    offences.push_back({op, count, std::vector<Node>(verbose ? count : std::min(count, most_offending_nodes))});
    folding.count_remaining(op.domain, op.name, offences.back().first_nodes);
  }
  return offences;
}

std::optional<Failure> report_offences(Console& console, const Folding& folding, std::span<const Offence> offences) {
  if (offences.empty()) return {};
  std::string counts;
  for (const Offence& offence : offences) {
    counts += concat(
        {counts.empty() ? "" : ", ", std::to_string(offence.node_count), " ", operator_of(offence.first_nodes[0])});
  }
  Failure failure{Code::rejected, "--forbid is not met: the folded model has " + counts};
  console.error(failure.message);
  for (const Offence& offence : offences) {
    for (const Node node : offence.first_nodes)
      console.error(concat({describe(node), " remains: ", why_left(folding, node)}), node);
    if (const size_t others = offence.node_count - offence.first_nodes.size())
      console.note(concat({"-v names ", std::to_string(others), " more of ", operator_of(offence.first_nodes[0])}));
  }
  return failure;
}

}  // namespace symshape::command
