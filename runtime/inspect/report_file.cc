#include "runtime/inspect/report_file.h"

#include <fcntl.h>
#include <unistd.h>

#include <algorithm>
#include <cstdarg>
#include <cstdio>
#include <cstdlib>
#include <cstring>

#include "runtime/base/fatal.h"
#include "runtime/base/keep_errno.h"

namespace tenure {
namespace {

// The descriptor is never that of a standard stream, which the program may have closed.
int openForWriting(const char *path, int flags) {
  int first = open(path, O_WRONLY | O_CLOEXEC | O_NOCTTY | flags, 0666);
  if (first < 0 || first > STDERR_FILENO) return first;
  int moved = fcntl(first, F_DUPFD_CLOEXEC, STDERR_FILENO + 1);
  close(first);
  return moved;
}

bool leadsTo(int descriptor, const struct stat &file, struct stat &now) {
  return fstat(descriptor, &now) == 0 && now.st_dev == file.st_dev && now.st_ino == file.st_ino;
}

}  // namespace

void makeAbsolute(const char *path, char (&absolute)[PATH_MAX]) {
  bool hasFolder =
      *path != '/' && getcwd(absolute, PATH_MAX) && strlen(absolute) + 1 + strlen(path) < PATH_MAX;
  size_t start = hasFolder ? strlen(absolute) : 0;
  snprintf(absolute + start, PATH_MAX - start, "%s%s", hasFolder ? "/" : "", path);
}

void ReportFile::create(const char *path) {
  makeAbsolute(path, path_);
  fstat(STDERR_FILENO, &standardError_);
  descriptor_ = openForWriting(path, O_CREAT);
  if (descriptor_ < 0 || fstat(descriptor_, &status_) != 0) {
    fatal("%s=%s cannot be written: %s", variable_, path, strerror(errno));
  }
  unsetenv(variable_);
  owner_ = getpid();
  if (!S_ISREG(status_.st_mode)) return;
  if (!tryToLock()) return giveUp("another process is writing that file");
  if (ftruncate(descriptor_, 0) != 0) return giveUp(strerror(errno));
  status_.st_size = 0;
}

bool ReportFile::isOpen() const { return owner_ != 0 && owner_ == getpid(); }

// The size tells this file from a new one that has got the inode of a deleted one.
bool ReportFile::isAt(int descriptor) const {
  struct stat now;
  return leadsTo(descriptor, status_, now) &&
         (!S_ISREG(now.st_mode) || now.st_size == status_.st_size);
}

// A file system that has no locks keeps nobody out.
bool ReportFile::tryToLock() const {
  return lockf(descriptor_, F_TLOCK, 0) == 0 || (errno != EACCES && errno != EAGAIN);
}

// The old descriptor is not closed, since it may be the program's by now.
bool ReportFile::reopen() {
  // A pipe whose reader has gone must not make the program wait.
  descriptor_ = openForWriting(path_, O_NONBLOCK);
  return isAt(descriptor_) && fcntl(descriptor_, F_SETFL, 0) == 0 &&
         (!S_ISREG(status_.st_mode) || tryToLock());
}

void ReportFile::giveUp(const char *cause) {
  owner_ = 0;
  close(descriptor_);
  if (struct stat now; leadsTo(STDERR_FILENO, standardError_, now)) {
    dprintf(STDERR_FILENO, "tenure: %s cannot be written: %s\n", variable_, cause);
  }
}

void ReportFile::print(const char *ending, const char *format, ...) {
  if (!isOpen()) return;
  KeepErrno keepErrno;
  if (!isAt(descriptor_) && !reopen()) return giveUp("the file was changed, or closed for good");

  constexpr int kMaxLength = 500;
  char text[kMaxLength + 16];
  va_list arguments;
  va_start(arguments, format);
  int length = std::min(vsnprintf(text, kMaxLength + 1, format, arguments), kMaxLength);
  va_end(arguments);
  bool isRegular = S_ISREG(status_.st_mode);
  if (isRegular) snprintf(text + length, sizeof text - length, "%s", ending);

  for (size_t done = 0, size = strlen(text); done != size;) {
    ssize_t written =
        isRegular ? pwrite(descriptor_, text + done, size - done, end_ + static_cast<off_t>(done))
                  : write(descriptor_, text + done, size - done);
    if (written < 0 && errno != EINTR) return giveUp(strerror(errno));
    done += std::max<ssize_t>(written, 0);
  }
  status_.st_size = end_ + static_cast<off_t>(strlen(text));
  end_ += length;
}

}  // namespace tenure
