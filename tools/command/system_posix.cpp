#ifndef _WIN32
#include <fcntl.h>
#include <sys/stat.h>
#include <unistd.h>

#include <atomic>
#include <csignal>

#include "failure.hpp"
#include "system.hpp"

namespace symshape::command {
namespace {

constexpr int ending_signals[] = {SIGHUP,  SIGINT,  SIGQUIT, SIGTERM,   SIGPIPE, SIGALRM,
                                  SIGUSR1, SIGUSR2, SIGXCPU, SIGVTALRM, SIGPROF};
constexpr int crashing_signals[] = {SIGBUS, SIGSEGV, SIGABRT, SIGFPE, SIGILL, SIGTRAP};

struct WatchedInput {
  int descriptor = -1;
  struct stat at_first{};
  std::string last_output;
  std::string last_error;
};

// What the handlers read. Each is complete before its pointer is set.
std::atomic<const OutputFile*> current_output;
std::atomic<const WatchedInput*> watched_input;
struct sigaction earlier_actions[NSIG];

bool look_up_regular(const char* path, struct stat& facts) {
  return ::stat(path, &facts) == 0 && S_ISREG(facts.st_mode);
}

bool is_standard(const char* path) { return std::string_view(path) == "-"; }

const timespec& time_of_writing(const struct stat& facts) {
#ifdef __APPLE__
  return facts.st_mtimespec;
#else
  return facts.st_mtim;
#endif
}

void write_unbuffered(int descriptor, const std::string& text) {
  [[maybe_unused]] const ssize_t written = ::write(descriptor, text.data(), text.size());
}

void remove_temporary_output() {
  if (const OutputFile* output = current_output) output->remove_temporary();
}

// The signal stays blocked until the handler returns, and then has its usual effect.
void end_by(int signal) {
  remove_temporary_output();
  ::sigaction(signal, &earlier_actions[signal], nullptr);
  std::raise(signal);
}

void end_by_crash(int signal, siginfo_t* cause, void* /*context*/) {
  const WatchedInput* input = watched_input;
  // A file that was cut short and has been written again within a tick of the clock shows no change.
  if (!input || !(input_has_changed() || (signal == SIGBUS && cause->si_code == BUS_ADRERR))) return end_by(signal);
  remove_temporary_output();
  write_unbuffered(STDERR_FILENO, input->last_error);
  write_unbuffered(STDOUT_FILENO, input->last_output);
  ::_exit(trouble);
}

/// Holds the ending signals back while it lives.
class SignalDelay {
 public:
  SignalDelay() {
    sigset_t signals;
    sigemptyset(&signals);
    for (const int signal : ending_signals) sigaddset(&signals, signal);
    ::sigprocmask(SIG_BLOCK, &signals, &earlier_);
  }
  SignalDelay(const SignalDelay&) = delete;
  SignalDelay& operator=(const SignalDelay&) = delete;
  ~SignalDelay() { ::sigprocmask(SIG_SETMASK, &earlier_, nullptr); }

 private:
  sigset_t earlier_{};
};

void handle_signals() {
  // Past a limit on file size, the write should fail and clean up after itself.
  std::signal(SIGXFSZ, SIG_IGN);
  struct sigaction action{};
  sigemptyset(&action.sa_mask);
  action.sa_handler = end_by;
  for (const int signal : ending_signals) {
    // One that is ignored, as under nohup, or that a profiler handles, does not end the process.
    ::sigaction(signal, nullptr, &earlier_actions[signal]);
    if (earlier_actions[signal].sa_handler == SIG_DFL) ::sigaction(signal, &action, nullptr);
  }
  action.sa_sigaction = end_by_crash;
  action.sa_flags = SA_SIGINFO | SA_ONSTACK;
  for (const int signal : crashing_signals) ::sigaction(signal, &action, &earlier_actions[signal]);
}

}  // namespace

bool shows_colour(std::FILE* file) { return ::isatty(::fileno(file)) != 0; }

void watch_input(const char* path, std::string last_output, std::string last_error) {
  static WatchedInput input;
  if (is_standard(path) || !look_up_regular(path, input.at_first)) return;
  // By its descriptor, since the path may come to mean another file without harm.
  input.descriptor = ::open(path, O_RDONLY | O_CLOEXEC | O_NONBLOCK | O_NOCTTY);
  if (::fstat(input.descriptor, &input.at_first) != 0) return;
  input.last_output = std::move(last_output);
  input.last_error = std::move(last_error);
  watched_input = &input;
}

bool input_has_changed() {
  const WatchedInput* input = watched_input;
  struct stat now{};
  if (!input || ::fstat(input->descriptor, &now) != 0) return false;
  const timespec& then = time_of_writing(input->at_first);
  return now.st_size != input->at_first.st_size || time_of_writing(now).tv_sec != then.tv_sec ||
         time_of_writing(now).tv_nsec != then.tv_nsec;
}

GuardedOutput::GuardedOutput(const Model& source, const char* path) {
  // Opening a pipe can wait for ever, and makes no temporary file.
  struct stat facts{};
  std::optional<SignalDelay> delay;
  if (::stat(path, &facts) != 0 || S_ISREG(facts.st_mode)) delay.emplace();
  file_ = take(OutputFile::create_for(source, path));
  current_output = &*file_;
}

Status GuardedOutput::commit() { return file_->commit(); }

GuardedOutput::~GuardedOutput() {
  file_->remove_temporary();
  current_output = nullptr;
}

}  // namespace symshape::command

int main(int argc, char** argv) {
  symshape::command::handle_signals();
  return symshape::command::run_command({argv + (argc > 0), argv + argc});
}
#endif
