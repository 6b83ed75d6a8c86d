#include "output.hpp"

#include "spoilage.hpp"
#include "symshape/detail/same_file.hpp"
#include "symshape/file.hpp"
#include "system.hpp"
#include "wording.hpp"

namespace symshape::command {

namespace {

using detail::is_same_file;

void write_guarded(const Arguments& arguments, const Model& source, const Writing& write) {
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
  throw_if_failed(file.commit());
}

}  // namespace

void write_document(Console& console, const Model& source, const Writing& write) {
  const Arguments& arguments = console.arguments;
  if (is_same_file(arguments.output, arguments.operands[0]))
    throw Failure{Code::invalid_argument, concat({arguments.output, ": cannot write: it is the model"})};
  write_guarded(arguments, source, write);
}

void write_output(Console& console, const Model& source, const Writing& write) {
  const Arguments& arguments = console.arguments;
  write_guarded(arguments, source, write);
  if (arguments.writes_model_to_stdout()) return;
  if (const std::string_view data = stranded_external_data(source, arguments.output); !data.empty()) {
    console.warn(concat({arguments.output, " refers to the external data '", data,
                         "', which is not in its folder; copy that there, or write beside the model"}));
  }
}

}  // namespace symshape::command
