#include "transforms/verify/memory_intrinsics.h"

#include "llvm/Transforms/Utils/Local.h"
#include "transforms/ir/c_library.h"
#include "transforms/ir/managed_ir.h"
#include "transforms/ir/runtime_calls.h"

namespace tenure {
namespace {

using namespace llvm;

// A function that copies or fills. Its variant `__NAME_chk` also takes the room in the target.
struct BulkFunction {
  StringLiteral name;
  enum Kind { kCopy, kMove, kFill, kZero } kind;
  bool returnsEnd = false;
  bool takesSourceFirst = false;
  uint64_t unit = 1;
};

constexpr BulkFunction kBulkFunctions[] = {
    {"memcpy", BulkFunction::kCopy},
    {"memmove", BulkFunction::kMove},
    {"memset", BulkFunction::kFill},
    {"bzero", BulkFunction::kZero},
    {.name = "bcopy", .kind = BulkFunction::kMove, .takesSourceFirst = true},
    {.name = "mempcpy", .kind = BulkFunction::kCopy, .returnsEnd = true},
    {.name = "__mempcpy", .kind = BulkFunction::kCopy, .returnsEnd = true},
    {.name = "wmemcpy", .kind = BulkFunction::kCopy, .unit = 4},
    {.name = "wmemmove", .kind = BulkFunction::kMove, .unit = 4},
    {.name = "wmempcpy", .kind = BulkFunction::kCopy, .returnsEnd = true, .unit = 4},
};

bool fitsPrototype(const CallBase &call, const BulkFunction &bulk, bool isChecked) {
  size_t pointers = bulk.kind == BulkFunction::kFill || bulk.kind == BulkFunction::kZero ? 1 : 2;
  return call.arg_size() == (bulk.kind == BulkFunction::kZero ? 2U : 3U) + isChecked &&
         (call.use_empty() || call.getType()->isPointerTy()) &&
         all_of(call.args(), [&](const Use &argument) {
           Type *type = argument->getType();
           return argument.getOperandNo() < pointers ? type->isPointerTy() : type->isIntegerTy();
         });
}

void failIfOver(Instruction &call, Value *count, Value *room) {
  hoistStaticSlots(*call.getFunction());
  IRBuilder<> builder(&call);
  beginUnlikely(builder,
                builder.CreateICmpUGT(count, builder.CreateZExtOrTrunc(room, count->getType())));
  callRuntime(builder, "__chk_fail", builder.getVoidTy(), {})->setDoesNotReturn();
}

void replaceByIntrinsic(CallBase &call, const BulkFunction &bulk, bool isChecked) {
  Value *to = call.getArgOperand(0), *source = call.getArgOperand(1);
  Value *size = call.getArgOperand(call.arg_size() - 1 - isChecked);
  if (bulk.takesSourceFirst) std::swap(to, source);
  if (isChecked) failIfOver(call, size, call.getArgOperand(call.arg_size() - 1));

  IRBuilder<> builder(&call);
  if (bulk.unit != 1) size = builder.CreateMul(size, ConstantInt::get(size->getType(), bulk.unit));
  if (bulk.kind == BulkFunction::kCopy) {
    builder.CreateMemCpy(to, {}, source, {}, size);
  } else if (bulk.kind == BulkFunction::kMove) {
    builder.CreateMemMove(to, {}, source, {}, size);
  } else {
    Value *byte = bulk.kind == BulkFunction::kZero ? builder.getInt8(0) : source;
    builder.CreateMemSet(to, builder.CreateZExtOrTrunc(byte, builder.getInt8Ty()), size, {});
  }
  if (!call.use_empty()) {
    Value *result = bulk.returnsEnd ? builder.CreatePtrAdd(to, size) : to;
    call.replaceAllUsesWith(builder.CreateAddrSpaceCast(result, call.getType()));
  }
  call.eraseFromParent();
}

}  // namespace

void useMemoryIntrinsics(Function &function) {
  SmallVector<CallBase *> calls = collect<CallBase>(function);
  for (CallBase *call : reverse(calls)) {
    // clang calls one declaration with several types.
    const auto *callee = dyn_cast<Function>(call->getCalledOperand());
    if (!callee || !callee->isDeclaration() || callee->hasGC() || call->isMustTailCall()) continue;
    StringRef name = uncheckedName(callee->getName());
    bool isChecked = name != callee->getName();
    const auto *bulk = find_if(kBulkFunctions, [&](const auto &each) { return each.name == name; });
    if (bulk == std::end(kBulkFunctions) || !fitsPrototype(*call, *bulk, isChecked)) continue;
    if (auto *invoke = dyn_cast<InvokeInst>(call)) call = changeToCall(invoke);
    replaceByIntrinsic(*call, *bulk, isChecked);
  }
}

}  // namespace tenure
