#include "runtime/roots/images.h"

#include <algorithm>
#include <atomic>
#include <cstring>

#include "collector/admission.h"
#include "runtime/base/assertions.h"
#include "runtime/platform/loader.h"
#include "runtime/platform/publication.h"
#include "runtime/roots/interior_flows.h"
#include "runtime/threads/jumps.h"
#include "runtime/threads/signal_actions.h"
#include "runtime/threads/world.h"

namespace tenure {
namespace {

constinit Vector<const TenureImage *> allImages;
size_t removals = 0;
constinit std::atomic<bool> isStarted;
const char *programCollector = nullptr;

}  // namespace

const Vector<const TenureImage *> &images() {
  TENURE_ASSERT(currentMutator.holdsLock || blockMutex.isHeld());
  return allImages;
}
size_t imageRemovals() { return removals; }
bool hasStarted() { return Publication::load(isStarted); }
const char *collectorName() { return programCollector; }

}  // namespace tenure

using namespace tenure;

const char *tenure_collector_in_use(TenureTagging *used) {
  if (!hasStarted()) return nullptr;
  *used = tagging();
  return programCollector;
}

void tenure_register_image(const TenureImage *image) {
  // Objects may outlive a library's last dlclose, and their layouts and static objects are in it.
  keepLoaded(image);
  // The first use of a library's thread-locals may wait for the loader's lock, which this thread
  // holds. Another thread must not do that under the world's.
  for (const TenureGlobalRoot &root : globalRoots(*image)) {
    if (root.is_thread_local) ownCopyOf(root);
  }
  // libc holds a lock of its own while a fork waits for the world's.
  if (!hasStarted()) stopProtocol.watchForForks();
  watchForJumps();
  claimSignalActions();
  WorldLock lock(nullptr);
  // After ThinLTO, each module of an image has kept the constructor.
  if (std::ranges::count(images(), image) != 0) return;
  collectorHooks.endBackgroundWork();
  for (const TenureGlobalRoot &root : globalRoots(*image)) {
    if (root.address) continue;
    if (root.stride & ~TENURE_KNOWN_TRAITS) {
      fatal(
          "a module needs something that this runtime does not know; rebuild the program with "
          "this release of Tenure, or link a newer runtime");
    }
    addTraits(root.stride);
  }
  if (!hasStarted()) {
    programCollector = image->collector;
    setTagging(image->tagging);
    startCollector();
  } else if (strcmp(programCollector, image->collector) != 0) {
    fatal("this program mixes the collectors '%s' and '%s'; build all of it for one",
          programCollector, image->collector);
  } else if (memcmp(&tagging(), &image->tagging, sizeof image->tagging) != 0) {
    fatal("this program mixes two descriptions of the collector '%s'; build all of it with one",
          programCollector);
  }
  joinFlows(*image);
  {
    MutexLock listLock(blockMutex);
    allImages.push(image);
  }
  Publication::store(isStarted, true);  // With the heap's bounds.
  stopProtocol.announceImage(lock, *image);
}

void tenure_unregister_image(const TenureImage *image) {
  WorldLock lock(nullptr);
  collectorHooks.endBackgroundWork();
  const TenureImage **found = std::ranges::find(allImages, image);
  if (found == allImages.end()) fatal("tenure_unregister_image is given an unregistered image");
  if (std::ranges::any_of(globalRoots(*image), &TenureGlobalRoot::is_thread_local)) {
    fatal("tenure_unregister_image is given an image with thread-local roots");
  }
  {
    MutexLock listLock(blockMutex);
    allImages.removeUnordered(found);
    ++removals;
  }
  stopProtocol.withdrawImage(lock, *image);
}
