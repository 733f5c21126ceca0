#include "tools/driver/subprocess.h"

#include <fcntl.h>
#include <poll.h>
#include <sys/prctl.h>
#include <sys/wait.h>
#include <unistd.h>

#include <array>
#include <csignal>
#include <cstring>

#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/CommandLine.h"
#include "llvm/Support/Errno.h"
#include "llvm/Support/StringSaver.h"
#include "llvm/Support/raw_ostream.h"
#include "tools/driver/errors.h"
#include "tools/driver/system.h"
#include "tools/driver/threads.h"

namespace tenure::driver {
namespace {

using llvm::StringRef;
using llvm::sys::RetryAfterSignal;

constexpr int kCannotRun = 127;  // The dynamic loader's status too.

struct Pipe {
  Descriptor reader;
  Descriptor writer;
  std::string *received = nullptr;
};
using Pipes = std::array<Pipe, 3>;

[[noreturn]] void become(const Words &command, const Pipes &pipes, pid_t parent) {
  prctl(PR_SET_PDEATHSIG, SIGKILL);
  if (getppid() != parent) _exit(kCannotRun);
  for (const Pipe &pipe : pipes) fcntl(pipe.writer.get(), F_SETFD, 0);
  for (int stream : {STDOUT_FILENO, STDERR_FILENO}) dup2(pipes.front().writer.get(), stream);
  execv(command.front().c_str(), argumentVector(command).data());
  llvm::errs() << strerror(errno);
  _exit(kCannotRun);
}

void readToEnd(Pipes &pipes) {
  std::vector<pollfd> open;
  for (Pipe &pipe : pipes) {
    pipe.writer = Descriptor();
    open.push_back({.fd = pipe.reader.get(), .events = POLLIN, .revents = 0});
  }
  std::array<char, 1 << 16> buffer;
  while (llvm::any_of(open, [](const pollfd &each) { return each.fd >= 0; })) {
    RetryAfterSignal(-1, poll, open.data(), open.size(), -1);
    for (auto [each, pipe] : llvm::zip(open, pipes)) {
      if (each.revents == 0) continue;
      ssize_t size = RetryAfterSignal(-1, read, each.fd, buffer.data(), buffer.size());
      if (size > 0) {
        pipe.received->append(buffer.data(), size);
      } else {
        each.fd = -1;
      }
    }
  }
}

}  // namespace

absl::StatusOr<Finished> runToEnd(Words command) {
  Finished finished;
  Pipes pipes;
  for (auto [pipe, text] :
       llvm::zip(pipes, std::array{&finished.messages, &finished.product, &finished.rule})) {
    int ends[2];
    if (pipe2(ends, O_CLOEXEC) != 0)
      return failureIn("tenure", "cannot make a pipe: ", strerror(errno));
    pipe = {Descriptor(ends[0]), Descriptor(ends[1]), text};
  }
  std::ranges::replace(command, kProduct, pipes[1].writer.path());
  std::ranges::replace(command, kRule, pipes[2].writer.path());
  // A parent that ignores this signal cannot wait for a status.
  ScopedDisposition waitable(SIGCHLD, SIG_DFL);
  pid_t parent = getpid(), child = fork();
  if (child < 0) return failureIn(command.front(), "cannot run this: ", strerror(errno));
  if (child == 0) become(command, pipes, parent);
  readToEnd(pipes);
  int status = 0;
  RetryAfterSignal(-1, waitpid, child, &status, 0);

  if (WIFEXITED(status) && WEXITSTATUS(status) == kCannotRun) {
    return failureIn(command.front(), "cannot run this: ", finished.messages);
  }
  if (WIFSIGNALED(status) || WEXITSTATUS(status) > 1) {
    std::string cause = WIFSIGNALED(status) ? strsignal(WTERMSIG(status))
                                            : absl::StrCat("status ", WEXITSTATUS(status));
    return absl::InternalError(absl::StrCat(finished.messages, command.front(),
                                            ": error: this crashed or was killed (", cause, ")"));
  }
  finished.succeeded = WEXITSTATUS(status) == 0;
  return finished;
}

absl::StatusOr<Words> jobOf(Words command) {
  command.insert(command.begin() + 1, "-###");
  absl::StatusOr<Finished> clang = runToEnd(std::move(command));
  if (!clang.ok()) return clang.status();
  // clang prints its version, its diagnostics, and then the job with each word in quotes.
  StringRef printed = clang->messages;
  size_t start = printed.find("\n \"");
  std::string diagnostics;
  for (StringRef line : llvm::split(printed.take_front(start), '\n')) {
    if (line.contains(": error: ") || line.contains(": warning: "))
      diagnostics += line.str() + "\n";
  }
  if (!clang->succeeded || start == StringRef::npos) return failure(diagnostics);
  warnings() << diagnostics;
  llvm::BumpPtrAllocator memory;
  llvm::StringSaver saver(memory);
  llvm::SmallVector<const char *> words;
  llvm::cl::TokenizeGNUCommandLine(printed.drop_front(start), saver, words);
  return Words(words.begin(), words.end());
}

}  // namespace tenure::driver
