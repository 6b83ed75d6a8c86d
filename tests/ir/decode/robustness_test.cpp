// Loading, reading and writing under failing allocations and on damaged bytes.
#include <random>

#include "failing_allocator.hpp"
#include "ir/encoding.hpp"
#include "ir/wire.hpp"

using namespace symshape;
using namespace symshape::test;
using namespace symshape::test::wire;

namespace {

/// Takes every path that allocates, often enough that each needs new blocks.
std::string varied_model(int copies) {
  const std::string values = number(1, 1) + number(2, 7) + number(7, 1);
  std::string graph = input("x", sequence_type(tensor_type(1, dim("n"))), sized(2, sized(6, "TEXT")));
  std::string functions;
  for (int i = copies; i > 0; --i) {
    const std::string id = std::to_string(i);
    const std::string earlier = i == 1 ? "x" : "v" + std::to_string(i - 1);
    const std::string body = node("Add", {earlier, "w" + id}, {"t"}) + output("t", tensor_type(1, dim(i)));
    const std::string attributes =
        subgraph("g", body) + attribute("ints", number(8, i)) + attribute("s", sized(9, id)) +
        attribute("t", sized(5, values) + sized(5, sized(8, id))) + attribute("p", sized(14, tensor_type(i)));
    graph += node("f" + id, {earlier}, {"v" + id, "u" + id}, attributes) + initializer("w" + id, values) +
             sized(15, sized(1, values + sized(8, "s" + id)) + sized(2, values) + number(3, 3)) +
             value_info("v" + id, tensor_type(i, dim(id) + dim(2)));
    functions += sized(25, sized(1, "f" + id) + sized(4, "a") + sized(5, "a") + sized(6, "n") +
                               sized(11, sized(1, "k") + number(3, i)) + sized(9, number(2, i)) +
                               sized(7, sized(4, "f" + std::to_string(i + 1))));
  }
  return model(graph + output("v1")) + functions;
}

Status read_initializers(const Model& source) {
  for (const Value value : source.graph().initializers()) {
    const uint64_t count = value.initializer().element_count().value_or(0);
    std::vector<int64_t> out(count < 100 ? static_cast<size_t>(count) : 0);
    if (const Status status = value.initializer().read(out); !status.ok()) return status;
  }
  return {};
}

Status load_read_and_write(const std::string& bytes, const Memory& memory, std::string& out) {
  const Result<Model> source = Model::load(bytes, {memory, {}, {}});
  if (!source) return source.status();
  if (const Status status = read_initializers(*source); !status.ok()) return status;
  return encode_all_as(*source, float_n_by_4, sink_into(out), memory);
}

}  // namespace

TEST_SUITE_BEGIN("robustness");

TEST_CASE("each allocation can fail, and nothing leaks") {
  for (const int copies : {1, 12}) {
    const std::string bytes = varied_model(copies);
    FailingAllocator whole;
    std::string out;
    REQUIRE(load_read_and_write(bytes, whole.memory(), out).ok());
    CHECK(whole.held == 0);
    REQUIRE(whole.calls > 3);
    for (size_t call = 0; call < whole.calls; ++call) {
      FailingAllocator heap{call};
      CHECK(load_read_and_write(bytes, heap.memory(), out).code() == Code::out_of_memory);
      CHECK(heap.held == 0);
    }
  }
}

TEST_CASE("under any memory limit the result is right or absent") {
  const std::string bytes = varied_model(2);
  std::string expected;
  REQUIRE(load_read_and_write(bytes, {}, expected).ok());
  Memory memory;
  for (memory.limit = 0;; memory.limit += 40) {
    std::string out;
    const Status status = load_read_and_write(bytes, memory, out);
    if (status.ok()) {
      CHECK(out == expected);
      break;
    }
    REQUIRE(status.code() == Code::out_of_memory);
  }
}

TEST_CASE("damaged bytes are refused, or are written to a model that loads and stays the same") {
  const std::string whole = varied_model(2);
  std::mt19937 random(1);
  int accepted = 0;
  for (int round = 0; round < 4000; ++round) {
    std::string bytes = whole;
    for (auto flips = 1 + random() % 2; flips > 0; --flips) {
      char& byte = bytes[random() % bytes.size()];
      byte = static_cast<char>(byte ^ 1 << random() % 8);
    }
    const Result<Model> source = Model::load(bytes);
    if (!source) {
      CHECK(source.status().code() == Code::invalid_model);
      continue;
    }
    ++accepted;
    CHECK(read_initializers(*source).code() != Code::out_of_memory);
    std::string first;
    std::string second;
    CHECK(encode_all_as(*source, float_n_by_4, sink_into(first)).ok());
    CHECK(encode_all_as(loaded(first), float_n_by_4, sink_into(second)).ok());
    CHECK(first == second);
  }
  CHECK(accepted > 400);
}

TEST_SUITE_END();
