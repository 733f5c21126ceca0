// All that the compiler knows of a processor, an object format or a system. No pass tests a triple
// itself. Beyond this, the driver only chooses which of LLVM's back ends to load, and reads ELF.

#ifndef TENURE_TRANSFORMS_TARGET_TARGET_H_
#define TENURE_TRANSFORMS_TARGET_TARGET_H_

#include <optional>

#include "llvm/IR/IRBuilder.h"
#include "llvm/IR/Module.h"
#include "llvm/TargetParser/Triple.h"

namespace llvm {
class MachineFunction;
class MCStreamer;
class MCSymbol;
}  // namespace llvm

namespace tenure {

// Which targets there are: triples.cc ------------------------------------------------------------

// A target that has stack tables and a runtime, and that the driver links for.
struct Platform {
  llvm::StringLiteral name, triple, dataLayout;
  llvm::StringLiteral multiarchFolder;  // Debian's, under /usr/include and /usr/lib.
  llvm::StringLiteral toolchain;        // The pinned toolchain's name for it.
};
inline constexpr llvm::StringLiteral kPlatformNames = "x86-64 Linux and AArch64 Linux";
inline constexpr llvm::StringLiteral kPlatformTargets = "x86_64-linux-gnu or aarch64-linux-gnu";

const Platform &hostPlatform();
const Platform *findPlatform(const llvm::Triple &triple);
inline bool isSupportedTarget(const llvm::Triple &triple) {
  return findPlatform(triple) != nullptr;
}

// That, or else the host.
const Platform &platformOf(const llvm::Triple &triple);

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

// From which argument on clang passes a struct of one reference as an integer, if it does.
std::optional<unsigned> firstCoercedArgument(const llvm::Triple &triple);

// Whether clang passes every small struct as integers, wherever it is among the arguments.
inline bool passesStructsAsIntegers(const llvm::Triple &triple) { return triple.isAArch64(); }

// An attribute of a function that passes structs of references in memory for that reason.
inline constexpr llvm::StringLiteral kStructsInMemoryAttribute = "tenure-structs-in-memory";

llvm::Type *vaListType(const llvm::Module &module);

// The furthest ahead that one instruction prefetches, if that is less than `wanted`.
uint64_t prefetchDistance(const llvm::Triple &triple, uint64_t wanted);

// For a JIT's optimizer: one in which data may be far from code.
llvm::CodeModel::Model farDataCodeModel(const llvm::Triple &triple);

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

// Limits of the code generator: arm_limits.cc ----------------------------------------------------

// Why the target cannot have this managed function, or this instruction of one. Empty if it can.
llvm::StringRef findTargetProblem(const llvm::Function &function);
llvm::StringRef findTargetProblem(const llvm::Instruction &instruction);

// Keeps the code generator from its known faults. Nothing optimizes the module afterwards.
void avoidFaultsOfBackend(llvm::Module &module);

// Frames: frames.cc ------------------------------------------------------------------------------

// The registers from which a stack map may give a function's slots.
struct FrameRegisters {
  // Each one's value less the frame pointer, by its DWARF number.
  llvm::SmallDenseMap<unsigned, int64_t, 2> distances;
  llvm::StringRef problem;  // Why there are none.
};
FrameRegisters frameRegistersOf(const llvm::MachineFunction &function);

// Threads: threads.cc ----------------------------------------------------------------------------

// Other threads see the stores before this point no later than those after it.
void orderStores(llvm::IRBuilderBase &builder);

// Whether LLVM may keep the address of a thread-local across a call, after which a fiber may be on
// another thread.
bool keepsThreadPointerInRegister(const llvm::Triple &triple);

// For such a target: has the function find the runtime's thread-locals again before each of these.
void rereadThreadLocals(llvm::Function &function, llvm::ArrayRef<llvm::Instruction *> resumptions);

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

// A module flag: whatever loads the code will list its roots and register it.
inline constexpr llvm::StringLiteral kRegisteredByHostFlag = "tenure.registered_by_host";

// Puts `table` in `section`, where the linker keeps it just if it keeps `owner`.
void attachTable(llvm::GlobalVariable &table, llvm::StringRef section, llvm::GlobalValue &owner);

// The same for a table that is about to be written for a function. `id` is unique in the object.
// Returns the table's start.
llvm::MCSymbol *beginAttachedTable(llvm::MCStreamer &out, llvm::StringRef section,
                                   const llvm::MCSymbol &function, unsigned id,
                                   const llvm::Module &module);

// For constants that no code reads.
inline constexpr llvm::StringLiteral kReadOnlySection = ".rodata";

}  // namespace tenure

#endif  // TENURE_TRANSFORMS_TARGET_TARGET_H_
