// Makes operands, attributes and nodes at one place in a draft.
#pragma once

#include "dice.hpp"
#include "draft.hpp"
#include "registry/signature.hpp"

namespace symshape::fuzz {

struct Operator {
  std::string_view domain;
  const detail::Signature* signature;
};

/// One for each of the registry's rows.
const std::vector<Operator>& all_operators();

class NodeMaker {
 public:
  /// New nodes gather in `nodes`, and may use `visible` values. New inputs and constants go into the main graph.
  NodeMaker(Dice& dice, Draft& draft, size_t first_index) : dice_(dice), draft_(draft), next_index_(first_index) {}

  std::string new_name() { return draft_name(next_index_++); }
  std::string dim();
  std::string dtype();
  /// For an attribute or a constant of this type.
  std::string integer();
  std::string real();
  std::string element(const std::string& dtype) {
    return dtype == "float" || dtype == "double" ? real() : dtype == "bool" ? dice_.word({"0", "1"}) : integer();
  }
  std::string item(const DraftAttribute& attribute);

  /// Each returns the name of a value.
  std::string add_node(std::string op, Words inputs, std::vector<DraftAttribute> attributes = {});
  std::string constant(std::string dtype, Words dims, Words elements);
  std::string any_value();
  std::string new_input();
  /// It suits the parameter of this name, more often than not.
  std::string operand(std::string_view parameter);
  /// Arithmetic on sizes, which gives one int64 of this shape.
  std::string size(const Words& dims, size_t depth);
  std::string condition(const Words& dims, size_t depth);
  /// The constant, with some elements computed from sizes.
  std::string computed(const DraftValue& constant);
  /// The value with one dim changed, by a formula or by contents.
  std::string resized(const std::string& value);

  DraftAttribute attribute(const detail::AttributeParameter& parameter);
  /// It sets the draft's opset to one that has the operator. `inputs` come first.
  DraftNode node(const Operator& op, Words inputs);
  /// Null if the operator has no row.
  const Operator* operator_of(const DraftNode& node) const;

  std::vector<DraftNode> nodes;
  Words visible;

 private:
  std::string cast(const std::string& value, DataType to);
  std::string integers(size_t count);
  size_t usual_rank();
  DraftGraph body(size_t input_count, size_t output_count);

  Dice& dice_;
  Draft& draft_;
  size_t next_index_;
};

}  // namespace symshape::fuzz
