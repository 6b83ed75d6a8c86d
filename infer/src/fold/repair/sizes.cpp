#include "fold/repair/sizes.hpp"

#include <algorithm>

#include "fold/repair/size_pass.hpp"

namespace symshape::detail {

// Each combination of the choices that arise is tried, and exactly one must get through.
Result<Bytes> repair_sizes(FoldData& data, const Options& options, std::span<const FreedDim> dims) {
  const size_t note_count = data.notes.size();
  const auto choices_for = [](uint32_t sides) { return RepairChoices{{(sides & 1) != 0}, {(sides & 2) != 0}}; };
  uint32_t asked[4] = {};
  uint32_t best = 0;
  ptrdiff_t fewest_pins = PTRDIFF_MAX;
  Vec<FoldNote> rival(data.arena);
  bool has_rival = false;
  for (uint32_t sides = 0; sides < 4; ++sides) {
    bool is_repeated = false;
    for (uint32_t earlier = 0; earlier < sides; ++earlier)
      is_repeated = is_repeated || ((earlier ^ sides) & asked[earlier]) == 0;
    asked[sides] = UINT32_MAX;
    if (is_repeated) continue;
    RepairChoices choices = choices_for(sides);
    if (const Result<Bytes> tried = run_size_pass(data, options, dims, choices, false); !tried) return tried.status();
    asked[sides] = (choices.frees_last_part.was_asked ? 1U : 0U) | (choices.frees_equal_numbers.was_asked ? 2U : 0U);
    const std::span<const FoldNote> notes = data.notes.view().subspan(note_count);
    const ptrdiff_t pins = std::ranges::count(notes, FoldNote::Kind::pin, &FoldNote::kind);
    if (pins == 0 && fewest_pins == 0 && !std::exchange(has_rival, true)) rival.append(notes);
    if (pins < fewest_pins) best = sides;
    fewest_pins = std::min(pins, fewest_pins);
    data.notes.truncate(note_count);
  }
  RepairChoices choices = choices_for(best);
  Result<Bytes> bytes = run_size_pass(data, options, dims, choices, fewest_pins == 0 && !has_rival);

  NameTable made(data.arena);
  for (const FoldNote& note : data.notes.view().subspan(note_count)) {
    if (!made.find(note.text)) made.add(note.text);
  }
  const size_t before_rivals = data.notes.size();
  const auto note_rival = [&](std::string_view guess) {
    Text text(data.arena);
    for (const FreedDim& dim : dims) text << (text.empty() ? "" : ", ") << abridged(dim.name);
    data.add_note(FoldNote::Kind::pin, (text << ": another reading fits as well: " << guess).view());
  };
  for (const FoldNote& note : rival) {
    if (!made.find(note.text)) note_rival(note.text);
  }
  if (has_rival && data.notes.size() == before_rivals) note_rival("one with fewer guesses");
  return bytes;
}

}  // namespace symshape::detail
