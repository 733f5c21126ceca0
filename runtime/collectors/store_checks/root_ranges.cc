#include "runtime/collectors/store_checks/root_ranges.h"

#include <pthread.h>

#include <algorithm>
#include <utility>

#include "runtime/base/vector.h"
#include "runtime/platform/stack_bounds.h"
#include "runtime/roots/blocks.h"
#include "runtime/roots/images.h"
#include "runtime/roots/lent_roots.h"
#include "runtime/threads/safepoints/safepoints.h"
#include "runtime/threads/safepoints/stacks.h"

namespace tenure {
namespace {

// The runtime does not know the bounds of a coroutine's stack, only where its managed frames are.
// These allow for deeper calls, and for the native function that called the outermost.
constexpr size_t kRoomBelow = 4 * kKiB;
constexpr size_t kRoomAbove = kKiB;

// A run of a global, and the range of all the runs that overlap with it, directly or not.
struct GlobalRun {
  TenureGlobalRoot root;
  Range cluster;
};

// `blockMutex` guards these.
constinit Vector<GlobalRun> globalRuns;  // By address.
constinit std::pair<size_t, size_t> imagesSeen;

Range extentOf(const TenureGlobalRoot &root) {
  return {addressOf(root.address), size_t{root.count - 1} * root.stride + kWordSize};
}

bool hasSlot(const TenureGlobalRoot &root, Word slot) {
  return extentOf(root).contains(slot) &&
         (root.count == 1 || (slot - addressOf(root.address)) % root.stride == 0);
}

Word startOf(const GlobalRun &run) { return addressOf(run.root.address); }

void indexGlobals() {
  globalRuns.clear();
  for (const TenureImage *image : images()) {
    for (const TenureGlobalRoot &root : globalRoots(*image)) {
      if (root.address && root.count != 0 && !root.is_thread_local) globalRuns.push({root, {}});
    }
  }
  std::ranges::sort(globalRuns, {}, startOf);
  for (GlobalRun *first = globalRuns.begin(), *next = first; first != globalRuns.end();) {
    Word start = startOf(*first), end = start;
    for (; next != globalRuns.end() && startOf(*next) <= end; ++next) {
      end = std::max(end, extentOf(next->root).end());
    }
    for (; first != next; ++first) first->cluster = Range::between(start, end);
  }
}

Range findInGlobals(Word slot) {
  std::pair now(images().size(), imageRemovals());
  if (std::exchange(imagesSeen, now) != now) indexGlobals();
  for (GlobalRun *run = std::ranges::upper_bound(globalRuns, slot, {}, startOf);
       run != globalRuns.begin() && run[-1].cluster.contains(slot); --run) {
    if (hasSlot(run[-1].root, slot)) return run[-1].cluster;
  }
  return {};
}

Range findInBlocks(Word slot) {
  Object block = findRootBlock(slot);
  if (!block || block.kindOf(slot) == SlotKind::kData) return {};
  return Range::between(block.address(), block.cell().end());
}

Range findInThreadLocals(const Mutator &mutator, Word slot) {
  for (const TenureGlobalRoot &root : mutator.threadLocalRoots) {
    if (root.count != 0 && hasSlot(root, slot)) return extentOf(root);
  }
  return {};
}

// The entries may lie on several stacks. One whose caller was a leaf has no exit frame.
Range findInFrames(StackTop top, Word slot, size_t roomAbove) {
  Word bottom = top.exitFrame;
  for (const TenureEntry *entry = top.entry; entry; entry = entry->outer) {
    Range frames = Range::between(bottom, std::max(bottom, entry->frame + roomAbove));
    if (frames.contains(slot)) return frames;
    bottom = entry->exit_frame ? entry->exit_frame : entry->frame;
  }
  return {};
}

}  // namespace

Range findInOwnFrames(Word slot) {
  Word frame = addressOf(__builtin_frame_address(0));
  Range frames = findInFrames({frame, tenure_thread.entry}, slot, 0);
  return frames.start == frame ? Range::between(frame - kRoomBelow, frames.end()) : frames;
}

Range findInTables(Word slot) {
  if (Range found = findInThreadLocals(currentMutator, slot); found.size != 0) return found;
  if (Range own = currentMutator.stackBounds.value_or(Range()); own.contains(slot)) return own;
  MutexLock lock(blockMutex);
  Range found = findInGlobals(slot);
  if (found.size == 0) found = findInBlocks(slot);
  return found.size != 0 ? found : findNearLentRoot(slot);
}

Range findInAllThreads(Word slot) {
  for (const Mutator *mutator : mutators()) {
    bool isOwn = mutator == &currentMutator;
    StackTop own = {addressOf(__builtin_frame_address(0)), tenure_thread.entry};
    Range stack = isOwn ? currentMutator.ownStack() : stackBoundsOf(mutator->id);
    for (Range found : {stack, findInThreadLocals(*mutator, slot),
                        findInFrames(isOwn ? own : mutator->stopped, slot, kRoomAbove)}) {
      if (found.contains(slot)) return found;
    }
  }
  for (const TenureStack *stack : programStacks()) {
    Range frames = {stack->frames.start, stack->frames.size + kRoomAbove};
    if (stack->entry && frames.contains(slot)) return frames;
  }
  MutexLock lock(blockMutex);
  for (const LentRoot &root : lentRoots()) {
    if (root.memory.contains(slot)) return root.memory;
  }
  return {};
}

}  // namespace tenure
