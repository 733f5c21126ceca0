#include "transforms/c/library_functions.h"

#include "llvm/ADT/StringExtras.h"
#include "llvm/ADT/StringMap.h"

namespace tenure {
namespace {

using namespace llvm;
using enum LibraryFunction::Kind;

StringMap<LibraryFunction> makeTable() {
  StringMap<LibraryFunction> table;
  auto add = [&](LibraryFunction facts, StringRef names) {
    for (StringRef name : split(names, ' ')) table[name] = facts;
  };
  add({.kind = kBorrows},
      "accept accept4 access asprintf bind chdir chmod chown clock_gettime connect creat dlopen "
      "dlsym dprintf epoll_ctl epoll_wait err errx fdopen fgetpos fnmatch fopen fprintf fputs "
      "fputws "
      "fread freopen frexp fscanf fsetpos fstat fstatat fwprintf fwrite getenv getentropy getgrnam "
      "gethostbyname gethostname getpeername getpwnam getrandom getsockname getsockopt "
      "gettimeofday "
      "gmtime inet_pton lchown link localtime lstat mblen mbrtowc mbstowcs mbtowc mkdir mkfifo "
      "mkstemp "
      "mktime modf nanosleep open openat opendir perror pipe pipe2 poll popen pread printf puts "
      "pwrite read readlink recv recvfrom regcomp regerror regexec remove rename rmdir scanf "
      "select "
      "send sendto setenv setlocale setsockopt snprintf sprintf sscanf stat strdup strftime "
      "strndup "
      "swprintf symlink syslog system time truncate unlink unsetenv utime vasprintf vdprintf "
      "vfprintf "
      "vfscanf vprintf vscanf vsnprintf vsprintf vsscanf vsyslog wait waitpid warn warnx wcrtomb "
      "wcsdup wcstombs wctomb wprintf write assert_fail qsort qsort_r");
  add({.kind = kBorrows, .isLeaf = true},
      "atof atoi atol atoll bcmp explicit_bzero memcmp strcasecmp strcmp strcoll strcspn strlcat "
      "strlcpy strlen strncasecmp strncmp strnlen strspn strverscmp strxfrm wcscmp wcslen wcsncmp "
      "wmemcmp");
  add({.kind = kReturnsArgument}, "fgets fgetws getcwd mkdtemp strptime");
  add({.kind = kReturnsArgument, .returned = 1},
      "asctime_r bsearch ctime_r gmtime_r localtime_r realpath strerror_r");
  add({.kind = kReturnsArgument, .returned = 2}, "gcvt inet_ntop");
  add({.kind = kReturnsArgument, .isLeaf = true},
      "basename dirname index memccpy memchr memmem memrchr rawmemchr rindex stpcpy stpncpy "
      "strcasestr strcat strchr strchrnul strcpy strncat strncpy strpbrk strrchr strstr wcscat "
      "wcschr wcschrnul wcpcpy wcpncpy "
      "wcscpy wcsncat wcsncpy wcspbrk wcsrchr wcsstr wmemchr wmemset xpg_basename");
  add({.kind = kReturnsArgument, .isLeaf = true, .isBulk = true},
      "bcopy bzero memcpy memmove mempcpy memset wmemcpy wmemmove wmempcpy");
  add({.kind = kBorrows, .isLeaf = true, .cursor = 1},
      "strtod strtof strtoimax strtol strtold strtoll strtoul strtoull strtoumax wcstod wcstol "
      "wcstoul");
  add({.kind = kReturnsArgument, .isLeaf = true, .cursor = 0}, "strsep");
  add({.kind = kReturnsArgument, .isLeaf = true, .cursor = 2}, "strtok_r wcstok");
  add({.kind = kKeeps},
      "aio_read aio_write cxa_atexit fmemopen fopencookie initstate makecontext on_exit "
      "open_memstream openlog pthread_attr_setstack pthread_exit "
      "pthread_setspecific "
      "putenv setbuf setbuffer setstate setvbuf sigaltstack strtok tsearch tss_set");
  add({.kind = kKeeps, .firstKept = 2}, "pthread_create thrd_create");
  add({.kind = kFrees}, "free munmap realloc reallocarray");
  return table;
}

}  // namespace

LibraryFunction libraryFunctionNamed(StringRef name) {
  static const StringMap<LibraryFunction> kTable = makeTable();
  name.consume_back(".inline");
  name.consume_front("__builtin_");
  if (name.consume_front("__")) {
    name.consume_back("_chk") || name.consume_front("isoc99_") || name.consume_front("isoc23_");
  }
  if (!kTable.contains(name)) name.consume_back("64") || name.consume_back("_unlocked");
  return kTable.lookup(name);
}

}  // namespace tenure
