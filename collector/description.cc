#include "collector/description.h"

#include <algorithm>
#include <cstring>

#include "llvm/ADT/STLExtras.h"
#include "llvm/ADT/StringExtras.h"

namespace tenure {
namespace {

// The bits that are zero in the address of every object.
constexpr uint64_t kSpareBits = 0xffff'0000'0000'0007;

Description builtInDescription(const char *name) {
  return {
      .name = name,
      .runtime = name,
      .tagging = {.tag_mask = 0xff00'0000'0000'0006, .immediate_mask = 1, .immediate_value = 1},
      .allocation = {.function = "tenure_allocate"},
      .barriers = {.copy = "tenure_copy", .clear = "tenure_clear"},
  };
}

bool isName(llvm::StringRef text) {
  return !text.empty() && llvm::all_of(text, [](char c) {
    return llvm::isAlnum(c) || c == '_' || c == '-' || c == '.';
  });
}

std::string findBarriersOnlyProblem(const Description &description) {
  const Description plain;
  const TenureTagging &tags = description.tagging;
  const Barriers &barriers = description.barriers;
  if (description.runtime != plain.runtime || !description.moves ||
      description.interiorPointersInHeap || description.allocation.inlineBump ||
      description.elisions.valuesOutsideHeap || description.elisions.youngObjectsUpTo != 0 ||
      !barriers.youngRange.empty() || memcmp(&tags, &plain.tagging, sizeof(tags)) != 0) {
    return "a collector needs an allocation function, unless its description has only a name and "
           "barriers, with no young range";
  }
  if (description.barriersTakeHolder)
    return "barriers take the holder only in a collector that has an allocation function";
  if (!description.requiresBarriers() && !(barriers.copy.empty() && barriers.clear.empty())) {
    return "the functions to copy and clear stand for barriers on loads or stores, and there are "
           "none; name one, or set on_loads or on_stores";
  }
  return "";
}

std::string findGuardProblem(const Description &description) {
  const Description::Guards &guards = description.guards;
  const Barriers &barriers = description.barriers;
  if ((!guards.load.empty() && barriers.load.empty()) ||
      (!guards.beforeStore.empty() && barriers.beforeStore.empty()) ||
      (!guards.afterStore.empty() && barriers.afterStore.empty())) {
    return "there is a guard for a barrier that has no function; name one, or drop the guard";
  }
  if (!guards.load.empty() && !barriers.encode.empty())
    return "an encoded reference must always be decoded, so its load barrier can have no guard";
  return "";
}

}  // namespace

std::string Description::linkSymbol() const {
  std::string symbol = TENURE_LINK_SYMBOL_PREFIX + runtime;
  std::ranges::replace(symbol, '-', '_');
  return symbol;
}

Description generationalDescription() {
  Description description = builtInDescription("tenure");
  description.allocation.inlineBump = true;
  description.barriers.afterStore = "tenure_remember";
  description.barriers.youngRange = "tenure_young";
  description.services = {.words = true,
                          .exposure = true,
                          .hasValueRange = true,
                          .afterWordStore = "tenure_remember_word",
                          .checksRawStores = true,
                          .checksSlots = true,
                          .watermarks = true,
                          .longCopies = true,
                          .reserves = true};
  description.elisions = {.valuesOutsideHeap = true, .youngObjectsUpTo = 8192};
  return description;
}

Description checkedDescription() {
  Description description = builtInDescription("tenure-checked");
  description.barriers.load = "tenure_checked_load";
  description.barriers.encode = "tenure_checked_encode";
  description.services = {.words = true, .exposure = true, .checksRawStores = true};
  return description;
}

Description boehmDescription() {
  Description description = builtInDescription("tenure-boehm");
  description.moves = false;
  description.roots = Description::Roots::kConservative;
  description.stops = Description::Stops::kAnywhere;
  description.images = Description::Images::kPerModule;
  description.interiorPointersInHeap = true;
  description.services.words = true;
  return description;
}

std::string findInconsistency(const Description &description) {
  const Description::Barriers &barriers = description.barriers;
  const TenureTagging &tagging = description.tagging;
  if (!isName(description.name)) return "a collector's name is letters, digits, '_', '-' and '.'";
  if (!llvm::is_contained({"tenure", "tenure-checked", "tenure-boehm", "tenure-roots"},
                          description.runtime)) {
    return "the runtime is one of 'tenure', 'tenure-checked', 'tenure-boehm' and 'tenure-roots'";
  }
  Description own = description.runtime == "tenure-boehm" ? boehmDescription() : Description();
  if (description.roots != own.roots || description.stops != own.stops ||
      description.images != own.images) {
    return "a collector finds roots, stops threads and registers images as its runtime does";
  }
  if (description.isBarriersOnly()) {
    if (std::string problem = findBarriersOnlyProblem(description); !problem.empty())
      return problem;
  } else if (barriers.onLoads || barriers.onStores) {
    return "Tenure inserts every barrier of a collector that has an allocation function; name the "
           "barriers' functions in place of on_loads and on_stores";
  }
  for (llvm::StringRef symbol :
       {description.allocation.function, barriers.load, barriers.encode, barriers.beforeStore,
        barriers.afterStore, barriers.youngRange, barriers.copy, barriers.clear,
        description.guards.load, description.guards.beforeStore, description.guards.afterStore}) {
    if (!symbol.empty() && (!isName(symbol) || symbol.starts_with("llvm."))) {
      return "'" + symbol.str() + "' is not the name of a symbol";
    }
  }
  if (!barriers.youngRange.empty() && barriers.afterStore.empty()) {
    return "a young range filters the barrier after a store, and there is none";
  }
  if (!barriers.encode.empty() && barriers.load.empty()) {
    return "a collector that encodes references needs a load barrier to decode them";
  }
  if (tagging.tag_mask & ~kSpareBits) {
    return "tags can use only the low 3 and the high 16 bits; the others are the address";
  }
  if (tagging.immediate_value & ~tagging.immediate_mask) {
    return "the value of an immediate's pattern has bits outside its mask";
  }
  if (tagging.immediate_mask & ~kSpareBits) {
    return "an immediate's pattern can use only the low 3 and the high 16 bits";
  }
  // If a bare address matches the pattern, references must have a tag that makes them differ.
  if ((tagging.immediate_value == 0) != (tagging.immediate_negated != 0) &&
      !(tagging.immediate_mask & tagging.tag_mask)) {
    return "with this pattern every reference would be an immediate";
  }
  return findGuardProblem(description);
}

}  // namespace tenure
