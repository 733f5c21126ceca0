// The roots of one collection: stacks, globals, thread-locals, blocks and pins.

#ifndef TENURE_RUNTIME_ROOTS_ROOT_SET_H_
#define TENURE_RUNTIME_ROOTS_ROOT_SET_H_

#include <span>

#include "runtime/base/function_ref.h"
#include "runtime/base/vector.h"
#include "runtime/roots/blocks.h"
#include "runtime/roots/call_sites.h"
#include "runtime/roots/images.h"
#include "runtime/roots/watermarks.h"
#include "runtime/tenure_roots.h"
#include "runtime/threads/safepoints/safepoints.h"

namespace tenure {

// Stops the world, for its lifetime. Threads in native code run on, and may free blocks, so those
// keep their memory until the end.
class FrozenRoots {
 public:
  explicit FrozenRoots(const WorldLock &lock) : world_(lock) {}

  // Any thread may call these.
  const CallSite *findSite(Word returnAddress) const { return sites_.find(returnAddress); }
  const FrameIndex &sites() const { return sites_; }
  bool returnsIntoThunk(Word returnAddress) const;

 private:
  DeferredFrees deferredFrees_;
  StoppedWorld world_;
  const FrameIndex &sites_ = indexCallSites();
  const Vector<const TenureImage *> &images_ = images();
};

// The address in a root. One that pins may be a word, with the language's own bits above that.
inline Word addressIn(const TenureTagging &tagging, const TenureRoot &root) {
  return untagged(tagging, root.value) & kWordAddressBits;
}

// Roots are gathered before anything moves, with their values. A collector can then honour every
// pin first, and a slot that is listed twice comes out right.
class RootSet {
 public:
  // Where the roots from `first` up to the next origin's were found.
  struct Origin {
    size_t first;
    const char *kind;
    const void *symbol;  // An address in the function or the global, or null.
  };

  // Finds the roots that point into `heap`.
  void gather(const FrozenRoots &frozen, Range heap, Vector<Origin> *origins = nullptr);

  // The same in parts: one thread's, which any thread may gather, and all the others.
  void gatherThread(const FrozenRoots &frozen, const Mutator &mutator, Range heap);
  void gatherShared(const FrozenRoots &frozen, Range heap);

  using IsYoung = FunctionRef<bool(Word address)>;

  // The same for a minor collection, where `heap` has all that is young. It passes over the pins of
  // old objects, and over the suspended stacks and the frames that cannot refer to young ones.
  void gatherYoung(const FrozenRoots &frozen, Range heap, IsYoung isYoung);

  // After that collection, this notes which pins and stacks the next can pass over.
  void age(IsYoung isYoung);

  void clear();

  std::span<TenureRoot> roots() const { return {roots_.begin(), roots_.size()}; }

  // Makes each derived pointer follow its base.
  void updateDerived() const;

  // The frames and slots that gather looked at: what a collection costs even if nothing survives.
  size_t work() const { return work_; }

 private:
  enum class RootKind {
    kExact,  // A reference, which the collector may rewrite.
    kPin,    // Any bits. pins.h lists where these come from.
  };

  struct Derived {
    Word *slot;
    Word *base;
    Word offset;
  };

  // One whose frames have only roots that no other code can write.
  struct SealedStack {
    TenureStack *stack;
    size_t firstRoot, endOfRoots;
  };

  void begin(const FrozenRoots &frozen, Range heap);
  void addThread(const Mutator &mutator);
  void addImages();
  void addSuspendedStacks();
  void addBlocks();
  void addPins();
  void addStack(Word exitFrame, const TenureEntry *entry);
  FramePlace addFrame(FramePlace place, const CallSite &site);
  void addDynamicAreas(const TenureStackBlock *area);
  void addArea(Range memory, const TenureLayout *layout);
  void addGlobal(const TenureGlobalRoot &root);
  void addRun(Word *first, size_t strideInWords, size_t count, RootKind kind);
  void add(Word *slot, RootKind kind);
  void noteOrigin(const char *kind, const void *symbol = nullptr);

  Vector<TenureRoot> roots_;
  Vector<Derived> derived_;
  Vector<Word> heldPins_;
  Word copiedPin_ = 0;  // The slot of each pin whose own may be gone.
  Vector<SealedStack> sealedStacks_;
  size_t sharedAreas_ = 0;  // How many it has read that other code than their frames' may write.
  Watermarks watermarks_;
  Vector<Origin> *origins_ = nullptr;
  const FrozenRoots *frozen_ = nullptr;
  Range heap_;
  TenureTagging tagging_ = {};
  Word addressBits_ = 0;
  bool pinsAll_ = false;
  const IsYoung *isYoung_ = nullptr;  // Only in gatherYoung.
  size_t work_ = 0;
};

}  // namespace tenure

#endif  // TENURE_RUNTIME_ROOTS_ROOT_SET_H_
