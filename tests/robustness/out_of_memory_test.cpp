// Under AddressSanitizer each of the arena's allocations is a block of its own, so that build fails every one of them.
#include <doctest/doctest.h>

#include "failing_allocator.hpp"
#include "harnesses.hpp"
#include "sample_models.hpp"
#include "symshape/fold.hpp"
#include "symshape/rules.hpp"
#include "symshape/text_format.hpp"

using namespace symshape;
using namespace symshape::test;

namespace {

// The written model, or the contradiction.
Result<std::string> whole_job(std::string_view text, const Memory& memory) {
  Rules rules(memory);
  if (const Status status = rules.add_text(sample_rules); !status.ok()) return status;
  const Result<Bytes> bytes = read_text_model(text, memory);
  if (!bytes) return bytes.status();
  const Result<Model> model = Model::load(bytes->view(), {memory, {}, {}});
  if (!model) return model.status();
  const std::string_view assumptions[] = {"0 <= n <= 4096"};
  const Result<Inference> inference = infer(*model, {.assumptions = assumptions, .rules = &rules});
  if (!inference) return inference.status();
  if (!inference->status().ok()) return std::string(inference->status().message());
  if (const Status status = fuzz::use_results(*model, *inference); !status.ok()) return status;
  const Result<Bytes> written = inference->to_bytes();
  if (!written) return written.status();
  return std::string(written->view());
}

// Between them and the samples, every step of folding has work, and one loses a requirement.
constexpr std::string_view models_to_fold[] = {
    sample_models[0],
    sample_models[1],
    R"(<ir_version: 8, opset_import: ["": 18]>
    g (float[n, h, 8] x, float[m] w) => (y, p, q, size, scale, picked)
        <int64[1] zero = {0}, int64[1] one = {1}, int64[1] two = {2}, int64[1] eight = {8}, float[4] unread = {1, 2, 3, 4}> {
      s = Shape(x)
      n = Gather(s, zero)
      h = Gather(s, one)
      c = Gather(s, two)
      rows = Mul(n, h)
      target = Concat<axis = 0>(rows, c)
      flat = Reshape(x, target)
      dead = Add(x, w)
      is_eight = Equal(c, eight)
      y = If<then_branch = t () => (a) { a = Relu(flat) }, else_branch = e () => (b) { b = Neg(flat) }>(is_eight)
      half = Div(h, two)
      lengths = Concat<axis = 0>(half, half)
      p, q = Split<axis = 1>(x, lengths)
      size = Add(rows, rows)
      real = Cast<to = 1>(c)
      scale = Sqrt(real)
      last = Sub(h, one)
      picked = Gather<axis = 1>(x, last)
    })",
};

// The notes, and the folded model as each way writes it.
Result<std::string> folding_job(std::string_view model_bytes, const Memory& memory, const FoldOptions& fold_options,
                                const Options& options = {}) {
  const Result<Model> model = Model::load(model_bytes, {memory, {}, {}});
  if (!model) return model.status();
  const Result<Folding> folding = fold(*model, options, fold_options);
  if (!folding) return folding.status();
  std::string result;
  for (const FoldNote& note : folding->notes()) result.append(note.text);
  if (!folding->status().ok()) return result;
  const auto append = [](void* text, const void* data, size_t size) {
    static_cast<std::string*>(text)->append(static_cast<const char*>(data), size);
    return true;
  };
  if (const Status status = folding->write({append, &result}); !status.ok()) return status;
  const Result<Bytes> written = folding->to_bytes();
  if (!written) return written.status();
  return result.append(written->view());
}

}  // namespace

TEST_CASE("whichever allocation fails, the job ends with out_of_memory and leaks nothing") {
  for (const std::string_view text : sample_models) {
    for (size_t call = 0;; ++call) {
      FailingAllocator failing{call};
      const Status status = whole_job(text, failing.memory()).status();
      INFO("allocation ", call, " gave '", std::string(status.message()), "' for ", std::string(text));
      REQUIRE(failing.held == 0);
      REQUIRE(status.code() == (failing.has_failed() ? Code::out_of_memory : Code::ok));
      if (failing.has_failed()) continue;
      CHECK(call > 5);
      break;
    }
  }
}

TEST_CASE("stored assumptions and conflicts survive each failed allocation") {
  const Result<Bytes> bytes = read_text_model(R"x(<ir_version: 8, opset_import: ["" : 17],
      metadata_props: ["symshape.assumptions" : "h % 2 == 0 and h <= 2*w
      gone > 1", "symshape.later" : "1"]>
      g (float[h, w] x) => (float["min(n, 512)", 3] y, float z) { y = Relu(x)  z = Squeeze(y) })x");
  REQUIRE(bytes.ok());
  const InputShape shapes[] = {{"x", "n,w"}};
  for (size_t call = 0;; ++call) {
    FailingAllocator failing{call};
    const auto diagnostic_count = [&]() -> Result<size_t> {
      const Result<Model> model = Model::load(bytes->view(), {failing.memory(), {}, {}});
      if (!model) return model.status();
      const Result<Inference> inference = infer(*model, {.input_shapes = shapes, .declared = Declared::strict});
      if (!inference) return inference.status();
      return inference->diagnostics().size();
    }();
    REQUIRE(failing.held == 0);
    REQUIRE(diagnostic_count.status().code() == (failing.has_failed() ? Code::out_of_memory : Code::ok));
    if (failing.has_failed()) continue;
    CHECK(*diagnostic_count == 4);
    break;
  }
}

TEST_CASE("under any memory limit, the job gives the same result or out_of_memory") {
  constexpr size_t steps = 200;
  for (const std::string_view text : sample_models) {
    FailingAllocator unlimited;
    const Result<std::string> expected = whole_job(text, unlimited.memory());
    REQUIRE(expected.ok());
    size_t successes = 0;
    for (size_t step = 0; step <= steps; ++step) {
      FailingAllocator counting;
      const size_t limit = unlimited.peak * step / steps;
      const Result<std::string> result = whole_job(text, counting.memory(limit));
      INFO("the limit ", limit, " gave '", std::string(result.status().message()), "' for ", std::string(text));
      REQUIRE(counting.held == 0);
      REQUIRE((result ? *result == *expected : result.status().code() == Code::out_of_memory));
      successes += result.ok();
    }
    CHECK(successes > 0);
    CHECK(successes < steps);
  }
}

// The patch of a round that finds nothing to do is never written, so its failure changes nothing.
TEST_CASE("whichever allocation fails, folding gives the same model or out_of_memory, and leaks nothing") {
  for (const std::string_view text : models_to_fold) {
    const Result<Bytes> bytes = read_text_model(text);
    REQUIRE(bytes.ok());
    FailingAllocator counting;
    const Result<std::string> expected = folding_job(bytes->view(), counting.memory(), {.inline_functions = true});
    REQUIRE(expected.ok());
    size_t failures = 0;
    for (size_t call = 0; call < counting.calls; ++call) {
      FailingAllocator failing{call};
      const Result<std::string> result = folding_job(bytes->view(), failing.memory(), {.inline_functions = true});
      INFO("allocation ", call, " gave '", std::string(result.status().message()), "' for ", std::string(text));
      REQUIRE(failing.held == 0);
      REQUIRE((result ? *result == *expected : result.status().code() == Code::out_of_memory));
      failures += !result.ok();
    }
    CHECK(failures > counting.calls * 3 / 4);
  }
}

TEST_CASE("under any memory limit, folding gives the same model or out_of_memory") {
  constexpr size_t steps = 100;
  for (const std::string_view text : models_to_fold) {
    const Result<Bytes> bytes = read_text_model(text);
    REQUIRE(bytes.ok());
    FailingAllocator unlimited;
    const Result<std::string> expected = folding_job(bytes->view(), unlimited.memory(), {});
    REQUIRE(expected.ok());
    size_t successes = 0;
    for (size_t step = 0; step <= steps; ++step) {
      FailingAllocator counting;
      const size_t limit = 2 * unlimited.peak * step / steps;
      const Result<std::string> result = folding_job(bytes->view(), counting.memory(limit), {});
      INFO("the limit ", limit, " gave '", std::string(result.status().message()), "' for ", std::string(text));
      REQUIRE(counting.held == 0);
      REQUIRE((result ? *result == *expected : result.status().code() == Code::out_of_memory));
      successes += result.ok();
    }
    CHECK(successes > 0);
    CHECK(successes < steps);
  }
}

TEST_CASE("whichever allocation fails, a repair gives the same model or pins, or out_of_memory, and leaks nothing") {
  // They are small, since the work grows with the square of the allocations.
  constexpr struct {
    std::string_view graph;
    std::string_view dims;
    std::string_view note;
  } cases[] = {{"(float[1, 2] x) => (y) <float[1, 1] t = {1}> { y = Concat<axis = 1>(t, x) }", "n,2", "is repeated"},
               {"(float[2, 3] x) => (y) <int64[1] s = {6}> { y = Reshape(x, s) }", "n,3", "becomes [3*n]"},
               {"(float[1, 6] x) => (y) <int64[2] s = {2, 3}> { y = Reshape(x, s) }", "n,w", "another reading"}};
  for (const auto& [graph, dims, note] : cases) {
    const InputShape shapes[] = {{"x", dims}};
    const Result<Bytes> bytes = read_text_model(R"(<ir_version: 8, opset_import: ["": 17]> g )" + std::string(graph));
    REQUIRE(bytes.ok());
    const auto repair = [&](FailingAllocator& allocator) {
      return folding_job(bytes->view(), allocator.memory(), {.repair = true}, {.input_shapes = shapes});
    };
    FailingAllocator counting;
    const Result<std::string> expected = repair(counting);
    REQUIRE(expected.ok());
    REQUIRE(expected->find(note) != std::string::npos);
    size_t failures = 0;
    for (size_t call = 0; call < counting.calls; ++call) {
      FailingAllocator failing{call};
      const Result<std::string> result = repair(failing);
      INFO("allocation ", call, " gave '", std::string(result.status().message()), "' for ", std::string(graph));
      REQUIRE(failing.held == 0);
      REQUIRE((result ? *result == *expected : result.status().code() == Code::out_of_memory));
      failures += !result.ok();
    }
    CHECK(failures > counting.calls * 3 / 4);
  }
}
