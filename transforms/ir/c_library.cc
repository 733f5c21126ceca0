#include "transforms/ir/c_library.h"

#include "llvm/ADT/StringExtras.h"
#include "llvm/ADT/StringSet.h"
#include "llvm/Analysis/TargetLibraryInfo.h"
#include "transforms/ir/managed_ir.h"
#include "transforms/target/target.h"

namespace tenure {
namespace {

using namespace llvm;

StringSet<> setOf(StringRef names) { return {from_range, split(names, ' ')}; }

}  // namespace

StringRef uncheckedName(StringRef name) {
  return name.starts_with("__") && name.ends_with("_chk") ? name.drop_front(2).drop_back(4) : name;
}

bool isLibraryFunction(const Function &function) {
  // Those that LLVM does not list, and that take a buffer or a string.
  static const StringSet<> kOthers = setOf(
      "accept accept4 bind clock_gettime clock_nanosleep connect copy_file_range dprintf "
      "epoll_wait explicit_bzero fstatat getdents64 getentropy gethostname getpeername getrandom "
      "getsockname getsockopt index inet_pton ioctl mbstowcs nanosleep openat pipe pipe2 poll "
      "ppoll pread64 preadv pwrite64 pwritev readlinkat readv recv recvfrom recvmmsg recvmsg "
      "rindex send sendmmsg sendmsg sendto setsockopt socketpair strcasestr strchrnul strerror_r "
      "strftime syslog vdprintf waitpid wcschr wcscmp wcsncmp wcstombs wmemchr wmemcmp wmemcpy "
      "wmemmove wmempcpy wmemset writev");
  static const TargetLibraryInfoImpl kLlvms{Triple(hostPlatform().triple)};
  if (!function.isDeclaration() || function.hasGC()) return false;
  StringRef name = function.getName();
  // A function of the program's own may have such a name. A native call of it is right too, unless
  // it returns a new object.
  bool givesNewMemory = name.contains("dup") || name.contains("alloc");
  if (holdsReferences(function.getReturnType()) && givesNewMemory) return false;
  LibFunc known;
  return kLlvms.getLibFunc(function, known) || uncheckedName(name) != name ||
         name.starts_with("__isoc") ||
         (kOthers.contains(name) && !holdsReferences(function.getReturnType()));
}

// LLVM's own list also has qsort and read.
// longjmp is here so that the thread is still in managed code when setjmp returns again.
bool isLeafLibraryFunction(const Function &function) {
  static const StringSet<> kExact = setOf(
      "__ctype_b_loc __ctype_tolower_loc __ctype_toupper_loc __errno_location abs bcmp labs llabs "
      "memchr memcmp memcpy memmove memset pthread_self strcat strchr strcmp strcpy strlen "
      "strncmp strncpy strnlen strrchr strstr tolower toupper");
  static const StringSet<> kMath = setOf(
      "acos asin atan atan2 cbrt ceil cos cosh exp exp2 fabs floor fmax fmin fmod hypot log log10 "
      "log2 pow round sin sinh sqrt tan tanh trunc");
  static const StringSet<> kRuntime = {
#include "transforms/ir/runtime_leaves.inc"
  };
  if (!function.isDeclaration() || function.hasGC()) return false;
  StringRef name = function.getName();
  if (kExact.contains(name) || kRuntime.contains(name) || is_contained(kLongJumps, name))
    return true;
  return function.getReturnType()->isFloatingPointTy() &&
         (kMath.contains(name) || (name.consume_back("f") && kMath.contains(name)));
}

}  // namespace tenure
