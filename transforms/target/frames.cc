// Where a frame's slots lie, as seen from its frame pointer.

#include "collector/word_size.h"
#include "llvm/CodeGen/MachineFrameInfo.h"
#include "llvm/CodeGen/MachineFunction.h"
#include "llvm/CodeGen/TargetFrameLowering.h"
#include "llvm/MC/MCDwarf.h"
#include "transforms/target/target.h"

namespace tenure {
namespace {

using namespace llvm;

// On x86-64 the frame record is at the top of the frame, whose size counts the saved frame pointer.
// LLVM gives an offset from the stack pointer only if that size is a constant.
FrameRegisters registersOfX86(const MachineFrameInfo &frame) {
  constexpr unsigned kFramePointer = 6, kStackPointer = 7;
  FrameRegisters registers = {.distances = {{kFramePointer, 0}}};
  if (!frame.hasVarSizedObjects())
    registers.distances[kStackPointer] = static_cast<int64_t>(kWordSize - frame.getStackSize());
  return registers;
}

// On AArch64 the record may have slots on both sides, and the unwind table says where it is. In a
// frame of dynamic size, x19 may keep the stack pointer from the end of the prologue.
FrameRegisters registersOfArm(const MachineFunction &function) {
  constexpr unsigned kBasePointer = 19, kFramePointer = 29, kStackPointer = 31;
  const MachineFrameInfo &frame = function.getFrameInfo();
  for (int slot = frame.getObjectIndexBegin(); slot != frame.getObjectIndexEnd(); ++slot) {
    bool isScalable = frame.getStackID(slot) != TargetStackID::Default &&
                      frame.getStackID(slot) != TargetStackID::NoAlloc;
    if (isScalable && !frame.isDeadObjectIndex(slot)) {
      return {.distances = decltype(FrameRegisters::distances)(),
              .problem =
                  "it keeps an SVE vector in its frame, whose size is then not known; move the "
                  "vector code to a function that cannot collect, or compile without SVE"};
    }
  }
  FrameRegisters registers = {.distances = {{kFramePointer, 0}}};
  auto record = find_if(function.getFrameInstructions(), [](const MCCFIInstruction &each) {
    return each.getOperation() == MCCFIInstruction::OpDefCfa && each.getRegister() == kFramePointer;
  });
  if (record == function.getFrameInstructions().end()) return registers;
  registers.distances[frame.hasVarSizedObjects() ? kBasePointer : kStackPointer] =
      record->getOffset() - static_cast<int64_t>(frame.getStackSize());
  return registers;
}

}  // namespace

FrameRegisters frameRegistersOf(const MachineFunction &function) {
  return function.getFunction().getParent()->getTargetTriple().isAArch64()
             ? registersOfArm(function)
             : registersOfX86(function.getFrameInfo());
}

}  // namespace tenure
