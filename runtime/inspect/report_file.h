// A file that an environment variable names, and that the runtime writes behind the program's back.
//
// The program may close the descriptor, and get its number for a file of its own. So each write
// first checks that the descriptor still leads to this file, as the last write left it. If it does
// not, the file is opened again, by its path from the root.
//
// The file is one process's. The child of a fork leaves it alone, a program that is executed does
// not inherit the variable, and a lock keeps out any other that is given the same path.

#ifndef TENURE_RUNTIME_INSPECT_REPORT_FILE_H_
#define TENURE_RUNTIME_INSPECT_REPORT_FILE_H_

#include <sys/stat.h>
#include <sys/types.h>

#include <climits>

namespace tenure {

class ReportFile {
 public:
  constexpr explicit ReportFile(const char *variable) : variable_(variable) {}

  // Ends the program, naming the variable, if the file cannot be made.
  void create(const char *path);

  bool isOpen() const;

  // Appends a short text, if the file is open. In a regular file `ending` follows, until the next
  // text overwrites it. After a failure the program goes on without the file.
  [[gnu::format(printf, 3, 4)]] void print(const char *ending, const char *format, ...);

 private:
  bool isAt(int descriptor) const;
  bool tryToLock() const;
  bool reopen();
  void giveUp(const char *cause);

  const char *variable_;
  char path_[PATH_MAX] = "";
  pid_t owner_ = 0;  // Zero unless it is open.
  int descriptor_ = -1;
  off_t end_ = 0;  // Of the texts.
  struct stat status_ = {};
  struct stat standardError_ = {};  // As the program was given it.
};

// Spells `path` so that it names the same file after a chdir. One that would be too long stays.
void makeAbsolute(const char *path, char (&absolute)[PATH_MAX]);

}  // namespace tenure

#endif  // TENURE_RUNTIME_INSPECT_REPORT_FILE_H_
