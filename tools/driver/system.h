// Owners of what the kernel gives the driver.

#ifndef TENURE_TOOLS_DRIVER_SYSTEM_H_
#define TENURE_TOOLS_DRIVER_SYSTEM_H_

#include <unistd.h>

#include <algorithm>
#include <csignal>
#include <string>
#include <utility>
#include <vector>

namespace tenure::driver {

using Words = std::vector<std::string>;

// For exec. It points into `words`.
inline std::vector<char *> argumentVector(const Words &words) {
  std::vector<char *> pointers;
  for (const std::string &word : words) pointers.push_back(const_cast<char *>(word.c_str()));
  pointers.push_back(nullptr);
  return pointers;
}

// The same path, in a form that clang and lld take for neither a flag nor a response file.
inline std::string asPathArgument(const std::string &path) {
  return path.starts_with('@') || path.starts_with('-') ? "./" + path : path;
}

class Descriptor {
 public:
  explicit Descriptor(int number = -1) : number_(number) {}
  Descriptor(Descriptor &&other) noexcept : number_(std::exchange(other.number_, -1)) {}
  Descriptor &operator=(Descriptor &&other) noexcept {
    std::swap(number_, other.number_);
    return *this;
  }
  ~Descriptor() {
    if (number_ >= 0) close(number_);
  }

  int get() const { return number_; }

  // Opens the same file, here or in a child that inherits the descriptor.
  std::string path() const { return "/proc/self/fd/" + std::to_string(number_); }

 private:
  int number_;
};

// Sets what a signal does, for as long as it lives.
class ScopedDisposition {
 public:
  ScopedDisposition(int signal, sighandler_t handler)
      : signal_(signal), before_(std::signal(signal, handler)) {}
  ScopedDisposition(const ScopedDisposition &) = delete;
  ScopedDisposition &operator=(const ScopedDisposition &) = delete;
  ~ScopedDisposition() { std::signal(signal_, before_); }

 private:
  int signal_;
  sighandler_t before_;
};

}  // namespace tenure::driver

#endif  // TENURE_TOOLS_DRIVER_SYSTEM_H_
