#include <map>

#include "ir/encoding.hpp"
#include "ir/wire.hpp"

using namespace symshape;
using namespace symshape::test;
using namespace symshape::test::wire;
using detail::Annotations;
using detail::DimRecord;
using detail::TypeRecord;

namespace {

enum : uint32_t { matrix, scalar, unranked, no_dtype, sequence, map_of_optionals };

constexpr TypeRecord optional_matrix{TypeKind::optional, false, DataType::unknown, {}, &float_n_by_4};
constexpr TypeRecord sample_types[] = {
    float_n_by_4,
    {TypeKind::tensor, true, DataType::int64, {}, nullptr},
    {TypeKind::tensor, false, DataType::int64, {}, nullptr},
    {TypeKind::tensor, true, DataType::unknown, n_by_4_dims, nullptr},
    {TypeKind::sequence, false, DataType::unknown, {}, &float_n_by_4},
    {TypeKind::map, false, DataType::string, {}, &optional_matrix},
};

std::string matrix_type() { return tensor_type(1, dim("n") + dim(4)); }

using TypeOfName = std::map<std::string_view, uint32_t>;

std::string encode_once(const std::string& bytes, const TypeOfName& chosen, std::span<const uint32_t> type_of_output) {
  const Model source = loaded(bytes);
  std::vector<uint32_t> type_of_value;
  for (size_t i = 0; i < source.value_count(); ++i) {
    const auto found = chosen.find(source.value(i).name());
    type_of_value.push_back(found == chosen.end() ? Annotations::keep : found->second);
  }
  std::string out;
  detail::Arena scratch;
  CHECK(detail::encode(source.data(), {sample_types, type_of_value, type_of_output}, scratch, sink_into(out)).ok());
  return out;
}

/// Also checks that a second run changes nothing.
std::string annotated(const std::string& bytes, const TypeOfName& chosen,
                      std::span<const uint32_t> type_of_output = {}) {
  std::string out = encode_once(bytes, chosen, type_of_output);
  CHECK(encode_once(out, chosen, type_of_output) == out);
  return out;
}

}  // namespace

TEST_SUITE_BEGIN("encoder");

TEST_CASE("with nothing to change, every byte stays") {
  const std::string graph = unknown_fields() + input("x", matrix_type()) + node("Relu", {"x"}, {"y"}, unknown_fields());
  const std::string padded_length{static_cast<char>(graph.size() | 0x80), static_cast<char>(graph.size() >> 7 | 0x80),
                                  0};
  const std::string bytes = unknown_fields() + "\x3a" + padded_length + graph + preamble();
  CHECK(annotated(bytes, {}) == bytes);
  CHECK(annotated(bytes, {{"x", matrix}, {"y", Annotations::erase}}) == bytes);
}

TEST_CASE("node outputs get a value_info unless they have an entry") {
  const std::string start = initializer("w", "") + node("Op", {"w"}, {"a", "b", "c", "d", "e", "y"});
  const std::string map_type = sized(5, number(1, 8) + sized(2, sized(9, sized(1, matrix_type()))));
  CHECK(annotated(
            model(start + output("y")) + unknown_fields(),
            {{"w", matrix}, {"a", scalar}, {"b", unranked}, {"d", sequence}, {"e", map_of_optionals}, {"y", matrix}}) ==
        model(start + output("y", matrix_type()) + value_info("a", tensor_type(7, "")) +
              value_info("b", tensor_type(7)) + value_info("d", sequence_type(matrix_type())) +
              value_info("e", map_type)) +
            unknown_fields());
}

TEST_CASE("an entry keeps all that is not its type") {
  const std::string notes = sized(3, "doc") + sized(4, sized(1, "key")) + unknown_fields();
  const auto denoted = [](int dtype, const std::string& dims) {
    return sized(1, number(1, dtype) + sized(2, dims + unknown_fields()) + unknown_fields()) + sized(6, "IMAGE");
  };
  const std::string before = model(input("x", denoted(7, dim(9, sized(3, "BATCH")) + dim("old")), notes));
  CHECK(annotated(before, {{"x", matrix}}) ==
        model(input("x", denoted(1, dim("n", sized(3, "BATCH")) + dim(4)), notes)));
  CHECK(annotated(before, {{"x", scalar}}) == model(input("x", denoted(7, ""), notes)));
  CHECK(annotated(before, {{"x", no_dtype}}) ==
        model(input("x", denoted(7, dim("n", sized(3, "BATCH")) + dim(4)), notes)));
  CHECK(annotated(before, {{"x", sequence}}) ==
        model(input("x", sequence_type(matrix_type()) + sized(6, "IMAGE"), notes)));
}

TEST_CASE("one extra field stays, wherever in an entry it is") {
  enum Place { in_dim, in_shape, in_tensor, in_type, in_entry, nowhere };
  for (const Place place : {in_dim, in_shape, in_tensor, in_type, in_entry, nowhere}) {
    CAPTURE(place);
    const auto extra = [&](Place here) { return here == place ? number(15, 0) : ""; };
    const auto declaring = [&](int dtype, std::string_view rows, int64_t columns) {
      const std::string shape = dim(rows) + dim(columns, extra(in_dim)) + extra(in_shape);
      const std::string type = sized(1, number(1, dtype) + sized(2, shape) + extra(in_tensor)) + extra(in_type);
      return model(node("Op", {"x"}, {"a", "y"}) + input("x", type, extra(in_entry)) +
                   output("y", type, extra(in_entry)) + value_info("a", type, extra(in_entry)));
    };
    const TypeOfName all{{"x", matrix}, {"a", matrix}, {"y", matrix}};
    CHECK(annotated(declaring(1, "m", 4), all) == declaring(1, "n", 4));
    CHECK(annotated(declaring(7, std::string(200, 'm'), 300), all) == declaring(1, "n", 4));
  }
}

TEST_CASE("an entry keeps the order of its fields, and a padded length") {
  const auto type_first = [](const std::string& type) { return model(sized(11, sized(2, type) + sized(1, "x"))); };
  const auto padded = [](const std::string& type) {
    return model(sized(11, std::string("\x0a\x81\x00x", 4) + sized(2, type)));
  };
  CHECK(annotated(type_first(tensor_type(7)), {{"x", matrix}}) == type_first(matrix_type()));
  CHECK(annotated(padded(tensor_type(7)), {{"x", matrix}}) == padded(matrix_type()));
}

TEST_CASE("a type in several parts is replaced whole") {
  CHECK(annotated(model(input("x", tensor_type(7, dim(1)), sized(2, tensor_type(7, dim(2))))), {{"x", matrix}}) ==
        model(input("x", matrix_type())));
}

TEST_CASE("erasing drops stale types, and an output keeps its element type") {
  const std::string op = node("Op", {}, {"a", "b", "y", "z"});
  const std::string opaque = sized(7, sized(2, "handle"));
  const auto erase = Annotations::erase;
  CHECK(annotated(model(op + value_info("a", matrix_type()) + value_info("b", matrix_type(), sized(3, "doc")) +
                        value_info("gone", matrix_type()) + output("y", matrix_type()) +
                        output("z", sequence_type(matrix_type())) + input("x", opaque)),
                  {{"a", erase}, {"b", erase}, {"x", erase}, {"y", erase}, {"z", erase}}) ==
        model(op + value_info("b", "", sized(3, "doc")) + value_info("gone", matrix_type()) +
              output("y", tensor_type(1)) + output("z", sequence_type(tensor_type(1))) + input("x", opaque)));
}

TEST_CASE("a type without its element type replaces only another such") {
  const std::string op = node("Op", {}, {"a", "b", "y"});
  const auto untyped = [](const std::string& dims) { return sized(1, sized(2, dims)); };
  CHECK(annotated(model(op + value_info("b", matrix_type()) + output("y") + input("x", untyped(dim(1)))),
                  {{"a", no_dtype}, {"b", no_dtype}, {"x", no_dtype}, {"y", no_dtype}}) ==
        model(op + output("y") + input("x", untyped(dim("n") + dim(4)))));
}

TEST_CASE("the main graph's outputs can have types of their own") {
  const uint32_t by_position[] = {scalar, Annotations::keep};
  CHECK(annotated(model(input("x") + output("x") + output("x", tensor_type(3))), {{"x", matrix}}, by_position) ==
        model(input("x", matrix_type()) + output("x", tensor_type(7, "")) + output("x", tensor_type(3))));
}

TEST_CASE("metadata is replaced, removed and added, on either side of the graph") {
  const auto entry = [](std::string_view key, std::string_view value) {
    return sized(14, sized(1, std::string(key)) + sized(2, std::string(value)));
  };
  const std::string graph = model(input("x"));
  const detail::MetadataChange changes[] = {{"same", "1"}, {"changed", "2"}, {"gone", ""}, {"new", "3"}};
  const std::string before = entry("gone", "0") + entry("same", "1") + graph + entry("changed", "0") +
                             entry("other", "0") + entry("same", "1");
  std::string out;
  detail::Arena scratch;
  CHECK(detail::encode(loaded(before).data(), {{}, {}, {}, changes}, scratch, sink_into(out)).ok());
  CHECK(out == entry("same", "1") + graph + entry("other", "0") + entry("changed", "2") + entry("new", "3"));
}

TEST_CASE("subgraphs are annotated, in any layout, and functions are not") {
  const auto make = [](const std::string& type) {
    const auto added = [&](std::string_view name) { return type.empty() ? "" : value_info(name, type); };
    const std::string branch = node("A", {"x"}, {"t"}) + output("x", type) + added("t");
    const std::string split = attribute("split", sized(6, input("i", type)) + unknown_fields() + sized(6, branch));
    const std::string several = attribute("list", sized(11, branch) + sized(11, "") + sized(11, branch));
    const std::string owner = node("Op", {}, {"u"}, split + attribute("n", number(3, 1)) + several + sized(6, "doc"));
    const std::string body = sized(1, "f") + sized(7, sized(2, "t") + subgraph("g", node("A", {}, {"u"})));
    return model(owner + input("x", type) + node("If", {}, {"y"}, subgraph("g", owner + added("u")))) +
           sized(25, body) + sized(7, output("y", type) + added("u"));
  };
  CHECK(annotated(make(""), {{"x", matrix}, {"i", matrix}, {"t", matrix}, {"u", matrix}, {"y", matrix}}) ==
        make(matrix_type()));
}

TEST_CASE("lengths are mended at each width, and through the deepest nesting") {
  for (const size_t size : {100U, 105U, 110U, 120U, 16'360U, 16'370U, 100'000U}) {
    const std::string name(size, 'v');
    const std::string bare = model(node("Op", {}, {name}));
    const std::string typed = model(node("Op", {}, {name}) + value_info(name, matrix_type()));
    CHECK(annotated(bare, {{name, matrix}}) == typed);
    CHECK(annotated(typed, {{name, Annotations::erase}}) == bare);

    const DimRecord long_dim{-1, name};
    std::string out;
    CHECK(encode_all_as(loaded(model(input("x"))), {TypeKind::tensor, true, DataType::float32, {&long_dim, 1}},
                        sink_into(out))
              .ok());
    CHECK(out == model(input("x", tensor_type(1, dim(name)))));
  }
  const Model deep = loaded(annotated(nested_model(100), {{"y", matrix}}));
  CHECK(deep.value(deep.value_count() - 1).declared_type().dim(0).name == "n");
}

TEST_CASE("what is past the limits is left unsaid, so that the result loads") {
  LoadOptions options;
  options.limits.rank = 1;
  options.limits.type_nesting = 1;
  const Model source = loaded(model(input("x")), options);
  std::string out;
  CHECK(encode_all_as(source, float_n_by_4, sink_into(out)).ok());
  CHECK(out == model(input("x", tensor_type(1))));
  out.clear();
  CHECK(encode_all_as(source, sample_types[map_of_optionals], sink_into(out)).ok());
  CHECK(out == model(input("x")));
}

TEST_CASE("weights go to the sink from where they lie, and a refusal ends the writing") {
  const Model source = loaded(model(initializer("w", sized(9, std::string(1 << 20, 'w'))) + input("x")));
  struct Calls {
    std::vector<std::string_view> pieces;
    size_t accepted;
  } calls{{}, SIZE_MAX};
  const Sink sink{[](void* user, const void* bytes, size_t size) {
                    auto& seen = *static_cast<Calls*>(user);
                    seen.pieces.emplace_back(static_cast<const char*>(bytes), size);
                    return seen.pieces.size() <= seen.accepted;
                  },
                  &calls};
  CHECK(encode_all_as(source, float_n_by_4, sink).ok());
  REQUIRE(calls.pieces.size() == 3);
  CHECK(calls.pieces[1].size() > 1U << 20);
  CHECK(calls.pieces[1].data() - source.bytes().data() == static_cast<ptrdiff_t>(preamble().size() + 4));
  for (size_t accepted = 0; accepted < 3; ++accepted) {
    calls = {{}, accepted};
    CHECK(encode_all_as(source, float_n_by_4, sink).code() == Code::io);
    CHECK(calls.pieces.size() == accepted + 1);
  }
  CHECK(encode_all_as(source, float_n_by_4, {}).code() == Code::invalid_argument);
}

TEST_SUITE_END();
