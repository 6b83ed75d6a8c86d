// Reads and writes files, on POSIX systems and on Windows, where paths are UTF-8. A build can leave this part out.
// The path "-" is standard input or output.
#pragma once

#include <cstddef>
#include <span>
#include <string_view>

#include "symshape/bytes.hpp"
#include "symshape/export.h"
#include "symshape/model.hpp"
#include "symshape/sink.hpp"
#include "symshape/status.hpp"

namespace symshape {

/// Turns a model in a text format into bytes. For the library's own readers it is `{is_text_model, read_text_model}`,
/// from <symshape/text_format.hpp>. A program that does not name them does not link them.
struct TextReader {
  bool (*recognises)(std::string_view contents) = nullptr;
  Result<Bytes> (*read)(std::string_view contents, const Memory& memory) = nullptr;
};

/// For open_model().
struct OpenOptions {
  Memory memory;
  LoadLimits limits;
  /// Folders besides the model's own into which a link to external data may lead, such as a model hub's cache.
  /// For a model that comes from a pipe, the first one stands for its own.
  std::span<const char* const> data_folders;
  TextReader text_reader;  ///< Without it, only binary models are read.
};

/// Maps a file and loads the model in it; a pipe is read into memory. The file may be replaced or removed while the
/// model lives, but not changed in place, and the model keeps it open. External data is read on demand, and only from
/// regular files in the model's folder or in `data_folders`. Every message starts with the path.
SYMSHAPE_API Result<Model> open_model(const char* path, const OpenOptions& options = {});

/// A whole file, in memory.
SYMSHAPE_API Result<Bytes> read_file(const char* path, const Memory& memory = {});

/// The location of some external data that is found from the opened model's folder, but would not be found by a copy of
/// the model at `path`. Empty if there is none.
SYMSHAPE_API std::string_view stranded_external_data(const Model& model, const char* path);

/// A file that appears whole or not at all: it is written without a name, or else under a temporary one, and commit()
/// puts it in place. It keeps the owner, group, mode and ACL of the file that it replaces, which may be an open
/// model's; where it cannot, it is open to fewer. A symbolic link keeps leading to it. Standard output, devices and
/// pipes are written directly.
class SYMSHAPE_API OutputFile {
 public:
  /// Fails with Code::io and the reason.
  static Result<OutputFile> create(const char* path, const Memory& memory = {});
  /// For what is made from a model, which must outlive it and gives it memory. It also fails, with
  /// Code::invalid_argument, if the path leads to the model's external data. And commit() fails with Code::io if the
  /// model's file was changed in place after open_model().
  static Result<OutputFile> create_for(const Model& source, const char* path);

  OutputFile(OutputFile&& other) noexcept;
  OutputFile& operator=(OutputFile&& other) noexcept;
  /// Without a commit(), it removes what was written.
  ~OutputFile();

  /// Writes to this file, unbuffered, until commit(). It stays valid if the file is moved.
  Sink sink();
  /// The first failure so far, with the path and the system's reason.
  Status status() const;
  /// Puts the file on the disk and in its place. After a failure, in writing too, what was at the path is untouched.
  Status commit();
  /// For a signal handler that ends the program, and safe in one: removes the temporary name, if there is one.
  void remove_temporary() const;

 private:
  struct State;
  explicit OutputFile(State* state) : state_(state) {}

  State* state_;
};

}  // namespace symshape
