#include <cmath>
#include <cstring>

#include "ir/wire.hpp"

using namespace symshape;
using namespace symshape::test::wire;
using Integers = std::vector<int64_t>;

namespace {

Model with_vector(DataType dtype, int64_t count, const std::string& data, const LoadOptions& options = {}) {
  return loaded(model(initializer("t", number(1, count) + number(2, static_cast<int>(dtype)) + data)), options);
}

Tensor tensor_of(const Model& holder) { return holder.find_value("t").initializer(); }

template <typename T>
std::vector<T> elements(const Model& holder) {
  std::vector<T> out(static_cast<size_t>(tensor_of(holder).element_count().value_or(0)));
  CHECK(std::string(tensor_of(holder).read(std::span(out)).message()).empty());
  return out;
}

Status read_two(const Model& holder) {
  int64_t out[2];
  return tensor_of(holder).read(out);
}

std::string raw(std::initializer_list<uint64_t> numbers, int width) { return sized(9, little_endian(numbers, width)); }
std::string key_value(std::string_view key, std::string_view value) {
  return sized(13, sized(1, key) + sized(2, value));
}
std::string stored_in(std::string_view path) { return key_value("location", path) + number(14, 1); }

Model sparse_matrix(const std::string& indices) {
  const std::string values = sized(8, "t") + number(1, 2) + number(2, 6) + number(5, 7) + number(5, -8);
  return loaded(model(sized(15, sized(1, values) + sized(2, number(2, 7) + indices) + number(3, 2) + number(3, 3))));
}

}  // namespace

TEST_SUITE_BEGIN("tensor data");

TEST_CASE("integers of each width, raw and typed") {
  using enum DataType;
  CHECK(elements<int64_t>(with_vector(int64, 2, raw({8, UINT64_MAX}, 8))) == Integers{8, -1});
  CHECK(elements<int64_t>(with_vector(int64, 3, number(7, INT64_MIN) + sized(7, "\x01\x02"))) ==
        Integers{INT64_MIN, 1, 2});
  CHECK(elements<int64_t>(with_vector(uint64, 1, number(11, -1))) == Integers{-1});
  CHECK(elements<int64_t>(with_vector(int32, 1, raw({0xFFFFFFFE}, 4))) == Integers{-2});
  CHECK(elements<int64_t>(with_vector(int32, 1, number(5, -2))) == Integers{-2});
  CHECK(elements<int64_t>(with_vector(uint32, 1, number(11, 0xFFFFFFFE))) == Integers{0xFFFFFFFE});
  CHECK(elements<int64_t>(with_vector(int16, 1, number(5, -300))) == Integers{-300});
  CHECK(elements<int64_t>(with_vector(uint16, 1, raw({0xFFFF}, 2))) == Integers{0xFFFF});
  CHECK(elements<int64_t>(with_vector(int8, 2, raw({0x80, 0x7F}, 1))) == Integers{-128, 127});
  CHECK(elements<int64_t>(with_vector(uint8, 1, number(5, 200))) == Integers{200});
  CHECK(elements<int64_t>(with_vector(boolean, 2, raw({0, 2}, 1))) == Integers{0, 1});
  CHECK(elements<int64_t>(with_vector(boolean, 1, number(5, 256))) == Integers{1});
  CHECK(elements<int64_t>(with_vector(int4, 3, raw({0xF1, 0x08}, 1))) == Integers{1, -1, -8});
  CHECK(elements<int64_t>(with_vector(uint4, 2, number(5, 0xF1))) == Integers{1, 15});
  CHECK(elements<int64_t>(with_vector(int2, 4, raw({0b11100100}, 1))) == Integers{0, 1, -2, -1});
  CHECK(elements<int64_t>(with_vector(int64, 0, "")).empty());
}

TEST_CASE("reals of each width, raw and typed") {
  using enum DataType;
  using Reals = std::vector<double>;
  CHECK(elements<double>(with_vector(float32, 1, raw({0xC0200000}, 4))) == Reals{-2.5});
  CHECK(elements<double>(with_vector(float32, 2, sized(4, little_endian({0x3F000000, 0}, 4)))) == Reals{0.5, 0});
  CHECK(elements<double>(with_vector(float64, 1, "\x51" + little_endian({0x3FF8000000000000}, 8))) == Reals{1.5});
  CHECK(elements<double>(with_vector(bfloat16, 1, number(5, 0x4040))) == Reals{3});
  CHECK(elements<double>(with_vector(float16, 5, raw({0x3C00, 0x7BFF, 0x0400, 0x8001, 0xFC00}, 2))) ==
        Reals{1, 65504, 0x1p-14, -0x1p-24, -HUGE_VAL});
  CHECK(std::isnan(elements<double>(with_vector(float16, 1, number(5, 0x7E00)))[0]));
}

TEST_CASE("strings and bytes") {
  const Model words = with_vector(DataType::string, 2, sized(6, "a") + sized(6, "bc"));
  CHECK(elements<std::string_view>(words) == std::vector<std::string_view>{"a", "bc"});

  const Model typed = with_vector(DataType::int16, 2, number(5, 0x6261) + number(5, 0x6463));
  char bytes[4];
  CHECK(tensor_of(typed).read(std::as_writable_bytes(std::span(bytes))).ok());
  CHECK(std::string_view(bytes, 4) == "abcd");
  CHECK(tensor_of(typed).raw_data().empty());

  const Model in_place = with_vector(DataType::int16, 2, sized(9, "abcd"));
  CHECK(tensor_of(in_place).raw_data().data() == std::as_bytes(std::span(in_place.bytes())).last(4).data());
  CHECK(tensor_of(with_vector(DataType::int16, 3, sized(9, "abcd"))).raw_data().empty());
}

TEST_CASE("elements that do not fit the dims are invalid, and absent ones are unknown") {
  check_failure(read_two(with_vector(DataType::int64, 2, raw({1}, 8))), Code::invalid_model,
                "holds 8 bytes, but its dims need 16");
  check_failure(read_two(with_vector(DataType::int64, 2, sized(7, "\x01\x02\x03"))), Code::invalid_model, "24 bytes");
  check_failure(read_two(with_vector(DataType::int64, 2, sized(7, "\x01\x80"))), Code::invalid_model, "protobuf");
  check_failure(read_two(with_vector(DataType::int64, -2, "")), Code::invalid_model, "negative");
  check_failure(read_two(with_vector(DataType::int64, 2, "")), Code::io, "not in the file");
  check_failure(read_two(with_vector(DataType::float32, 2, raw({1, 2}, 4))), Code::io, "float");
  check_failure(read_two(with_vector(DataType::int64, 1, raw({1}, 8))), Code::invalid_argument, "room for 1");
}

TEST_CASE("counts do not overflow") {
  CHECK(!tensor_of(with_vector(DataType::int8, INT64_MAX, number(1, 2))).element_count());
  CHECK(tensor_of(with_vector(DataType::int8, INT64_MAX, number(1, 2) + number(1, 0))).element_count() == 0U);
  CHECK(!tensor_of(with_vector(DataType::int64, INT64_MAX, "")).byte_size());
  CHECK(tensor_of(with_vector(DataType::int4, 5, "")).byte_size() == 3U);
}

TEST_CASE("a sparse tensor reads as the dense one") {
  const Integers dense{0, 7, 0, 0, 0, -8};
  CHECK(elements<int64_t>(sparse_matrix(number(1, 2) + raw({1, 5}, 8))) == dense);
  CHECK(elements<int64_t>(sparse_matrix(number(1, 2) + number(1, 2) + raw({0, 1, 1, 2}, 8))) == dense);
  int64_t out[6];
  check_failure(tensor_of(sparse_matrix(number(1, 2) + raw({1, 6}, 8))).read(out), Code::invalid_model,
                "past its dims");
  check_failure(tensor_of(sparse_matrix(number(1, 2) + number(1, 2) + raw({0, 3, 1, 2}, 8))).read(out),
                Code::invalid_model, "past its dims");
  check_failure(tensor_of(sparse_matrix(number(1, 1) + raw({1}, 8))).read(out), Code::invalid_model, "do not match");
}

TEST_CASE("external data goes through the callback, and only for a location inside the folder") {
  std::vector<std::string> asked;
  LoadOptions options;
  options.external_data = {[](void* user, const ExternalLocation& location, std::span<std::byte> out) {
                             static_cast<std::vector<std::string>*>(user)->emplace_back(location.path);
                             std::memcpy(out.data(), little_endian({location.offset, 9}, 8).data(), out.size());
                             return Status();
                           },
                           &asked};
  const auto external = [&](const std::string& entries) { return with_vector(DataType::int64, 2, entries, options); };

  const Model good = external(stored_in("a/../b..c") + key_value("offset", "5000000000") + key_value("length", "16"));
  CHECK(asked.empty());
  CHECK(tensor_of(good).external_location()->length == 16);
  CHECK(elements<int64_t>(good) == Integers{5'000'000'000, 9});

  for (const char* path : {"/data", "..", "../data", "a/./../../data", "a//..\\..\\data", "\\data", "C:data"}) {
    check_failure(read_two(external(stored_in(path))), Code::invalid_model, "outside");
  }
  for (const char* offset : {"", "-1", "1e3", "99999999999999999999"}) {
    check_failure(read_two(external(stored_in("data") + key_value("offset", offset))), Code::invalid_model, "offset");
  }
  check_failure(read_two(external(stored_in(std::string_view("a\0b", 3)))), Code::invalid_model, "location");
  check_failure(read_two(external(stored_in("data") + key_value("length", "8"))), Code::invalid_model, "8 bytes");
  CHECK(asked == std::vector<std::string>{"a/../b..c"});
  check_failure(read_two(with_vector(DataType::int64, 2, stored_in("data"))), Code::io, "'data' was not read");
}

TEST_SUITE_END();
