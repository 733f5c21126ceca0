#include "transforms/support/c_library.h"

#include "collector/target.h"
#include "llvm/ADT/StringSet.h"
#include "llvm/Analysis/TargetLibraryInfo.h"
#include "llvm/Transforms/Utils/Local.h"
#include "transforms/support/managed_ir.h"
#include "transforms/support/runtime_calls.h"

namespace tenure {
namespace {

using namespace llvm;

// A function that copies or fills. Its variant `__NAME_chk` also takes the room in the target.
struct BulkFunction {
  StringLiteral name;
  enum Kind { kCopy, kMove, kFill, kZero } kind;
  bool returnsEnd = false;
  bool takesSourceFirst = false;
  uint64_t unit = 1;
};

constexpr BulkFunction kBulkFunctions[] = {
    {"memcpy", BulkFunction::kCopy},
    {"memmove", BulkFunction::kMove},
    {"memset", BulkFunction::kFill},
    {"bzero", BulkFunction::kZero},
    {.name = "bcopy", .kind = BulkFunction::kMove, .takesSourceFirst = true},
    {.name = "mempcpy", .kind = BulkFunction::kCopy, .returnsEnd = true},
    {.name = "__mempcpy", .kind = BulkFunction::kCopy, .returnsEnd = true},
    {.name = "wmemcpy", .kind = BulkFunction::kCopy, .unit = 4},
    {.name = "wmemmove", .kind = BulkFunction::kMove, .unit = 4},
    {.name = "wmempcpy", .kind = BulkFunction::kCopy, .returnsEnd = true, .unit = 4},
};

// NAME, for `__NAME_chk`.
StringRef uncheckedName(StringRef name) {
  return name.starts_with("__") && name.ends_with("_chk") ? name.drop_front(2).drop_back(4) : name;
}

bool fitsPrototype(const CallBase &call, const BulkFunction &bulk, bool isChecked) {
  size_t pointers = bulk.kind == BulkFunction::kFill || bulk.kind == BulkFunction::kZero ? 1 : 2;
  return call.arg_size() == (bulk.kind == BulkFunction::kZero ? 2U : 3U) + isChecked &&
         (call.use_empty() || call.getType()->isPointerTy()) &&
         all_of(call.args(), [&](const Use &argument) {
           Type *type = argument->getType();
           return argument.getOperandNo() < pointers ? type->isPointerTy() : type->isIntegerTy();
         });
}

void failIfOver(Instruction &call, Value *count, Value *room) {
  hoistStaticSlots(*call.getFunction());
  IRBuilder<> builder(&call);
  beginUnlikely(builder,
                builder.CreateICmpUGT(count, builder.CreateZExtOrTrunc(room, count->getType())));
  callRuntime(builder, "__chk_fail", builder.getVoidTy(), {})->setDoesNotReturn();
}

void replaceByIntrinsic(CallBase &call, const BulkFunction &bulk, bool isChecked) {
  Value *to = call.getArgOperand(0), *source = call.getArgOperand(1);
  Value *size = call.getArgOperand(call.arg_size() - 1 - isChecked);
  if (bulk.takesSourceFirst) std::swap(to, source);
  if (isChecked) failIfOver(call, size, call.getArgOperand(call.arg_size() - 1));

  IRBuilder<> builder(&call);
  if (bulk.unit != 1) size = builder.CreateMul(size, ConstantInt::get(size->getType(), bulk.unit));
  if (bulk.kind == BulkFunction::kCopy) {
    builder.CreateMemCpy(to, {}, source, {}, size);
  } else if (bulk.kind == BulkFunction::kMove) {
    builder.CreateMemMove(to, {}, source, {}, size);
  } else {
    Value *byte = bulk.kind == BulkFunction::kZero ? builder.getInt8(0) : source;
    builder.CreateMemSet(to, builder.CreateZExtOrTrunc(byte, builder.getInt8Ty()), size, {});
  }
  if (!call.use_empty()) {
    Value *result = bulk.returnsEnd ? builder.CreatePtrAdd(to, size) : to;
    call.replaceAllUsesWith(builder.CreateAddrSpaceCast(result, call.getType()));
  }
  call.eraseFromParent();
}

}  // namespace

bool isLibraryFunction(const Function &function) {
  // Those that LLVM does not list, and that take a buffer or a string.
  static const StringSet<> kOthers = {"accept",
                                      "accept4",
                                      "bind",
                                      "clock_gettime",
                                      "clock_nanosleep",
                                      "connect",
                                      "copy_file_range",
                                      "dprintf",
                                      "epoll_wait",
                                      "explicit_bzero",
                                      "fstatat",
                                      "getdents64",
                                      "getentropy",
                                      "gethostname",
                                      "getpeername",
                                      "getrandom",
                                      "getsockname",
                                      "getsockopt",
                                      "index",
                                      "inet_pton",
                                      "ioctl",
                                      "mbstowcs",
                                      "nanosleep",
                                      "openat",
                                      "pipe",
                                      "pipe2",
                                      "poll",
                                      "ppoll",
                                      "pread64",
                                      "preadv",
                                      "pwrite64",
                                      "pwritev",
                                      "readlinkat",
                                      "readv",
                                      "recv",
                                      "recvfrom",
                                      "recvmmsg",
                                      "recvmsg",
                                      "rindex",
                                      "send",
                                      "sendmmsg",
                                      "sendmsg",
                                      "sendto",
                                      "setsockopt",
                                      "socketpair",
                                      "strcasestr",
                                      "strchrnul",
                                      "strerror_r",
                                      "strftime",
                                      "syslog",
                                      "vdprintf",
                                      "waitpid",
                                      "wcschr",
                                      "wcscmp",
                                      "wcsncmp",
                                      "wcstombs",
                                      "wmemchr",
                                      "wmemcmp",
                                      "wmemcpy",
                                      "wmemmove",
                                      "wmempcpy",
                                      "wmemset",
                                      "writev"};
  static const TargetLibraryInfoImpl kLlvms{Triple(kTargetTriple)};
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
  static const StringSet<> kExact = {"__ctype_b_loc",
                                     "__ctype_tolower_loc",
                                     "__ctype_toupper_loc",
                                     "__errno_location",
                                     "__longjmp_chk",
                                     "_longjmp",
                                     "abs",
                                     "bcmp",
                                     "labs",
                                     "llabs",
                                     "longjmp",
                                     "memchr",
                                     "memcmp",
                                     "memcpy",
                                     "memmove",
                                     "memset",
                                     "pthread_self",
                                     "siglongjmp",
                                     "strcat",
                                     "strchr",
                                     "strcmp",
                                     "strcpy",
                                     "strlen",
                                     "strncmp",
                                     "strncpy",
                                     "strnlen",
                                     "strrchr",
                                     "strstr",
                                     "tolower",
                                     "toupper"};
  static const StringSet<> kMath = {"acos", "asin",  "atan", "atan2", "cbrt",  "ceil", "cos",
                                    "cosh", "exp",   "exp2", "fabs",  "floor", "fmax", "fmin",
                                    "fmod", "hypot", "log",  "log10", "log2",  "pow",  "round",
                                    "sin",  "sinh",  "sqrt", "tan",   "tanh",  "trunc"};
  static const StringSet<> kRuntime = {"tenure_add_finalizer",
                                       "tenure_barrier",
                                       "tenure_ephemeron_value",
                                       "tenure_fixed_address",
                                       "tenure_get_handle",
                                       "tenure_hash",
                                       "tenure_hide",
                                       "tenure_layout_of",
                                       "tenure_new_handle",
                                       "tenure_new_weak_handle",
                                       "tenure_reveal",
                                       "tenure_set_handle",
                                       "tenure_weak_target"};
  if (!function.isDeclaration() || function.hasGC()) return false;
  StringRef name = function.getName();
  if (kExact.contains(name) || kRuntime.contains(name)) return true;
  return function.getReturnType()->isFloatingPointTy() &&
         (kMath.contains(name) || (name.consume_back("f") && kMath.contains(name)));
}

void useMemoryIntrinsics(Function &function) {
  SmallVector<CallBase *> calls = collect<CallBase>(function);
  for (CallBase *call : reverse(calls)) {
    // clang calls one declaration with several types.
    const auto *callee = dyn_cast<Function>(call->getCalledOperand());
    if (!callee || !callee->isDeclaration() || callee->hasGC() || call->isMustTailCall()) continue;
    StringRef name = uncheckedName(callee->getName());
    bool isChecked = name != callee->getName();
    const auto *bulk = find_if(kBulkFunctions, [&](const auto &each) { return each.name == name; });
    if (bulk == std::end(kBulkFunctions) || !fitsPrototype(*call, *bulk, isChecked)) continue;
    if (auto *invoke = dyn_cast<InvokeInst>(call)) call = changeToCall(invoke);
    replaceByIntrinsic(*call, *bulk, isChecked);
  }
}

}  // namespace tenure
