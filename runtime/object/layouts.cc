// Layouts that a program makes as it runs.

#include "collector/layout_encoder.h"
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
    if (!strchr("ria1248", *letters)) {
      fatal("the layout '%s' has the letter '%c'; use r, i, a, 1, 2, 4 or 8", name, *letters);
    }
    if (*letters == 'a') {
      if (!hasTrait(TENURE_TRAIT_WORDS)) {
        fatal(
            "the layout '%s' has ambiguous words, and no code has barriers for those; access them "
            "as a TenureWord, or through the marked type",
            name);
      }
      addTraits(TENURE_TRAIT_AMBIGUOUS);
    }
    bool isReference = *letters > '9';
    uint32_t kind = *letters == 'a' ? uint32_t{TENURE_RUN_AMBIGUOUS} : *letters == 'i';
    uint32_t size = isReference ? kWordSize : *letters - '0';
    uint32_t offset = alignUp(record.size, size);
    record.size = offset + size;
    record.alignment = std::max(record.alignment, size);
    if (!isReference) continue;
    if (record.runCount != 0 && letters[-1] == *letters) {
      ++runs.back().count;
    } else {
      runs.push({offset, kWordSize, 1, kind});
      ++record.runCount;
    }
  }
  return record;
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
  *layout = encodeLayout({.fixedSize = static_cast<uint32_t>(alignUp(fixed.size, tail.alignment)),
                          .hasTail = tail.size != 0,
                          .elementSize = static_cast<uint32_t>(alignUp(tail.size, tail.alignment)),
                          .runs = {runs.begin(), runs.size()},
                          .fixedRunCount = fixed.runCount});
  runs.release();

  layout->word = word;
  layout->name = ownName;
  return layout;
}
