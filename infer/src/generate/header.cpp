// Writes the header, from top to bottom.
#include <algorithm>

#include "generate/header_code.hpp"
#include "generate/header_facts.hpp"
#include "symshape/generate.hpp"

namespace symshape {
namespace detail {
namespace {

class HeaderWriter {
 public:
  HeaderWriter(HeaderFacts& facts, CText& text) : facts_(facts), text_(text) {}

  void write() {
    write_opening();
    write_symbols();
    write_values();
    write_request();
    text_ << header_code::faults << header_code::interface << (has_opaque() ? header_code::settle_interface : "")
          << "\n/* ---- The rest is how they do it. ---- */\n\n";
    formulas_.write_helpers(text_, is_moving());
    write_lists();
    is_moving() ? write_moving_layout() : write_fixed_layout();
    write_compute();
    write_prepare();
    if (has_opaque()) {
      text_.table("bounds_of", "The list of each opaque symbol's bounds.", facts_.bounds_of);
      text_ << header_code::settle;
    }
    write_fault_texts();
    write_names();
    text_ << "#endif\n";
  }

 private:
  static constexpr size_t first_range_fault = 4;

  bool is_moving() const { return !plan_.is_fixed; }
  bool has_opaque() const { return !facts_.bounds_of.empty(); }
  size_t first_condition_fault() const { return first_range_fault + facts_.ranges.size(); }

  template <typename Count>
  void define(std::string_view name, Count count, std::string_view comment = {}) {
    text_ << "#define @_" << name << " " << count;
    if (!comment.empty()) text_ << " /* " << comment << " */";
    text_ << "\n";
  }

  void write_opening() {
    text_ << header_code::opening;
    std::string_view heading = " *\n * These are assumed, and cannot be checked:\n";
    for (const Assumption& assumption : results_.assumptions) {
      if (assumption.kind == Assumption::Kind::range || (!assumption.conditional && !assumption.alternatives.empty()))
        continue;
      text_ << std::exchange(heading, "") << " *   " << Quoted{assumption.text} << "\n";
    }
    text_ << " */\n#ifndef @_SHAPES_H\n#define @_SHAPES_H\n\n#include <stddef.h>\n#include <stdint.h>\n\n";
  }

  void write_symbols() {
    text_ << "/* The sizes of a request" << (has_opaque() ? ", and then those that depend on contents" : "")
          << ". */\nenum {\n";
    for (size_t i = 0; i < facts_.symbol_names.size(); ++i) {
      text_ << "  " << facts_.symbol_names[i] << ", /* \"" << Quoted{results_.symbols[i].name} << "\"";
      if (i < facts_.ranges.size()) text_ << ", from " << facts_.ranges[i].low << " to " << facts_.ranges[i].high;
      text_ << " */\n";
    }
    text_ << "  @_SYMBOLS\n};\n";
    define("SIZES", facts_.ranges.size());
  }

  void write_values() {
    const size_t placed = plan_.storage.values.size();
    CNames names(arena_);
    text_ << "\nenum {\n";
    for (size_t i = 0; i < facts_.values.size(); ++i) {
      const ValueRecord& value = model_.values[facts_.values[i]];
      const size_t unsized = placed + facts_.elements_of.size();
      if (i == unsized + plan_.unsized.size()) {
        text_ << "  /* Constants, and what follows from them alone. */\n";
      } else if (i == unsized) {
        text_ << "  /* Their bytes have no bound, so they are not in the arena. Find room for them yourself. */\n";
      } else if (i == placed) {
        text_ << "  /* Size tensors. */\n";
      } else if (i == 0) {
        text_ << "  /* The values that have room, in the order in which they come to life. */\n";
      }
      Text type(arena_);
      const TypeNode* inferred = results_.type_of(facts_.values[i]);
      type << (inferred ? *inferred : unknown_type);
      text_ << "  @_VALUE_" << names.make(value.name) << ", /* " << Quoted{type.view()};
      if (value.producer != none) text_ << " from " << Quoted{model_.operators[model_.nodes[value.producer].op].name};
      text_ << " */\n";
    }
    text_ << "  @_VALUES\n};\n";
    define("PLACED", placed);
    define("SHAPE_TENSORS", facts_.elements_of.size());
    define("MAX_RANK", longest_of(facts_.dims_of));
    define("MAX_ELEMENTS", longest_of(facts_.elements_of));
    define("ALIGNMENT", plan_.alignment);
    if (is_moving()) return;
    define("ARENA_BYTES", plan_.arena_bytes, "for every request");
    text_ << "#if @_ARENA_BYTES > PTRDIFF_MAX\n#error \"The arena is too large for this target.\"\n#endif\n";
  }

  // At least 1, since it is for the length of an array.
  int64_t longest_of(std::span<const int64_t> lists) const {
    int64_t longest = 1;
    for (const int64_t list : lists) {
      const int64_t* end = facts_.list_ends.data() + list;
      if (list != 0) longest = std::max(longest, end[0] - end[-1]);
    }
    return longest;
  }

  void write_request() {
    const int bits = !is_moving() && formulas_.is_narrow() ? 32 : 64;
    text_ << "\ntypedef int" << bits << "_t $_number;\n#define @_UNKNOWN INT" << bits
          << "_MIN\n#define @_OVERFLOW (@_UNKNOWN + 1)\n";
    define("NUMBERS", slot_count());
    if (is_moving()) {
      define("ROOMS", plan_.sizes.size(), "distinct counts of bytes");
      define("BLOCKS", plan_.blocks.size(), "each holds a value, and those that share its room");
    }
    text_ << "\n/* Its members are private. */\ntypedef struct $_request {\n  $_number n[@_NUMBERS];\n"
          << (is_moving() ? "  ptrdiff_t bytes[@_ROOMS], offsets[@_BLOCKS], arena_bytes;\n" : "")
          << "  int ok;\n} $_request;\n\n";
  }

  int64_t slot_count() const { return std::max<int64_t>(static_cast<int64_t>(formulas_.slot_count()), 1); }

  void write_lists() {
    const int64_t padding = slot_count() - static_cast<int64_t>(formulas_.slot_count());
    Vec<int64_t> items(arena_);
    for (const CFormulas::Id id : facts_.list_items) items.push_back(formulas_.number_of(id) + padding);
    text_.table("constants", "The numbers after those of a request.", formulas_.constants());
    text_.table("list_items", "Lists of numbers, one after the other.", items);
    text_.table("list_ends", "Where each list ends.", facts_.list_ends);
    text_.table("dims_of", "The list of each value's dims.", facts_.dims_of);
    text_.table("elements_of", "The list of each size tensor's elements.", facts_.elements_of);
    text_ << header_code::lists;
  }

  void write_fixed_layout() {
    Vec<int64_t> offsets(arena_);
    Vec<int64_t> rooms(arena_);
    Vec<int64_t> bytes(arena_);
    for (const uint32_t block : plan_.block_of) {
      offsets.push_back(plan_.blocks[block].offset / plan_.alignment);
      rooms.push_back(plan_.blocks[block].size);
    }
    for (const Blueprint::Bytes& size : plan_.sizes) bytes.push_back(size.most);
    text_.table("offset_of", "Each value's offset, in units of the alignment.", offsets);
    text_.table("room_of", "Each value's index into the next table.", rooms);
    text_.table("room_bytes", "The distinct counts of bytes.", bytes);
    text_ << header_code::fixed_layout;
  }

  void write_moving_layout() {
    Vec<int64_t> place_of(arena_);
    Vec<int64_t> rooms(arena_);
    Vec<int64_t> beneath(arena_);
    Vec<int64_t> counts(arena_);
    Vec<int64_t> blocks(arena_);
    if (!place_of.resize(plan_.blocks.size())) return;
    for (uint32_t place = 0; place < place_of.size(); ++place) {
      const uint32_t block = plan_.stacking.order()[place];
      place_of[block] = place;
      rooms.push_back(plan_.blocks[block].size);
      for (const uint32_t other : plan_.stacking.beneath(place)) beneath.push_back(place_of[other]);
      counts.push_back(std::ssize(plan_.stacking.beneath(place)));
    }
    for (const uint32_t block : plan_.block_of) blocks.push_back(place_of[block]);
    text_.table("block_of", "Each value's block.", blocks);
    text_.table("room_of", "Each block's room.", rooms);
    text_.table("beneath", "For one block after the other, those that it may touch.", beneath);
    text_.table("beneath_counts", "How many of those each block has.", counts);
    text_.table("room_factors", "The list whose product counts each room's elements.", facts_.factors_of);
    text_.table("room_bits", "The bits of one of them.", facts_.bits_of_element);
    text_ << header_code::moving_layout;
  }

  void write_compute() {
    text_ << "static inline int $_compute($_number* n) {\n";
    formulas_.write_statements(text_);
    for (size_t i = 0; i < facts_.conditions.size(); ++i)
      write_condition(facts_.conditions[i], first_condition_fault() + i);
    for (const CFormulas::Id dim : facts_.doubtful_dims) {
      formulas_.write(text_ << "  if (", dim);
      if (formulas_.may_fail(dim)) {
        formulas_.write(text_ << " < 0 && ", dim);
        formulas_.write(text_ << " != @_UNKNOWN) return ", dim);
        text_ << " == @_OVERFLOW ? @_TOO_LARGE : @_NEGATIVE_DIM;\n";
      } else {
        text_ << " < 0) return @_NEGATIVE_DIM;\n";
      }
    }
    text_ << "  (void)n;\n  return @_OK;\n}\n\n";
  }

  // As in the evaluator, a side that is unknown holds, and one that overflows does not.
  void write_condition(const HeaderFacts::Condition& condition, size_t fault) {
    constexpr std::string_view signs[] = {" == ", " != ", " <= "};  // in the order of Comparison::Kind
    const auto for_fallible = [&](const HeaderFacts::Alternative& alternative, std::string_view after) {
      for (const CFormulas::Id side : {alternative.left, alternative.right}) {
        if (!formulas_.may_fail(side)) continue;
        formulas_.write(text_, side);
        text_ << after;
      }
    };
    text_ << "  /* " << Quoted{text_of(*condition.check)} << " */\n  if (!(";
    std::string_view separator;
    for (const HeaderFacts::Alternative& alternative : condition.alternatives) {
      const bool may_fail = formulas_.may_fail(alternative.left) || formulas_.may_fail(alternative.right);
      text_ << std::exchange(separator, " ||\n        ");
      for_fallible(alternative, " == @_UNKNOWN || ");
      text_ << (may_fail ? "(" : "");
      for_fallible(alternative, " != @_OVERFLOW && ");
      formulas_.write(text_, alternative.left);
      formulas_.write(text_ << signs[static_cast<size_t>(alternative.kind)], alternative.right);
      text_ << (may_fail ? ")" : "");
    }
    text_ << ")) return ";
    for (const HeaderFacts::Alternative& alternative : condition.alternatives)
      for_fallible(alternative, " == @_OVERFLOW ? @_TOO_LARGE : ");
    text_ << fault << ";\n";
  }

  static std::string_view text_of(const Check& check) {
    return check.requirement ? check.requirement->text : check.assumption->text;
  }

  void write_prepare() {
    text_ << "static inline int $_prepare($_request* request, const int64_t* sizes) {\n"
             "  int fault;\n  request->ok = 0;\n";
    for (size_t i = 0; i < facts_.ranges.size(); ++i) {
      const std::string_view name = facts_.symbol_names[i];
      text_ << "  if (sizes[" << name << "] < " << facts_.ranges[i].low << " || sizes[" << name << "] > "
            << facts_.ranges[i].high << ") return " << first_range_fault + i << ";\n";
    }
    for (size_t i = 0; i < facts_.symbol_names.size(); ++i) {
      text_ << "  request->n[" << facts_.symbol_names[i] << "] = ";
      i < facts_.ranges.size() ? text_ << "($_number)sizes[" << facts_.symbol_names[i] << "];\n"
                               : text_ << "@_UNKNOWN;\n";
    }
    text_ << (facts_.ranges.empty() ? "  (void)sizes;\n" : "") << "  fault = $_compute(request->n);\n"
          << (is_moving() ? "  if (fault == @_OK) fault = $_lay_out(request);\n" : "")
          << "  request->ok = fault == @_OK;\n  return fault;\n}\n\n";
  }

  void write_fault_texts() {
    text_ << "static inline const char* $_fault_text(int fault) {\n  static const char* const texts[] = {\n"
             "    \"\",\n    \"a size is too large\",\n    \"a dim would be negative\",\n"
             "    \"the size is out of its bounds\",\n";
    for (size_t i = 0; i < facts_.ranges.size(); ++i) {
      text_ << "    \"" << Quoted{results_.symbols[i].name} << " must be from " << facts_.ranges[i].low << " to "
            << facts_.ranges[i].high << "\",\n";
    }
    for (const HeaderFacts::Condition& condition : facts_.conditions) {
      text_ << "    \"" << (condition.check->requirement ? "the model requires " : "the shapes assume ")
            << Quoted{text_of(*condition.check)} << "\",\n";
    }
    text_ << "  };\n  return fault >= 0 && fault < " << first_condition_fault() + facts_.conditions.size()
          << " ? texts[fault] : \"\";\n}\n\n";
  }

  void write_names() {
    text_ << "static inline const char* $_name(int value) {\n  static const char* const names[] = {\n";
    for (const ValueId id : facts_.values) text_ << "    \"" << Quoted{model_.values[id].name} << "\",\n";
    text_ << "    \"\",\n  };\n  return names[value >= 0 && value < @_VALUES ? value : @_VALUES];\n}\n\n";
  }

  HeaderFacts& facts_;
  CText& text_;
  const Results& results_ = facts_.results;
  const ModelData& model_ = results_.model;
  const Blueprint& plan_ = facts_.plan;
  CFormulas& formulas_ = facts_.formulas;
  Arena& arena_ = facts_.arena;
};

Status write_header(const Results& results, const GenerateOptions& options, Arena& arena, CText& text) {
  if (!is_identifier(options.prefix) || !is_letter(options.prefix[0])) {
    return {Code::invalid_argument,
            {"the prefix '", abridged(options.prefix), "' must be letters, digits and underscores, from a letter on"}};
  }
  Blueprint blueprint(arena);
  if (const Status status = draw_blueprint(results, options.plan, blueprint); !status.ok()) return status;
  if (!blueprint.unsized.empty() && !options.plan.ranges.empty()) {
    return {Code::rejected,
            {"'", abridged(results.model.values[blueprint.unsized[0]].name), "' has no bound on its size"}};
  }
  HeaderFacts facts(results, blueprint);
  if (results.memory_status(arena).ok()) HeaderWriter(facts, text).write();
  return results.memory_status(arena);
}

}  // namespace
}  // namespace detail

Status generate_header(const Inference& inference, const GenerateOptions& options, const Sink& sink) {
  detail::Arena arena(inference.results().arena.remaining());
  detail::CText text(arena, options.prefix);
  if (const Status status = detail::write_header(inference.results(), options, arena, text); !status.ok())
    return status;
  if (!sink.write(sink.user, text.view().data(), text.view().size())) return {Code::io, {"the header was not written"}};
  return {};
}

}  // namespace symshape
