// What tenure-loop-idiom makes of a loop has a tag exactly if the strategy requires barriers, and
// leaves memory as the loop would. A strategy that has not said gets no copy of its references. One
// that has, gets a barrier from the short pipeline on every reference that the loop writes.

#include "fuzz/support/harness.h"

#include "absl/strings/match.h"
#include "collector/strategy.h"
#include "fuzz/loop_idiom/interpreter.h"
#include "fuzz/loop_idiom/loops.h"
#include "fuzz/support/llvm_support.h"
#include "llvm/IR/IntrinsicInst.h"
#include "tools/backend.h"
#include "transforms/ir/slots.h"
#include "transforms/run_pipeline.h"
#include "transforms/target/target.h"

namespace tenure::fuzz {
namespace {

using namespace llvm;

TargetMachine &setUp() {
  Description description = {.name = "no-barriers", .allocation = {.function = "allocate"}};
  cantFail(registerCollector(description));
  description.name = "load-barrier";
  description.barriers.load = "on_load";
  cantFail(registerCollector(description));
  cantFail(registerCollector(
      {.name = "own-with-copy", .barriers = {.afterStore = kStoreBarrier, .copy = kCopyBarrier}}));
  static RequireBarriers needs("coreclr", {.afterStore = kStoreBarrier});
  return *createTarget(2).release();
}

void checkTag(const AnyMemIntrinsic &call, unsigned argument, const GeneratedLoop &loop) {
  Type *tag = call.getParamElementType(argument);
  require(loop.strategy.needs != Strategy::kHasNotSaid || loop.references.empty(),
          "references are copied, and the strategy has not said that they may be");
  require((tag != nullptr) == (loop.strategy.needs == Strategy::kBarriers), "argument ", argument,
          tag ? " has a tag, and the strategy has no barriers" : " has no tag");
  if (!tag) return;
  require(call.getDataLayout().getTypeAllocSize(tag) == loop.stride,
          "the tag is not what one iteration moves");
  for (uint64_t offset : seq(loop.stride)) {
    bool isReference = kindAt(tag, offset, call.getDataLayout()) != SlotKind::kData;
    require(isReference == loop.references.contains(offset), "the tag is wrong about byte ",
            offset);
  }
}

void checkShortPipeline(Module &module, TargetMachine &target, LlvmContext &context,
                        const GeneratedLoop &loop, const Outcome &before) {
  runPipeline(module, target, "tenure-lower-barriers");
  if (!context.errors.empty()) {
    return require(absl::StrContains(context.errors, "give both pointers an elementtype") ||
                       absl::StrContains(context.errors, "do not pack it"),
                   context.errors);
  }
  show("with barriers", textOf(module));
  requireValid(module);
  Outcome after = interpret(*module.getFunction("f"), loop.arguments);
  require(loop.hasPadding || after.memory == before.memory,
          "with barriers, memory ends up different");
  for (uint64_t slot : before.slots)
    require(after.remembered.contains(slot), "no barrier saw the store to ", slot);
}

void run(std::string_view input) {
  static TargetMachine &target = setUp();
  Choices choices(input);
  GeneratedLoop loop = generateLoop(choices);
  show(absl::StrCat("the loop, for f(", loop.arguments[0], ", ", loop.arguments[1], ", ",
                    loop.arguments[2], ", ", loop.arguments[3], ")"),
       loop.text);
  LlvmContext context;
  std::unique_ptr<Module> module = context.read(loop.text);
  module->setTargetTriple(Triple(hostPlatform().triple));
  Function &function = *module->getFunction("f");
  Outcome before = interpret(function, loop.arguments);

  runPipeline(
      *module, target,
      absl::StrCat("function(", choices.word({"loop", "loop-mssa"}), "(tenure-loop-idiom))"));
  show("after the pass", textOf(*module));
  require(context.errors.empty(), context.errors);
  requireValid(*module);
  bool isReplaced = false;
  for (const Instruction &instruction : function.getEntryBlock()) {
    const auto *call = dyn_cast<AnyMemIntrinsic>(&instruction);
    if (!call) continue;
    isReplaced = true;
    checkTag(*call, 0, loop);
    if (isa<AnyMemTransferInst>(call)) checkTag(*call, 1, loop);
  }
  require(isReplaced || !loop.isPlainIdiom, "nothing was in the way, and the loop is still there");

  Outcome after = interpret(function, loop.arguments);
  require(after.memory == before.memory, "memory ends up different");
  require(after.events == before.events, "a volatile access or a call sees a difference");
  for (auto [was, is] : zip(before.atomicWidths, after.atomicWidths)) {
    require(is >= was, "an atomic write may now tear");
  }
  if (loop.strategy.isOwn) checkShortPipeline(*module, target, context, loop, before);
}

}  // namespace

const Harness kHarness = {run};

}  // namespace tenure::fuzz
