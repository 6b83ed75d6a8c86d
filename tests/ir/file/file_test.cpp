#include "ir/file/files.hpp"

using namespace symshape;
using namespace symshape::test;
using namespace symshape::test::wire;

TEST_SUITE_BEGIN("files");

TEST_CASE_FIXTURE(InFreshFolder, "a model is opened, and a failure names the file and the cause") {
  put_file("m.onnx", relu_model());
  const Result<Model> opened = open_model("m.onnx");
  fs::remove("m.onnx");
  REQUIRE(opened.ok());
  CHECK(opened->node(0).op_type() == "Relu");

  put_file("zero.onnx", "");
  check_failure(open_model("zero.onnx").status(), Code::invalid_model,
                "zero.onnx: not an ONNX model: the file is empty");
  check_failure(open_model("none.onnx").status(), Code::io, "none.onnx: cannot open: No such file");
  check_failure(open_model(".").status(), Code::io, "is a folder");
  check_failure(open_model(nullptr).status(), Code::invalid_argument, "path");
  check_failure(read_file("zero.onnx/x").status(), Code::io, "zero.onnx/x: cannot open");
  put_file("long.txt", std::string(100'000, 'x'));
  CHECK(contents_of("long.txt") == std::string(100'000, 'x'));
  check_failure(read_file("long.txt", {{}, 50'000}).status(), Code::out_of_memory, "long.txt: out of memory");
}

TEST_CASE_FIXTURE(InFreshFolder, "text goes to the reader that the caller gives") {
  OpenOptions options;
  options.text_reader = {[](std::string_view text) { return text.starts_with("text"); },
                         [](std::string_view text, const Memory& memory) -> Result<Bytes> {
                           if (text != "text") return Status(Code::invalid_model, {"line 1"});
                           return Bytes::copy(relu_model(), memory);
                         }};
  put_file("good", "text");
  put_file("bad", "texts");
  put_file("binary", relu_model());
  CHECK(open_model("good", options)->node_count() == 1);
  CHECK(open_model("binary", options)->node_count() == 1);
  check_failure(open_model("bad", options).status(), Code::invalid_model, "bad: line 1");
  check_failure(open_model("good").status(), Code::invalid_model, "text readers");
}

TEST_CASE_FIXTURE(InFreshFolder, "external data that a copy would not find is named") {
  put_file("model/data", data_file());
  put_file("copied/data", data_file());
  put_file("other/data", "something else");
  const Model source = open_with_data_in("data");
  CHECK(stranded_external_data(source, "out.onnx") == "data");
  CHECK(stranded_external_data(source, "other/out.onnx") == "data");
  CHECK(stranded_external_data(source, "model/out.onnx").empty());
  CHECK(stranded_external_data(source, "copied/out.onnx").empty());
  CHECK(stranded_external_data(source, "-").empty());
  fs::remove("model/data");
  CHECK(stranded_external_data(source, "out.onnx").empty());
}

TEST_CASE_FIXTURE(InFreshFolder, "external data is not written over, wherever its tensor lies") {
  put_file("data", data_file());
  const std::string tensor = sized(13, sized(1, "location") + sized(2, "data")) + number(14, 1);
  const std::string weights = initializer("w", tensor);
  const auto with_attribute = [](const std::string& fields) { return node("Op", {}, {}, attribute("a", fields)); };
  for (const std::string& bytes : {
           model(weights + initializer("w", "")),
           model(initializer("", tensor)),
           model(sized(15, sized(1, sized(8, "s")) + sized(2, tensor))),
           model(with_attribute(sized(5, tensor))),
           model(with_attribute(sized(10, "") + sized(10, tensor))),
           model(with_attribute(sized(22, sized(1, tensor)))),
           model(with_attribute(sized(23, sized(1, tensor)))),
           model(with_attribute(sized(6, with_attribute(sized(11, weights))))),
           model("") + sized(25, sized(1, "F") + sized(7, attribute("a", sized(5, tensor)))),
           model("") + sized(25, sized(11, sized(5, tensor))),
           model("") + sized(20, sized(1, weights)),
           model("") + sized(20, sized(2, weights)),
       }) {
    check_failure(OutputFile::create_for(loaded(bytes), "data").status(), Code::invalid_argument, "data 'data'");
  }
}

TEST_CASE_FIXTURE(InFreshFolder, "an open model can be written over") {
  put_file("m.onnx", relu_model());
  {
    const Result<Model> source = open_model("m.onnx");
    Result<OutputFile> file = OutputFile::create_for(*source, "m.onnx");
    REQUIRE(file.ok());
    CHECK(encode_all_as(*source, float_n_by_4, file->sink()).ok());
    CHECK(contents_of("m.onnx") == relu_model());
    CHECK(file->commit().ok());
    CHECK(source->bytes() == relu_model());
    CHECK(open_model("m.onnx")->find_value("y").declared_type().rank() == 2U);
  }
  CHECK(file_count() == 1);
}

TEST_CASE_FIXTURE(InFreshFolder, "paths are UTF-8, and bytes are written as they are") {
  const char* path = "gr\xC3\xB6\xC3\x9F\xE6\xA8\xA1\xF0\x9F\x98\x80";
  CHECK(write_text(path, "a\nb\r\n\x1A.").ok());
  CHECK(fs::file_size(u"gr\u00F6\u00DF\u6A21\U0001F600") == 7);
  CHECK(contents_of(path) == "a\nb\r\n\x1A.");
}

TEST_CASE_FIXTURE(InFreshFolder, "bytes in memory count towards the limit of their model") {
  put_file("text", "text");
  OpenOptions options;
  options.text_reader = {[](std::string_view) { return true; },
                         [](std::string_view, const Memory& memory) {
                           return Bytes::copy(relu_model() + sized(6, std::string(100'000, ' ')), memory);
                         }};
  options.memory.limit = 101'000;
  CHECK(open_model("text", options).status().code() == Code::out_of_memory);
  options.memory.limit = 200'000;
  CHECK(open_model("text", options).ok());
}

TEST_CASE_FIXTURE(InFreshFolder, "a model over 4 GB is read and written" * doctest::skip(sizeof(size_t) < 8)) {
  constexpr uint64_t weights = 5'000'000'000;
  const std::string tensor = sized(8, "w") + number(1, weights) + number(2, 2) + header(9, weights);
  const std::string before = header(5, tensor.size() + weights) + tensor;
  const auto start = [&](const std::string& after) {
    return preamble() + header(7, before.size() + weights + after.size()) + before;
  };
  const std::string rest = node("Relu", {"w"}, {"y"});
  put_file("large.onnx", start(rest));
  fs::resize_file("large.onnx", start(rest).size() + weights);
  std::ofstream("large.onnx", std::ios::binary | std::ios::app) << rest;

  const Result<Model> source = open_model("large.onnx");
  REQUIRE(source.ok());
  CHECK(source->node(0).inputs()[0].initializer().raw_data().size() == weights);

  // Keeps the ends of each piece, so that the hole is not read.
  struct Ends {
    std::string first, last;
    uint64_t size = 0;
  } ends;
  const auto keep_ends = [](void* user, const void* bytes, size_t size) {
    auto& seen = *static_cast<Ends*>(user);
    const std::string_view piece(static_cast<const char*>(bytes), size);
    seen.first += piece.substr(0, 100);
    seen.last += piece.substr(size - std::min<size_t>(size, 100));
    seen.size += size;
    return true;
  };
  CHECK(encode_all_as(*source, float_n_by_4, {keep_ends, &ends}).ok());
  const std::string annotated = rest + value_info("y", tensor_type(1, dim("n") + dim(4)));
  CHECK(ends.size == start(annotated).size() + weights + annotated.size());
  CHECK(ends.first.starts_with(start(annotated)));
  CHECK(ends.last.ends_with(annotated));
}

TEST_SUITE_END();
