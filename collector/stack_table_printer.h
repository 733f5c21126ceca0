// Writes Tenure's stack tables in place of `.llvm_stackmaps`, for managed functions.
// collector/abi.h has the format.

#ifndef TENURE_COLLECTOR_STACK_TABLE_PRINTER_H_
#define TENURE_COLLECTOR_STACK_TABLE_PRINTER_H_

#include <cstdint>

#include "llvm/CodeGen/GCMetadataPrinter.h"
#include "transforms/target/target.h"

namespace tenure {

// A function lists its areas in calls of llvm.experimental.stackmap with this id. Each takes five
// operands: a stack slot, then as constants the kind, and in words the offset, the stride and the
// count.
inline constexpr uint64_t kAreasStackMapId = 0x7465'6e75'7265;

// A statepoint has its roots in its "deopt" operands, if it has any. Those are a stack slot and
// then constants, which count its words: the number of runs, the start and the length of each, and
// then each derived pointer with its base.
//
// It relies on what the lowering ensures: every managed function has a frame pointer, and none
// realigns its stack.
class StackTablePrinter : public llvm::GCMetadataPrinter {
 public:
  void beginAssembly(llvm::Module &, llvm::GCModuleInfo &, llvm::AsmPrinter &printer) override;
  bool emitStackMaps(llvm::StackMaps &maps, llvm::AsmPrinter &printer) override;

 private:
  using Frames = llvm::DenseMap<const llvm::MCSymbol *, FrameRegisters>;
  Frames frames_;
};

}  // namespace tenure

#endif  // TENURE_COLLECTOR_STACK_TABLE_PRINTER_H_
