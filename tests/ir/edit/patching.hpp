// Patches a model that is given as text, and compares the result with another.
#pragma once

#include <doctest/doctest.h>

#include <string>
#include <string_view>

#include "ir/proto_dump.hpp"
#include "ir/wire.hpp"
#include "symshape/patch.hpp"
#include "symshape/text_format.hpp"

namespace symshape::test::patching {

/// A text without a header gets the usual one.
inline std::string with_header(std::string_view text) {
  const bool has_header = text[text.find_first_not_of(" \n")] == '<';
  return std::string(has_header ? "" : R"(<ir_version: 10, opset_import: ["": 21, "l": 1]> )").append(text);
}

inline Model parsed(std::string_view text, const LoadOptions& options = {}) {
  Result<Bytes> bytes = read_text_model(with_header(text));
  REQUIRE_MESSAGE(bytes.ok(), std::string(bytes.status().message()));
  return wire::loaded(std::move(bytes), options);
}

inline std::string written(const Patch& patch) {
  const Result<Bytes> bytes = patch.to_bytes();
  REQUIRE_MESSAGE(bytes.ok(), std::string(bytes.status().message()));
  return std::string(bytes->view());
}

inline void check_patched(const Patch& patch, std::string_view expected) {
  wire::loaded(written(patch));
  CHECK(dump(patch.to_bytes()) == dump_text(with_header(expected)));
}

inline void check_refused(const Patch& patch, std::string_view words, Code code = Code::invalid_argument) {
  wire::check_failure(patch.to_bytes().status(), code, words);
  const Sink untouched{[](void*, const void*, size_t) {
    FAIL_CHECK("a bad patch was written");
    return true;
  }};
  wire::check_failure(patch.write(untouched), code, words);
}

/// The first of that name, in any graph.
inline Value value_named(const Model& model, std::string_view name) {
  for (size_t i = 0; i < model.value_count(); ++i) {
    if (model.value(i).name() == name) return model.value(i);
  }
  FAIL("there is no value ", std::string(name));
  return {};
}

inline Node node_of(const Model& model, std::string_view output) { return value_named(model, output).producer(); }

/// Asks for the `then_branch` of the node that gives this value, or else for its function's body.
inline void inline_node(Patch& patch, const Model& model, std::string_view output) {
  const Node node = node_of(model, output);
  patch.inline_graph(node, node.function() ? node.function().body() : node.attribute("then_branch").graph());
}

/// Keeps what it is given, and counts what came straight from `source`.
struct RecordingSink {
  Sink sink() {
    return {[](void* user, const void* piece, size_t size) {
              auto& self = *static_cast<RecordingSink*>(user);
              const auto offset = reinterpret_cast<uintptr_t>(piece) - reinterpret_cast<uintptr_t>(self.source.data());
              if (offset < self.source.size()) self.uncopied += size;
              self.bytes.append(static_cast<const char*>(piece), size);
              return true;
            },
            this};
  }

  std::string_view source;
  std::string bytes = {};
  size_t uncopied = 0;
};

/// A field whose length takes two bytes more than it needs.
inline std::string padded(uint64_t field, const std::string& payload) {
  std::string header = wire::header(field, payload.size());
  header.back() = static_cast<char>(header.back() | 0x80);
  return header + '\x80' + '\0' + payload;
}

}  // namespace symshape::test::patching
