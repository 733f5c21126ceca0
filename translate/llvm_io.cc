#include "translate/llvm_io.h"

#include "collector/errors.h"
#include "llvm/ADT/StringExtras.h"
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
#include "translate/bitcode_layout.h"
#include "translate/limits.h"
#include "translate/newer_llvm.h"
#include "translate/older_text.h"
#include "translate/statepoints.h"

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

Expected<std::unique_ptr<Module>> readBitcode(MemoryBufferRef input, LLVMContext &context,
                                              DataLayoutCallbackTy chooseLayout) {
  if (Error error = refuseNewerBitcode(input)) return error;
  StringRef path = input.getBufferIdentifier();
  auto unreadable = [&](Error error) {
    std::string reason = toString(std::move(error));
    if (!reason.starts_with("Value referenced by initializer is an unsupported")) {
      return errorIn(path, "damaged bitcode: " + reason);
    }
    return errorIn(
        path, reason + "\n" + path + ": note: give the text that the same LLVM's llvm-dis writes");
  };
  bool keepsLayout = true;
  ParserCallbacks callbacks([&](StringRef triple, StringRef stated) {
    std::optional<std::string> chosen = chooseLayout(triple, stated);
    keepsLayout = !chosen;
    return chosen;
  });
  Expected<std::unique_ptr<Module>> module =
      getLazyBitcodeModule(input, context, false, false, callbacks);
  if (!module) return unreadable(module.takeError());
  for (Function &function : **module) {
    if (Error error = function.materialize()) return unreadable(std::move(error));
  }
  if (Error error = checkStatepoints(**module, {"", path})) return error;
  // Reading the rest runs the verifier, if there is debug information.
  RenamedCollectors renamed(**module, knownOrPermissive);
  if (Error error = (*module)->materializeAll()) return unreadable(std::move(error));
  if (keepsLayout) restoreLayout(**module, input);
  return std::move(*module);
}

Expected<std::unique_ptr<Module>> readText(MemoryBufferRef input, LLVMContext &context,
                                           DataLayoutCallbackTy chooseLayout) {
  // LLVM's lexer takes a null character for a space.
  if (input.getBuffer().contains('\0')) {
    return errorIn(input.getBufferIdentifier(), "this is neither LLVM IR in UTF-8 nor bitcode");
  }
  Expected<std::unique_ptr<Module>> module = parseAnyVersion(input, context, chooseLayout);
  if (!module) return blameNewerText(input, module.takeError());
  if (Error error = checkStatepoints(**module, input)) return error;
  return module;
}

struct Invalidity {
  std::string function;  // Empty if the fault is in none.
  std::string problems;
};

std::optional<Invalidity> findInvalidity(Module &module) {
  RenamedCollectors renamed(module, knownOrPermissive);
  std::string problems;
  raw_string_ostream out(problems);
  if (!verifyModule(module, &out)) return std::nullopt;
  auto culprit = find_if(module, [](const Function &function) {
    return !function.isDeclaration() && verifyFunction(function);
  });
  return Invalidity{culprit == module.end() ? "" : escaped(culprit->getName()),
                    StringRef(problems).rtrim().str()};
}

// LLVM's tools, too, warn of debug information that they cannot use, and go on without it.
std::optional<Invalidity> verifyDroppingBadDebugInfo(Module &module) {
  RenamedCollectors renamed(module, knownOrPermissive);
  bool hasBadDebugInfo = false;
  if (verifyModule(module, nullptr, &hasBadDebugInfo)) return findInvalidity(module);
  if (hasBadDebugInfo || getDebugMetadataVersionFromModule(module) != DEBUG_METADATA_VERSION) {
    UpgradeDebugInfo(module);
  }
  return std::nullopt;
}

}  // namespace

Expected<std::unique_ptr<Module>> readLlvm(MemoryBufferRef input, LLVMContext &context,
                                           const ReadOptions &options) {
  StringRef path = input.getBufferIdentifier();
  bool isText = identify_magic(input.getBuffer()) != file_magic::bitcode;
  if (isText && options.isForMlir) {
    if (Error error = checkTypeDefinitions(input.getBuffer())) {
      return errorIn(path, toString(std::move(error)));
    }
  }
  auto chooseLayout = [&](StringRef triple, StringRef stated) {
    return options.chooseLayout ? options.chooseLayout(triple, stated) : std::nullopt;
  };
  Expected<std::unique_ptr<Module>> module =
      isText ? readText(input, context, chooseLayout) : readBitcode(input, context, chooseLayout);
  if (!module) return module;
  if (options.isForMlir) {
    if (Error error = checkLimits(**module)) return errorIn(path, toString(std::move(error)));
  }
  std::optional<Invalidity> fault = verifyDroppingBadDebugInfo(**module);
  if (!fault) return module;
  std::string where = fault->function.empty() ? "" : ": in function '" + fault->function + "'";
  Error error = errorIn(path.str() + where, "invalid LLVM IR: " + fault->problems);
  return isText ? blameNewerText(input, std::move(error)) : std::move(error);
}

Error verifyLlvm(Module &module) {
  std::optional<Invalidity> fault = findInvalidity(module);
  if (!fault) return Error::success();
  std::string where = fault->function.empty() ? "" : " in '" + fault->function + "'";
  return createStringError("invalid LLVM IR" + where + ": " + fault->problems);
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
