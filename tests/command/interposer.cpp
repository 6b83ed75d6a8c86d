// Preloaded into the command, so that a test can act at the moment when OUT is written but not yet in place.
#include <unistd.h>

#include <cerrno>
#include <csignal>
#include <cstdlib>

// The command gets the signal $RAISE there.
extern "C" int fsync(int /*descriptor*/) {
  const char* number = std::getenv("RAISE");
  return number ? std::raise(std::atoi(number)) : 0;
}

// With $WITHOUT_PROC the command finds no /proc, and so has no nameless files.
extern "C" int access(const char* name, int type) noexcept {
  if (!std::getenv("WITHOUT_PROC")) return eaccess(name, type);
  errno = ENOENT;
  return -1;
}
