// A snapshot is a trace that moves nothing. It goes breadth first, so the holder that it gives for
// each object is on a shortest path from the roots that were known by then.

#include "runtime/inspect/snapshot.h"

#include <sys/stat.h>
#include <unistd.h>

#include <cerrno>
#include <climits>
#include <cstdio>

#include "runtime/heap/collector.h"
#include "runtime/heap/tracer.h"
#include "runtime/platform/symbolizer.h"
#include "runtime/references/tables.h"
#include "runtime/roots/root_set.h"

namespace tenure {
namespace {

class SnapshotWriter final : Tracer {
 public:
  explicit SnapshotWriter(FILE *file) : file_(file) {}

  ~SnapshotWriter() {
    forgetWaiters();
    for (AddressMap *map : {&objects_, &types_, &roots_}) map->release();
    unscanned_.release();
  }

  void write(const FrozenRoots &frozen) {
    static constinit RootSet roots;
    Vector<RootSet::Origin> origins;
    roots.gather(frozen, heapRange(), &origins);
    begin(heapRange(), {}, true);
    fputs("tenure-snapshot 1\n", file_);
    for (size_t index = 0; const TenureRoot &root : roots.roots()) {
      size_t position = &root - roots.roots().data();
      while (index + 1 < origins.size() && origins[index + 1].first <= position) ++index;
      Object object = findObject(addressIn(tagging_, root));
      if (isNew(object)) add(object, rootNumber(origins[index].kind, origins[index].symbol), -1);
    }
    origins.release();
    traceTables(*this);
    fputs("end\n", file_);
  }

 private:
  Object find(Word address) override { return findObject(address); }
  Object survivor(Object object) override { return isNew(object) ? Object() : object; }

  Object keepObject(Object object, Cause cause) override {
    if (!isNew(object)) return object;
    const Word *holder = cause.root ? nullptr : objects_.find(cause.holder);
    add(object, holder ? *holder : rootNumber(cause.root ? cause.root : "a static object"), -1);
    return object;
  }

  void drain() override {
    for (size_t next = 0; next < unscanned_.size();) {
      Object holder = unscanned_[next++];
      Word number = *objects_.find(holder.address());
      holder.forEachSlot([&](Word *slot, SlotKind kind) {
        bool interior = kind != SlotKind::kReference || hasTrait(TENURE_TRAIT_INTERIOR);
        Word value = loadSlot(slot), address = addressIn(tagging_, value, kind);
        if (!condemned_.contains(address) || (!interior && isImmediate(tagging_, value))) return;
        Object object = interior ? findObject(address) : Object(address);
        if (isNew(object)) add(object, number, slot - wordsAt(holder.address()));
      });
    }
    unscanned_.clear();
  }

  bool isNew(Object object) const { return object && !objects_.find(object.address()); }

  void add(Object object, Word holder, ptrdiff_t word) {
    Word &type = types_[addressOf(&object.layout())];
    if (type == 0) {
      type = types_.size();
      writeLine("type", object.layout().name);
    }
    fprintf(file_, "object %zu %zu %zu %td\n", type, object.cell().size, holder,
            word < 0 ? word : word * static_cast<ptrdiff_t>(kWordSize));
    objects_[object.address()] = ++holderCount_;
    unscanned_.push(object);
    noteLive(object);
  }

  Word rootNumber(const char *kind, const void *symbol = nullptr) {
    Word &number = roots_[addressOf(symbol ? symbol : kind)];
    if (number != 0) return number;
    char name[512] = "", text[600];
    if (symbol) findSymbol(symbol, name);
    snprintf(text, sizeof text, "%s%s%s", kind, symbol ? " " : "", name);
    writeLine("root", text);
    return number = ++holderCount_;
  }

  void writeLine(const char *record, const char *text) {
    fprintf(file_, "%s ", record);
    for (; *text; ++text) putc(static_cast<unsigned char>(*text) < ' ' ? '?' : *text, file_);
    putc('\n', file_);
  }

  FILE *file_;
  Word holderCount_ = 0;  // Roots and objects share their numbers.
  AddressMap objects_;
  AddressMap types_;
  AddressMap roots_;
  Vector<Object> unscanned_;
};

}  // namespace

int writeSnapshot(const WorldLock &lock, const char *path) {
  // The new file would take the place of a device or a pipe.
  if (struct stat status; stat(path, &status) == 0 && !S_ISREG(status.st_mode)) {
    return S_ISDIR(status.st_mode) ? EISDIR : EINVAL;
  }
  char temporary[PATH_MAX];
  if (snprintf(temporary, sizeof temporary, "%s.%d.part", path, getpid()) >= PATH_MAX) {
    return ENAMETOOLONG;
  }
  FILE *file = fopen(temporary, "we");
  if (!file) return errno;
  collectAll(lock);
  SnapshotWriter(file).write(FrozenRoots(lock));
  bool isWhole = !ferror(file);
  if (fclose(file) == 0 && isWhole && rename(temporary, path) == 0) return 0;
  int error = errno;
  unlink(temporary);
  return error != 0 ? error : EIO;
}

}  // namespace tenure
