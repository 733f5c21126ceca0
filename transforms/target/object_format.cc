// These are ELF's. Code for another format has no tables in sections, and states no claims.

#include "bazel/llvm/versions.h"
#include "llvm/ADT/SetVector.h"
#include "llvm/BinaryFormat/ELF.h"
#include "llvm/MC/MCContext.h"
#include "llvm/MC/MCExpr.h"
#include "llvm/MC/MCSectionELF.h"
#include "llvm/MC/MCStreamer.h"
#include "llvm/MC/MCSymbolELF.h"
#include "transforms/target/target.h"

namespace tenure {
namespace {

using namespace llvm;

bool isElf(const Module &module) { return module.getTargetTriple().isOSBinFormatELF(); }

// The linker defines these for a section that exists, and leaves them null otherwise.
Constant *sectionBound(Module &module, const Twine &name) {
  GlobalValue *bound = module.getNamedValue(name.str());
  if (!bound) {
    bound = new GlobalVariable(module, Type::getInt64Ty(module.getContext()), false,
                               GlobalValue::ExternalLinkage, nullptr, name);
  }
  bound->setLinkage(GlobalValue::ExternalWeakLinkage);
  bound->setVisibility(GlobalValue::HiddenVisibility);
  return bound;
}

}  // namespace

bool canStateClaims(const Module &module) { return isElf(module); }

bool isInExecutable(const Module &module) { return module.getPIELevel() != PIELevel::Default; }

bool mayBeInterposed(const Module &module) { return isElf(module) && !isInExecutable(module); }

void preventInterposition(GlobalValue &definition) {
  if (mayBeInterposed(*definition.getParent()) && definition.hasExternalLinkage() &&
      definition.hasDefaultVisibility()) {
    definition.setVisibility(GlobalValue::ProtectedVisibility);
  }
}

// Code that is not position-independent has the linker copy a library's variables into the program,
// and a static object or a layout must stay where it is. A layout's declaration has no mark, so all
// go through the GOT, which the linker relaxes for the program's own. A constant that holds such an
// address goes where the loader can write it.
void avoidCopyRelocations(Module &module) {
  if (!isElf(module)) return;
  SetVector<Constant *> holders;
  for (GlobalVariable &global : module.globals()) {
    if (!global.isDeclarationForLinker() || global.isThreadLocal() ||
        !global.hasDefaultVisibility())
      continue;
    // The runtime is part of the executable.
    global.setDSOLocal(isInExecutable(module) && global.getName().starts_with("tenure_"));
    holders.insert(&global);
  }
  if (module.getPICLevel() != PICLevel::NotPIC) return;
  for (size_t index = 0; index < holders.size(); ++index) {
    for (User *user : holders[index]->users()) {
      if (isa<ConstantExpr, ConstantAggregate>(user)) holders.insert(cast<Constant>(user));
      auto *global = dyn_cast<GlobalVariable>(user);
      if (!global || !global->isConstant() || global->hasSection() || global->isThreadLocal())
        continue;
      global->setConstant(false);
      global->setSection((".data.rel.ro." + global->getName()).str());
    }
  }
}

Constant *startOfSection(Module &module, StringRef section) {
  return sectionBound(module, "__start_" + section);
}

Constant *endOfSection(Module &module, StringRef section) {
  return sectionBound(module, "__stop_" + section);
}

void attachTable(GlobalVariable &table, StringRef section, GlobalValue &owner) {
  table.setSection(section);
  table.setMetadata(LLVMContext::MD_associated,
                    MDNode::get(table.getContext(), ValueAsMetadata::get(&owner)));
}

MCSymbol *beginAttachedTable(MCStreamer &out, StringRef section, const MCSymbol &function,
                             unsigned id, const Module &module) {
  // The table is linked to the function's section, and is in its group.
  MCContext &context = out.getContext();
  const auto &code = static_cast<const MCSectionELF &>(function.getSection());
  unsigned flags = ELF::SHF_ALLOC | ELF::SHF_LINK_ORDER;
  StringRef group;
  if (code.getGroup()) {
    group = code.getGroup()->getName();
    flags |= ELF::SHF_GROUP;
  }
  out.switchSection(context.getELFSection(section, ELF::SHT_PROGBITS, flags, 0, group,
                                          code.isComdat(), id,
                                          static_cast<const MCSymbolELF *>(&function)));
  MCSymbol *table = context.createTempSymbol();
  out.emitLabel(table);
  // A JIT folds nothing, and on AArch64 it refuses the relocation below.
  if (module.getModuleFlag(kRegisteredByHostFlag)) return table;

  // Two functions with the same machine code may have different tables. A linker folds sections
  // only if their relocations match too, so each function gets one to its table. It changes no
  // byte.
  emitRelocation(out, *MCSymbolRefExpr::create(&function, context), "BFD_RELOC_NONE",
                 MCSymbolRefExpr::create(table, context));
  return table;
}

}  // namespace tenure
