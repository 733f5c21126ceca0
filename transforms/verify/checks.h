// The parts of tenure-verify. Each reports what it finds, and changes nothing.

#ifndef TENURE_TRANSFORMS_VERIFY_CHECKS_H_
#define TENURE_TRANSFORMS_VERIFY_CHECKS_H_

#include "collector/description.h"
#include "llvm/IR/Module.h"
#include "transforms/analysis/addresses.h"
#include "transforms/ir/diagnostics.h"

namespace tenure {

// A lowered module is for this ABI. This one applies to any module.
void checkLoweredVersion(const llvm::Module &module, Reporter &reporter);

// The target, the one collector, layouts, static objects, global roots and the declared operations.
void checkModule(const llvm::Module &module, const Description &collector, Reporter &reporter);

// Nothing that the lowering cannot handle.
void checkConstructs(const llvm::Function &function, Reporter &reporter);

// No function that is installed as a signal handler handles references.
void checkSignalHandlers(llvm::Module &module, Reporter &reporter);

// No address of an object outlives a safepoint.
void checkHiddenAddresses(llvm::Function &function, const AddressFlow &flow,
                          const Description &collector, Reporter &reporter);

// No scoped pin's pointer is returned.
void checkScopedPins(llvm::Function &function, Reporter &reporter);

// An object or a block is given a layout, and a count only if that has a tail.
void checkAllocation(const llvm::Instruction &allocation, Reporter &reporter);

// References come from objects, and go only where the collector will find them.
void checkMemory(llvm::Function &function, const AddressFlow &flow, const Description &collector,
                 Reporter &reporter);

}  // namespace tenure

#endif  // TENURE_TRANSFORMS_VERIFY_CHECKS_H_
