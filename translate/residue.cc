#include "translate/residue.h"

#include "dialect/upstream/attribute_names.h"
#include "llvm/IR/GlobalAlias.h"
#include "llvm/IR/GlobalVariable.h"
#include "llvm/IR/InlineAsm.h"
#include "llvm/IR/Instructions.h"

MLIR_DEFINE_EXPLICIT_TYPE_ID(tenure::residue::SiteDialect)

namespace tenure::residue {
namespace {

using namespace llvm;

// In the order of LLVM's enumerations.
constexpr StringLiteral kStorageClasses[] = {"", "dllimport", "dllexport"};
constexpr StringLiteral kTlsModels[] = {"", "", "localdynamic", "initialexec", "localexec"};
constexpr StringLiteral kCodeModels[] = {"", "tiny", "small", "kernel", "medium", "large"};
constexpr StringLiteral kOnOrOff[] = {"", "true"};

unsigned getCodeModel(const GlobalValue &value) {
  const auto *variable = dyn_cast<GlobalVariable>(&value);
  std::optional<CodeModel::Model> model = variable ? variable->getCodeModel() : std::nullopt;
  return model ? *model + 1 : 0;
}

bool setCodeModel(GlobalValue &value, unsigned index) {
  auto *variable = dyn_cast<GlobalVariable>(&value);
  if (variable) variable->setCodeModel(static_cast<CodeModel::Model>(index - 1));
  return variable != nullptr;
}

// Bit fields have no pointers to members.
#define TENURE_SANITIZER_CHOICE(name, field)                                            \
  Choice {                                                                              \
    name, kOnOrOff,                                                                     \
        [](const GlobalValue &value) -> unsigned {                                      \
          return value.hasSanitizerMetadata() && value.getSanitizerMetadata().field;    \
        },                                                                              \
        [](GlobalValue &value, unsigned) {                                              \
          auto marks = value.hasSanitizerMetadata() ? value.getSanitizerMetadata()      \
                                                    : GlobalValue::SanitizerMetadata(); \
          marks.field = true;                                                           \
          value.setSanitizerMetadata(marks);                                            \
          return true;                                                                  \
        }                                                                               \
  }

constexpr Choice kChoices[] = {
    {"tenure.dll_storage", kStorageClasses,
     [](const GlobalValue &value) -> unsigned { return value.getDLLStorageClass(); },
     [](GlobalValue &value, unsigned index) {
       value.setDLLStorageClass(static_cast<GlobalValue::DLLStorageClassTypes>(index));
       return true;
     }},
    {"tenure.tls_model", kTlsModels,
     [](const GlobalValue &value) -> unsigned { return value.getThreadLocalMode(); },
     [](GlobalValue &value, unsigned index) {
       if (!value.isThreadLocal()) return false;
       value.setThreadLocalMode(static_cast<GlobalValue::ThreadLocalMode>(index));
       return true;
     }},
    {"tenure.externally_initialized", kOnOrOff,
     [](const GlobalValue &value) -> unsigned {
       const auto *variable = dyn_cast<GlobalVariable>(&value);
       return variable && variable->isExternallyInitialized();
     },
     [](GlobalValue &value, unsigned) {
       auto *variable = dyn_cast<GlobalVariable>(&value);
       if (variable) variable->setExternallyInitialized(true);
       return variable != nullptr;
     }},
    // Upstream keeps this on other symbols.
    {"tenure.dso_local", kOnOrOff,
     [](const GlobalValue &value) -> unsigned {
       return isa<GlobalAlias>(value) && value.isDSOLocal();
     },
     [](GlobalValue &value, unsigned) {
       value.setDSOLocal(true);
       return true;
     }},
    {"tenure.code_model", kCodeModels, getCodeModel, setCodeModel},
    TENURE_SANITIZER_CHOICE("tenure.no_sanitize_address", NoAddress),
    TENURE_SANITIZER_CHOICE("tenure.no_sanitize_hwaddress", NoHWAddress),
    TENURE_SANITIZER_CHOICE("tenure.sanitize_memtag", Memtag),
    TENURE_SANITIZER_CHOICE("tenure.sanitize_address_dyninit", IsDynInit),
};

#undef TENURE_SANITIZER_CHOICE

// Applies `change` if the instruction is of the kind that it takes.
template <typename Kind>
bool changeAs(Instruction &instruction, void (*change)(Kind &)) {
  auto *typed = dyn_cast<Kind>(&instruction);
  if (typed) change(*typed);
  return typed != nullptr;
}

const InlineAsm *assemblyOf(const Instruction &instruction) {
  const auto *call = dyn_cast<CallInst>(&instruction);
  return call ? dyn_cast<InlineAsm>(call->getCalledOperand()) : nullptr;
}

bool changeAssembly(Instruction &instruction, bool keepSideEffects, bool addUnwind) {
  const InlineAsm *old = assemblyOf(instruction);
  if (!old) return false;
  cast<CallInst>(instruction)
      .setCalledOperand(
          InlineAsm::get(old->getFunctionType(), old->getAsmString(), old->getConstraintString(),
                         old->hasSideEffects() && keepSideEffects, old->isAlignStack(),
                         old->getDialect(), old->canThrow() || addUnwind));
  return true;
}

constexpr Flag kFlags[] = {
    // The optimizer gives an access to null this alignment, which upstream turns into none.
    {"tenure.align_4gib",
     [](const Instruction &instruction) {
       return isa<LoadInst, StoreInst>(instruction) &&
              getLoadStoreAlignment(&instruction) == Value::MaximumAlignment;
     },
     [](Instruction &instruction) {
       if (!isa<LoadInst, StoreInst>(instruction)) return false;
       setLoadStoreAlignment(&instruction, Align(Value::MaximumAlignment));
       return true;
     }},
    {gc::kSwiftErrorAttribute,
     [](const Instruction &instruction) { return instruction.isSwiftError(); },
     [](Instruction &instruction) {
       return changeAs<AllocaInst>(instruction, [](AllocaInst &slot) { slot.setSwiftError(true); });
     }},
    {"tenure.samesign",
     [](const Instruction &instruction) {
       const auto *compare = dyn_cast<ICmpInst>(&instruction);
       return compare && compare->hasSameSign();
     },
     [](Instruction &instruction) {
       return changeAs<ICmpInst>(instruction, [](ICmpInst &compare) { compare.setSameSign(); });
     }},
    // The importer drops this again from an operation that has a mark of its own.
    {gc::kTailAttribute,
     [](const Instruction &instruction) {
       const auto *call = dyn_cast<CallInst>(&instruction);
       return call && call->getTailCallKind() == CallInst::TCK_Tail && call->getIntrinsicID();
     },
     [](Instruction &instruction) {
       return changeAs<CallInst>(instruction, [](CallInst &call) { call.setTailCall(); });
     }},
    {"tenure.asm_unwind",
     [](const Instruction &instruction) {
       return assemblyOf(instruction) && assemblyOf(instruction)->canThrow();
     },
     [](Instruction &instruction) { return changeAssembly(instruction, true, true); }},
    // To MLIR, assembly without `sideeffect` touches no memory. So the importer always sets that.
    {"tenure.asm_no_sideeffect",
     [](const Instruction &instruction) {
       return assemblyOf(instruction) && !assemblyOf(instruction)->hasSideEffects();
     },
     [](Instruction &instruction) { return changeAssembly(instruction, false, false); }},
};

struct FastMathFlag {
  StringLiteral name;
  bool (FastMathFlags::*get)() const;
  void (FastMathFlags::*set)(bool);
};

constexpr FastMathFlag kFastMathFlags[] = {
    {"reassoc", &FastMathFlags::allowReassoc, &FastMathFlags::setAllowReassoc},
    {"nnan", &FastMathFlags::noNaNs, &FastMathFlags::setNoNaNs},
    {"ninf", &FastMathFlags::noInfs, &FastMathFlags::setNoInfs},
    {"nsz", &FastMathFlags::noSignedZeros, &FastMathFlags::setNoSignedZeros},
    {"arcp", &FastMathFlags::allowReciprocal, &FastMathFlags::setAllowReciprocal},
    {"contract", &FastMathFlags::allowContract, &FastMathFlags::setAllowContract},
    {"afn", &FastMathFlags::approxFunc, &FastMathFlags::setApproxFunc},
};

}  // namespace

ArrayRef<Choice> choices() { return kChoices; }

ArrayRef<Flag> flags() { return kFlags; }

SmallVector<StringRef> namesOf(FastMathFlags flags) {
  SmallVector<StringRef> names;
  for (const FastMathFlag &flag : kFastMathFlags) {
    if ((flags.*flag.get)()) names.push_back(flag.name);
  }
  return names;
}

std::optional<FastMathFlags> fastMathFlagsNamed(mlir::Attribute names) {
  auto list = dyn_cast<mlir::ArrayAttr>(names);
  if (!list) return std::nullopt;
  FastMathFlags flags;
  for (mlir::Attribute each : list) {
    auto name = dyn_cast<mlir::StringAttr>(each);
    const FastMathFlag *flag = find_if(
        kFastMathFlags, [&](const FastMathFlag &known) { return name && name == known.name; });
    if (flag == std::end(kFastMathFlags)) return std::nullopt;
    (flags.*flag->set)(true);
  }
  return flags;
}

SiteDialect::SiteDialect(mlir::MLIRContext *context)
    : Dialect(getDialectNamespace(), context, mlir::TypeID::get<SiteDialect>()) {
  allowUnknownOperations();
}

}  // namespace tenure::residue
