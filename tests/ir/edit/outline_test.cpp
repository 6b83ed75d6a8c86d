#include "symshape/detail/outline.hpp"

#include "failing_allocator.hpp"
#include "ir/edit/patching.hpp"

namespace symshape::test::patching {
namespace {

using wire::number;
using wire::sized;

constexpr size_t weight_count = 1000;

bool is_scalar(const detail::TensorRecord& tensor) { return tensor.dims.empty(); }

Model outlined(const Model& model) {
  detail::Arena scratch;
  Bytes bytes;
  REQUIRE(detail::outline_of(model.data(), is_scalar, scratch, bytes).ok());
  return wire::loaded(std::move(bytes));
}

std::string filled(const Model& outline, const Model& source) {
  detail::Arena scratch;
  Bytes bytes;
  REQUIRE(detail::write_filled(outline.data(), source.data(), scratch, bytes).ok());
  return std::string(bytes.view());
}

Code reading(Tensor tensor) {
  REQUIRE(tensor);
  std::vector<int64_t> elements(static_cast<size_t>(tensor.element_count().value()));
  return tensor.read(std::span(elements)).code();
}

std::string header_of_weights() { return number(1, weight_count) + number(2, 7); }
std::string raw_weights(char byte) { return header_of_weights() + padded(9, std::string(8 * weight_count, byte)); }

std::string constant_node(uint32_t field, std::string_view output, const std::string& tensor) {
  return sized(field, sized(2, output) + sized(4, "Constant") + wire::attribute("value", padded(5, tensor)));
}

std::string model_with_every_storage() {
  std::string unpacked;
  for (size_t i = 0; i < weight_count; ++i) unpacked += number(7, 1) + (i == 5 ? wire::unknown_fields() : "");
  const std::string packed = header_of_weights() + sized(7, std::string(weight_count, 1));
  const std::string sparse = sized(1, sized(8, "sparse") + packed) + sized(2, packed) + number(3, 2 * weight_count);
  const std::string branch = wire::initializer("inner", raw_weights('i')) + constant_node(1, "constant", packed);
  return wire::preamble() + padded(7, padded(5, raw_weights('r') + sized(8, "raw")) + sized(15, sparse)) +
         sized(7, wire::initializer("packed", packed) + wire::initializer("unpacked", header_of_weights() + unpacked) +
                      wire::initializer("scalar", number(2, 7) + number(7, 3)) +
                      wire::node("If", {}, {"y"}, wire::subgraph("then_branch", branch + wire::output("inner")))) +
         sized(25, sized(1, "F") + constant_node(7, "in_body", raw_weights('b')));
}

}  // namespace

TEST_CASE("an outline lacks the weights, however they are stored, and is filled to the source's bytes") {
  const Model source = wire::loaded(model_with_every_storage());
  const Model outline = outlined(source);
  CHECK(outline.bytes().size() < weight_count);
  for (const std::string_view name : {"raw", "sparse", "packed", "unpacked", "inner"}) {
    CHECK(reading(value_named(source, name).initializer()) == Code::ok);
    CHECK(reading(value_named(outline, name).initializer()) == Code::io);
  }
  for (const std::string_view name : {"constant", "in_body"}) {
    CHECK(reading(node_of(outline, name).attribute("value").tensor()) == Code::io);
  }
  CHECK(reading(outline.find_value("scalar").initializer()) == Code::ok);
  CHECK((filled(outline, source) == source.bytes()));
}

TEST_CASE("a mark survives the renaming and the copying of its tensor") {
  const std::string function = sized(25, sized(1, "F") + sized(5, "w") + constant_node(7, "w", raw_weights('b')));
  const std::string branch = wire::initializer("inner", raw_weights('i')) + wire::output("inner");
  const Model source = wire::loaded(wire::model(wire::node("F", {}, {"a"}) + wire::node("F", {}, {"b"}) +
                                                wire::node("If", {}, {"y"}, wire::subgraph("then_branch", branch))) +
                                    function);
  const auto inlined = [](const Model& model) {
    Patch patch(model);
    for (const std::string_view output : {"a", "b", "y"}) inline_node(patch, model, output);
    return written(patch);
  };
  CHECK((filled(wire::loaded(inlined(outlined(source))), source) == inlined(source)));
}

TEST_CASE("what looks like a mark in the source is kept as it is") {
  const auto mark = [](uint64_t offset, uint64_t size) { return sized(29555, wire::little_endian({offset, size}, 8)); };
  for (const std::string& fake : {mark(0, 4), mark(1, UINT64_MAX), mark(UINT64_MAX, 2), sized(29555, "short")}) {
    const std::string scalar = number(2, 7) + fake + number(7, 3);
    const Model source = wire::loaded(
        wire::model(wire::initializer("scalar", scalar) + wire::initializer("w", fake + raw_weights('w') + fake) +
                    wire::node("Other", {}, {"y"}, wire::attribute("t", sized(5, scalar)))));
    const Model outline = outlined(source);
    CHECK(reading(outline.find_value("scalar").initializer()) == Code::ok);
    CHECK((filled(outline, source) == source.bytes()));
  }
  const Model small = wire::loaded(wire::model(""));
  detail::Arena scratch;
  Bytes bytes;
  wire::check_failure(
      detail::write_filled(outlined(wire::loaded(model_with_every_storage())).data(), small.data(), scratch, bytes),
      Code::invalid_argument, "not made from this model");
}

TEST_CASE("outlining and filling hold no weights, and report each failed allocation") {
  const std::string weights = sized(9, std::string(size_t{4} << 20, 'w'));
  const Model source =
      wire::loaded(model_with_every_storage() + sized(7, wire::initializer("large", header_of_weights() + weights)));
  for (size_t call = 0;; ++call) {
    FailingAllocator failing{call};
    RecordingSink recorder{source.bytes()};
    const Status status = [&] {
      detail::Arena scratch(failing.memory(size_t{256} << 10));
      Bytes bytes;
      if (const Status made = detail::outline_of(source.data(), is_scalar, scratch, bytes); !made.ok()) return made;
      return detail::write_filled(wire::loaded(bytes.view()).data(), source.data(), scratch, recorder.sink());
    }();
    REQUIRE(failing.held == 0);
    REQUIRE(status.code() == (failing.has_failed() ? Code::out_of_memory : Code::ok));
    if (failing.has_failed()) continue;
    CHECK((recorder.bytes == source.bytes()));
    CHECK(recorder.uncopied == weights.size());
    break;
  }
}

}  // namespace symshape::test::patching
