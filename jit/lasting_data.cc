#include "jit/lasting_data.h"

#include <cstring>

#include "jit/host.h"
#include "llvm/ADT/SmallPtrSet.h"
#include "llvm/IR/Constants.h"
#include "llvm/Support/Allocator.h"
#include "llvm/Transforms/Utils/ModuleUtils.h"
#include "transforms/ir/diagnostics.h"
#include "transforms/ir/managed_ir.h"
#include "transforms/ir/slots.h"

namespace tenure::jit {
namespace {

using namespace llvm;

size_t sizeOf(const GlobalVariable &global) {
  return global.getDataLayout().getTypeAllocSize(global.getValueType());
}

char *allocateForGood(const GlobalVariable &global) {
  static std::mutex mutex;
  static auto *const arena = new BumpPtrAllocator;
  std::scoped_lock lock(mutex);
  return static_cast<char *>(arena->Allocate(std::max<size_t>(sizeOf(global), 1),
                                             global.getDataLayout().getPreferredAlign(&global)));
}

bool isLayout(const GlobalVariable &global) { return global.hasMetadata(kLoweredLayoutMetadata); }

bool isNamedLayout(const GlobalVariable &global) {
  return isLayout(global) && !global.hasLocalLinkage();
}

// All of a layout but its word and its name for messages.
std::string keyOf(const GlobalVariable &layout) {
  std::string key = layout.getName().str();
  raw_string_ostream out(key);
  for (const Value *member : layout.getInitializer()->operand_values()) {
    if (isa<ConstantInt, ConstantDataArray>(member)) out << '\0' << *member;
  }
  return key;
}

Constant *addressAs(Type *type, const char *address) {
  Type *word = Type::getInt64Ty(type->getContext());
  return ConstantExpr::getIntToPtr(ConstantInt::get(word, reinterpret_cast<uintptr_t>(address)),
                                   type);
}

}  // namespace

LayoutTable::Entry &LayoutTable::entryOf(const GlobalVariable &layout) {
  std::scoped_lock lock(mutex_);
  Entry &entry = entries_[keyOf(layout)];
  if (entry.layout) return entry;
  entry.layout = findLayoutInHost(layout);
  entry.isInHost = entry.isFilled = entry.layout != nullptr;
  if (!entry.isInHost) entry.layout = reinterpret_cast<TenureLayout *>(allocateForGood(layout));
  return entry;
}

bool LayoutTable::knows(const GlobalVariable &layout) {
  const Entry &entry = entryOf(layout);
  std::scoped_lock lock(mutex_);
  return entry.isInHost ||
         (entry.isFilled && layout.getInitializer()->getAggregateElement(0U)->isNullValue());
}

bool LayoutTable::define(Entry &entry, std::span<const char> value, bool isStrong, Owner owner) {
  std::scoped_lock lock(mutex_);
  if (!std::exchange(entry.isFilled, true)) memcpy(entry.layout, value.data(), value.size());
  const void *word = reinterpret_cast<const TenureLayout *>(value.data())->word;
  if (!word) return true;
  if (entry.wordOwner && (entry.isWordStrong || !isStrong)) {
    return !isStrong || word == entry.layout->word;
  }
  entry.layout->word = word;
  entry.wordOwner = owner;
  entry.isWordStrong = isStrong;
  return true;
}

void LayoutTable::changeOwner(Owner from, Owner to) {
  std::scoped_lock lock(mutex_);
  for (auto &each : entries_) {
    if (each.second.wordOwner == from) each.second.wordOwner = to;
  }
}

SetVector<GlobalVariable *> findLastingVariables(Module &module, LayoutTable &layouts) {
  SmallVector<Constant *> pending;
  for (GlobalVariable &global : module.globals()) {
    if (isLayout(global) || isReference(global.getType())) pending.push_back(&global);
  }
  SetVector<GlobalVariable *> lasting;
  SmallPtrSet<Constant *, 16> seen;
  while (!pending.empty()) {
    Constant *constant = pending.pop_back_val();
    if (isa<Function, GlobalIFunc, BlockAddress>(constant) || !seen.insert(constant).second) {
      continue;
    }
    if (auto *global = dyn_cast<GlobalVariable>(constant)) {
      if (global->isDeclarationForLinker()) continue;
      lasting.insert(global);
      if (isNamedLayout(*global) && layouts.knows(*global)) continue;
    }
    for (Value *part : constant->operand_values()) pending.push_back(cast<Constant>(part));
  }
  return lasting;
}

Expected<LastingData> LastingData::extract(Module &module, ArrayRef<GlobalVariable *> variables,
                                           LayoutTable &layouts) {
  LastingData data;
  DenseMap<const Value *, const char *> addresses;
  for (GlobalVariable *global : variables) {
    Piece piece = {.name = global->getName().str(), .size = sizeOf(*global)};
    if (isNamedLayout(*global)) {
      piece.entry = &layouts.entryOf(*global);
      piece.isStrong = !global->isWeakForLinker();
      if (piece.entry->isInHost && piece.isStrong) {
        return errorIn(module.getModuleIdentifier(),
                       "the process defines the layout " + quote(piece.name) +
                           " already; only declare it here, or give the type a new name");
      }
      if (layouts.knows(*global)) piece.size = 0;
    }
    piece.memory =
        piece.entry ? reinterpret_cast<char *>(piece.entry->layout) : allocateForGood(*global);
    if (!global->hasLocalLinkage()) data.symbols_.push_back({piece.name, piece.memory});
    addresses[global] = piece.memory;
    data.pieces_.push_back(std::move(piece));
  }

  // Those lists may hold only symbols, and the linker is told what to keep.
  removeFromUsedLists(module, [&](Constant *used) {
    return addresses.contains(cast<GlobalValue>(used)->getAliaseeObject());
  });
  data.extractAliases(module, addresses);
  for (GlobalVariable *global : variables) {
    global->replaceAllUsesWith(addressAs(global->getType(), addresses[global]));
    global->setLinkage(GlobalValue::PrivateLinkage);
    global->setComdat(nullptr);
    global->setName("tenure.initial");
  }
  return data;
}

// A static object's name is one of these, since its header comes first.
void LastingData::extractAliases(Module &module,
                                 const DenseMap<const Value *, const char *> &addresses) {
  SmallVector<std::pair<GlobalAlias *, const char *>> found;
  for (GlobalAlias &alias : module.aliases()) {
    const char *address = addresses.lookup(alias.getAliaseeObject());
    if (!address) continue;
    APInt offset(64, 0);
    for (const Value *part = &alias; isa<GlobalAlias>(part);) {
      part = cast<GlobalAlias>(part)->getAliasee()->stripAndAccumulateConstantOffsets(
          module.getDataLayout(), offset, /*AllowNonInbounds=*/true);
    }
    found.emplace_back(&alias, address + offset.getSExtValue());
  }
  for (auto [alias, address] : found) {
    if (!alias->hasLocalLinkage()) symbols_.push_back({alias->getName().str(), address});
    alias->replaceAllUsesWith(addressAs(alias->getType(), address));
    alias->eraseFromParent();
  }
}

Error LastingData::fill(const char *const *initialValues, LayoutTable &layouts, Owner owner) const {
  for (const Piece &piece : pieces_) {
    std::span value(*initialValues++, piece.size);
    if (value.empty()) continue;
    if (!piece.entry) {
      memcpy(piece.memory, value.data(), value.size());
    } else if (!layouts.define(*piece.entry, value, piece.isStrong, owner)) {
      return createStringError("another module gives the layout " + quote(piece.name) +
                               " a different word; remove that one first, or give the type a new "
                               "name");
    }
  }
  return Error::success();
}

}  // namespace tenure::jit
