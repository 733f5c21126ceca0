#include "jit/host.h"

#include <dlfcn.h>
#include <link.h>

#include <cstring>

#include "collector/admission.h"
#include "collector/managed_names.h"
#include "llvm/IR/IRBuilder.h"
#include "llvm/IR/IntrinsicInst.h"
#include "transforms/ir/diagnostics.h"

namespace tenure::jit {
namespace {

using namespace llvm;

void *findInHost(const std::string &name) { return dlsym(RTLD_DEFAULT, name.c_str()); }

#define TENURE_HOST_FUNCTION(name) reinterpret_cast<decltype(&(name))>(findInHost(#name))

}  // namespace

TenureLayout *findLayoutInHost(const GlobalVariable &layout) {
  auto *memory = static_cast<char *>(findInHost(layout.getName().str()));
  const DataLayout &sizes = layout.getDataLayout();
  auto *type = cast<StructType>(layout.getValueType());
  Dl_info library;
  void *symbol = nullptr;
  if (!memory || !dladdr1(memory, &library, &symbol, RTLD_DL_SYMENT) || !symbol ||
      static_cast<const Elf64_Sym *>(symbol)->st_size != sizes.getTypeAllocSize(type)) {
    return nullptr;
  }
  for (const Use &member : layout.getInitializer()->operands()) {
    StringRef wanted;
    if (const auto *number = dyn_cast<ConstantInt>(member)) {
      wanted = {reinterpret_cast<const char *>(number->getValue().getRawData()),
                number->getBitWidth() / 8};
    } else if (const auto *runs = dyn_cast<ConstantDataArray>(member)) {
      wanted = runs->getRawDataValues();
    }
    uint64_t offset = sizes.getStructLayout(type)->getElementOffset(member.getOperandNo());
    if (StringRef(memory + offset, wanted.size()) != wanted) return nullptr;
  }
  return reinterpret_cast<TenureLayout *>(memory);
}

bool hostHasRuntimeOf(const Description &collector) {
  return findInHost(collector.linkSymbol()) != nullptr;
}

std::string whyHostRefuses(const Description &collector) {
  std::string lead = "this is for the collector " + quote(collector.name);
  auto *collectorInUse = TENURE_HOST_FUNCTION(tenure_collector_in_use);
  TenureTagging tagging = {};
  const char *used = collectorInUse ? collectorInUse(&tagging) : nullptr;
  if (used && used != collector.name)
    return lead + ", and the process runs " + quote(used) + "; a process has one collector";
  if (used && memcmp(&tagging, &collector.tagging, sizeof tagging) != 0)
    return lead + ", and the process runs one of that name with other tags; describe it once";
  if (!collectorInUse || !hostHasRuntimeOf(collector))
    return lead + ", and the process does not export its runtime; link that, with -rdynamic";
  auto *hasBadSetting = TENURE_HOST_FUNCTION(tenure_has_bad_setting);
  char why[256];
  return !used && hasBadSetting && hasBadSetting(why, sizeof why) ? why : "";
}

void registerImage(const TenureImage *image) { TENURE_HOST_FUNCTION(tenure_register_image)(image); }

void unregisterImage(const TenureImage *image) {
  TENURE_HOST_FUNCTION(tenure_unregister_image)(image);
}

std::string hostCollector() {
  for (const Description &collector : {checkedDescription(), boehmDescription()}) {
    if (hostHasRuntimeOf(collector)) return collector.name;
  }
  return kDefaultCollector.str();
}

void bindRuntimeThreadLocals(Module &module) {
  for (const char *name : {"tenure_thread", "tenure_known_frames", "tenure_known_roots"}) {
    GlobalVariable *variable = module.getGlobalVariable(name);
    void *own = findInHost(name);
    if (!variable || !own) continue;
    auto distance =
        reinterpret_cast<intptr_t>(own) - reinterpret_cast<intptr_t>(__builtin_thread_pointer());
    for (User *user : make_early_inc_range(variable->users())) {
      auto *address = dyn_cast<IntrinsicInst>(user);
      if (!address || address->getIntrinsicID() != Intrinsic::threadlocal_address) continue;
      IRBuilder<> builder(address);
      Value *thread = builder.CreateIntrinsic(builder.getPtrTy(), Intrinsic::thread_pointer, {});
      address->replaceAllUsesWith(builder.CreatePtrAdd(thread, builder.getInt64(distance)));
      address->eraseFromParent();
    }
    if (variable->use_empty()) variable->eraseFromParent();
  }
}

void wrapLongJumps(Module &module) {
  auto rename = [&](const std::string &from, const std::string &to) {
    Function *function = module.getFunction(from);
    if (!function || !function->isDeclaration()) return;
    function->replaceAllUsesWith(
        module.getOrInsertFunction(to, function->getFunctionType()).getCallee());
    function->eraseFromParent();
  };
  for (StringRef name : kLongJumps) {
    rename(name.str(), "__wrap_" + name.str());
    rename("__real_" + name.str(), name.str());
  }
}

}  // namespace tenure::jit
