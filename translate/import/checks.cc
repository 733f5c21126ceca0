#include "translate/import/checks.h"

#include "llvm/ADT/DepthFirstIterator.h"
#include "llvm/IR/CFG.h"
#include "llvm/IR/Constants.h"
#include "llvm/IR/DebugProgramInstruction.h"
#include "llvm/IR/GetElementPtrTypeIterator.h"
#include "llvm/IR/Instructions.h"

namespace tenure::importing {
namespace {

using namespace llvm;

class Checker {
 public:
  explicit Checker(Report &report) : report_(report) {}

  void check(const GlobalValue &global) {
    report_.enter(global.getName(), isa<Function>(global));
    if (isa<GlobalIFunc>(global)) {
      report_.refuse("MLIR cannot hold an ifunc; call the resolver's result through a pointer");
    }
    checkOperands(global);
    if (const auto *variable = dyn_cast<GlobalVariable>(&global))
      checkAlignment(variable->getAlign());
    const auto *function = dyn_cast<Function>(&global);
    if (!function) return;
    if (function->getAddressSpace() != function->getDataLayout().getProgramAddressSpace()) {
      report_.refuse("MLIR cannot hold a function's 'addrspace'; state it in the data layout");
    }
    if (function->isDeclaration()) return;
    df_iterator_default_set<const BasicBlock *> reachable;
    for (const BasicBlock *block : depth_first_ext(function, reachable)) {
      for (const Instruction &instruction : *block) check(instruction);
    }
    for (const BasicBlock &block : *function) {
      if (block.hasAddressTaken() && !reachable.contains(&block)) {
        report_.refuse("MLIR cannot hold the 'blockaddress' of an unreachable block");
      }
    }
  }

 private:
  void check(const Instruction &instruction) {
    checkOperands(instruction);
    for (const DbgVariableRecord &record : filterDbgVars(instruction.getDbgRecordRange())) {
      for (const Value *operand : record.location_ops()) checkOperand(operand);
    }
    if (isa<CatchReturnInst, CatchSwitchInst, CleanupReturnInst, FuncletPadInst>(instruction)) {
      report_.refuse(Twine("MLIR cannot hold '") + instruction.getOpcodeName() +
                     "'; use a personality that takes 'landingpad'");
    } else if (const auto *call = dyn_cast<CallBase>(&instruction)) {
      checkCall(*call);
    } else if (const auto *slot = dyn_cast<AllocaInst>(&instruction)) {
      checkAlignment(slot->getAlign());
    } else if (const auto *step = dyn_cast<GetElementPtrInst>(&instruction)) {
      checkIndices(*step);
    } else if (const auto *choice = dyn_cast<SwitchInst>(&instruction)) {
      auto isWide = [](auto each) {
        return each.getCaseValue()->getValue().getActiveBits() >
               (each.getCaseValue()->getBitWidth() > 64 ? 63U : 64U);
      };
      if (any_of(choice->cases(), isWide)) {
        report_.refuse(
            "MLIR cannot hold a 'switch' case of more than 64 bits, sign included; use 'icmp'");
      }
    }
  }

  void checkAlignment(MaybeAlign alignment) {
    if (alignment.valueOrOne() < Value::MaximumAlignment) return;
    report_.refuse("MLIR cannot hold an alignment above 2 GiB");
  }

  // Upstream makes each index into a struct a scalar.
  void checkIndices(const GetElementPtrInst &step) {
    bool staysVector = step.getPointerOperandType()->isVectorTy();
    for (auto index = gep_type_begin(step); index != gep_type_end(step); ++index) {
      staysVector |= !index.isStruct() && index.getOperand()->getType()->isVectorTy();
    }
    if (staysVector == step.getType()->isVectorTy()) return;
    report_.refuse(
        "MLIR cannot hold a 'getelementptr' whose only vectors index a struct; splat its base");
  }

  void checkCall(const CallBase &call) {
    if (call.isInlineAsm() && (!isa<CallInst>(call) || call.hasOperandBundles())) {
      report_.refuse(Twine("MLIR cannot hold inline assembly ") +
                     (isa<CallInst>(call) ? "with an operand bundle"
                                          : "in '" + std::string(call.getOpcodeName()) + "'") +
                     "; move it to a function of its own");
    }
    if (call.isInlineAsm()) checkAssemblyArguments(call);
    if (call.hasFnAttr(Attribute::Preallocated)) {
      report_.refuse("MLIR cannot hold 'preallocated' on a call; use 'byval' or 'inalloca'");
    }
  }

  // The operation has a place for one type, and the residue has none.
  void checkAssemblyArguments(const CallBase &call) {
    for (AttributeSet attributes : call.getAttributes()) {
      for (Attribute each : attributes) {
        if (!each.isTypeAttribute() || each.hasAttribute(Attribute::ElementType)) continue;
        report_.refuse("MLIR cannot hold '" + Attribute::getNameFromAttrKind(each.getKindAsEnum()) +
                       "' on inline assembly; pass a plain pointer");
      }
    }
  }

  void checkOperands(const User &user) {
    for (const Value *operand : user.operand_values()) checkOperand(operand);
  }

  void checkOperand(const Value *operand) {
    if (isa_and_present<ConstantFP>(operand) && operand->getType()->isPPC_FP128Ty()) {
      report_.refuse("MLIR cannot hold a 'ppc_fp128' constant");
    }
    if (!isa_and_present<Constant>(operand) || isa<ConstantData, GlobalValue>(operand) ||
        !seen_.insert(operand).second) {
      return;
    }
    if (isa<ConstantPtrAuth, NoCFIValue>(operand)) {
      report_.refuse(isa<NoCFIValue>(operand) ? "MLIR cannot hold a 'no_cfi' constant"
                                              : "MLIR cannot hold a 'ptrauth' constant");
    }
    checkOperands(*cast<User>(operand));
  }

  Report &report_;
  DenseSet<const Value *> seen_;
};

}  // namespace

void checkModule(const Module &module, Report &report) {
  Checker checker(report);
  for (const GlobalValue &global : module.global_values()) checker.check(global);
}

}  // namespace tenure::importing
