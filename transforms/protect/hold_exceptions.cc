// Makes each C++ exception a root, from its allocation until its destruction.
//
// The IR does not give the type that is thrown, so each word pins. The C++ library frees the memory
// just after it has called the destructor, in whose place it gets one of the runtime's.

#include "transforms/ir/managed_ir.h"
#include "transforms/ir/runtime_calls.h"
#include "transforms/passes.h"

namespace tenure {
namespace {

using namespace llvm;

SmallVector<CallBase *> callsOf(Module &module, StringRef name, unsigned arguments) {
  SmallVector<CallBase *> calls;
  Function *callee = module.getFunction(name);
  if (!callee) return calls;
  for (User *user : callee->users()) {
    auto *call = dyn_cast<CallBase>(user);
    if (call && call->getCalledFunction() == callee && call->arg_size() == arguments)
      calls.push_back(call);
  }
  return calls;
}

}  // namespace

void HoldExceptionsPass::transform(Module &module, const Description & /*collector*/) {
  for (CallBase *call : callsOf(module, "__cxa_allocate_exception", 1)) {
    IRBuilder<> builder(&*pointAfter(*call));
    callRuntime(builder, "tenure_add_root", builder.getVoidTy(),
                {call, call->getArgOperand(0), Constant::getNullValue(builder.getPtrTy())});
  }
  for (CallBase *call : callsOf(module, "__cxa_free_exception", 1)) {
    IRBuilder<> builder(call);
    callRuntime(builder, "tenure_remove_root", builder.getVoidTy(), {call->getArgOperand(0)});
  }
  for (StringRef name : {"__cxa_throw", "__cxa_init_primary_exception"}) {
    for (CallBase *call : callsOf(module, name, 3)) {
      IRBuilder<> builder(call);
      call->setArgOperand(2, callRuntime(builder, "tenure_wrap_destructor", builder.getPtrTy(),
                                         {call->getArgOperand(0), call->getArgOperand(2)}));
    }
  }
}

}  // namespace tenure
