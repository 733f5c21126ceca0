// Layouts that a program makes as it runs. They have the format of the compiler's.

#include "runtime/base/keep_errno.h"
#include "runtime/base/vector.h"
#include "runtime/object/object.h"
#include "runtime/tenure.h"

namespace tenure {
namespace {

struct Record {
  uint32_t size = 0;
  uint32_t alignment = 1;
  uint32_t runCount = 0;
};

// Appends the runs of `letters`.
Record layOut(const char *name, const char *letters, Vector<TenureRun> &runs) {
  constexpr size_t kMaxMembers = size_t{1} << 27;
  if (strlen(letters) > kMaxMembers)
    fatal("the layout '%s' has over %zu members", name, kMaxMembers);
  Record record;
  for (; *letters; ++letters) {
    if (!strchr("ri1248", *letters)) {
      fatal("the layout '%s' has the letter '%c'; use r, i, 1, 2, 4 or 8", name, *letters);
    }
    bool isReference = *letters > '9', isInterior = *letters == 'i';
    uint32_t size = isReference ? kWordSize : *letters - '0';
    uint32_t offset = alignUp(record.size, size);
    record.size = offset + size;
    record.alignment = std::max(record.alignment, size);
    if (!isReference) continue;
    if (record.runCount != 0 && letters[-1] == *letters) {
      ++runs.back().count;
    } else {
      runs.push({offset, kWordSize, 1, isInterior});
      ++record.runCount;
    }
  }
  return record;
}

void summarizeRuns(TenureLayout &layout) {
  for (std::span<const TenureRun> runs : {fixedRuns(layout), tailRuns(layout)}) {
    if (std::ranges::any_of(runs, &TenureRun::interior)) layout.flags |= TENURE_LAYOUT_INTERIOR;
  }
  forEachSlotOfRuns(0, fixedRuns(layout), [&](Word *offset, auto /*kind*/) {
    size_t index = addressOf(offset) / kWordSize;
    if (index < 64) {
      layout.fixed_mask |= uint64_t{1} << index;
    } else {
      layout.flags |= TENURE_LAYOUT_WIDE;
    }
  });
}

}  // namespace
}  // namespace tenure

using namespace tenure;

const TenureLayout *tenure_make_layout(const char *name, const char *fields, const char *element,
                                       const void *word) {
  KeepErrno keepErrno;
  if (!name) name = "object";
  Vector<TenureRun> runs;
  Record fixed = layOut(name, fields ? fields : "", runs);
  Record tail = layOut(name, element ? element : "", runs);

  // The runs follow the layout, and its name follows those.
  size_t runBytes = runs.size() * sizeof(TenureRun), nameBytes = strlen(name) + 1;
  auto *layout =
      static_cast<TenureLayout *>(allocateZeroed(sizeof(TenureLayout) + runBytes + nameBytes));
  char *ownName = reinterpret_cast<char *>(
      std::ranges::copy(runs, reinterpret_cast<TenureRun *>(layout + 1)).out);
  memcpy(ownName, name, nameBytes);
  runs.release();

  layout->word = word;
  layout->flags = tail.size != 0 ? TENURE_LAYOUT_TAIL : 0;
  layout->fixed_size = alignUp(fixed.size, tail.size != 0 ? tail.alignment : kWordSize);
  layout->empty_size = headerSize(*layout) + layout->fixed_size;
  layout->element_size = alignUp(tail.size, tail.alignment);
  layout->fixed_runs = fixed.runCount;
  layout->tail_runs = tail.runCount;
  layout->alignment = kWordSize;
  layout->name = ownName;
  summarizeRuns(*layout);
  return layout;
}
