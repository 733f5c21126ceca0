// clang asks the target's virtual isAddressSpaceSupersetOf, and a plugin cannot derive from a
// target's class. So this gives the one object a copy of its vtable with that entry replaced. It
// relies on the Itanium C++ ABI, and finds the entry from the headers of the clang that it is built
// for.

#include "clang_attr/plugin/implicit_conversions.h"

#include <bit>

#include "collector/managed_names.h"

namespace tenure {
namespace {

using namespace clang;

// The offset to the top and the type's information come before a vtable's functions. Before those
// the copy has its owner.
constexpr ptrdiff_t kPrefix = 2;

// More than any target's class adds to those of TargetInfo.
constexpr size_t kOwnFunctions = 32;

struct Extended : TargetInfo {
  virtual void afterLast() = 0;
};

size_t indexOf(auto virtualFunction) {
  // It is the entry's offset plus one. On Arm that bit is in the second word instead.
  return std::bit_cast<std::array<size_t, 2>>(virtualFunction)[0] / sizeof(void *);
}

void **&vtableOf(const TargetInfo &target) {
  return *reinterpret_cast<void ***>(const_cast<TargetInfo *>(&target));
}

size_t entry() { return indexOf(&TargetInfo::isAddressSpaceSupersetOf); }

}  // namespace

ImplicitConversions::ImplicitConversions(TargetInfo &target, std::function<bool()> isEnabled)
    : target_(&target),
      isEnabled_(std::move(isEnabled)),
      original_(vtableOf(target)),
      table_{this} {
  table_.insert(table_.end(), original_ - kPrefix,
                original_ + indexOf(&Extended::afterLast) + kOwnFunctions);
  void **functions = &table_[1 + kPrefix];
  functions[entry()] = reinterpret_cast<void *>(&isSuperset);
  vtableOf(target) = functions;
}

ImplicitConversions::~ImplicitConversions() { vtableOf(*target_) = original_; }

bool ImplicitConversions::isSuperset(const TargetInfo *target, LangAS to, LangAS from) {
  const auto &self = *static_cast<ImplicitConversions *>(vtableOf(*target)[-kPrefix - 1]);
  LangAS heap = getLangASFromTargetAS(kReferenceAddressSpace);
  bool isOurs = (to == heap && from == LangAS::Default) || (to == LangAS::Default && from == heap);
  return (isOurs && self.isEnabled_()) ||
         reinterpret_cast<decltype(&isSuperset)>(self.original_[entry()])(target, to, from);
}

}  // namespace tenure
