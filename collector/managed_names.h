// The names that a front end uses in managed IR. docs/managed-ir.md says what each means.

#ifndef TENURE_COLLECTOR_MANAGED_NAMES_H_
#define TENURE_COLLECTOR_MANAGED_NAMES_H_

#include "collector/long_jumps.h"
#include "llvm/ADT/StringRef.h"

namespace tenure {

inline constexpr llvm::StringLiteral kDefaultCollector = "tenure";

// References are pointers in this address space.
inline constexpr unsigned kReferenceAddressSpace = 1;

// Functions.
inline constexpr llvm::StringLiteral kAllocFunction = "tenure.alloc";
inline constexpr llvm::StringLiteral kLayoutFunction = "tenure.layout";
inline constexpr llvm::StringLiteral kWordFunction = "tenure.word";
inline constexpr llvm::StringLiteral kLengthFunction = "tenure.length";
inline constexpr llvm::StringLiteral kAllocBlockFunction = "tenure.alloc_block";
inline constexpr llvm::StringLiteral kFreeBlockFunction = "tenure.free_block";
inline constexpr llvm::StringLiteral kSafepointFunction = "tenure.safepoint";
inline constexpr llvm::StringLiteral kKeepAliveFunction = "tenure.keep_alive";
inline constexpr llvm::StringLiteral kTagFunction = "tenure.tag";
inline constexpr llvm::StringLiteral kUntagFunction = "tenure.untag";
inline constexpr llvm::StringLiteral kIsImmediateFunction = "tenure.is_immediate";
inline constexpr llvm::StringLiteral kPinFunction = "tenure.pin";
inline constexpr llvm::StringLiteral kUnpinFunction = "tenure.unpin";
inline constexpr llvm::StringLiteral kAllocFrameFunction = "tenure.alloc_frame";
inline constexpr llvm::StringLiteral kFrameHandleFunction = "tenure.frame_handle";

// Sections.
inline constexpr llvm::StringLiteral kLayoutSection = "tenure.layout";
inline constexpr llvm::StringLiteral kStaticSection = "tenure.static";

// Attributes of functions and calls.
inline constexpr llvm::StringLiteral kLeafAttribute = "gc-leaf-function";
inline constexpr llvm::StringLiteral kNativeAttribute = "tenure-native";

// Module flags. The first names the collector of a module in which no function does. The lowering
// sets the second, to the ABI version.
inline constexpr llvm::StringLiteral kCollectorFlag = "tenure.collector";
inline constexpr llvm::StringLiteral kLoweredFlag = "tenure.lowered";

// Each object that has managed code defines this, followed by its link symbol, its collector's name
// and a hash of its tagging, with '.' between them.
inline constexpr llvm::StringLiteral kImageSymbolPrefix = "tenure.image.";

// They return twice, even if a front end does not say so.
inline constexpr llvm::StringLiteral kSetjmps[] = {"__sigsetjmp", "_setjmp",   "getcontext",
                                                   "setjmp",      "sigsetjmp", "vfork"};

#define TENURE_NAME_OF(name, isFortified) #name,
inline constexpr llvm::StringLiteral kLongJumps[] = {TENURE_FOR_EACH_LONG_JUMP(TENURE_NAME_OF)};
#undef TENURE_NAME_OF

}  // namespace tenure

#endif  // TENURE_COLLECTOR_MANAGED_NAMES_H_
