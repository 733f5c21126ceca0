// All that the compiler knows of a processor, an object format or a system. No pass tests a triple
// itself. Beyond this, the driver only chooses which of LLVM's back ends to load, and reads ELF.

#ifndef TENURE_TRANSFORMS_TARGET_TARGET_H_
#define TENURE_TRANSFORMS_TARGET_TARGET_H_

#include <optional>

#include "llvm/IR/IRBuilder.h"
#include "llvm/IR/Module.h"
#include "llvm/TargetParser/Triple.h"

namespace llvm {
class MCStreamer;
class MCSymbol;
}  // namespace llvm

namespace tenure {

// Which targets there are: triples.cc ------------------------------------------------------------

// The one target that has stack tables and a runtime, and that the driver links for.
inline constexpr llvm::StringLiteral kTargetName = "x86-64 Linux";
inline constexpr llvm::StringLiteral kTargetTriple = "x86_64-unknown-linux-gnu";
inline constexpr llvm::StringLiteral kTargetDataLayout =
    "e-m:e-p270:32:32-p271:32:32-p272:64:64-i64:64-i128:128-f80:128-n8:16:32:64-S128";
bool isSupportedTarget(const llvm::Triple &triple);

// The folder under /usr/include and /usr/lib in which Debian keeps that target's files.
inline constexpr llvm::StringLiteral kMultiarchFolder = "x86_64-linux-gnu";

// Where the pinned toolchain keeps them.
inline constexpr llvm::StringLiteral kSysrootFolder = "x86_64-conda-linux-gnu/sysroot";

// Code that needs neither stack tables nor a linker's sections can be made for these too.
inline constexpr llvm::StringLiteral kPortableTargets =
    "a 64-bit target for aarch64, powerpc64le, riscv64 or x86_64 that is not Windows";
bool isPortableTarget(const llvm::Triple &triple);

// Whether code for one can be compiled as code for the other.
bool isSameTarget(const llvm::Triple &one, const llvm::Triple &other);

// Whether the target's layout can stand in for `layout`, which may state only a part, such as
// "ni:1".
bool fitsTarget(const llvm::DataLayout &layout);

// The processor and its calling conventions: processor.cc ----------------------------------------

// What the code generator may assume where the input does not say.
struct Baseline {
  llvm::StringRef cpu;
  llvm::StringRef features;
};
Baseline baselineOf(const llvm::Triple &triple);

// That of every managed frame, since none is realigned.
inline constexpr uint64_t kStackAlignment = 16;

// How many integer arguments C passes in registers.
inline constexpr unsigned kIntegerArgumentRegisters = 6;

llvm::Type *vaListType(llvm::LLVMContext &context);

// A stack walk follows the frame pointer.
bool keepsFramePointer(llvm::CallingConv::ID convention);

// Whether a statepoint can return a `type`. It errs towards no, which costs only a thunk.
bool fitsInReturnRegisters(llvm::Type *type);

// The code generator returns a larger result through the caller's frame, and then gives up.
bool canReturnFromTailCall(llvm::Type *type, const llvm::DataLayout &layout);

// Whether a parameter that is aligned to more than a word finds no vector register left.
bool passesVectorOnStack(llvm::FunctionType *type, const llvm::DataLayout &layout);

// The stack pointer before the call of the function that `builder` is in.
llvm::Value *endOfFrame(llvm::IRBuilderBase &builder);

// The distance from the frame pointer of what a stack map puts at `offset` from a register.
// `frameSize` is UINT64_MAX if it is not a constant.
std::optional<int64_t> offsetFromFramePointer(unsigned dwarfRegister, int64_t offset,
                                              uint64_t frameSize);

// The object format, its linkers and its loader: object_format.cc --------------------------------

// Whether a linker keeps one of each COMDAT group, and refuses a second strong definition.
bool canStateClaims(const llvm::Module &module);

// Whether the loader may give this module's symbols the definitions of another image.
bool mayBeInterposed(const llvm::Module &module);

// Whether the module is certain to be part of the executable, as the runtime is.
bool isInExecutable(const llvm::Module &module);

// Keeps the loader from giving a library's symbol another definition, and a linker from copying it
// into a program.
void preventInterposition(llvm::GlobalValue &definition);

// Has the module reach the variables of other images where they lie.
void avoidCopyRelocations(llvm::Module &module);

// The start or the end of all that the image has in `section`, or null if that is nothing.
llvm::Constant *startOfSection(llvm::Module &module, llvm::StringRef section);
llvm::Constant *endOfSection(llvm::Module &module, llvm::StringRef section);

// Puts `table` in `section`, where the linker keeps it just if it keeps `owner`.
void attachTable(llvm::GlobalVariable &table, llvm::StringRef section, llvm::GlobalValue &owner);

// The same for a table that is about to be written for a function. `id` is unique in the object.
// Returns the table's start.
llvm::MCSymbol *beginAttachedTable(llvm::MCStreamer &out, llvm::StringRef section,
                                   const llvm::MCSymbol &function, unsigned id);

// For constants that no code reads.
inline constexpr llvm::StringLiteral kReadOnlySection = ".rodata";

}  // namespace tenure

#endif  // TENURE_TRANSFORMS_TARGET_TARGET_H_
