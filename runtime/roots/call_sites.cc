// Indexing waits for the first collection, which many programs never reach.

#include "runtime/roots/call_sites.h"

#include <utility>

#include "runtime/base/fatal.h"
#include "runtime/roots/images.h"

namespace tenure {
namespace {

constinit FrameIndex sites;
size_t imagesIndexed = 0;
size_t removalsSeen = 0;

}  // namespace

const FrameIndex &indexCallSites() {
  if (std::exchange(removalsSeen, imageRemovals()) != imageRemovals()) {
    sites.release();
    imagesIndexed = 0;
  }
  for (; imagesIndexed < images().size(); ++imagesIndexed) {
    const TenureImage &image = *images()[imagesIndexed];
    TableStatus status = sites.add({image.frames_begin, image.frames_end});
    if (status == TableStatus::kUnknownArea) {
      fatal("cannot collect: a stack table in " TENURE_FRAMES_SECTION
            " has a kind of area that this runtime does not know; rebuild the program with this "
            "release of Tenure, or link a newer runtime");
    }
    if (status == TableStatus::kDamaged) {
      fatal("cannot collect: a stack table in " TENURE_FRAMES_SECTION
            " is damaged; build the program again");
    }
  }
  return sites;
}

}  // namespace tenure
