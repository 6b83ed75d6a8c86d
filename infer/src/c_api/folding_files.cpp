// Apart, so that using files does not link folding, nor folding the system calls.
#include "c_api/files.hpp"
#include "c_api/folding.hpp"

namespace symshape::detail::c_api {

extern "C" SYMSHAPE_API symshape_status symshape_folding_save(const symshape_folding* folding, const char* path,
                                                              symshape_error* error) {
  if (!folding || !path) return tell_null_argument(error);
  return tell(save_to_file(folding->source, folding->folding, path), error);
}

}  // namespace symshape::detail::c_api
