#pragma once

#include "c_api/bridge.hpp"
#include "symshape/file.hpp"

namespace symshape::detail::c_api {

/// `result` is an Inference or a Folding of the model.
Status save_to_file(const ModelData& model, const auto& result, const char* path) {
  Result<OutputFile> file = OutputFile::create_for(borrow(model).owner, path);
  if (!file) return file.status();
  const Status written = result.write(file->sink());
  // After a failed write the file knows the system's reason.
  return written.ok() || !file->status().ok() ? file->commit() : written;
}

}  // namespace symshape::detail::c_api
