// Paths, devices and sharing, as Windows has them.
#ifdef _WIN32
#include "file/system.hpp"
#include "ir/file/files.hpp"

using namespace symshape;
using namespace symshape::test;
using namespace symshape::test::wire;

TEST_SUITE_BEGIN("files");

TEST_CASE("a path's folder and root are found in each spelling") {
  CHECK(detail::folder_of(R"(a/b\c)") == R"(a/b\)");
  CHECK(detail::folder_of("C:m.onnx") == "C:");
  CHECK(detail::folder_of("m.onnx") == "./");
  for (const char* path : {"C:/a", "c:a", "/a", R"(\a)"}) {
    CHECK((detail::is_rooted(path) && !detail::may_name_other_machine(path)));
  }
  CHECK(!detail::is_rooted(R"(a\b)"));
  for (const char* path : {R"(\\a\b)", "//a/b", R"(/\a/b)", R"(\??\UNC\a\b)", R"(??\UNC\a\b)"}) {
    CHECK(detail::may_name_other_machine(path));
  }
}

TEST_CASE_FIXTURE(InFreshFolder, "external data is read only from regular files") {
  put_file("model/sub/data", data_file());
  put_file("model/short", "abcdefghij");
  for (const char* location : {"sub/data", R"(SUB\Data)"}) CHECK(external_element(open_with_data_in(location)) == "42");
  CHECK(external_element(open_with_data_in("absent")).ends_with("is missing"));
  CHECK(external_element(open_with_data_in("short")).ends_with("is too short"));
  CHECK(external_element(open_with_data_in("sub")).ends_with("is not a regular file"));
  CHECK(external_element(open_with_data_in("NUL")) == "NUL: cannot open external data: No such device");

  open_with_data_in("sub/data");
  const std::string whole = fs::absolute("model").make_preferred().string() + R"(\m.onnx)";
  for (const std::string& path : {std::string(R"(model\m.onnx)"), whole, R"(\\?\)" + whole}) {
    CHECK(external_element(*open_model(path.c_str())) == "42");
  }
  fs::current_path("model");
  CHECK(external_element(*open_model((whole.substr(0, 2) + "m.onnx").c_str())) == "42");
}

TEST_CASE_FIXTURE(InFreshFolder, "external data is not written over, by any spelling") {
  put_file("model/sub/data", data_file());
  fs::create_hard_link("model/sub/data", "hard");
  const auto check_spared = [](const Model& source, const char* path) {
    check_failure(OutputFile::create_for(source, path).status(), Code::invalid_argument, "the model's external data");
  };
  for (const char* path : {"model/sub/data", R"(MODEL\Sub\DATA)", "model/sub/data. ", "hard"}) {
    check_spared(open_with_data_in(R"(Sub\data)"), path);
  }
  check_spared(loaded(contents_of("model/m.onnx")), "model/sub/data");
  check_spared(open_with_data_in(fs::absolute("hard").string()), "model/sub/data");
}

TEST_CASE_FIXTURE(InFreshFolder, "an open model cannot be changed in place") {
  put_file("m.onnx", relu_model());
  {
    const Result<Model> source = open_model("m.onnx");
    CHECK(!std::ofstream("m.onnx", std::ios::app).is_open());
  }
  const std::ofstream writer("m.onnx", std::ios::app);
  check_failure(open_model("m.onnx").status(), Code::io, "m.onnx: cannot open: another program is using it");
}

TEST_CASE_FIXTURE(InFreshFolder, "a write that fails or is given up leaves the earlier file and nothing else") {
  put_file("out", "earlier");
  {
    const Result<OutputFile> first = OutputFile::create("out");
    const Result<OutputFile> second = OutputFile::create("out");
    CHECK((first.ok() && second.ok()));
    const std::ifstream reader("out");
    check_failure(write_text("out", "text"), Code::io, "out: cannot replace: another program is using it");
  }
  fs::permissions("out", fs::perms::owner_read);
  check_failure(write_text("out", "text"), Code::io, "out: cannot write: Permission denied");
  fs::permissions("out", fs::perms::all);
  check_failure(write_text("absent/out", "text"), Code::io, "absent/out: cannot write: No such file");
  check_failure(write_text(".", "text"), Code::io, "Is a directory");
  check_failure(write_text("\xFF", "text"), Code::io, "the path is not UTF-8");
  CHECK(write_text("NUL", "text").ok());
  CHECK(contents_of("out") == "earlier");
  CHECK(file_count() == 1);
}

TEST_CASE_FIXTURE(InFreshFolder, "a path may be longer than MAX_PATH") {
  const std::string name(250, 'n');
  CHECK(write_text(name.c_str(), "text").ok());
  CHECK(contents_of(name.c_str()) == "text");
  detail::remove_file(name.c_str());
  CHECK(file_count() == 0);
}

TEST_SUITE_END();
#endif
