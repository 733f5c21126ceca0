// An object gets its hash when it is first asked for one, in a table beside the heap. So objects
// that are never hashed pay nothing, and nor does moving them.

#include "runtime/heap/collector.h"
#include "runtime/references/aged.h"
#include "runtime/references/purge.h"
#include "runtime/references/tables.h"
#include "runtime/references/trace_functions.h"
#include "runtime/tenure_references.h"

namespace tenure {
namespace {

constinit AgedMap hashes;

// No address outside the heap has the top bit, so static objects get other hashes than these.
Word lastSerialNumber = Word{1} << 63;

}  // namespace

void updateHashes(Tracer &tracer, Reach reach) { hashes.update(tracer, reach); }
size_t purgeHashes() { return hashes.purgeSome(purgeTest); }
size_t hashCount() { return hashes.size(); }

}  // namespace tenure

using namespace tenure;

uint64_t tenure_hash(TenureRef object) {
  if (isImmediate(tagging(), addressOf(object))) return scramble(addressOf(object));
  Word address = untagged(tagging(), addressOf(object));
  if (!isInHeap(address)) return scramble(address);
  ApiLock lock;
  if (const Word *hash = hashes.find(address)) return *hash;
  Word hash = scramble(++lastSerialNumber);
  hashes.set(address, hash);
  return hash;
}
