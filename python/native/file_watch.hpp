// A model's file is mapped, so whoever writes to it in place, as onnx.save() does, changes the model's bytes or takes
// them away. Here that becomes an exception.
#pragma once

#include <sys/stat.h>

#include <atomic>
#include <string>
#include <string_view>

#include "symshape/status.hpp"

namespace symshape::python {

class FileWatch {
 public:
  /// Before the file is mapped. It watches nothing unless the path leads to a regular file.
  explicit FileWatch(std::string path);
  FileWatch(const FileWatch&) = delete;
  FileWatch& operator=(const FileWatch&) = delete;
  ~FileWatch() { stop(); }

  /// Whether the path has come to mean another file.
  bool was_replaced() const;
  /// Tells where the model's bytes lie. If they are not the file's, as with a text format, the watch ends.
  void narrow_to(std::string_view bytes);
  /// Code::io once the file has changed.
  Status status() const;

  /// While it lives, this thread reads zeros from a part of the file that was cut off, where it would get SIGBUS, and
  /// status() fails from then on. It begins and ends under the GIL.
  class Reading {
   public:
    explicit Reading(FileWatch& watch);
    Reading(const Reading&) = delete;
    Reading& operator=(const Reading&) = delete;
    ~Reading();

    /// For the signal's handler: whether this or an outer one has made the address readable.
    bool mend(const char* address) const;

   private:
    FileWatch& watch_;
    const Reading* outer_;
    bool is_active_;
  };

 private:
  void stop();

  std::string path_;
  int descriptor_ = -1;
  struct stat at_first_{};
  std::string_view bytes_;  // empty until it is known
  std::atomic<bool> was_cut_ = false;
};

}  // namespace symshape::python
