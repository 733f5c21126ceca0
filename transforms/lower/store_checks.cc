// Each check is an inline test, and a rarely taken call. The call goes through a helper that saves
// the general registers, so that it costs the code around it few spills. preserve_all would not do:
// LLVM ends such a helper with vzeroupper, which clears part of the vectors that it has restored.

#include "transforms/lower/store_checks.h"

#include "llvm/ADT/StringExtras.h"
#include "llvm/Demangle/Demangle.h"
#include "llvm/IR/DebugInfoMetadata.h"
#include "llvm/IR/IntrinsicInst.h"
#include "llvm/Support/Path.h"
#include "llvm/Support/xxhash.h"
#include "llvm/Transforms/Utils/BasicBlockUtils.h"
#include "transforms/ir/aggregates.h"
#include "transforms/ir/diagnostics.h"
#include "transforms/ir/managed_ir.h"
#include "transforms/ir/runtime_calls.h"
#include "transforms/ir/slots.h"

namespace tenure {
namespace {

using namespace llvm;

constexpr StringLiteral kCheckStore = "tenure_check_store";

// The first known range is the stack's. The second serves the stores that have no inline test of
// their own, and the sites share the rest.
constexpr uint64_t kStackRange = 0, kSpareRange = 1, kFirstSiteRange = 2;

// Both are integers.
struct SlotAndValue {
  Value *slot;
  Value *value;
};

Value *asWord(IRBuilderBase &builder, Value *pointer) {
  return builder.CreatePtrToInt(pointer, builder.getInt64Ty());
}

// A lane that is masked off stores null. The lanes of a compressing store are taken to be in place.
SmallVector<SlotAndValue> partsOf(IRBuilderBase &builder, const ReferenceStore &store) {
  const DataLayout &layout = store.instruction->getDataLayout();
  const auto *intrinsic = dyn_cast<IntrinsicInst>(store.instruction);
  bool compresses = intrinsic && intrinsic->getIntrinsicID() == Intrinsic::masked_compressstore;
  SmallVector<SlotAndValue> parts;
  for (const Path &path : referencePaths(store.value->getType())) {
    SmallVector<Value *> indices = {builder.getInt32(0)};
    for (unsigned index : path) indices.push_back(builder.getInt32(index));
    uint64_t offset = layout.getIndexedOffsetInType(store.value->getType(), indices);
    Value *leaf = path.empty() ? store.value : builder.CreateExtractValue(store.value, path);
    auto *vector = dyn_cast<FixedVectorType>(leaf->getType());
    for (unsigned lane : seq(vector ? vector->getNumElements() : 1)) {
      Value *value = asWord(builder, vector ? builder.CreateExtractElement(leaf, lane) : leaf);
      if (store.mask) {
        value = builder.CreateSelect(builder.CreateExtractElement(store.mask, lane), value,
                                     builder.getInt64(0));
      }
      bool scatters = store.address->getType()->isVectorTy();
      Value *slot = asWord(
          builder, scatters ? builder.CreateExtractElement(store.address, lane) : store.address);
      uint64_t distance = scatters || compresses ? 0 : offset + lane * kWordSize;
      parts.push_back(
          {distance == 0 ? slot : builder.CreateAdd(slot, builder.getInt64(distance)), value});
    }
  }
  return parts;
}

// Of the first reference in the value.
uint64_t firstOffset(const ReferenceStore &store) {
  SmallVector<Run> runs = runsOf(store.value->getType(), store.instruction->getDataLayout());
  return runs.empty() ? 0 : runs.front().offset;
}

Value *loadWord(IRBuilderBase &builder, Value *base, int64_t offset) {
  return builder.CreateAlignedLoad(
      builder.getInt64Ty(), builder.CreatePtrAdd(base, builder.getInt64(offset)), Align(kWordSize));
}

Value *sizeOfRange(IRBuilderBase &builder, Value *range) {
  return loadWord(builder, range, offsetof(TenureRange, size));
}

Value *isOutside(IRBuilderBase &builder, Value *word, Value *range) {
  Value *distance = builder.CreateSub(word, loadWord(builder, range, offsetof(TenureRange, start)));
  return builder.CreateICmpUGE(distance, sizeOfRange(builder, range));
}

Value *isInHeap(IRBuilderBase &builder, Value *word) {
  Value *heap = runtimeVariable(*builder.GetInsertBlock()->getModule(), "tenure_heap");
  return builder.CreateNot(isOutside(builder, word, heap));
}

Value *knownRange(IRBuilderBase &builder, uint64_t index) {
  Value *all = runtimeThreadLocal(builder, "tenure_known_roots",
                                  TENURE_KNOWN_ROOT_RANGES * sizeof(TenureRange));
  return builder.CreateConstInBoundsGEP1_64(builder.getInt8Ty(), all, index * sizeof(TenureRange));
}

}  // namespace

// Modules start at different ranges, or the first site of each would share one.
StoreChecks::StoreChecks(Module &module, const Description &collector)
    : module_(module),
      collector_(collector),
      sites_(xxh3_64bits(sys::path::filename(module.getSourceFileName())) %
             TENURE_KNOWN_ROOT_RANGES) {}

uint64_t StoreChecks::nextKnownRange() {
  return kFirstSiteRange + sites_++ % (TENURE_KNOWN_ROOT_RANGES - kFirstSiteRange);
}

// The test is of the first slot, and only the call for that one may change the site's range.
void StoreChecks::checkRawStores(ArrayRef<ReferenceStore> stores) {
  IRBuilder<> builder(stores.back().instruction);
  const ReferenceStore &first = stores.front();
  uint64_t range = nextKnownRange();
  bool hasTest = !first.address->getType()->isVectorTy();
  if (hasTest) {
    Value *slot =
        builder.CreateAdd(asWord(builder, first.address), builder.getInt64(firstOffset(first)));
    beginUnlikely(builder, isOutside(builder, slot, knownRange(builder, range)));
  }
  for (const ReferenceStore &store : stores) {
    for (auto [slot, value] : partsOf(builder, store)) {
      call(builder, kCheckStore, {slot, value, knownRange(builder, range)}, *store.instruction);
      if (hasTest) range = kSpareRange;
    }
  }
}

void StoreChecks::checkCopy(CallBase &copy, Value *to, Value *size, uint64_t offset,
                            uint64_t stride) {
  BasicBlock::iterator after = pointAfter(copy);
  IRBuilder<> builder(after->getParent(), after);
  uint64_t range = nextKnownRange();
  Value *start = asWord(builder, to);
  Value *first = builder.CreateAdd(start, builder.getInt64(offset));
  beginUnlikely(builder, isOutside(builder, first, knownRange(builder, range)));
  Value *end = builder.CreateAdd(start, builder.CreateZExtOrTrunc(size, builder.getInt64Ty()));
  call(builder, "tenure_check_copy",
       {first, builder.getInt64(stride), end, knownRange(builder, range)}, copy);
}

// Only an object with a tail can have been allocated by its size. The two words before a reference
// can be read if they are in the heap.
void StoreChecks::checkSlots(ArrayRef<ReferenceStore> stores, Value *object) {
  constexpr int64_t kHeader = -int64_t{kWordSize}, kCount = 2 * kHeader;
  IRBuilder<> builder(stores.back().instruction);
  auto *passed =
      new GlobalVariable(module_, builder.getInt64Ty(), false, GlobalValue::PrivateLinkage,
                         builder.getInt64(0), "tenure.passed");
  passed->setAlignment(Align(kWordSize));
  passed->setComdat(builder.GetInsertBlock()->getParent()->getComdat());
  Value *address = asWord(builder, object);
  Value *mayRead = isInHeap(builder, builder.CreateAdd(address, builder.getInt64(kCount)));
  builder.SetInsertPoint(SplitBlockAndInsertIfThen(mayRead, builder.GetInsertPoint(), false));
  Value *tag =
      builder.CreateAnd(loadWord(builder, object, kCount), (1 << TENURE_HEADER_FLAG_BITS) - 1);
  beginUnlikely(builder, builder.CreateICmpEQ(tag, builder.getInt64(TENURE_COUNT_TAG)));
  beginUnlikely(builder, builder.CreateICmpNE(loadWord(builder, object, kHeader),
                                              loadWord(builder, passed, 0)));
  for (const ReferenceStore &store : stores) {
    for (auto [slot, value] : partsOf(builder, store)) {
      call(builder, "tenure_check_slot", {slot, value, address, passed}, *store.instruction);
    }
  }
}

// The optimizer gives line 0 to an instruction that it has merged from two.
Value *StoreChecks::locationOf(const Instruction &instruction) {
  const DILocation *place = instruction.getDebugLoc();
  while (place && place->getLine() == 0) place = place->getInlinedAt();
  std::string text = place ? (place->getFilename() + ":" + Twine(place->getLine())).str()
                           : "in " + quote(demangle(instruction.getFunction()->getName()));
  Value *&location = locations_[text];
  if (!location) {
    location =
        IRBuilder<>(module_.getContext()).CreateGlobalString(text, "tenure.location", 0, &module_);
  }
  return location;
}

void StoreChecks::call(IRBuilderBase &builder, StringRef name, SmallVector<Value *, 6> arguments,
                       const Instruction &subject) {
  Value *frame =
      builder.CreateIntrinsic(builder.getPtrTy(), Intrinsic::frameaddress, {builder.getInt32(0)});
  arguments.append({asWord(builder, frame), locationOf(subject)});
  auto *type = FunctionType::get(
      builder.getVoidTy(), map_to_vector(arguments, [](Value *each) { return each->getType(); }),
      false);
  Function *callee =
      helper(*builder.GetInsertBlock()->getParent(), name, type, name == kCheckStore);
  callRuntime(builder, callee->getName(), builder.getVoidTy(), arguments);
}

// A filter needs few registers, and leaves the rest to a second helper.
Function *StoreChecks::helper(Function &caller, StringRef name, FunctionType *type,
                              bool isFiltered) {
  std::string key = (name + (isFiltered ? ".filter" : "")).str();
  if (Function *made = helpers_.lookup(key)) return made;
  Function *made = createHelper(caller, type, "tenure." + name.substr(strlen("tenure_")));
  helpers_[key] = made;
  made->setCallingConv(CallingConv::PreserveMost);
  made->addFnAttr(kLeafAttribute);
  // It serves callers with other target features too.
  for (StringRef kind : {"target-cpu", "target-features"}) made->removeFnAttr(kind);
  made->setDoesNotThrow();
  IRBuilder<> builder(BasicBlock::Create(module_.getContext(), "", made));
  builder.SetInsertPoint(builder.CreateRetVoid());
  if (isFiltered) filterStore(builder, *made);
  SmallVector<Value *> arguments(make_pointer_range(made->args()));
  callRuntime(builder, isFiltered ? helper(caller, name, type, false)->getName() : name,
              builder.getVoidTy(), arguments);
  return made;
}

// A value outside the heap needs no check. It still goes on to fill an empty range, so that the
// next store passes the inline test.
void StoreChecks::filterStore(IRBuilderBase &builder, Function &filter) const {
  Value *slot = filter.getArg(0), *value = filter.getArg(1), *known = filter.getArg(2);
  beginUnlikely(builder, isOutside(builder, slot, knownRange(builder, kStackRange)));
  beginUnlikely(builder, isOutside(builder, slot, known));
  Value *isReference = isInHeap(builder, builder.CreateAnd(value, ~collector_.tagging.tag_mask));
  beginUnlikely(builder,
                builder.CreateOr(isReference, builder.CreateIsNull(sizeOfRange(builder, known))));
}

}  // namespace tenure
