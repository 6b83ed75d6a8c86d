// Requests, refusals and memory through C.
#include "infer/c_api/session.hpp"

namespace symshape::test {
namespace {

TEST_CASE("C: evaluates requests in the caller's buffer") {
  Session session(binary(pairs));
  REQUIRE(session.infer() == SYMSHAPE_OK);
  REQUIRE(symshape_evaluator_create(session.inference, &session.evaluator, nullptr) == SYMSHAPE_OK);
  auto info = sized<symshape_evaluator_info>();
  REQUIRE(symshape_get_evaluator(session.evaluator, &info) == SYMSHAPE_OK);
  REQUIRE((info.inputs.count == 1 && info.inputs.ids[0] == session.value("x")));
  std::vector<int64_t> buffer(info.buffer_size);
  const symshape_request* request = nullptr;
  const auto evaluate = [&](std::vector<int64_t> dims, size_t room) {
    const symshape_shape shape{dims.data(), dims.size()};
    return symshape_evaluate(session.evaluator, &shape, 1, buffer.data(), room, &request, &session.error);
  };

  REQUIRE(evaluate({3, 10}, buffer.size()) == SYMSHAPE_OK);
  size_t rank = 0;
  symshape_size size{};
  CHECK((symshape_request_rank(request, session.value("y"), &rank) == SYMSHAPE_OK && rank == 3));
  REQUIRE(symshape_request_dim(request, session.value("y"), 1, &size) == SYMSHAPE_OK);
  CHECK((size.kind == SYMSHAPE_SIZE_EXACT && size.value == 5));
  REQUIRE(symshape_request_symbol(request, 2, &size) == SYMSHAPE_OK);
  CHECK((size.kind == SYMSHAPE_SIZE_AT_MOST && size.value == 30));
  CHECK(symshape_request_dim(request, session.value("y"), 3, &size) == refused);
  CHECK(symshape_request_rank(request, 5, &rank) == refused);
  CHECK(symshape_request_symbol(request, 3, &size) == refused);

  CHECK((evaluate({3, 11}, buffer.size()) == SYMSHAPE_REJECTED && request == nullptr));
  CHECK(contains(session.error.message, "w % 2 == 0"));
  CHECK(evaluate({3, 10}, buffer.size() - 1) == refused);

  const std::vector<symshape_symbol_size> sizes(100, {"w", 6});
  const auto evaluate_sizes = [&](size_t count) {
    return symshape_evaluate_sizes(session.evaluator, sizes.data(), count, buffer.data(), buffer.size(), &request, {});
  };
  REQUIRE(evaluate_sizes(1) == SYMSHAPE_OK);
  CHECK((symshape_request_dim(request, session.value("y"), 1, &size) == SYMSHAPE_OK && size.value == 3));
  CHECK((symshape_request_dim(request, session.value("y"), 0, &size) == SYMSHAPE_OK && size.kind == 0));
  CHECK(evaluate_sizes(100) == refused);
}

TEST_CASE("C: says what a refused request broke") {
  Session session(binary(pairs));
  const char* assumption = "n + w <= 50";
  auto options = sized<symshape_options>();
  options.assumptions = &assumption;
  options.assumption_count = 1;
  session.prepare(&options);
  auto refusal = sized<symshape_refusal_info>();
  const auto ask = [&] {
    return symshape_get_refusal(session.evaluator, session.buffer.data(), session.buffer.size(), &refusal);
  };
  CHECK(ask() == refused);

  REQUIRE(session.evaluate({{"w", 11}}) == SYMSHAPE_REJECTED);
  REQUIRE(ask() == SYMSHAPE_OK);
  CHECK(session.finding(symshape_get_requirement, refusal.requirement) == "w % 2 == 0");
  CHECK(refusal.assumption == SYMSHAPE_NONE);
  CHECK(symshape_get_refusal(session.evaluator, session.buffer.data(), 1, &refusal) == refused);

  REQUIRE(session.evaluate({{"n", 30}, {"w", 30}}) == SYMSHAPE_REJECTED);
  REQUIRE(ask() == SYMSHAPE_OK);
  CHECK(contains(session.finding(symshape_get_assumption, refusal.assumption), "50"));
  CHECK(refusal.requirement == SYMSHAPE_NONE);

  const int64_t dims[] = {4};
  const symshape_shape flat{dims, 1};
  REQUIRE(symshape_evaluate(session.evaluator, &flat, 1, session.buffer.data(), session.buffer.size(), &session.request,
                            nullptr) == SYMSHAPE_REJECTED);
  CHECK((ask() == SYMSHAPE_OK && refusal.requirement == SYMSHAPE_NONE && refusal.assumption == SYMSHAPE_NONE));

  CHECK((session.evaluate({{"misspelt", 10}}) == refused && ask() == refused));
  CHECK((session.evaluate({{"w", 10}}) == SYMSHAPE_OK && ask() == refused));
}

TEST_CASE("C: finds the nearest sizes") {
  Session session(binary(pairs));
  session.prepare();
  symshape_symbol_size sizes[] = {{"n", 3}, {"w", 11}};
  symshape_symbol_size nearest[2] = {};
  const auto search = [&](int32_t prefer, symshape_symbol_size* found) {
    return symshape_nearest_sizes(session.evaluator, sizes, 2, prefer, session.buffer.data(), session.buffer.size(),
                                  found, &session.error);
  };
  REQUIRE(search(SYMSHAPE_PREFER_SMALLER, nearest) == SYMSHAPE_OK);
  CHECK((nearest[0].size == 3 && nearest[1].name == sizes[1].name && nearest[1].size == 10));
  CHECK((search(SYMSHAPE_PREFER_LARGER, sizes) == SYMSHAPE_OK && sizes[1].size == 12));
  CHECK(search(2, nearest) == refused);
  CHECK(search(SYMSHAPE_PREFER_LARGER, nullptr) == refused);
  sizes[0].size = -1;
  CHECK((search(SYMSHAPE_PREFER_LARGER, nearest) == SYMSHAPE_REJECTED && nearest[0].size == 3));
}

TEST_CASE("C: gives the footprint and its peak") {
  Session session(binary(pairs));
  session.prepare();
  REQUIRE(symshape_footprint_create(session.inference, &session.footprint, nullptr) == SYMSHAPE_OK);
  auto info = sized<symshape_footprint_info>();
  REQUIRE(symshape_get_footprint(session.footprint, &info) == SYMSHAPE_OK);
  CHECK((info.weight_bytes == 24 && info.weight_count == 1 && info.unsized_weight_count == 0));
  REQUIRE(info.activations.count == 4);
  CHECK((info.activations.ids[0] == session.value("x") && info.activations.ids[3] == session.value("found")));

  symshape_byte_count bytes{};
  REQUIRE(symshape_bytes_of(session.footprint, session.value("x"), &bytes) == SYMSHAPE_OK);
  CHECK((std::string(symshape_expr_text(bytes.formula)) == "4*n*w" && !bytes.is_bound));
  CHECK((symshape_bytes_of(session.footprint, session.value("found"), &bytes) == SYMSHAPE_OK && bytes.is_bound));
  CHECK(symshape_bytes_of(session.footprint, 5, &bytes) == refused);

  // At NonZero, y and flat have 30 floats each, and found up to 2 by 30 integers.
  REQUIRE(session.evaluate({{"n", 3}, {"w", 10}}) == SYMSHAPE_OK);
  auto peak = sized<symshape_peak_info>();
  symshape_live_value largest[2] = {};
  REQUIRE(symshape_get_peak(session.footprint, session.request, largest, 2, &peak, nullptr) == SYMSHAPE_OK);
  CHECK((peak.bytes == 720 && peak.is_bound && peak.node == 2 && peak.live_count == 3 && peak.unsized_count == 0));
  CHECK((largest[0].value == session.value("found") && largest[0].bytes.kind == SYMSHAPE_SIZE_AT_MOST));
  CHECK((largest[0].bytes.value == 480 && largest[1].bytes.value == 120));
  CHECK(symshape_get_peak(session.footprint, session.request, nullptr, 0, &peak, nullptr) == SYMSHAPE_OK);

  Session other(binary(pairs));
  other.prepare();
  REQUIRE(other.evaluate({}) == SYMSHAPE_OK);
  CHECK(symshape_get_peak(session.footprint, other.request, nullptr, 0, &peak, nullptr) == refused);
}

}  // namespace
}  // namespace symshape::test
