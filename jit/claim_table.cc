#include "jit/claim_table.h"

#include "llvm/Transforms/Utils/Cloning.h"
#include "transforms/ir/diagnostics.h"
#include "transforms/run_pipeline.h"
#include "transforms/verify/state_claims.h"

namespace tenure::jit {

using namespace llvm;

Expected<std::vector<Claim>> claimsOf(const Module &module, TargetMachine &target) {
  std::unique_ptr<Module> copy = CloneModule(module);
  if (Error error = gatherErrors(*copy, [&] { runPipeline(*copy, target, "tenure-normalize"); }))
    return error;
  return stateClaims(*copy);
}

Error ClaimTable::add(Owner owner, StringRef module, std::vector<Claim> claims) {
  std::scoped_lock lock(mutex_);
  for (Claim &claim : claims) {
    if (claim.location.empty()) claim.location = module;
    auto earlier = held_.find(claim.symbol);
    if (earlier == held_.end() || earlier->second.claim.group == claim.group) continue;
    return errorIn(claim.location, claim.disagreement() + "\n" + earlier->second.claim.location +
                                       ": note: this is the other module");
  }
  for (const Claim &claim : claims) {
    StringMapEntry<Held> &entry = *held_.try_emplace(claim.symbol, Held{claim}).first;
    ++entry.second.holders;
    owned_[owner].push_back(&entry);
  }
  return Error::success();
}

void ClaimTable::remove(Owner owner) {
  std::scoped_lock lock(mutex_);
  for (StringMapEntry<Held> *entry : owned_[owner]) {
    if (--entry->second.holders == 0) held_.erase(entry->first());
  }
  owned_.erase(owner);
}

void ClaimTable::changeOwner(Owner from, Owner to) {
  std::scoped_lock lock(mutex_);
  std::vector<StringMapEntry<Held> *> moved = std::move(owned_[from]);
  owned_.erase(from);
  append_range(owned_[to], moved);
}

}  // namespace tenure::jit
