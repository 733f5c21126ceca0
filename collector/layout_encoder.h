// Makes a TenureLayout from a plan of its objects. The compiler plans from an LLVM type, and the
// runtime from the letters of tenure_make_layout. So this needs no library.

#ifndef TENURE_COLLECTOR_LAYOUT_ENCODER_H_
#define TENURE_COLLECTOR_LAYOUT_ENCODER_H_

#include <algorithm>
#include <span>

#include "collector/abi.h"
#include "collector/word_size.h"

namespace tenure {

struct LayoutPlan {
  uint32_t fixedSize = 0;  // With a tail, where that starts.
  bool hasTail = false;
  uint32_t elementSize = 0;
  uint32_t alignment = 1;
  // The runs of the fixed part, and then those of an element. They follow the layout in memory.
  std::span<const TenureRun> runs;
  uint32_t fixedRunCount = 0;
};

// It leaves the word and the name null.
inline TenureLayout encodeLayout(const LayoutPlan &plan) {
  constexpr uint32_t kWord = kWordSize;
  TenureLayout layout = {};
  layout.fixed_size = plan.hasTail ? plan.fixedSize : (plan.fixedSize + kWord - 1) / kWord * kWord;
  layout.empty_size = (plan.hasTail ? 2 : 1) * kWord + layout.fixed_size;
  layout.element_size = plan.elementSize;
  layout.fixed_runs = plan.fixedRunCount;
  layout.tail_runs = plan.runs.size() - plan.fixedRunCount;
  layout.alignment = std::max(plan.alignment, kWord);

  if (plan.hasTail) layout.flags |= TENURE_LAYOUT_TAIL;
  if (layout.alignment > kWord) layout.flags |= TENURE_LAYOUT_OVERALIGNED;
  for (const TenureRun &run : plan.runs) {
    if (run.interior == 0) continue;
    layout.flags |=
        run.interior >= TENURE_RUN_AMBIGUOUS ? TENURE_LAYOUT_WORDS : TENURE_LAYOUT_INTERIOR;
  }
  for (const TenureRun &run : plan.runs.first(plan.fixedRunCount)) {
    uint64_t last = run.offset + uint64_t{run.count - 1} * run.stride;
    if (last >= 64 * kWordSize) {
      layout.flags |= TENURE_LAYOUT_WIDE;
      continue;
    }
    for (uint64_t index = 0; index < run.count; ++index)
      layout.fixed_mask |= uint64_t{1} << (run.offset + index * run.stride) / kWordSize;
  }
  return layout;
}

}  // namespace tenure

#endif  // TENURE_COLLECTOR_LAYOUT_ENCODER_H_
