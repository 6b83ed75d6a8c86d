#include "output.hpp"

#include "spoilage.hpp"
#include "symshape/file.hpp"
#include "system.hpp"
#include "wording.hpp"

namespace symshape::command {

void write_output(Console& console, const Model& source, const std::function<Status(const Sink&)>& write) {
  const Arguments& arguments = console.arguments;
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
  if (arguments.writes_model_to_stdout()) return;
  if (const std::string_view data = stranded_external_data(source, arguments.output); !data.empty()) {
    console.warn(concat({arguments.output, " refers to the external data '", data,
                         "', which is not in its folder; copy that there, or write beside the model"}));
  }
}

}  // namespace symshape::command
