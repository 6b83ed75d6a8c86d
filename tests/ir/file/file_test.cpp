#include "symshape/file.hpp"

#include <fcntl.h>
#include <sys/resource.h>
#include <sys/stat.h>
#include <sys/wait.h>
#include <unistd.h>
#ifdef __linux__
#include <sys/xattr.h>
#endif

#include <csignal>
#include <filesystem>
#include <fstream>

#include "ir/encoding.hpp"
#include "ir/wire.hpp"

using namespace symshape;
using namespace symshape::test;
using namespace symshape::test::wire;
namespace fs = std::filesystem;

namespace {

/// An empty folder that is the working one while it lives.
class InFreshFolder {
 public:
  InFreshFolder() {
    REQUIRE(::mkdtemp(path_.data()));
    fs::current_path(path_);
  }
  ~InFreshFolder() {
    fs::current_path(earlier_);
    fs::remove_all(path_);
  }

  static ptrdiff_t file_count() { return std::distance(fs::directory_iterator("."), {}); }

 private:
  fs::path earlier_ = fs::current_path();
  std::string path_ = fs::temp_directory_path() / "symshape-XXXXXX";
};

/// Puts a descriptor in place of a standard stream while it lives.
class Redirection {
 public:
  Redirection(int stream, int replacement) : stream_(stream), saved_(::dup(stream)) {
    ::dup2(replacement, stream);
    ::close(replacement);
  }
  ~Redirection() {
    ::dup2(saved_, stream_);
    ::close(saved_);
  }

 private:
  int stream_;
  int saved_;
};

void put_file(const fs::path& path, const std::string& bytes) {
  if (path.has_parent_path()) fs::create_directories(path.parent_path());
  std::ofstream(path, std::ios::binary) << bytes;
}

std::string contents_of(const char* path) {
  const Result<Bytes> bytes = read_file(path);
  return std::string(bytes ? bytes->view() : bytes.status().message());
}

Status write_text(const char* path, std::string_view text) {
  Result<OutputFile> file = OutputFile::create(path);
  if (!file) return file.status();
  const Sink sink = file->sink();
  sink.write(sink.user, text.data(), text.size());
  return file->commit();
}

std::string relu_model() { return model(node("Relu", {"x"}, {"y"}) + input("x")); }

/// Its one int64 is at offset 3 of that file.
Model open_with_data_in(std::string_view location, const OpenOptions& options = {}) {
  ModelBuilder builder;
  builder.opset("", 17).graph().initializer("t", DataType::int64, {1}).external(location, 3, 8);
  put_file("model/m.onnx", std::string(builder.finish()->view()));
  Result<Model> result = open_model("model/m.onnx", options);
  REQUIRE(result.ok());
  return *std::move(result);
}

std::string external_element(const Model& holder) {
  int64_t out[1];
  const Status status = holder.find_value("t").initializer().read(out);
  CHECK((status.ok() || status.code() == Code::io));
  return status.ok() ? std::to_string(out[0]) : status.message();
}

std::string data_file() { return "abc" + little_endian({42}, 8); }

}  // namespace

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
  check_failure(open_model("m.onnx").status(), Code::io, "m.onnx: cannot open: No such file");
  check_failure(open_model(".").status(), Code::io, "is a folder");
  check_failure(open_model(nullptr).status(), Code::invalid_argument, "path");
  check_failure(read_file("zero.onnx/x").status(), Code::io, "zero.onnx/x: cannot open");
  put_file("long.txt", std::string(100'000, 'x'));
  CHECK(contents_of("long.txt") == std::string(100'000, 'x'));
  check_failure(read_file("long.txt", {{}, 50'000}).status(), Code::out_of_memory, "long.txt: out of memory");
}

TEST_CASE("a model is read from a pipe on standard input") {
  int ends[2];
  REQUIRE(::pipe(ends) == 0);
  const std::string bytes = relu_model();
  REQUIRE(::write(ends[1], bytes.data(), bytes.size()) == std::ssize(bytes));
  ::close(ends[1]);
  const Redirection input(STDIN_FILENO, ends[0]);
  const Result<Model> opened = open_model("-");
  REQUIRE(opened.ok());
  CHECK(opened->bytes() == bytes);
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

TEST_CASE_FIXTURE(InFreshFolder, "external data is read only from regular files in the allowed folders") {
  put_file("model/sub/data", data_file());
  put_file("model-cache/blob", data_file());
  put_file("model/short", "abcdefghij");
  put_file("model/pointer", "version https://git-lfs.github.com/spec/v1\n");
  fs::create_symlink("sub/data", "model/near");
  fs::create_symlink("../model-cache/blob", "model/far");
  fs::create_symlink("../model-cache", "model/far-folder");
  REQUIRE(::mkfifo("model/pipe", 0600) == 0);

  const auto check_unknown = [](std::string_view location, const std::string& reason) {
    CHECK(external_element(open_with_data_in(location)) ==
          "the external data file '" + std::string(location) + "' " + reason);
  };
  CHECK(external_element(open_with_data_in("near")) == "42");
  fs::create_hard_link("model-cache/blob", "model/hard");
  CHECK(external_element(open_with_data_in("hard")) == "42");
  check_unknown("far", "is behind a link that leads outside the model's folder");
  check_unknown("far-folder/blob", "is behind a link that leads outside the model's folder");
  check_unknown("absent", "is missing");
  check_unknown("short", "is too short");
  check_unknown("pointer", "is a Git LFS pointer");
  check_unknown("pipe", "is not a regular file");
  check_unknown("sub", "is not a regular file");

  const char* further[] = {"model-cache"};
  OpenOptions options;
  options.data_folders = further;
  const Model linked = open_with_data_in("far", options);
  fs::current_path("model/sub");
  CHECK(external_element(linked) == "42");
  check_failure(open_model("../m.onnx", options).status(), Code::io, "model-cache: cannot use as a data folder");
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

TEST_CASE_FIXTURE(InFreshFolder, "an open model can be written over, through a link, and keeps its permissions") {
  put_file("real/m.onnx", relu_model());
  fs::permissions("real/m.onnx", static_cast<fs::perms>(0640));
  fs::create_symlink("m.onnx", "real/near");
  fs::create_symlink("real/near", "link");
  const Result<Model> source = open_model("link");
  Result<OutputFile> file = OutputFile::create("link");
  REQUIRE(file.ok());
  CHECK(encode_all_as(*source, float_n_by_4, file->sink()).ok());
  CHECK(contents_of("link") == relu_model());
  CHECK(file->commit().ok());

  CHECK(source->bytes() == relu_model());
  CHECK(open_model("real/m.onnx")->find_value("y").declared_type().rank() == 2U);
  CHECK(fs::is_symlink("link"));
  CHECK(fs::status("real/m.onnx").permissions() == static_cast<fs::perms>(0640));
}

TEST_CASE_FIXTURE(InFreshFolder, "a new file follows the umask, and a link to nothing gets its file") {
  fs::create_symlink("new", "link");
  const mode_t earlier = ::umask(027);
  CHECK(write_text("link", "text").ok());
  ::umask(earlier);
  CHECK(contents_of("new") == "text");
  CHECK(fs::status("new").permissions() == static_cast<fs::perms>(0640));
  CHECK(file_count() == 2);
}

TEST_CASE_FIXTURE(InFreshFolder, "a write that fails or is given up leaves the earlier file and nothing else") {
  put_file("out", "earlier");
  {
    const Result<OutputFile> first = OutputFile::create("out");
    const Result<OutputFile> second = OutputFile::create("out");
    CHECK((first.ok() && second.ok()));
  }

  rlimit earlier{};
  REQUIRE(::getrlimit(RLIMIT_FSIZE, &earlier) == 0);
  const rlimit small{100, earlier.rlim_max};
  const auto handler = std::signal(SIGXFSZ, SIG_IGN);
  ::setrlimit(RLIMIT_FSIZE, &small);
  const Status status = write_text("out", std::string(1000, 'x'));
  ::setrlimit(RLIMIT_FSIZE, &earlier);
  std::signal(SIGXFSZ, handler);

  check_failure(status, Code::io, "out: cannot write: File too large");
  check_failure(write_text("absent/out", "text"), Code::io, "absent/out: cannot write: No such file");
  check_failure(write_text(".", "text"), Code::io, "Is a directory");
  check_failure(OutputFile::create("out", {{}, 100}).status(), Code::out_of_memory, "memory");
  CHECK(contents_of("out") == "earlier");
  CHECK(file_count() == 1);
}

TEST_CASE_FIXTURE(InFreshFolder, "external data is not written over, by any path") {
  put_file("model/sub/data", data_file());
  put_file("cache/blob", data_file());
  put_file("model/other", "");
  fs::create_symlink("../cache/blob", "model/far");
  fs::create_symlink("model/sub/data", "soft");
  fs::create_hard_link("model/sub/data", "hard");
  const auto check_spared = [](const Model& source, const char* path) {
    check_failure(OutputFile::create_for(source, path).status(), Code::invalid_argument, "the model's external data");
  };
  const Model source = open_with_data_in("sub/data");
  for (const char* path : {"model/sub/data", "./cache/../model//sub/data", "soft", "hard"}) check_spared(source, path);
  CHECK(OutputFile::create_for(source, "model/other").ok());
  CHECK(OutputFile::create_for(source, "model/m.onnx").ok());
  check_spared(loaded(contents_of("model/m.onnx")), "model/sub/data");
  check_spared(open_with_data_in("far"), "cache/blob");
  check_spared(open_with_data_in("../cache/blob"), "cache/blob");
  check_spared(open_with_data_in(fs::absolute("hard").string()), "soft");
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

TEST_CASE_FIXTURE(InFreshFolder, "nothing is saved of a model that was changed in place") {
  put_file("m.onnx", relu_model());
  fs::last_write_time("m.onnx", fs::last_write_time("m.onnx") - std::chrono::hours(1));
  const Result<Model> source = open_model("m.onnx");
  fs::rename("m.onnx", "moved.onnx");
  put_file("m.onnx", "another file");
  CHECK(OutputFile::create_for(*source, "first")->commit().ok());

  std::fstream("moved.onnx") << 'x';
  check_failure(OutputFile::create_for(*source, "second")->commit(), Code::io, "m.onnx: the file was changed");
  CHECK(file_count() == 3);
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

TEST_CASE_FIXTURE(InFreshFolder,
                  "a replacement keeps the owner and the group, or lets fewer in" * doctest::skip(::geteuid() != 0)) {
  constexpr uid_t user = 60001, other_user = 60002;
  constexpr gid_t own_group = 60003, other_group = 60004;
  fs::permissions(".", fs::perms::all);
  const auto replace = [](uid_t writer, uid_t owner, gid_t owning_group, mode_t mode) {
    put_file("out", "earlier");
    REQUIRE((::chown("out", owner, owning_group) == 0 && ::chmod("out", mode) == 0));
    const pid_t child = ::fork();
    if (child == 0) ::_exit(::setgid(own_group) == 0 && ::setuid(writer) == 0 && write_text("out", "").ok() ? 0 : 1);
    int status = 1;
    struct stat facts{};
    REQUIRE((::waitpid(child, &status, 0) == child && status == 0 && ::stat("out", &facts) == 0));
    return std::vector<unsigned>{facts.st_uid, facts.st_gid, facts.st_mode & 0777};
  };
  using Access = std::vector<unsigned>;
  CHECK(replace(0, user, other_group, 0640) == Access{user, other_group, 0640});
  CHECK(replace(user, other_user, own_group, 0660) == Access{user, own_group, 0660});
  CHECK(replace(user, user, other_group, 0640) == Access{user, own_group, 0600});
  CHECK(replace(user, user, other_group, 0664) == Access{user, own_group, 0644});
  CHECK(replace(user, user, other_group, 0604) == Access{user, own_group, 0600});
}

#ifdef __linux__
TEST_CASE_FIXTURE(InFreshFolder, "a replacement has the ACL of the earlier file, and not its folder's") {
  // The owner may read and write, one more user may read, and the group and the others may do nothing.
  const auto acl_for = [](uint64_t user) {
    const auto item = [](uint64_t tag, uint64_t rights, uint64_t id = UINT32_MAX) {
      return little_endian({tag, rights}, 2) + little_endian({id}, 4);
    };
    return little_endian({2}, 4) + item(1, 6) + item(2, 4, user) + item(4, 0) + item(0x10, 4) + item(0x20, 0);
  };
  const auto set = [](const char* path, const char* name, const std::string& acl) {
    return ::setxattr(path, name, acl.data(), acl.size(), 0) == 0;
  };
  const auto acl_of = [](const char* path) {
    char acl[256];
    const ssize_t size = ::getxattr(path, "system.posix_acl_access", acl, sizeof acl);
    return std::string(acl, size < 0 ? 0 : static_cast<size_t>(size));
  };
  put_file("listed", "");
  put_file("plain", "");
  fs::permissions("plain", static_cast<fs::perms>(0640));
  if (!set("listed", "system.posix_acl_access", acl_for(60001))) {
    MESSAGE("the temporary folder has no ACLs");
    return;
  }
  REQUIRE(set(".", "system.posix_acl_default", acl_for(60002)));
  for (const char* path : {"listed", "plain", "new"}) CHECK(write_text(path, "text").ok());
  CHECK(acl_of("listed") == acl_for(60001));
  CHECK(acl_of("plain").empty());
  CHECK(fs::status("plain").permissions() == static_cast<fs::perms>(0640));
  CHECK(acl_of("new") == acl_for(60002));
}
#endif

TEST_CASE_FIXTURE(InFreshFolder, "pipes and standard output are written directly") {
  REQUIRE(::mkfifo("pipe", 0600) == 0);
  const int reader = ::open("pipe", O_RDONLY | O_NONBLOCK);
  CHECK(write_text("pipe", "text").ok());
  char received[8] = {};
  CHECK(::read(reader, received, sizeof received) == 4);
  ::close(reader);
  CHECK(fs::is_fifo("pipe"));

  put_file("log", "one ");
  bool written = false;
  {
    const Redirection output(STDOUT_FILENO, ::open("log", O_WRONLY | O_APPEND));
    written = write_text("-", "two ").ok() && write_text("/dev/stdout", "three").ok();
  }
  CHECK(written);
  CHECK(contents_of("log") == "one two three");
}

#ifdef __linux__
TEST_CASE_FIXTURE(InFreshFolder, "weights that are written do not stay resident") {
  const auto resident_file_bytes = [] {
    size_t total = 0, resident = 0, of_files = 0;
    std::ifstream("/proc/self/statm") >> total >> resident >> of_files;
    return of_files * static_cast<size_t>(::sysconf(_SC_PAGESIZE));
  };
  constexpr size_t weight_size = size_t{48} << 20;
  const std::string bytes = model(initializer("w", sized(9, std::string(weight_size, 'w'))) + output("w"));
  std::ofstream("m.onnx", std::ios::binary) << bytes;
  const Result<Model> opened = open_model("m.onnx");
  REQUIRE(opened.ok());
  Result<OutputFile> file = OutputFile::create_for(*opened, "out.onnx");
  REQUIRE(file.ok());
  const size_t before = resident_file_bytes();
  const Sink sink = file->sink();
  CHECK(sink.write(sink.user, opened->bytes().data() + 1, bytes.size() - 1));
  CHECK(resident_file_bytes() < before + weight_size / 2);
  REQUIRE(file->commit().ok());
  CHECK((read_file("out.onnx")->view() == std::string_view(bytes).substr(1)));
  CHECK((opened->bytes() == bytes));
}
#endif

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
