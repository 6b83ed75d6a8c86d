// The operators of --forbid.
#pragma once

#include <set>
#include <vector>

#include "console.hpp"

namespace symshape::command {

struct OperatorName {
  std::string_view domain;
  std::string_view name;

  friend auto operator<=>(const OperatorName&, const OperatorName&) = default;
};

/// A forbidden operator that the folded model still has.
struct Offence {
  OperatorName op;
  size_t node_count = 0;
  std::vector<Node> first_nodes;  // all of them under -v
};

/// A name without a domain stands for that operator in every domain. It throws on one that neither has a rule nor
/// occurs in the model.
std::set<OperatorName> forbidden_operators(const Arguments& arguments, const Model& model);

std::vector<Offence> find_offences(const Folding& folding, const std::set<OperatorName>& forbidden, bool verbose);

/// The failure, which it prints, if there is an offence.
std::optional<Failure> report_offences(Console& console, const Folding& folding, std::span<const Offence> offences);

}  // namespace symshape::command
