// Makes a statepoint of each call that may collect.
//
// The references that are live across the call wait in the frame's spill area (spills.cc), and the
// statepoint says only which of its words they are. LLVM's own rewriting gives each statepoint an
// operand and a result for each reference, which takes time in proportion to their product.
//
// A derived pointer may lie outside its object. So it keeps its base alive and moves with that, or
// is computed again where it is used.

#include "llvm/ADT/PostOrderIterator.h"
#include "llvm/IR/AttributeMask.h"
#include "llvm/IR/InlineAsm.h"
#include "llvm/IR/IntrinsicInst.h"
#include "llvm/IR/MDBuilder.h"
#include "llvm/IR/Statepoint.h"
#include "llvm/Transforms/Utils/BasicBlockUtils.h"
#include "llvm/Transforms/Utils/Local.h"
#include "transforms/analysis/bases.h"
#include "transforms/frames/debug_values.h"
#include "transforms/frames/spills.h"
#include "transforms/ir/managed_ir.h"
#include "transforms/ir/runtime_calls.h"
#include "transforms/passes.h"
#include "transforms/target/target.h"

namespace tenure {
namespace {

using namespace llvm;

AttributeMask promisesOfPointers() {
  AttributeMask mask;
  for (Attribute::AttrKind kind :
       {Attribute::Dereferenceable, Attribute::DereferenceableOrNull, Attribute::NoAlias,
        Attribute::NoFree, Attribute::ReadNone, Attribute::ReadOnly, Attribute::WriteOnly}) {
    mask.addAttribute(kind);
  }
  return mask;
}

// A collection writes to objects and frees their old memory. With these promises, the code
// generator or a later optimizer could put off a load until its pointer is stale.
template <typename Callee>
void dropPromises(Callee &callee) {
  static const AttributeMask kOfPointers = promisesOfPointers();
  if (callee.getAttributes().isEmpty()) return;
  callee.removeRetAttrs(kOfPointers);
  for (unsigned index : seq<unsigned>(callee.arg_size())) {
    if (callee.getAttributes().hasParamAttrs(index)) callee.removeParamAttrs(index, kOfPointers);
  }
  for (Attribute::AttrKind kind : {Attribute::Memory, Attribute::NoFree, Attribute::NoSync})
    callee.removeFnAttr(kind);
}

void dropPromisesOfAccess(Instruction &access) {
  if (!access.hasMetadataOtherThanDebugLoc()) return;
  for (unsigned kind :
       {LLVMContext::MD_dereferenceable, LLVMContext::MD_dereferenceable_or_null,
        LLVMContext::MD_invariant_group, LLVMContext::MD_invariant_load, LLVMContext::MD_noalias}) {
    access.setMetadata(kind, nullptr);
  }
  if (MDNode *tag = access.getMetadata(LLVMContext::MD_tbaa)) {
    access.setMetadata(LLVMContext::MD_tbaa,
                       MDBuilder(access.getContext()).createMutableTBAAAccessTag(tag));
  }
}

// A phi's input is loaded on its edge, and the edge to a landing pad can have no code.
void giveEachInvokeItsPad(LandingPadInst &pad) {
  BasicBlock *shared = pad.getParent();
  SmallDenseMap<BasicBlock *, BasicBlock *> padOf;
  SmallVector<Instruction *> copies;
  for (BasicBlock *source : to_vector(predecessors(shared))) {
    BasicBlock *own = BasicBlock::Create(pad.getContext(), "pad", pad.getFunction(), shared);
    cast<InvokeInst>(source->getTerminator())->setUnwindDest(padOf[source] = own);
    IRBuilder<> builder(own);
    builder.SetCurrentDebugLocation(pad.getDebugLoc());
    copies.push_back(builder.Insert(pad.clone()));
    builder.CreateBr(shared);
  }
  for (PHINode &phi : shared->phis()) {
    for (unsigned index : seq(phi.getNumIncomingValues()))
      phi.setIncomingBlock(index, padOf[phi.getIncomingBlock(index)]);
  }
  if (!pad.use_empty()) {
    PHINode *merged = PHINode::Create(pad.getType(), copies.size(), "", pad.getIterator());
    for (Instruction *copy : copies) merged->addIncoming(copy, copy->getParent());
    pad.replaceAllUsesWith(merged);
  }
  pad.eraseFromParent();
}

// Gives the blocks the form that spillReferences needs.
void prepareBlocks(Function &function) {
  for (BasicBlock *block : to_vector(make_pointer_range(function))) {
    if (block->getUniquePredecessor()) FoldSingleEntryPHINodes(block);
    auto *invoke = dyn_cast<InvokeInst>(block->getTerminator());
    if (invoke && (isSite(*invoke) || isReference(invoke->getType()))) pointAfter(*invoke);
    if (block->isLandingPad() &&
        any_of(block->phis(), [](const PHINode &phi) { return isReference(phi.getType()); })) {
      giveEachInvokeItsPad(*block->getLandingPadInst());
    }
  }
}

// Those that are live across a site or a setjmp.
SmallVector<Value *> findCrossing(ArrayRef<BasicBlock *> blocks) {
  Numbering all;
  for (Argument &argument : blocks.front()->getParent()->args()) {
    if (isReference(argument.getType())) all.add(argument);
  }
  for (BasicBlock *block : blocks) {
    for (Instruction &instruction : *block) {
      if (isReference(instruction.getType())) all.add(instruction);
    }
  }
  if (all.size() == 0) return {};
  Liveness liveness(blocks, all, Liveness::Kind::kAnywhere);
  NumberSet crossing;
  for (BasicBlock *block : blocks) {
    NumberSet live = liveness.atEnd(*block);
    for (Instruction &instruction : reverse(make_range(block->getFirstNonPHIIt(), block->end()))) {
      if (isSite(instruction) || mayReturnTwice(instruction)) {
        if (std::optional<unsigned> result = all.find(&instruction)) live.reset(*result);
        crossing |= live;
      }
      liveness.stepBack(instruction, live);
    }
  }
  SmallVector<Value *> values;
  for (unsigned number : crossing) values.push_back(all[number]);
  return values;
}

// A constant offset costs nothing where it is used. Returns what is then live in the pointer's
// place. A loop's induction variable stays as it is.
Value *computeAtUses(Value *pointer, SmallVectorImpl<WeakTrackingVH> &replaced) {
  if (pointer->getType()->isVectorTy() || any_of(pointer->users(), IsaPred<PHINode>))
    return pointer;
  APInt distance(64, 0);
  Value *start = pointer;
  while (auto *step = dyn_cast<GetElementPtrInst>(start)) {
    APInt own(64, 0);
    if (!step->accumulateConstantOffset(step->getDataLayout(), own)) break;
    distance += own;
    start = step->getPointerOperand();
  }
  if (start == pointer) return pointer;
  for (Use &use : make_early_inc_range(pointer->uses())) {
    auto *user = cast<Instruction>(use.getUser());
    use.set(GetElementPtrInst::Create(Type::getInt8Ty(user->getContext()), start,
                                      ConstantInt::get(user->getContext(), distance), "",
                                      user->getIterator()));
  }
  replaced.push_back(pointer);
  return start;
}

// What is derived from a constant is outside the heap, and never moves.
Numbering findReferencesToSpill(ArrayRef<BasicBlock *> blocks) {
  SmallVector<Value *> crossing = findCrossing(blocks);
  Numbering references;
  if (crossing.empty()) return references;
  SmallVector<WeakTrackingVH> replaced;
  for (Value *&value : reverse(crossing)) value = computeAtUses(value, replaced);
  Bases bases;
  bases.add(offsetsIn(*blocks.front()->getParent()));
  for (Value *value : crossing) bases.of(value);
  bases.simplify();
  for (Value *value : crossing) {
    Value *base = bases.of(value);
    if (isa<Constant>(base) || value->use_empty()) continue;
    unsigned numberOfBase = references.add(*base);
    if (base != value) references.setBase(references.add(*value), numberOfBase);
  }
  for (Value *value : replaced) cast<Instruction>(value)->eraseFromParent();
  return references;
}

// The code generator takes the first of a node's values for the callee, whichever was meant, such
// as the first of two results. Unlike a cast or a freeze, an empty asm statement is a node of its
// own.
Value *isolateCallee(IRBuilderBase &builder, Value *callee) {
  auto *type = FunctionType::get(callee->getType(), {callee->getType()}, false);
  CallInst *copy = builder.CreateCall(InlineAsm::get(type, "", "=r,0", false), callee);
  copy->setDoesNotThrow();
  markLeaf(*copy);
  return copy;
}

void makeStatepoint(CallBase &call, ArrayRef<Value *> roots) {
  IRBuilder<> builder(&call);
  LLVMContext &context = call.getContext();
  Value *target = call.getCalledOperand();
  FunctionCallee callee(call.getFunctionType(),
                        call.isIndirectCall() ? isolateCallee(builder, target) : target);
  SmallVector<Value *> arguments(call.args());
  std::optional<ArrayRef<Value *>> state = roots.empty() ? std::nullopt : std::optional(roots);
  constexpr uint64_t kId = StatepointDirectives::DefaultStatepointID;
  CallBase *statepoint;
  if (auto *invoke = dyn_cast<InvokeInst>(&call)) {
    statepoint = builder.CreateGCStatepointInvoke(kId, 0, callee, invoke->getNormalDest(),
                                                  invoke->getUnwindDest(), arguments, state, {});
    builder.SetInsertPoint(invoke->getNormalDest(), invoke->getNormalDest()->begin());
  } else {
    statepoint = builder.CreateGCStatepointCall(kId, 0, callee, arguments, state, {});
  }
  statepoint->setCallingConv(call.getCallingConv());

  // A direct call need not repeat its callee's attributes.
  AttributeList stated = call.getAttributes();
  if (const Function *function = call.getCalledFunction())
    stated = AttributeList::get(context, {function->getAttributes(), stated});
  AttributeList given = passingAttributes(context, stated, call.arg_size());
  SmallVector<AttributeSet> ofOperands;
  for (unsigned index : seq<unsigned>(GCStatepointInst::CallArgsBeginPos))
    ofOperands.push_back(statepoint->getAttributes().getParamAttrs(index));
  for (unsigned index : seq(call.arg_size())) ofOperands.push_back(given.getParamAttrs(index));
  statepoint->setAttributes(AttributeList::get(context, {}, {}, ofOperands));
  if (call.hasFnAttr(Attribute::Cold)) statepoint->addFnAttr(Attribute::Cold);
  if (!call.use_empty() || call.isUsedByMetadata()) {
    CallInst *result = builder.CreateGCResult(statepoint, call.getType());
    result->addRetAttrs(AttrBuilder(context, given.getRetAttrs()));
    result->takeName(&call);
    call.replaceAllUsesWith(result);
  }
  call.eraseFromParent();
}

void rewrite(Function &function) {
  removeUnreachableBlocks(function);
  SmallVector<CallBase *> sites;
  bool callsSetjmp = false;
  for (Instruction &instruction : instructions(function)) {
    if (isa<LoadInst, StoreInst>(instruction)) dropPromisesOfAccess(instruction);
    auto *call = dyn_cast<CallBase>(&instruction);
    if (call && !isa<IntrinsicInst>(call)) dropPromises(*call);
    if (isSite(instruction)) sites.push_back(call);
    callsSetjmp |= mayReturnTwice(instruction);
  }
  SiteRoots roots;
  if (!sites.empty() || callsSetjmp) {
    hideStaleVariables(function);
    prepareBlocks(function);
    SmallVector<BasicBlock *> blocks = to_vector(ReversePostOrderTraversal(&function));
    Numbering references = findReferencesToSpill(blocks);
    if (references.size() != 0) roots = spillReferences(blocks, references);
  }
  for (CallBase *site : sites) makeStatepoint(*site, roots[site]);
  for (Instruction *use : collect<Instruction>(function, onlyKeepsAlive)) use->eraseFromParent();
}

// The places where the function may go on in another thread. A helper's calls have no statepoints.
SmallVector<Instruction *> findResumptions(Function &function) {
  SmallVector<Instruction *> places;
  for (CallBase *call : collect<CallBase>(function)) {
    bool maySwitch =
        isa<GCStatepointInst>(call) || mayReturnTwice(*call) || becomesStatepoint(*call);
    if (!maySwitch || call->isMustTailCall() || call->isInlineAsm()) continue;
    BasicBlock::iterator after = pointAfter(*call);
    while (isa<GCResultInst>(after)) ++after;
    places.push_back(&*after);
  }
  for (Instruction *pad : collect<LandingPadInst>(function)) places.push_back(pad->getNextNode());
  return places;
}

}  // namespace

void StatepointsPass::transform(Module &module, const Description &collector) {
  if (!collector.hasStackTables()) return;
  for (Function &function : module) {
    if (collectorOf(function)) dropPromises(function);
  }
  for (Function *function : managedFunctions(module)) rewrite(*function);
  if (!keepsThreadPointerInRegister(module.getTargetTriple())) return;
  for (Function &function : module) {
    if (collectorOf(function) || function.getName().starts_with("tenure."))
      rereadThreadLocals(function, findResumptions(function));
  }
}

}  // namespace tenure
