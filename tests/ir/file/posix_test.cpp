// Links, pipes, modes and limits, as POSIX systems have them.
#ifndef _WIN32
#include <fcntl.h>
#include <sys/resource.h>
#include <sys/stat.h>
#include <sys/wait.h>
#include <unistd.h>
#ifdef __linux__
#include <sys/xattr.h>
#endif

#include <csignal>

#include "ir/file/files.hpp"

using namespace symshape;
using namespace symshape::test;
using namespace symshape::test::wire;

namespace {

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

}  // namespace

TEST_SUITE_BEGIN("files");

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

TEST_SUITE_END();
#endif
