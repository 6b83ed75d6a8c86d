#include "c_api/planning.hpp"
#include "symshape/generate.hpp"

namespace symshape::detail::c_api {
extern "C" {

SYMSHAPE_API symshape_status symshape_generate_header(const symshape_inference* inference,
                                                      const symshape_plan_options* options, const char* prefix,
                                                      bool (*write)(void* user, const void* bytes, size_t size),
                                                      void* user, symshape_error* error) {
  if (!inference || !prefix || !write) return tell_null_argument(error);
  Arena scratch(inference->model.arena.remaining());
  const Result<PlanOptions> plan = convert_plan_options(options, scratch);
  return tell(plan ? generate_header(inference->inference, {*plan, prefix}, {write, user}) : plan.status(), error);
}

}  // extern "C"
}  // namespace symshape::detail::c_api
