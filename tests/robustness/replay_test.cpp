// Gives the fuzzers' findings and seeds to their harnesses.
#include <doctest/doctest.h>

#include <filesystem>
#include <fstream>
#include <numeric>

#include "harnesses.hpp"
#include "symshape/text_format.hpp"

using namespace symshape;

namespace {

using Harness = std::string (*)(std::string_view input);

size_t replay(Harness harness, const char* folder) {
  size_t count = 0;
  for (const auto& entry : std::filesystem::directory_iterator(folder)) {
    std::string input(static_cast<size_t>(entry.file_size()), '\0');
    REQUIRE(std::ifstream(entry.path(), std::ios::binary).read(input.data(), std::ssize(input)).good());
    INFO(entry.path().string());
    CHECK(harness(input) == "");
    ++count;
  }
  return count;
}

}  // namespace

TEST_CASE("the fuzzers' findings stay fixed") {
  const std::pair<std::string, Harness> harnesses[] = {{"algebra", fuzz::try_algebra},
                                                       {"decoder", fuzz::try_decoder},
                                                       {"fold", fuzz::try_fold},
                                                       {"rules", fuzz::try_rules},
                                                       {"text", fuzz::try_text}};
  size_t count = 0;
  for (const auto& [name, harness] : harnesses) {
    const std::string folder = "fuzz/regressions/" + name;
    if (std::filesystem::exists(folder)) count += replay(harness, folder.c_str());
  }
  CHECK(count > 0);
}

TEST_CASE("the text seeds pass their harness") { CHECK(replay(fuzz::try_text, "fuzz/seeds/text") > 0); }

TEST_CASE("the seed models pass the fold harness") {
  std::ifstream seeds("fuzz/seeds/models.txt");
  fuzz::Tally tally;
  size_t count = 0;
  for (std::string line; std::getline(seeds, line); ++count) {
    INFO(line);
    CHECK(fuzz::try_fold_with(line, tally) == "");
  }
  INFO(text_of(tally));
  CHECK(tally.valid_trials > count * 18 / 10);
  CHECK(tally.formulas > count * 5);
  CHECK(std::reduce(tally.exemptions.begin(), tally.exemptions.end()) < tally.valid_trials / 100);
}

TEST_CASE("the seed models pass the plan harness") {
  std::ifstream seeds("fuzz/seeds/models.txt");
  fuzz::Tally tally;
  size_t count = 0;
  for (std::string line; std::getline(seeds, line); ++count) {
    INFO(line);
    CHECK(fuzz::try_plan_with(line, tally) == "");
  }
  INFO(text_of(tally));
  CHECK(tally.valid_trials > count * 3 / 4);
  CHECK(tally.values > count * 5);
}

TEST_CASE("the seed models load, and pass the rules and decoder harnesses") {
  std::ifstream seeds("fuzz/seeds/models.txt");
  REQUIRE(seeds.good());
  fuzz::Tally tally;
  size_t count = 0;
  for (std::string line; std::getline(seeds, line); ++count) {
    INFO(line);
    const Result<Bytes> bytes = read_text_model(line += '\n');
    REQUIRE(bytes.ok());
    CHECK(Model::load(bytes->view()).ok());
    CHECK(fuzz::try_rules_with(line, nullptr, tally) == "");
    CHECK(fuzz::try_decoder(bytes->view()) == "");
  }

  // An oracle that compared nothing would pass all of the above. These are about four fifths of what it does compare.
  INFO(text_of(tally));
  CHECK(tally.valid_trials > count * 17 / 10);
  CHECK(tally.values > count * 37 / 10);
  CHECK(tally.formulas > count * 28 / 10);
  CHECK(std::reduce(tally.exemptions.begin(), tally.exemptions.end()) < tally.valid_trials / 100);
}
