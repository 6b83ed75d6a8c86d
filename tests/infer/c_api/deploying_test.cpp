// What is asked before a model is deployed, through C: its cost, its peak over a range, and its header.
#include "infer/c_api/session.hpp"

namespace symshape::test {
namespace {

constexpr std::string_view projection = R"((float[n, k] x, float[m] more) => (y, z)
    <float[2, 3] w = {1, 2, 3, 4, 5, 6}> { y = MatMul(x, w) z = vendor.Mystery(more) })";

TEST_CASE("C: the cost, and what is not in it") {
  Session session(binary(projection));
  session.prepare();
  symshape_cost* cost = nullptr;
  REQUIRE(symshape_cost_create(session.inference, &cost, &session.error) == SYMSHAPE_OK);
  auto info = sized<symshape_cost_info>();
  REQUIRE(symshape_get_cost(cost, &info) == SYMSHAPE_OK);
  CHECK(std::string(symshape_expr_text(info.multiply_adds)) == "6*n");
  CHECK((!info.is_bound && info.parameter_count == 6 && info.node_count == 1 && info.uncounted_count == 1));
  auto first = sized<symshape_node_cost>();
  REQUIRE(symshape_get_node_cost(cost, 0, &first) == SYMSHAPE_OK);
  CHECK((first.node == 0 && first.multiply_adds.internal == info.multiply_adds.internal));
  auto finding = sized<symshape_finding>();
  REQUIRE(symshape_get_uncounted(cost, 0, &finding) == SYMSHAPE_OK);
  CHECK((finding.node == 1 && std::string(finding.text) == "there is no count for this operator"));
  CHECK(symshape_get_node_cost(cost, 1, &first) == refused);
  CHECK(symshape_get_uncounted(cost, 1, &finding) == refused);
  symshape_cost_free(cost);
  CHECK(symshape_cost_create(nullptr, &cost, nullptr) == refused);
  CHECK(cost == nullptr);
}

TEST_CASE("C: a pinned symbol, and the peak over the others' ranges") {
  Session session(binary(projection));
  session.prepare();
  symshape_expr size{};
  for (const auto& [index, expected] : {std::pair(size_t{0}, "n"), std::pair(size_t{1}, "2")}) {
    REQUIRE(symshape_determined_size(session.inference, index, &size) == SYMSHAPE_OK);
    CHECK(std::string(symshape_expr_text(size)) == expected);
  }
  CHECK(symshape_determined_size(session.inference, 3, &size) == refused);

  REQUIRE(symshape_footprint_create(session.inference, &session.footprint, nullptr) == SYMSHAPE_OK);
  const symshape_symbol_range ranges[] = {{"n", 1, 10}, {"m", 1, 5}, {nullptr, 1, 5}};
  auto peak = sized<symshape_peak_info>();
  symshape_live_value largest{};
  const auto bound = [&](size_t count) {
    return symshape_get_peak_in_ranges(session.footprint, ranges, count, &largest, 1, &peak, &session.error);
  };
  REQUIRE(bound(2) == SYMSHAPE_OK);
  CHECK((peak.bytes == 80 + 20 + 120 && peak.is_bound && peak.unsized_count == 1));
  CHECK((largest.value == session.value("y") && largest.bytes.kind == SYMSHAPE_SIZE_AT_MOST));
  CHECK(bound(1) == refused);
  CHECK(contains(session.error.message, "m, which has no range"));
  CHECK(bound(3) == refused);
}

TEST_CASE("C: a header, which ranges refuse if a value has no bound") {
  Session session(binary(projection));
  session.prepare();
  std::string header;
  const auto append = [](void* user, const void* bytes, size_t size) {
    static_cast<std::string*>(user)->append(static_cast<const char*>(bytes), size);
    return true;
  };
  const symshape_symbol_range ranges[] = {{"n", 1, 10}, {"m", 1, 5}};
  auto options = sized<symshape_plan_options>();
  options.ranges = ranges;
  options.range_count = 2;
  CHECK(symshape_generate_header(session.inference, &options, "net", append, &header, nullptr) == SYMSHAPE_REJECTED);
  CHECK(symshape_generate_header(session.inference, nullptr, "", append, &header, nullptr) == refused);
  CHECK(symshape_generate_header(session.inference, nullptr, nullptr, append, &header, nullptr) == refused);
  CHECK(header.empty());
  REQUIRE(symshape_generate_header(session.inference, nullptr, "net", append, &header, nullptr) == SYMSHAPE_OK);
  CHECK(contains(header, "  NET_VALUE_y, /* float[n, 3] from MatMul */\n"));
  const auto full = [](void*, const void*, size_t) { return false; };
  CHECK(symshape_generate_header(session.inference, nullptr, "net", full, nullptr, nullptr) == SYMSHAPE_IO);
}

}  // namespace
}  // namespace symshape::test
