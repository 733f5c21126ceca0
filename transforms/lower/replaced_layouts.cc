#include "transforms/lower/replaced_layouts.h"

#include "collector/abi.h"
#include "collector/claims/claim.h"
#include "llvm/ADT/SmallVectorExtras.h"
#include "llvm/IR/IRBuilder.h"
#include "llvm/Transforms/Utils/ModuleUtils.h"
#include "transforms/ir/slots.h"
#include "transforms/target/target.h"

namespace tenure {
namespace {

using namespace llvm;

class Checker {
 public:
  explicit Checker(Module &module)
      : module_(module),
        builder_(module.getContext()),
        constructor_(Function::Create(FunctionType::get(builder_.getVoidTy(), false),
                                      GlobalValue::InternalLinkage, "tenure.check_layouts",
                                      module)) {
    builder_.SetInsertPoint(newBlock());
  }

  // Compares the members that start in bytes [from, to) with those of the module's definition.
  void compare(GlobalVariable &layout, uint64_t from, uint64_t to, StringRef problem) {
    auto *contents = cast<ConstantStruct>(layout.getInitializer());
    const StructLayout *offsets = module_.getDataLayout().getStructLayout(contents->getType());
    SmallVector<Constant *> members;
    for (unsigned index : seq(contents->getNumOperands())) {
      uint64_t offset = offsets->getElementOffset(index);
      if (offset >= from && offset < to) members.push_back(contents->getOperand(index));
    }
    Constant *expected = ConstantStruct::getAnon(members, /*Packed=*/true);
    CallInst *difference =
        call("memcmp", builder_.getInt32Ty(),
             {builder_.CreateConstGEP1_64(builder_.getInt8Ty(), &layout, from),
              new GlobalVariable(module_, expected->getType(), true, GlobalValue::PrivateLinkage,
                                 expected, "tenure.expected"),
              builder_.getInt64(module_.getDataLayout().getTypeAllocSize(expected->getType()))});
    // The code generator would read the definition that is here.
    difference->addFnAttr(Attribute::NoBuiltin);
    BasicBlock *refusal = newBlock(), *rest = newBlock();
    builder_.CreateCondBr(builder_.CreateIsNull(difference), rest, refusal);

    builder_.SetInsertPoint(refusal);
    std::string message =
        ("tenure: a library defines the layout '" + layout.getName() +
         "', and the program or an earlier library has one of that name " + problem + "\n")
            .str();
    call("write", builder_.getInt64Ty(),
         {builder_.getInt32(2), builder_.CreateGlobalString(message, "tenure.refusal"),
          builder_.getInt64(message.size())});
    call("_exit", builder_.getVoidTy(), {builder_.getInt32(1)});
    builder_.CreateUnreachable();
    builder_.SetInsertPoint(rest);
  }

  void finish(int priority) {
    builder_.CreateRetVoid();
    appendToGlobalCtors(module_, constructor_, priority);
  }

 private:
  BasicBlock *newBlock() { return BasicBlock::Create(module_.getContext(), "", constructor_); }

  CallInst *call(StringRef name, Type *result, ArrayRef<Value *> arguments) {
    auto types = map_to_vector(arguments, [](Value *argument) { return argument->getType(); });
    return builder_.CreateCall(
        module_.getOrInsertFunction(name, FunctionType::get(result, types, false)), arguments);
  }

  Module &module_;
  IRBuilder<> builder_;
  Function *constructor_;
};

}  // namespace

void checkLayoutsOnLoad(Module &module, int priority) {
  if (module.getPICLevel() == PICLevel::NotPIC || !mayBeInterposed(module)) return;
  SmallVector<GlobalVariable *> replaceable;
  for (GlobalVariable &global : module.globals()) {
    // A weak one of the dialect's has no word, and a name that its type determines.
    if (global.hasMetadata(kLoweredLayoutMetadata) && !global.isDeclarationForLinker() &&
        !global.isDSOLocal() &&
        !(global.isWeakForLinker() && global.getName().starts_with(kDialectLayoutPrefix))) {
      replaceable.push_back(&global);
    }
  }
  if (replaceable.empty()) return;
  Checker checker(module);
  for (GlobalVariable *layout : replaceable) {
    constexpr uint64_t kAfterWord = sizeof(TenureLayout::word);
    if (layout->isWeakForLinker()) {
      constexpr StringLiteral kProblem = "for another type; rename one, or make it private";
      checker.compare(*layout, kAfterWord, offsetof(TenureLayout, name), kProblem);
      checker.compare(*layout, sizeof(TenureLayout), UINT64_MAX, kProblem);
    } else {
      checker.compare(
          *layout, 0, kAfterWord,
          "without its word; put the type's gc.layout in the program, or rename the record");
    }
  }
  checker.finish(priority);
}

}  // namespace tenure
