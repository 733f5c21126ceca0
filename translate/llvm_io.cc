#include "translate/llvm_io.h"

#include "llvm/ADT/StringExtras.h"
#include "llvm/AsmParser/LLParser.h"
#include "llvm/BinaryFormat/Magic.h"
#include "llvm/Bitcode/BitcodeReader.h"
#include "llvm/IR/AutoUpgrade.h"
#include "llvm/IR/BuiltinGCs.h"
#include "llvm/IR/DebugInfo.h"
#include "llvm/IR/GCStrategy.h"
#include "llvm/IR/InstIterator.h"
#include "llvm/IR/InstrTypes.h"
#include "llvm/IR/ValueHandle.h"
#include "llvm/IR/Verifier.h"
#include "llvm/Support/SourceMgr.h"
#include "translate/bitcode_layout.h"
#include "translate/limits.h"

namespace tenure {
namespace {

using namespace llvm;

// Gives functions other `gc` names for as long as it lives.
class RenamedCollectors {
 public:
  RenamedCollectors(Module &module, function_ref<std::string(StringRef)> rename) {
    for (Function &function : module) {
      if (!function.hasGC()) continue;
      std::string name = rename(function.getGC());
      if (name == function.getGC()) continue;
      originals_.emplace_back(&function, function.getGC());
      function.setGC(name);
    }
  }

  RenamedCollectors(const RenamedCollectors &) = delete;
  RenamedCollectors &operator=(const RenamedCollectors &) = delete;

  ~RenamedCollectors() {
    for (auto &[function, name] : originals_) {
      if (function) cast<Function>(function)->setGC(name);
    }
  }

 private:
  // Reading bitcode replaces the declarations of old intrinsics.
  std::vector<std::pair<WeakVH, std::string>> originals_;
};

std::string escaped(StringRef text) {
  std::string result;
  raw_string_ostream stream(result);
  printEscapedString(text, stream);
  return result;
}

// LLVM does not escape the key of a string attribute either. This does, for as long as it lives.
class EscapedKeys {
 public:
  explicit EscapedKeys(Module &module) : context_(module.getContext()) {
    for (GlobalVariable &variable : module.globals()) escapeIn(variable);
    for (Function &function : module) {
      escapeIn(function);
      for (Instruction &instruction : instructions(function)) {
        if (auto *call = dyn_cast<CallBase>(&instruction)) escapeIn(*call);
      }
    }
  }

  EscapedKeys(const EscapedKeys &) = delete;
  EscapedKeys &operator=(const EscapedKeys &) = delete;

  ~EscapedKeys() {
    for (const std::function<void()> &undo : undo_) undo();
  }

 private:
  AttributeSet escape(AttributeSet attributes) {
    AttrBuilder result(context_);
    for (Attribute attribute : attributes) {
      if (attribute.isStringAttribute()) {
        result.addAttribute(escaped(attribute.getKindAsString()), attribute.getValueAsString());
      } else {
        result.addAttribute(attribute);
      }
    }
    return AttributeSet::get(context_, result);
  }

  AttributeList escape(AttributeList attributes) {
    auto [entry, isNew] = lists_.try_emplace(attributes);
    if (!isNew) return entry->second;
    SmallVector<AttributeSet> parameters;
    for (unsigned index = 0; index + 2 < attributes.getNumAttrSets(); ++index) {
      parameters.push_back(escape(attributes.getParamAttrs(index)));
    }
    return entry->second = AttributeList::get(context_, escape(attributes.getFnAttrs()),
                                              escape(attributes.getRetAttrs()), parameters);
  }

  template <typename Holder>
  void escapeIn(Holder &holder) {
    auto original = holder.getAttributes();
    holder.setAttributes(escape(original));
    if (holder.getAttributes() == original) return;
    undo_.emplace_back([&holder, original] { holder.setAttributes(original); });
  }

  LLVMContext &context_;
  DenseMap<AttributeList, AttributeList> lists_;
  std::vector<std::function<void()>> undo_;
};

// The verifier asks a strategy which pointers it manages. This one says that any may be.
std::string knownOrPermissive(StringRef name) {
  linkAllBuiltinGCs();
  bool isKnown =
      any_of(GCRegistry::entries(), [&](auto &entry) { return entry.getName() == name; });
  return isKnown ? name.str() : "shadow-stack";
}

Error errorIn(StringRef path, const Twine &message) {
  return createStringError(path + ": error: " + message);
}

Expected<std::unique_ptr<Module>> readBitcode(MemoryBufferRef input, LLVMContext &context) {
  auto damaged = [&](Error error) {
    return errorIn(input.getBufferIdentifier(), "damaged bitcode: " + toString(std::move(error)));
  };
  Expected<std::unique_ptr<Module>> module = getLazyBitcodeModule(input, context);
  if (!module) return damaged(module.takeError());
  // Reading the rest runs the verifier, if there is debug information.
  RenamedCollectors renamed(**module, knownOrPermissive);
  if (Error error = (*module)->materializeAll()) return damaged(std::move(error));
  restoreLayout(**module, input);
  return std::move(*module);
}

Expected<std::unique_ptr<Module>> readText(MemoryBufferRef input, LLVMContext &context) {
  StringRef text = input.getBuffer();
  // LLVM's lexer takes a null character for a space.
  if (text.contains('\0')) {
    return errorIn(input.getBufferIdentifier(), "this is neither LLVM IR in UTF-8 nor bitcode");
  }
  if (Error error = checkTypeDefinitions(text)) {
    return errorIn(input.getBufferIdentifier(), toString(std::move(error)));
  }
  auto module = std::make_unique<Module>(input.getBufferIdentifier(), context);
  SourceMgr sources;
  sources.AddNewSourceBuffer(MemoryBuffer::getMemBuffer(input), {});
  SMDiagnostic problem;
  if (!LLParser(text, sources, problem, module.get(), nullptr, context)
           .Run(/*UpgradeDebugInfo=*/false)) {
    return module;
  }
  std::string message;
  raw_string_ostream out(message);
  problem.print(nullptr, out, /*ShowColors=*/false);
  return createStringError(StringRef(message).rtrim());
}

// LLVM's tools, too, warn of debug information that they cannot use, and go on without it.
Error verifyDroppingBadDebugInfo(Module &module) {
  RenamedCollectors renamed(module, knownOrPermissive);
  bool hasBadDebugInfo = false;
  if (verifyModule(module, nullptr, &hasBadDebugInfo)) return verifyLlvm(module);
  if (hasBadDebugInfo || getDebugMetadataVersionFromModule(module) != DEBUG_METADATA_VERSION) {
    UpgradeDebugInfo(module);
  }
  return Error::success();
}

}  // namespace

Expected<std::unique_ptr<Module>> readLlvm(MemoryBufferRef input, LLVMContext &context) {
  Expected<std::unique_ptr<Module>> module =
      identify_magic(input.getBuffer()) == file_magic::bitcode ? readBitcode(input, context)
                                                               : readText(input, context);
  if (!module) return module;
  Error error = checkLimits(**module);
  if (!error) error = verifyDroppingBadDebugInfo(**module);
  if (error) return errorIn(input.getBufferIdentifier(), toString(std::move(error)));
  return module;
}

Error verifyLlvm(Module &module) {
  RenamedCollectors renamed(module, knownOrPermissive);
  std::string problems;
  raw_string_ostream out(problems);
  if (!verifyModule(module, &out)) return Error::success();
  auto culprit = find_if(module, [](const Function &function) {
    return !function.isDeclaration() && verifyFunction(function);
  });
  std::string where = culprit == module.end() ? "" : (" in '" + culprit->getName() + "'").str();
  return createStringError("invalid LLVM IR" + where + ": " + StringRef(problems).rtrim());
}

void printLlvm(Module &module, raw_ostream &out, AssemblyAnnotationWriter *annotations) {
  RenamedCollectors renamed(module, escaped);
  EscapedKeys keys(module);
  // The identifier is printed in a comment, which a carriage return would end.
  std::string identifier = module.getModuleIdentifier();
  if (StringRef(identifier).contains('\r')) module.setModuleIdentifier("");
  module.print(out, annotations);
  module.setModuleIdentifier(identifier);
}

}  // namespace tenure
