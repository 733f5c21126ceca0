// Every value is an integer constant of its type's size, so LLVM's folder does the arithmetic.

#include "fuzz/loop_idiom/interpreter.h"

#include <cstring>

#include "fuzz/loop_idiom/loops.h"
#include "fuzz/support/harness.h"
#include "llvm/Analysis/ConstantFolding.h"
#include "llvm/Analysis/ValueTracking.h"
#include "llvm/IR/GetElementPtrTypeIterator.h"
#include "llvm/IR/IntrinsicInst.h"
#include "llvm/Support/xxhash.h"
#include "transforms/ir/managed_ir.h"
#include "transforms/ir/slots.h"

namespace tenure::fuzz {
namespace {

using namespace llvm;

class Interpreter {
 public:
  explicit Interpreter(Function &function)
      : function_(function), layout_(function.getDataLayout()), context_(function.getContext()) {
    outcome_.atomicWidths.resize(kMemorySize);
    for (size_t i = 0; i < kMemorySize; ++i) outcome_.memory.push_back(i * 2654435761U >> 13);
  }

  Outcome run(ArrayRef<uint64_t> arguments) {
    for (auto [parameter, value] : zip(function_.args(), arguments)) {
      values_[&parameter] = APInt(bitsOf(parameter.getType()), value);
    }
    for (BasicBlock *block = &function_.getEntryBlock(), *from = nullptr;;) {
      SmallVector<APInt> incoming;
      for (PHINode &phi : block->phis())
        incoming.push_back(get(phi.getIncomingValueForBlock(from)));
      for (auto [phi, value] : zip(block->phis(), incoming)) values_[&phi] = value;
      for (Instruction &each : make_range(block->getFirstNonPHIIt(), std::prev(block->end()))) {
        APInt result = execute(each);
        values_[&each] = result;
      }
      Instruction *last = block->getTerminator();
      if (last->getNumSuccessors() == 0) return outcome_;
      bool isSecond = last->getNumSuccessors() == 2 && get(last->getOperand(0)).isZero();
      from = std::exchange(block, last->getSuccessor(isSecond));
    }
  }

 private:
  unsigned bitsOf(Type *type) const { return layout_.getTypeSizeInBits(type); }

  APInt get(Value *value) const {
    if (!isa<Constant>(value)) return values_.at(value);
    if (isa<UndefValue>(value)) return APInt::getZero(bitsOf(value->getType()));
    if (value->getType()->isIntegerTy()) return cast<ConstantInt>(value)->getValue();
    auto *byte = cast<ConstantInt>(isBytewiseValue(value, layout_));
    return APInt::getSplat(bitsOf(value->getType()), byte->getValue());
  }

  uint64_t word(Value *value) const { return get(value).getZExtValue(); }

  uint8_t *at(Value *pointer, uint64_t size) {
    uint64_t address = word(pointer);
    require(address <= kMemorySize && size <= kMemorySize - address, "an access is out of bounds");
    return outcome_.memory.data() + address;
  }

  uint8_t *write(Value *pointer, uint64_t size, uint64_t atomicWidth) {
    uint8_t *bytes = at(pointer, size);
    if (atomicWidth != 0) {
      std::fill_n(outcome_.atomicWidths.begin() + (bytes - outcome_.memory.data()), size,
                  atomicWidth);
    }
    return bytes;
  }

  void bulk(AnyMemIntrinsic &call) {
    uint64_t size = word(call.getLength());
    uint8_t *to =
        write(call.getRawDest(), size, call.isAtomic() ? call.getElementSizeInBytes() : 0);
    if (auto *fill = dyn_cast<AnyMemSetInst>(&call)) {
      memset(to, static_cast<int>(word(fill->getValue())), size);
      return;
    }
    uint8_t *from = at(cast<AnyMemTransferInst>(call).getRawSource(), size);
    require(!isa<AnyMemCpyInst>(call) || to == from || to + size <= from || from + size <= to,
            "a memcpy's ranges overlap");
    memmove(to, from, size);
    MDNode *words = call.getMetadata(kReferenceWords);
    if (!words || !isReference(call.getRawDest()->getType())) return;
    uint64_t bits = mdconst::extract<ConstantInt>(words->getOperand(0))->getZExtValue();
    for (uint64_t slot = word(call.getRawDest()); bits != 0; bits >>= 1, slot += kWordSize) {
      if (bits & 1) outcome_.slots.insert(slot);
    }
  }

  void call(CallInst &call) {
    StringRef name = call.getCalledOperand()->getName();
    if (name == kStoreBarrier) {
      outcome_.remembered.insert(word(call.getArgOperand(0)));
    } else if (name == kCopyBarrier) {
      uint64_t to = word(call.getArgOperand(0)), size = word(call.getArgOperand(2));
      memmove(write(call.getArgOperand(0), size, kWordSize), at(call.getArgOperand(1), size), size);
      for (uint64_t address : seq(to, to + size)) outcome_.remembered.insert(address);
    } else {
      outcome_.events.push_back(xxh3_64bits(outcome_.memory));
    }
  }

  // Where the member or the lane that an instruction extracts or inserts starts, in bits.
  unsigned positionOf(Instruction &instruction, Type *part) const {
    if (isa<ExtractElementInst, InsertElementInst>(instruction))
      return word(instruction.getOperand(instruction.getNumOperands() - 1)) * bitsOf(part);
    auto *insertion = dyn_cast<InsertValueInst>(&instruction);
    SmallVector<Value *> path = {ConstantInt::get(Type::getInt32Ty(context_), 0)};
    for (unsigned index :
         insertion ? insertion->getIndices() : cast<ExtractValueInst>(instruction).getIndices())
      path.push_back(ConstantInt::get(path[0]->getType(), index));
    return 8 * layout_.getIndexedOffsetInType(instruction.getOperand(0)->getType(), path);
  }

  APInt access(Instruction &instruction) {
    Value *pointer = getLoadStorePointerOperand(&instruction);
    Type *type = getLoadStoreType(&instruction);
    unsigned size = layout_.getTypeStoreSize(type);
    auto *store = dyn_cast<StoreInst>(&instruction);
    if (store ? !store->isUnordered() : !cast<LoadInst>(instruction).isUnordered()) {
      outcome_.events.push_back(word(pointer));
    }
    APInt value(bitsOf(type), 0);
    if (store) {
      StoreIntToMemory(get(store->getValueOperand()),
                       write(pointer, size, store->isAtomic() ? size : 0), size);
      if (isReference(pointer->getType()) && !isa<Constant>(store->getValueOperand())) {
        for (uint64_t offset : seq(size)) {
          if (kindAt(type, offset, layout_) != SlotKind::kData)
            outcome_.slots.insert(word(pointer) + offset);
        }
      }
    } else {
      LoadIntFromMemory(value, at(pointer, size), size);
    }
    return value;
  }

  APInt execute(Instruction &instruction) {
    if (isa<LoadInst, StoreInst>(instruction)) return access(instruction);
    if (auto *gep = dyn_cast<GetElementPtrInst>(&instruction)) {
      APInt address = get(gep->getPointerOperand());
      for (auto step = gep_type_begin(gep); step != gep_type_end(gep); ++step) {
        address +=
            get(step.getOperand()).sextOrTrunc(64) * step.getSequentialElementStride(layout_);
      }
      return address;
    }
    if (auto *call = dyn_cast<AnyMemIntrinsic>(&instruction)) {
      bulk(*call);
      return APInt();
    }
    if (instruction.getType()->isVoidTy()) {
      call(cast<CallInst>(instruction));
      return APInt();
    }
    if (isa<ExtractValueInst, ExtractElementInst>(instruction)) {
      Type *part = instruction.getType();
      return get(instruction.getOperand(0))
          .extractBits(bitsOf(part), positionOf(instruction, part));
    }
    if (isa<InsertValueInst, InsertElementInst>(instruction)) {
      APInt whole = get(instruction.getOperand(0));
      Value *part = instruction.getOperand(1);
      whole.insertBits(get(part), positionOf(instruction, part->getType()));
      return whole;
    }
    if (isa<PtrToIntInst, FreezeInst>(instruction)) return get(instruction.getOperand(0));
    SmallVector<Constant *> operands;
    for (Value *operand : instruction.operands()) {
      operands.push_back(isa<Function>(operand) ? cast<Constant>(operand)
                                                : ConstantInt::get(context_, get(operand)));
    }
    auto *result =
        dyn_cast_or_null<ConstantInt>(ConstantFoldInstOperands(&instruction, operands, layout_));
    require(result != nullptr, "the interpreter does not know ", instruction.getOpcodeName());
    return result->getValue();
  }

  Function &function_;
  const DataLayout &layout_;
  LLVMContext &context_;
  DenseMap<Value *, APInt> values_;
  Outcome outcome_;
};

}  // namespace

Outcome interpret(Function &function, ArrayRef<uint64_t> arguments) {
  return Interpreter(function).run(arguments);
}

}  // namespace tenure::fuzz
