#include "translate/statepoints.h"

#include "collector/errors.h"
#include "llvm/AsmParser/LLLexer.h"
#include "llvm/IR/InstIterator.h"
#include "llvm/IR/Statepoint.h"
#include "llvm/Support/SourceMgr.h"
#include "translate/older_text.h"

namespace tenure {
namespace {

using namespace llvm;

// Where the text calls a statepoint for the first time after `skipped` others, or null. The parser
// keeps no locations.
const char *findStatepoint(StringRef text, size_t skipped, LLVMContext &context) {
  if (text.empty()) return nullptr;
  SourceMgr sources;
  sources.AddNewSourceBuffer(MemoryBuffer::getMemBuffer(text), {});
  SMDiagnostic ignored;
  LLLexer lexer(text, sources, ignored, context);
  bool isBeforeCallee = false;
  while (!is_contained({lltok::Eof, lltok::Error}, lexer.Lex())) {
    lltok::Kind kind = lexer.getKind();
    if (is_contained({lltok::kw_call, lltok::kw_invoke, lltok::kw_declare}, kind)) {
      isBeforeCallee = kind != lltok::kw_declare;
    } else if (kind == lltok::GlobalVar && std::exchange(isBeforeCallee, false) &&
               lexer.getStrVal().starts_with("llvm.experimental.gc.statepoint") && skipped-- == 0) {
      return lexer.getLoc().getPointer();
    }
  }
  return nullptr;
}

}  // namespace

Error checkStatepoints(const Module &module, MemoryBufferRef text) {
  constexpr unsigned kCallee = GCStatepointInst::CalledFunctionPos;
  size_t earlier = 0;
  for (const Function &function : module) {
    for (const Instruction &instruction : instructions(function)) {
      const auto *call = dyn_cast<GCStatepointInst>(&instruction);
      if (!call) continue;
      if (isa_and_present<FunctionType>(call->getParamElementType(kCallee))) {
        ++earlier;
        continue;
      }
      std::string message =
          ("in function '" + function.getName() +
           "': gc.statepoint callee argument must have elementtype attribute, with the callee's "
           "type; write it as in `ptr elementtype(i64 ()) @callee`")
              .str();
      const char *position = findStatepoint(text.getBuffer(), earlier, module.getContext());
      return position ? failureAt(text, position, message)
                      : errorIn(text.getBufferIdentifier(), message);
    }
  }
  return Error::success();
}

}  // namespace tenure
