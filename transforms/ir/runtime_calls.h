// Reaching the runtime from lowered code. collector/abi.h declares what is named here.

#ifndef TENURE_TRANSFORMS_IR_RUNTIME_CALLS_H_
#define TENURE_TRANSFORMS_IR_RUNTIME_CALLS_H_

#include "llvm/IR/IRBuilder.h"

namespace tenure {

// Calls the C function `name`, which may collect only if `isLeaf` is false.
llvm::CallInst *callRuntime(llvm::IRBuilderBase &builder, llvm::StringRef name, llvm::Type *result,
                            llvm::ArrayRef<llvm::Value *> arguments, bool isLeaf = true);

// Once calls are legalized, every call that must not become a statepoint is marked as a leaf.
bool becomesStatepoint(const llvm::CallBase &call);

// Whether it calls one of the runtime's checks, which are leaves but may walk the stack.
bool maySearchFrames(const llvm::CallBase &call);

// A variable of the runtime.
llvm::Constant *runtimeVariable(llvm::Module &module, llvm::StringRef name);

// The address of the calling thread's copy of a thread-local of the runtime.
llvm::Value *runtimeThreadLocal(llvm::IRBuilderBase &builder, llvm::StringRef name, size_t size);

// The address of the field at `offset` in the calling thread's TenureThread.
llvm::Value *threadField(llvm::IRBuilderBase &builder, size_t offset);

// Starts a branch that is rarely taken, and leaves `builder` in it. Returns the block that follows.
//
// Splitting a block moves the instructions after the split, so a pass that splits many times stays
// linear only if it works from the end of the function.
llvm::BasicBlock *beginUnlikely(llvm::IRBuilderBase &builder, llvm::Value *condition);

// The first point that runs only after `call` has returned normally. It may add a block.
llvm::BasicBlock::iterator pointAfter(llvm::CallBase &call);

// A new stack slot of constant size.
llvm::AllocaInst *createSlot(llvm::Function &function, llvm::Type *type, const llvm::Twine &name);

// Gathers the slots of constant size at the function's start, where no split can make them dynamic.
void hoistStaticSlots(llvm::Function &function);

// A function with no `gc` name that the lowering makes for `caller`: it has the same target
// features, keeps a frame pointer and is never inlined.
llvm::Function *createHelper(llvm::Function &caller, llvm::FunctionType *type,
                             const llvm::Twine &name);

// Makes one of the runtime's personalities see each exception that crosses `helper`.
void setPersonality(llvm::Function &helper, llvm::StringRef name);

// The attributes of a function or call that affect how values are passed.
llvm::AttributeList passingAttributes(llvm::LLVMContext &context, llvm::AttributeList attributes,
                                      unsigned argumentCount);

// Calls `callee` with the arguments of the function that `builder` is in, and then `extra`.
llvm::CallInst *forwardArguments(llvm::IRBuilderBase &builder, llvm::Function &callee,
                                 llvm::ArrayRef<llvm::Value *> extra = {});

// Returns `result` from the function, or nothing if it is void.
void createReturn(llvm::IRBuilderBase &builder, llvm::Value *result);

}  // namespace tenure

#endif  // TENURE_TRANSFORMS_IR_RUNTIME_CALLS_H_
