// A model that can be edited, and printed as one line of the ONNX text syntax.
#pragma once

#include <string>
#include <vector>

#include "symshape/model.hpp"

namespace symshape::fuzz {

using Words = std::vector<std::string>;

/// A graph's input, or a constant.
struct DraftValue {
  std::string name;
  std::string dtype = "float";  // empty if there is no type
  Words dims = {};
  bool has_rank = true;
  bool is_constant = false;
  Words elements = {};
  Words containers = {};  // outermost first: "seq(", "map(int64, "
};

struct DraftNode;

struct DraftGraph {
  std::vector<DraftValue> values;
  std::vector<DraftNode> nodes;
  Words outputs;
};

struct DraftAttribute {
  DraftAttribute(std::string key, AttributeKind of_kind, Words given = {});
  DraftAttribute(std::string key, const DraftGraph& body);

  std::string name;
  AttributeKind kind;
  Words items;  // numbers, or strings in quotes
  std::string reference;
  DraftValue value;  // a tensor or a type
  DraftGraph graph;
};

struct DraftNode {
  std::string op;
  Words inputs;
  Words outputs;
  std::vector<DraftAttribute> attributes = {};
  std::string domain = {};
};

/// It is in the domain "local".
struct DraftFunction {
  std::string name;
  DraftGraph body;
  std::vector<DraftAttribute> defaults = {};
};

struct Draft {
  int64_t opset = 21;
  int64_t ml_opset = 5;
  DraftGraph graph;
  std::vector<DraftFunction> functions;
};

/// What a draft calls the value with this index.
std::string draft_name(size_t index);
/// Values are numbered from `first_index`. What a draft cannot hold is left out.
Draft draft_of(const Model& model, size_t first_index = 0);
/// The main graph's inputs and constants that nothing uses are left out.
std::string text_of(const Draft& draft);

bool is_list(AttributeKind kind);

}  // namespace symshape::fuzz
