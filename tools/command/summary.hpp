// Reports in labelled sections, as `infer` and `check` print them.
#pragma once

#include <set>
#include <string>
#include <vector>

#include "symshape/inference.hpp"
#include "terminal.hpp"

namespace symshape::command {

class Summary {
 public:
  /// Unless `is_whole`, a long section is cut short.
  Summary(Stream& stream, bool is_whole) : stream_(stream), is_whole_(is_whole) {}

  /// Adds a line to the section, whose label is printed once. `detail` lines up with those of its neighbours.
  void add(Cell label, std::string text, std::string detail = {});
  /// Prints what was added. The lines that follow are lined up apart from these.
  void print();

  void add_interface(const Inference& inference, std::span<const Value> inputs, HandleList<Value> outputs);
  void add_requirements(const Inference& inference);
  /// Unless `verbose`, the bounds for exact rounding take one line, and so do many declared types.
  /// It leaves out those whose texts are `shown`.
  void add_assumptions(const Inference& inference, bool verbose, const std::set<std::string_view>& shown = {});
  void add_unknowns(const Inference& inference);
  /// The unknowns, if a requirement may be missing past one of them.
  void add_caution(const Inference& inference);
  /// It adds nothing if the text is empty.
  void add_advice(std::string text);

 private:
  struct Line {
    Cell label;
    std::string text;
    std::string detail;
  };

  void end_section();

  Stream& stream_;
  bool is_whole_;
  std::vector<Line> lines_;
  std::string_view section_;
  size_t section_size_ = 0;
};

}  // namespace symshape::command
