// Spells models byte by byte, for the encodings and the mistakes that the builder never makes.
#pragma once

#include <doctest/doctest.h>

#include <cstdint>
#include <initializer_list>
#include <string>
#include <string_view>
#include <vector>

#include "symshape/builder.hpp"
#include "symshape/model.hpp"

namespace symshape::test::wire {

using Names = std::initializer_list<std::string_view>;

inline std::string varint(uint64_t value) {
  std::string bytes;
  for (; value >= 0x80; value >>= 7) bytes += static_cast<char>(value | 0x80);
  return bytes + static_cast<char>(value);
}

inline std::string number(uint64_t field, int64_t value) {
  return varint(field << 3) + varint(static_cast<uint64_t>(value));
}
inline std::string header(uint64_t field, uint64_t length) { return varint(field << 3 | 2) + varint(length); }
inline std::string sized(uint64_t field, std::string_view payload) {
  return header(field, payload.size()).append(payload);
}

inline std::string group(uint64_t field, const std::string& fields) {
  return varint(field << 3 | 3) + fields + varint(field << 3 | 4);
}

inline std::string little_endian(std::initializer_list<uint64_t> numbers, int width) {
  std::string bytes;
  for (const uint64_t bits : numbers) {
    for (int i = 0; i < width; ++i) bytes += static_cast<char>(bits >> 8 * i);
  }
  return bytes;
}

/// One field of each wire type, with numbers that ONNX does not use.
inline std::string unknown_fields() {
  return number(900, -1) + varint(901 << 3 | 1) + "12345678" + varint(902 << 3 | 5) + "1234" +
         sized(100000, "\xff\xff") + group(903, number(1, 2) + group(2, sized(1, "\x14")));
}

// A TypeProto and its parts.
inline std::string dim(int64_t size, const std::string& more = "") { return sized(1, number(1, size) + more); }
inline std::string dim(std::string_view name, const std::string& more = "") { return sized(1, sized(2, name) + more); }
inline std::string tensor_type(int dtype) { return sized(1, number(1, dtype)); }
inline std::string tensor_type(int dtype, const std::string& dims) {
  return sized(1, number(1, dtype) + sized(2, dims));
}
inline std::string sequence_type(const std::string& element) { return sized(4, sized(1, element)); }

// A GraphProto's fields.
inline std::string node(std::string_view op, Names inputs, Names outputs, const std::string& more = "") {
  std::string fields;
  for (const std::string_view name : inputs) fields += sized(1, name);
  for (const std::string_view name : outputs) fields += sized(2, name);
  return sized(1, fields + sized(4, op) + more);
}
inline std::string entry(uint64_t field, std::string_view name, const std::string& type, const std::string& more) {
  return sized(field, sized(1, name) + (type.empty() ? "" : sized(2, type)) + more);
}
inline std::string input(std::string_view name, const std::string& type = "", const std::string& more = "") {
  return entry(11, name, type, more);
}
inline std::string output(std::string_view name, const std::string& type = "", const std::string& more = "") {
  return entry(12, name, type, more);
}
inline std::string value_info(std::string_view name, const std::string& type, const std::string& more = "") {
  return entry(13, name, type, more);
}
inline std::string initializer(std::string_view name, const std::string& fields) {
  return sized(5, sized(8, name) + fields);
}

// A NodeProto's fields.
inline std::string attribute(std::string_view name, const std::string& fields) {
  return sized(5, sized(1, name) + fields);
}
inline std::string subgraph(std::string_view name, const std::string& graph) {
  return attribute(name, sized(6, graph) + number(20, 5));
}

inline std::string preamble() { return number(1, 8) + sized(8, number(2, 17)); }
inline std::string model(const std::string& graph) { return preamble() + sized(7, graph); }

/// `depth` subgraphs within each other. Each makes a `y`, the innermost from the main graph's `x`.
inline std::string nested_model(int depth) {
  std::string graph = node("Relu", {"x"}, {"y"});
  for (int i = 0; i < depth; ++i) graph = node("If", {}, {"y"}, subgraph("then_branch", graph + output("y")));
  return model(graph + input("x") + output("y"));
}

inline Model loaded(Result<Bytes> bytes, const LoadOptions& options = {}) {
  REQUIRE(bytes.ok());
  Result<Model> result = Model::load(*std::move(bytes), options);
  REQUIRE_MESSAGE(result.ok(), std::string(result.status().message()));
  return *std::move(result);
}

inline Model loaded(std::string_view bytes, const LoadOptions& options = {}) {
  return loaded(Bytes::copy(bytes), options);
}

inline void check_failure(const Status& status, Code code, std::string_view words) {
  const std::string message = status.message();
  CAPTURE(message);
  CAPTURE(std::string(words));
  CHECK(status.code() == code);
  CHECK(message.find(words) != std::string::npos);
}

inline void check_refused(std::string_view bytes, std::string_view words) {
  check_failure(Model::load(bytes).status(), Code::invalid_model, words);
}

/// Such as "a,b,-", with "-" for a null handle.
template <typename Handle>
std::string names(HandleList<Handle> list) {
  std::string text;
  for (const Handle item : list) text.append(text.empty() ? "" : ",").append(item ? item.name() : "-");
  return text;
}

template <typename T>
std::vector<T> items(std::span<const T> list) {
  return {list.begin(), list.end()};
}

}  // namespace symshape::test::wire
