#ifdef _WIN32
#ifndef NOMINMAX
#define NOMINMAX
#endif
#define WIN32_LEAN_AND_MEAN
#include <fcntl.h>
#include <io.h>
#include <windows.h>
// In a build in one piece they would reach other files.
#undef near
#undef far

#include <vector>

#include "failure.hpp"
#include "system.hpp"

namespace symshape::command {
namespace {

// Ctrl+C is handled on a thread of its own.
SRWLOCK output_lock = SRWLOCK_INIT;
const OutputFile* current_output;
UINT earlier_code_page;

/// Holds Ctrl+C back while it lives.
class InterruptDelay {
 public:
  InterruptDelay() { ::AcquireSRWLockExclusive(&output_lock); }
  InterruptDelay(const InterruptDelay&) = delete;
  InterruptDelay& operator=(const InterruptDelay&) = delete;
  ~InterruptDelay() { ::ReleaseSRWLockExclusive(&output_lock); }
};

// The next handler ends the process. The lock is kept, so that no output is begun or committed until then.
BOOL WINAPI end_by_interrupt(DWORD /*event*/) {
  ::AcquireSRWLockExclusive(&output_lock);
  if (current_output) current_output->remove_temporary();
  ::SetConsoleOutputCP(earlier_code_page);
  return FALSE;
}

std::optional<std::string> as_utf8(const wchar_t* word) {
  const int size = ::WideCharToMultiByte(CP_UTF8, WC_ERR_INVALID_CHARS, word, -1, nullptr, 0, nullptr, nullptr);
  if (size == 0) return std::nullopt;
  std::string text(static_cast<size_t>(size) - 1, '\0');
  ::WideCharToMultiByte(CP_UTF8, 0, word, -1, text.data(), size, nullptr, nullptr);
  return text;
}

int run_wide_command(std::span<wchar_t* const> wide_words) {
  std::vector<std::string> texts;
  for (const wchar_t* word : wide_words) {
    std::optional<std::string> text = as_utf8(word);
    if (!text) {
      std::fputs("error: an argument is not valid Unicode\n", stderr);
      return trouble;
    }
    texts.push_back(*std::move(text));
  }
  std::vector<char*> words;
  for (std::string& text : texts) words.push_back(text.data());

  for (std::FILE* file : {stdout, stderr}) ::_setmode(::_fileno(file), _O_BINARY);
  earlier_code_page = ::GetConsoleOutputCP();
  ::SetConsoleCtrlHandler(end_by_interrupt, TRUE);
  ::SetConsoleOutputCP(CP_UTF8);
  const int status = run_command(words);
  std::fflush(stderr);
  ::SetConsoleOutputCP(earlier_code_page);
  return status;
}

}  // namespace

bool shows_colour(std::FILE* file) {
  const HANDLE console = ::GetStdHandle(file == stderr ? STD_ERROR_HANDLE : STD_OUTPUT_HANDLE);
  DWORD mode = 0;
  return ::GetConsoleMode(console, &mode) && ::SetConsoleMode(console, mode | ENABLE_VIRTUAL_TERMINAL_PROCESSING);
}

// Nobody can write to a file that the library has open.
void watch_input(const char* /*path*/, std::string /*last_output*/, std::string /*last_error*/) {}
bool input_has_changed() { return false; }

GuardedOutput::GuardedOutput(const Model& source, const char* path) {
  const InterruptDelay delay;
  file_ = take(OutputFile::create_for(source, path));
  current_output = &*file_;
}

Status GuardedOutput::commit() {
  const InterruptDelay delay;
  return file_->commit();
}

GuardedOutput::~GuardedOutput() {
  const InterruptDelay delay;
  current_output = nullptr;
  file_.reset();
}

}  // namespace symshape::command

int wmain(int argc, wchar_t** argv) { return symshape::command::run_wide_command({argv + (argc > 0), argv + argc}); }
#endif
