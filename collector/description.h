// All that the compiler knows of a collector. Passes ask these facts; they never test a name.

#ifndef TENURE_COLLECTOR_DESCRIPTION_H_
#define TENURE_COLLECTOR_DESCRIPTION_H_

#include <cstdint>
#include <string>

#include "collector/abi.h"
#include "collector/barriers.h"
#include "collector/managed_names.h"

namespace tenure {

// docs/own-collector.md gives each field's JSON name, and what the functions must do.
struct Description {
  // As in `gc "NAME"`.
  std::string name;

  // The library that a program links: "tenure", "tenure-checked", "tenure-boehm", or
  // "tenure-roots" for a collector that brings its own heap.
  std::string runtime = "tenure-roots";

  // If not, an address stays good for as long as its object lives.
  bool moves = true;

  // How it finds the references in a thread's frames.
  enum class Roots {
    kStackTables,   // Exactly, from the tables of statepoints.
    kConservative,  // It takes each word of the stack and each register for one.
  } roots = Roots::kStackTables;

  // Where it stops a thread.
  enum class Stops {
    kAtSafepoints,  // Code polls, and says when it leaves for native code and comes back.
    kAnywhere,      // By a signal. Code only makes its thread known.
  } stops = Stops::kAtSafepoints;

  // What the runtime is shown as one image, with its tables.
  enum class Images {
    kLinked,     // An executable or a library, whose linker has gathered the tables in sections.
    kPerModule,  // Each module. That suits any object format.
  } images = Images::kLinked;

  // Whether every heap slot may hold an interior pointer, and not only those marked for it.
  bool interiorPointersInHeap = false;

  TenureTagging tagging = {.tag_mask = 0, .immediate_mask = 1, .immediate_value = 1};

  struct Allocation {
    std::string function;  // ref (const TenureLayout *, uint64_t count)
    // Whether compiled code first tries the thread's buffer.
    bool inlineBump = false;
  } allocation;

  using Barriers = tenure::Barriers;
  Barriers barriers;

  // The names of one-byte variables. A barrier that has one is called only while that is not zero.
  struct Guards {
    std::string load = {};
    std::string beforeStore = {};
    std::string afterStore = {};
  } guards = {};

  // Whether each barrier also takes the object that holds the slot, as its last argument.
  bool barriersTakeHolder = false;

  // What only Tenure's own heaps offer. A description that extends one of them inherits it.
  struct Services {
    // It takes ambiguous and guarded slots, and references that are held as integers.
    bool words = false;
    // It has tenure_expose, tenure_recover and tenure_heap.
    bool exposure = false;
    // A second TenureRange follows `youngRange`, and is the one for values.
    bool hasValueRange = false;
    // In the place of `afterStore`, for a word that may or may not be a reference.
    std::string afterWordStore = {};
    // It has tenure_known_roots, tenure_check_store and tenure_check_copy; and tenure_check_slot.
    bool checksRawStores = false;
    bool checksSlots = false;
    // It reads TENURE_AREA_WATERMARK.
    bool watermarks = false;
    // It has tenure_long_copy and tenure_long_fill.
    bool longCopies = false;
    // It has tenure_reserve, so several objects may take their memory at once.
    bool reserves = false;
  } services = {};

  // When `afterStore` may be left out.
  struct Elisions {
    // The value is null, an immediate or a static object.
    bool valuesOutsideHeap = false;
    // The object has at most this many bytes, and no safepoint has passed since its allocation.
    uint64_t youngObjectsUpTo = 0;
  } elisions;

  // It is for a compiler that has its own heap and stack maps, and takes only barriers from Tenure.
  bool isBarriersOnly() const { return allocation.function.empty(); }
  bool bringsOwnHeap() const { return runtime == "tenure-roots"; }
  bool hasStackTables() const { return roots == Roots::kStackTables; }
  bool stopsAtSafepoints() const { return stops == Stops::kAtSafepoints; }
  // Whether its code needs nothing of a particular processor or object format.
  bool isPortable() const {
    return !hasStackTables() && !stopsAtSafepoints() && images == Images::kPerModule;
  }
  bool requiresLoadBarriers() const { return !barriers.load.empty() || barriers.onLoads; }
  bool requiresStoreBarriers() const {
    return !barriers.encode.empty() || !barriers.beforeStore.empty() ||
           !barriers.afterStore.empty() || barriers.onStores;
  }
  bool requiresBarriers() const { return requiresLoadBarriers() || requiresStoreBarriers(); }

  // The symbol that only the right runtime library defines.
  std::string linkSymbol() const;
};

// The production collector, `tenure`; the sanitizer, `tenure-checked`; and `tenure-boehm`.
Description generationalDescription();
Description checkedDescription();
Description boehmDescription();

// Why passes could not rely on `description`, or an empty string.
std::string findInconsistency(const Description &description);

}  // namespace tenure

#endif  // TENURE_COLLECTOR_DESCRIPTION_H_
