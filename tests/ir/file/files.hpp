// What the tests of files share.
#pragma once

#include <filesystem>
#include <fstream>
#include <random>

#include "ir/encoding.hpp"
#include "ir/wire.hpp"
#include "symshape/file.hpp"

namespace symshape::test {

namespace fs = std::filesystem;

/// An empty folder that is the working one while it lives.
class InFreshFolder {
 public:
  InFreshFolder() {
    REQUIRE(fs::create_directory(path_));
    fs::current_path(path_);
  }
  ~InFreshFolder() {
    fs::current_path(earlier_);
    fs::remove_all(path_);
  }

  static ptrdiff_t file_count() { return std::distance(fs::directory_iterator("."), {}); }

 private:
  fs::path earlier_ = fs::current_path();
  fs::path path_ = fs::temp_directory_path() / ("symshape-" + std::to_string(std::random_device()()));
};

inline void put_file(const fs::path& path, const std::string& bytes) {
  if (path.has_parent_path()) fs::create_directories(path.parent_path());
  std::ofstream(path, std::ios::binary) << bytes;
}

inline std::string contents_of(const char* path) {
  const Result<Bytes> bytes = read_file(path);
  return std::string(bytes ? bytes->view() : bytes.status().message());
}

inline Status write_text(const char* path, std::string_view text) {
  Result<OutputFile> file = OutputFile::create(path);
  if (!file) return file.status();
  const Sink sink = file->sink();
  sink.write(sink.user, text.data(), text.size());
  return file->commit();
}

inline std::string relu_model() { return wire::model(wire::node("Relu", {"x"}, {"y"}) + wire::input("x")); }

/// Its one int64 is at offset 3 of that file.
inline Model open_with_data_in(std::string_view location, const OpenOptions& options = {}) {
  ModelBuilder builder;
  builder.opset("", 17).graph().initializer("t", DataType::int64, {1}).external(location, 3, 8);
  put_file("model/m.onnx", std::string(builder.finish()->view()));
  Result<Model> result = open_model("model/m.onnx", options);
  REQUIRE(result.ok());
  return *std::move(result);
}

inline std::string external_element(const Model& holder) {
  int64_t out[1];
  const Status status = holder.find_value("t").initializer().read(out);
  CHECK((status.ok() || status.code() == Code::io));
  return status.ok() ? std::to_string(out[0]) : status.message();
}

inline std::string data_file() { return "abc" + wire::little_endian({42}, 8); }

}  // namespace symshape::test
