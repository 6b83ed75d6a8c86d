#include "file_watch.hpp"

#include <fcntl.h>
#include <sys/mman.h>
#include <unistd.h>

#include <csignal>
#include <cstdint>
#include <utility>

namespace symshape::python {
namespace {

const auto page_size = static_cast<size_t>(::sysconf(_SC_PAGESIZE));
thread_local const FileWatch::Reading* innermost_reading = nullptr;
// The handler is in place only while some thread reads, so that the program's own is left alone.
size_t reading_count = 0;
struct sigaction earlier_action;

std::pair<time_t, long> time_of_writing(const struct stat& facts) {
#ifdef __APPLE__
  return {facts.st_mtimespec.tv_sec, facts.st_mtimespec.tv_nsec};
#else
  return {facts.st_mtim.tv_sec, facts.st_mtim.tv_nsec};
#endif
}

void on_bus_error(int signal, siginfo_t* cause, void* /*context*/) {
  const FileWatch::Reading* reading = cause->si_code == BUS_ADRERR ? innermost_reading : nullptr;
  if (reading && reading->mend(static_cast<const char*>(cause->si_addr))) return;
  ::sigaction(signal, &earlier_action, nullptr);
  std::raise(signal);
}

}  // namespace

FileWatch::FileWatch(std::string path) : path_(std::move(path)) {
  if (::stat(path_.c_str(), &at_first_) != 0 || !S_ISREG(at_first_.st_mode)) return;
  descriptor_ = ::open(path_.c_str(), O_RDONLY | O_CLOEXEC | O_NONBLOCK | O_NOCTTY);
  if (::fstat(descriptor_, &at_first_) != 0) stop();
}

void FileWatch::stop() {
  if (descriptor_ >= 0) ::close(std::exchange(descriptor_, -1));
}

bool FileWatch::was_replaced() const {
  struct stat now{};
  return descriptor_ >= 0 && ::stat(path_.c_str(), &now) == 0 &&
         (now.st_dev != at_first_.st_dev || now.st_ino != at_first_.st_ino);
}

void FileWatch::narrow_to(std::string_view bytes) {
  bytes_ = bytes;
  if (std::cmp_not_equal(bytes.size(), at_first_.st_size)) stop();
}

Status FileWatch::status() const {
  if (descriptor_ < 0) return {};
  struct stat now{};
  const bool is_unchanged = !was_cut_ && ::fstat(descriptor_, &now) == 0 && now.st_size == at_first_.st_size &&
                            time_of_writing(now) == time_of_writing(at_first_);
  if (is_unchanged) return {};
  return {Code::io, {path_, ": the file was changed after it was opened; infer it again, or pass its bytes"}};
}

FileWatch::Reading::Reading(FileWatch& watch)
    : watch_(watch), outer_(innermost_reading), is_active_(watch.descriptor_ >= 0) {
  if (!is_active_) return;
  innermost_reading = this;
  if (reading_count++ > 0) return;
  struct sigaction action{};
  sigemptyset(&action.sa_mask);
  action.sa_sigaction = on_bus_error;
  action.sa_flags = SA_SIGINFO;
  ::sigaction(SIGBUS, &action, &earlier_action);
}

FileWatch::Reading::~Reading() {
  if (!is_active_) return;
  innermost_reading = outer_;
  if (--reading_count > 0) return;
  struct sigaction found{};
  ::sigaction(SIGBUS, &earlier_action, &found);
  // Another thread has set a handler meanwhile.
  if (found.sa_sigaction != on_bus_error) ::sigaction(SIGBUS, &found, nullptr);
}

bool FileWatch::Reading::mend(const char* address) const {
  const auto number = reinterpret_cast<uintptr_t>(address);
  const std::string_view bytes = watch_.bytes_;
  // While the file is being opened, this thread runs the library alone, which maps nothing else.
  if (!bytes.empty() && number - reinterpret_cast<uintptr_t>(bytes.data()) >= bytes.size())
    return outer_ && outer_->mend(address);
  watch_.was_cut_ = true;
  void* page = const_cast<char*>(address - number % page_size);
  return ::mmap(page, page_size, PROT_READ, MAP_PRIVATE | MAP_ANONYMOUS | MAP_FIXED, -1, 0) != MAP_FAILED;
}

}  // namespace symshape::python
