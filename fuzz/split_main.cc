// Usage: split INPUT OUTPUT
//
// Writes a module of LLVM IR as three files, OUTPUT.0.bc to OUTPUT.2.bc. The first keeps the data
// and the native functions, and the others share the managed ones.

#include "fuzz/programs/splitting.h"
#include "llvm/Bitcode/BitcodeWriter.h"
#include "llvm/IR/IRBuilder.h"
#include "llvm/Support/MemoryBuffer.h"
#include "llvm/Support/Path.h"
#include "tools/backend.h"
#include "transforms/compile.h"
#include "transforms/run_pipeline.h"
#include "translate/llvm_io.h"

namespace {

// Unlike the driver, clang would leave the exit status to chance.
void giveMainAResult(llvm::Module &module) {
  llvm::Function *body = module.getFunction("main");
  if (!body || !body->getReturnType()->isVoidTy()) return;
  llvm::IRBuilder<> builder(module.getContext());
  body->setName("main.body");
  auto *main = llvm::Function::Create(llvm::FunctionType::get(builder.getInt32Ty(), false),
                                      body->getLinkage(), "main", module);
  builder.SetInsertPoint(llvm::BasicBlock::Create(module.getContext(), "", main));
  builder.CreateCall(body);
  builder.CreateRet(builder.getInt32(0));
}

}  // namespace

int main(int count, char **arguments) {
  using namespace llvm;
  using namespace tenure;
  ExitOnError check("split: ");
  if (count != 3) check(createStringError("usage: split INPUT OUTPUT"));
  std::unique_ptr<MemoryBuffer> input =
      check(errorOrToExpected(MemoryBuffer::getFile(arguments[1])));
  LLVMContext context;
  std::unique_ptr<TargetMachine> target = createTarget(0);
  auto chooseLayout = [&](StringRef, StringRef) -> std::optional<std::string> {
    return target->createDataLayout().getStringRepresentation();
  };
  std::unique_ptr<Module> module =
      check(readLlvm(*input, context, {.isForMlir = false, .chooseLayout = chooseLayout}));
  giveMainAResult(*module);
  check(prepareModule(*module, *target));
  // Each file must know whether the program has words.
  runPipeline(*module, *target, "tenure-normalize");
  fuzz::exposeDefinitions(*module, sys::path::filename(arguments[2]).str() + ".",
                          GlobalValue::DefaultVisibility);
  bool moves = false;
  std::unique_ptr<Module> half = fuzz::splitOff(*module, [&] { return moves = !moves; });
  std::unique_ptr<Module> rest = fuzz::splitOff(*module, [] { return true; });
  int number = 0;
  for (Module *part : {module.get(), half.get(), rest.get()}) {
    std::string path = (arguments[2] + ("." + Twine(number++) + ".bc")).str();
    part->setSourceFileName(path);
    check(writeToOutput(path, [&](raw_ostream &out) {
      WriteBitcodeToFile(*part, out);
      return Error::success();
    }));
  }
}
