// Keeps the references of each aggregate value in values of their own.
//
// tenure-statepoints does not look inside aggregates. So each reference is taken out where the
// aggregate is made, and put back just before an instruction uses the aggregate whole. The
// aggregate may cross a safepoint in between, but the stale references in it are never read.
//
// References are followed through insertvalue, phi and select, so that a derived pointer keeps its
// base.

#include "llvm/ADT/PostOrderIterator.h"
#include "llvm/IR/ConstantFold.h"
#include "llvm/Transforms/Utils/Local.h"
#include "transforms/ir/aggregates.h"
#include "transforms/ir/managed_ir.h"
#include "transforms/ir/runtime_calls.h"
#include "transforms/passes.h"

namespace tenure {
namespace {

using namespace llvm;

bool isSplit(const Value *value) {
  return value->getType()->isAggregateType() && holdsReferences(value->getType());
}

bool startsWith(ArrayRef<unsigned> path, ArrayRef<unsigned> prefix) {
  return path.take_front(prefix.size()) == prefix;
}

class Splitter {
 public:
  explicit Splitter(Function &function) : function_(function) {}

  void run() {
    SmallVector<Instruction *> originals;
    for (BasicBlock *block : ReversePostOrderTraversal(&function_)) {
      append_range(originals, make_pointer_range(*block));
    }
    for (Argument &argument : function_.args()) {
      if (isSplit(&argument))
        extractAt(argument, function_.getEntryBlock().getFirstNonPHIOrDbgOrAlloca());
    }
    for (Instruction *instruction : originals) visit(*instruction);
    for (PHINode *phi : phis_) {
      for (auto [value, block] : zip(phi->incoming_values(), phi->blocks())) {
        for (auto [leaf, incoming] : zip(leavesOf(phi), leavesOf(value))) {
          cast<PHINode>(leaf)->addIncoming(incoming, block);
        }
      }
    }
    // Only now, since `leaves_` may hold these.
    for (auto &[extraction, leaf] : reverse(forwarded_)) {
      extraction->replaceAllUsesWith(leaf);
      extraction->eraseFromParent();
    }
    RecursivelyDeleteTriviallyDeadInstructionsPermissive(created_);
  }

 private:
  using Leaves = SmallVector<Value *>;

  // In the order of referencePaths.
  Leaves leavesOf(Value *value) {
    if (!isSplit(value)) return isReference(value->getType()) ? Leaves{value} : Leaves{};
    if (!isa<Constant>(value)) return leaves_.lookup(value);
    return map_to_vector(referencePaths(value->getType()), [&](const Path &path) -> Value * {
      return ConstantFoldExtractValueInstruction(cast<Constant>(value), path);
    });
  }

  template <typename Make>
  void define(Value &aggregate, Make make) {
    Leaves leaves;
    for (auto [index, path] : enumerate(referencePaths(aggregate.getType()))) {
      leaves.push_back(make(index, path));
      if (isa<Instruction>(leaves.back())) created_.emplace_back(leaves.back());
    }
    leaves_[&aggregate] = std::move(leaves);
  }

  void extractAt(Value &aggregate, BasicBlock::iterator point) {
    IRBuilder<> builder(point->getParent(), point);
    define(aggregate,
           [&](size_t, const Path &path) { return builder.CreateExtractValue(&aggregate, path); });
  }

  void visit(Instruction &instruction) {
    if (auto *extraction = dyn_cast<ExtractValueInst>(&instruction))
      return visitExtract(*extraction);
    if (isSplit(&instruction) && forward(instruction)) return;
    // Nothing may come between a guaranteed tail call and its return, and nothing can move there.
    if (isa<ReturnInst>(instruction) && instruction.getParent()->getTerminatingMustTailCall())
      return;
    for (Use &use : instruction.operands()) {
      if (isSplit(use) && !isa<Constant>(use)) use.set(reassemble(use, instruction));
    }
    auto *call = dyn_cast<CallBase>(&instruction);
    if (!isSplit(&instruction) || (call && call->isMustTailCall())) return;
    extractAt(instruction, call ? pointAfter(*call) : std::next(instruction.getIterator()));
  }

  void visitExtract(ExtractValueInst &extraction) {
    if (!holdsReferences(extraction.getType())) return;
    Value *aggregate = extraction.getAggregateOperand();
    Leaves inside;
    for (auto [path, leaf] : zip(referencePaths(aggregate->getType()), leavesOf(aggregate))) {
      if (startsWith(path, extraction.getIndices())) inside.push_back(leaf);
    }
    if (isSplit(&extraction)) {
      leaves_[&extraction] = std::move(inside);
    } else {
      forwarded_.emplace_back(&extraction, inside.front());
    }
  }

  // Defines the leaves of an instruction that only rearranges aggregates, if it is one.
  bool forward(Instruction &instruction) {
    IRBuilder<> builder(&instruction);
    auto operandLeaves = [&](unsigned index) { return leavesOf(instruction.getOperand(index)); };
    if (auto *insertion = dyn_cast<InsertValueInst>(&instruction)) {
      Leaves kept = operandLeaves(0), inserted = operandLeaves(1);
      size_t next = 0;
      define(instruction, [&](size_t index, const Path &path) {
        return startsWith(path, insertion->getIndices()) ? inserted[next++] : kept[index];
      });
    } else if (isa<SelectInst>(instruction)) {
      Leaves ifTrue = operandLeaves(1), ifFalse = operandLeaves(2);
      define(instruction, [&](size_t index, const Path &) {
        return builder.CreateSelect(instruction.getOperand(0), ifTrue[index], ifFalse[index]);
      });
    } else if (isa<FreezeInst>(instruction)) {
      Leaves thawed = operandLeaves(0);
      define(instruction,
             [&](size_t index, const Path &) { return builder.CreateFreeze(thawed[index]); });
    } else if (auto *phi = dyn_cast<PHINode>(&instruction)) {
      define(instruction, [&](size_t, const Path &path) {
        return builder.CreatePHI(ExtractValueInst::getIndexedType(phi->getType(), path),
                                 phi->getNumIncomingValues());
      });
      phis_.push_back(phi);
    } else {
      return false;
    }
    return true;
  }

  Value *reassemble(Value *aggregate, Instruction &user) {
    IRBuilder<> builder(&user);
    Value *whole = aggregate;
    for (auto [path, leaf] : zip(referencePaths(aggregate->getType()), leavesOf(aggregate))) {
      whole = builder.CreateInsertValue(whole, leaf, path);
    }
    return whole;
  }

  Function &function_;
  DenseMap<Value *, Leaves> leaves_;
  SmallVector<PHINode *> phis_;
  SmallVector<std::pair<Instruction *, WeakTrackingVH>> forwarded_;
  SmallVector<WeakTrackingVH> created_;
};

}  // namespace

void SplitAggregatesPass::transform(Module &module, const Description & /*collector*/) {
  for (Function *function : managedFunctions(module)) {
    // An aggregate is an argument, or some instruction makes it.
    if (none_of(make_pointer_range(function->args()), isSplit) &&
        none_of(make_pointer_range(instructions(*function)), isSplit)) {
      continue;
    }
    removeUnreachableBlocks(*function);
    Splitter(*function).run();
  }
}

}  // namespace tenure
