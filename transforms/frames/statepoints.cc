// Runs LLVM's statepoint rewriting, and makes up for what that cannot do.
//
// - It can relocate into a landing pad only if the pad is a token, and the second return of setjmp
//   is no edge to it at all. So it is shown token pads, and a stand-in call after each setjmp. The
//   relocations that it makes there say which references are live, and from which bases; those then
//   go through stack slots that are roots.
// - It cannot find the base of a cast from a raw pointer, nor of some vectors. It is shown a call
//   in their place, whose result it takes as a base.
// - It finds bases in cubic time along a chain of phis, unless told which are bases already.
// - Its code generator takes the first of a node's values for the callee, whichever was meant, such
//   as the first of two results. It is shown a value that has a node of its own.
// - It relocates the arguments of a call even if they are dead after it. Dropping those relocations
//   frees their objects while the callee runs.

#include "llvm/ADT/SetVector.h"
#include "llvm/IR/InlineAsm.h"
#include "llvm/IR/IntrinsicInst.h"
#include "llvm/IR/Statepoint.h"
#include "llvm/Pass.h"
#include "llvm/Support/Timer.h"
#include "llvm/Transforms/Scalar/RewriteStatepointsForGC.h"
#include "llvm/Transforms/Utils/Local.h"
#include "transforms/frames/frame_areas.h"
#include "transforms/ir/managed_ir.h"
#include "transforms/ir/operations.h"
#include "transforms/ir/runtime_calls.h"
#include "transforms/passes.h"

namespace tenure {
namespace {

using namespace llvm;

constexpr StringLiteral kSecondReturn = "tenure.second_return";

// Stack slots for references on their way past an edge. They are cleared after use, and shared.
class Carrier {
 public:
  // It adds each slot that it makes for a base to `roots`.
  Carrier(Function &function, SmallSetVector<AllocaInst *, 8> &roots)
      : function_(function), roots_(roots) {}

  // Replaces the relocations by loads of what is stored before `start`. Returns the slots of the
  // bases.
  SmallVector<AllocaInst *> carry(ArrayRef<GCRelocateInst *> relocations, Instruction &start) {
    IRBuilder<> before(&start);
    SmallDenseMap<Type *, unsigned> taken;
    auto save = [&](Value *value) {
      SmallVector<AllocaInst *> &slots = slots_[value->getType()];
      unsigned index = taken[value->getType()]++;
      if (index == slots.size())
        slots.push_back(createSlot(function_, value->getType(), "carried"));
      before.CreateAlignedStore(value, slots[index], Align(kWordSize), true);
      return slots[index];
    };

    SmallVector<AllocaInst *> bases;
    for (GCRelocateInst *relocation : relocations) {
      IRBuilder<> after(relocation);
      auto restore = [&](AllocaInst *slot) {
        return after.CreateAlignedLoad(slot->getAllocatedType(), slot, Align(kWordSize), true);
      };
      Value *base = relocation->getBasePtr();
      Value *derived = relocation->getDerivedPtr();
      bases.push_back(save(base));
      roots_.insert(bases.back());
      Value *result = restore(bases.back());
      if (derived != base) {
        Type *integer = function_.getDataLayout().getIntPtrType(derived->getType());
        Value *offset = before.CreateSub(before.CreatePtrToInt(derived, integer),
                                         before.CreatePtrToInt(base, integer));
        result = after.CreatePtrAdd(result, restore(save(offset)));
      }
      relocation->replaceAllUsesWith(result);
      relocation->eraseFromParent();
    }
    return bases;
  }

 private:
  Function &function_;
  SmallSetVector<AllocaInst *, 8> &roots_;
  DenseMap<Type *, SmallVector<AllocaInst *>> slots_;
};

SmallVector<GCRelocateInst *> relocationsOf(Instruction &token) {
  return map_to_vector(token.users(), [](User *user) { return cast<GCRelocateInst>(user); });
}

bool isMerge(const Value &value) {
  return isa<PHINode, SelectInst>(value) && value.getType() == referenceType(value.getContext());
}

// A merge of bases is a base. All are taken to be, until one of their inputs is seen not to be.
void markMergesOfBases(ArrayRef<Instruction *> merges) {
  auto mayBeDerived = [](const Use &input) {
    return isReference(input->getType()) && !isMerge(*input) &&
           !isa<Argument, AtomicRMWInst, CallBase, Constant, ExtractValueInst, IntToPtrInst,
                LoadInst>(input);
  };
  SmallSetVector<User *, 16> derived;
  for (Instruction *merge : merges) {
    if (any_of(merge->operands(), mayBeDerived)) derived.insert(merge);
  }
  for (size_t i = 0; i < derived.size(); ++i) {
    for (User *user : derived[i]->users()) {
      if (isMerge(*user)) derived.insert(user);
    }
  }
  for (Instruction *merge : merges) {
    if (!derived.contains(merge))
      merge->setMetadata("is_base_value", MDNode::get(merge->getContext(), {}));
  }
}

class FunctionRewrite {
 public:
  explicit FunctionRewrite(Function &function) : function_(function) {
    removeUnreachableBlocks(function);
    SmallVector<LandingPadInst *> pads;
    SmallVector<Instruction *> merges;
    for (Instruction &instruction : make_early_inc_range(instructions(function))) {
      if (hasUnknownBase(instruction)) hideBase(instruction);
      if (isMerge(instruction)) merges.push_back(&instruction);
      if (auto *pad = dyn_cast<LandingPadInst>(&instruction)) pads.push_back(pad);
      auto *call = dyn_cast<CallBase>(&instruction);
      if (!call) continue;
      if (call->hasFnAttr(Attribute::ReturnsTwice)) showSecondReturn(*call);
      if (call->isIndirectCall() && becomesStatepoint(*call)) isolateCallee(*call);
      // These would replace the call by no-ops, or clash with the id of the areas.
      for (StringRef key : {"statepoint-id", "statepoint-num-patch-bytes"}) call->removeFnAttr(key);
    }
    markMergesOfBases(merges);
    for (LandingPadInst *pad : pads) showTokenPads(*pad);
  }

  void finish() {
    Carrier padCarrier(function_, carried_);
    for (const HiddenPad &pad : pads_) restorePad(pad, padCarrier);
    for (CallBase *call : setjmps_) carryPastSetjmp(*call);
    listCarriedRoots();
    for (CallInst *stand : hiddenBases_) {
      stand->replaceAllUsesWith(stand->getArgOperand(0));
      stand->eraseFromParent();
    }
  }

 private:
  struct HiddenPad {
    LandingPadInst *original;  // In no block.
    LandingPadInst *token;
    Instruction *result;
  };

  static bool hasUnknownBase(const Instruction &instruction) {
    return isReference(instruction.getType()) &&
           (isa<AddrSpaceCastInst>(instruction) ||
            (instruction.getType()->isVectorTy() &&
             isa<IntToPtrInst, ExtractValueInst>(instruction)));
  }

  // Unlike a cast or a freeze, an empty asm statement is never folded away.
  static void isolateCallee(CallBase &call) {
    Value *callee = call.getCalledOperand();
    auto *type = FunctionType::get(callee->getType(), {callee->getType()}, false);
    CallInst *copy = IRBuilder<>(&call).CreateCall(InlineAsm::get(type, "", "=r,0", false), callee);
    copy->setDoesNotThrow();
    markLeaf(*copy);
    call.setCalledOperand(copy);
  }

  void hideBase(Instruction &base) {
    IRBuilder<> builder(base.getNextNode());
    CallInst *stand = createOperation(builder, Operation::kReference, base.getType(), {&base});
    markLeaf(*stand);
    base.replaceUsesWithIf(stand, [&](Use &use) { return use.getUser() != stand; });
    hiddenBases_.push_back(stand);
  }

  // Each invoke gets a pad of its own, since each has its own relocations.
  void showTokenPads(LandingPadInst &pad) {
    BasicBlock *shared = pad.getParent();
    bool isToken = pad.getType()->isTokenTy();
    SmallVector<BasicBlock *> sources(predecessors(shared));
    SmallDenseMap<BasicBlock *, BasicBlock *> padOf;
    SmallVector<Value *> results;
    for (BasicBlock *source : sources) {
      auto *invoke = cast<InvokeInst>(source->getTerminator());
      BasicBlock *own = BasicBlock::Create(pad.getContext(), "pad", &function_, shared);
      invoke->setUnwindDest(own);
      padOf[source] = own;
      IRBuilder<> builder(own);
      builder.SetCurrentDebugLocation(pad.getDebugLoc());
      auto *copy = cast<LandingPadInst>(pad.clone());
      if (isToken || !becomesStatepoint(*invoke)) {
        results.push_back(builder.Insert(copy));
      } else {
        LandingPadInst *token = builder.CreateLandingPad(Type::getTokenTy(pad.getContext()), 0);
        token->setCleanup(true);
        Instruction *result = builder.Insert(new FreezeInst(PoisonValue::get(pad.getType())));
        results.push_back(result);
        pads_.push_back({copy, token, result});
      }
      builder.CreateBr(shared);
    }
    for (PHINode &phi : shared->phis()) {
      for (unsigned index : seq(phi.getNumIncomingValues())) {
        phi.setIncomingBlock(index, padOf[phi.getIncomingBlock(index)]);
      }
    }
    if (!isToken) {
      PHINode *merged = PHINode::Create(pad.getType(), sources.size(), "", pad.getIterator());
      for (auto [source, result] : zip(sources, results))
        merged->addIncoming(result, padOf[source]);
      pad.replaceAllUsesWith(merged);
    }
    pad.eraseFromParent();
  }

  static void restorePad(const HiddenPad &pad, Carrier &carrier) {
    BasicBlock *block = pad.token->getParent();
    auto *invoke = cast<InvokeInst>(block->getUniquePredecessor()->getTerminator());
    SmallVector<AllocaInst *> slots = carrier.carry(relocationsOf(*pad.token), *invoke);
    for (Instruction *end :
         {block->getTerminator(), &*invoke->getNormalDest()->getFirstInsertionPt()}) {
      IRBuilder<> builder(end);
      for (AllocaInst *slot : slots) {
        builder.CreateAlignedStore(Constant::getNullValue(slot->getAllocatedType()), slot,
                                   Align(kWordSize));
      }
    }
    pad.original->insertBefore(pad.token->getIterator());
    pad.token->eraseFromParent();
    pad.result->replaceAllUsesWith(pad.original);
    pad.result->eraseFromParent();
  }

  void listCarriedRoots() {
    IRBuilder<> builder(&function_.front(), function_.front().getFirstNonPHIOrDbgOrAlloca());
    builder.SetCurrentDebugLocation({});
    FrameAreas areas;
    for (AllocaInst *slot : carried_) {
      Type *type = slot->getAllocatedType();
      builder.CreateAlignedStore(Constant::getNullValue(type), slot, Align(kWordSize));
      areas.add(*slot, TENURE_AREA_REFERENCES, runsOf(type, function_.getDataLayout()).front());
    }
    areas.emit(builder);
  }

  // It goes after the call of tenure_resume, before which no reference may be read.
  void showSecondReturn(CallBase &call) {
    Instruction *resume = call.getNextNode();
    while (!isa<CallBase>(resume) && !resume->isTerminator()) resume = resume->getNextNode();
    IRBuilder<> builder(resume->isTerminator() ? resume : resume->getNextNode());
    callRuntime(builder, kSecondReturn, builder.getVoidTy(), {}, false);
    setjmps_.push_back(&call);
  }

  // The slots are this call's own, and are never cleared: it may return again at any time.
  void carryPastSetjmp(CallBase &call) {
    Instruction *stand = &call;
    while (!isa<GCStatepointInst>(stand)) stand = stand->getNextNode();
    Carrier(function_, carried_).carry(relocationsOf(*stand), call);
    stand->eraseFromParent();
  }

  Function &function_;
  SmallSetVector<AllocaInst *, 8> carried_;
  SmallVector<HiddenPad> pads_;
  SmallVector<CallBase *> setjmps_;
  SmallVector<CallInst *> hiddenBases_;
};

// Each edge of an invoke relocates what the other needs. After a call only arguments and bases can
// be dead. LLVM relocates those last, so they are the token's newest uses and the search can stop
// early; one that it missed would only keep an object alive for longer.
void dropDeadRelocations(Module &module) {
  auto drop = [](Instruction &token, size_t liveLimit) {
    for (User *user : make_early_inc_range(token.users())) {
      if (!isa<GCRelocateInst>(user)) continue;
      if (user->use_empty()) {
        cast<Instruction>(user)->eraseFromParent();
      } else if (--liveLimit == 0) {
        return;
      }
    }
  };
  for (Function &declaration : module) {
    if (declaration.getIntrinsicID() != Intrinsic::experimental_gc_statepoint) continue;
    for (User *user : declaration.users()) {
      auto *invoke = dyn_cast<InvokeInst>(user);
      if (invoke) drop(*invoke->getLandingPadInst(), SIZE_MAX);
      drop(*cast<Instruction>(user), invoke ? SIZE_MAX : 2);
    }
  }
}

}  // namespace

PreservedAnalyses StatepointsPass::run(Module &module, ModuleAnalysisManager &analyses) {
  const Description *collector = collectorOf(module);
  if (!collector || !collector->hasStackTables()) return PreservedAnalyses::all();
  SmallVector<FunctionRewrite, 0> rewrites;
  for (Function *function : managedFunctions(module)) {
    function->addFnAttr("no-builtins");
    rewrites.emplace_back(*function);
  }

  analyses.invalidate(module, PreservedAnalyses::none());
  {
    NamedRegionTimer timer("rewrite", "RewriteStatepointsForGC", "tenure",
                           "LLVM's part of tenure-statepoints", TimePassesIsEnabled);
    RewriteStatepointsForGC().run(module, analyses);
  }

  dropDeadRelocations(module);
  for (FunctionRewrite &rewrite : rewrites) rewrite.finish();
  if (Function *stand = module.getFunction(kSecondReturn)) stand->eraseFromParent();
  eraseUnusedOperations(module);
  return PreservedAnalyses::none();
}

}  // namespace tenure
