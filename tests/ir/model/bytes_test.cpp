#include "symshape/bytes.hpp"

#include <doctest/doctest.h>

#include <string>

#include "wire/wire_writer.hpp"

namespace symshape {

TEST_CASE("bytes keep their address when moved") {
  Result<Bytes> first = Bytes::copy("abc");
  REQUIRE(first.ok());
  const char* address = first->data();
  Bytes second;
  second = *std::move(first);
  CHECK(std::string(second.view()) == "abc");
  CHECK(static_cast<const void*>(second.data()) == address);
}

TEST_CASE("bytes respect the memory limit") {
  CHECK(Bytes::allocate(16, {{}, 16}).ok());
  CHECK(Bytes::allocate(17, {{}, 16}).status().code() == Code::out_of_memory);
}

TEST_CASE("a varint takes the size that is announced") {
  char out[detail::wire::max_varint_size];
  for (int bits = 0; bits < 64; ++bits) {
    for (const uint64_t value : {uint64_t{1} << bits, (uint64_t{1} << bits) - 1}) {
      CHECK(static_cast<size_t>(detail::wire::put_varint(out, value) - out) == detail::wire::varint_size(value));
    }
  }
  CHECK(std::string(out, detail::wire::put_header(out, 25, 300)) == "\xca\x01\xac\x02");
}

}  // namespace symshape
