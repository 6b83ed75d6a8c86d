#include "output.hpp"

#include "spoilage.hpp"
#include "system.hpp"
#include "wording.hpp"

namespace symshape::command {

void write_output(const Arguments& arguments, const Model& source, const std::function<Status(const Sink&)>& write) {
  for (const char* rules : arguments.rule_files) {
    if (!is_same_file(arguments.output, rules)) continue;
    throw Failure{Code::invalid_argument,
                  concat({arguments.output, ": cannot write: it is the rules file '", rules, "'"})};
  }
  GuardedOutput file(source, arguments.output);
  const Status written = write(file->sink());
  throw_if_failed(file->status());
  throw_if_failed(written);
  throw_if_spoiled();
  throw_if_failed(file->commit());
}

}  // namespace symshape::command
