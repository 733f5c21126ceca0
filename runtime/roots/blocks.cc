// A block is an object in memory from malloc, after a prefix that links it to the other blocks that
// hold references. One that holds none is in no list, and takes no lock.
//
// From the first search by address on, the listed blocks are in a hash table too. A block of at
// least 2^k bytes, and under twice that, contains a multiple of 2^k, and the first is its key. So a
// search tries three keys for each k that is in use.

#include "runtime/roots/blocks.h"

#include <bit>
#include <cstdlib>
#include <cstring>
#include <utility>

#include "runtime/base/address_map.h"
#include "runtime/base/assertions.h"
#include "runtime/base/fatal.h"
#include "runtime/base/keep_errno.h"
#include "runtime/tenure.h"
#include "runtime/threads/known_roots.h"

namespace tenure {
namespace {

// It lies just before the object's header.
struct Prefix {
  Prefix *previous;
  Prefix *next;
  Object block;
  void *memory;  // What malloc returned. Padding for alignment may come first.

  static Prefix &of(Object block) {
    return reinterpret_cast<Prefix *>(block.address() - headerSize(block.layout()))[-1];
  }
};

constinit Prefix rootBlocks = {.previous = &rootBlocks, .next = &rootBlocks};
bool listsRawPointers = false;
bool defersFrees = false;
Prefix *deferred = nullptr;  // Linked by `next`.

bool isIndexed = false;
constinit AddressMap byAddress;  // To the block's address, plus kWasFound.
Word stepsInUse = 0;             // Each 2^k.
constexpr Word kWasFound = 1;

Word stepOf(Object block) { return std::bit_floor(block.cell().size); }
Word keyOf(Object block) { return alignUp(block.cell().start, stepOf(block)); }

void addToIndex(Object block, void * /*context*/ = nullptr) {
  stepsInUse |= stepOf(block);
  byAddress[keyOf(block)] = block.address();
}

// Another thread forgets the block at the next collection.
void removeFromIndex(Object block) {
  Word key = keyOf(block);
  if (*byAddress.find(key) & kWasFound) forgetRanges(tenure_known_roots);
  byAddress.erase(key);
}

// Zeroed after its first sizeof(Prefix) bytes. calloc passes by glibc's per-thread cache, and is
// the faster only where it can use fresh pages.
void *takeMemory(size_t size) {
  if (size > kKiB) return calloc(1, size);
  auto *memory = static_cast<char *>(malloc(size));
  if (memory) memset(memory + sizeof(Prefix), 0, size - sizeof(Prefix));
  return memory;
}

bool isRoot(const TenureLayout &layout) {
  return hasReferences(layout) ||
         (listsRawPointers && std::max(layout.fixed_size, layout.element_size) >= kWordSize);
}

void enlist(Prefix &prefix) {
  MutexLock lock(blockMutex);
  prefix.previous = rootBlocks.previous;
  prefix.next = &rootBlocks;
  prefix.previous->next = rootBlocks.previous = &prefix;
  if (isIndexed) addToIndex(prefix.block);
}

// Returns whether the memory may be freed now.
bool unlist(Prefix &prefix) {
  MutexLock lock(blockMutex);
  TENURE_ASSERT(prefix.previous->next == &prefix && prefix.next->previous == &prefix);
  prefix.previous->next = prefix.next;
  prefix.next->previous = prefix.previous;
  if (isIndexed) removeFromIndex(prefix.block);
  if (defersFrees) prefix.next = std::exchange(deferred, &prefix);
  return !defersFrees;
}

}  // namespace

void listBlocksOfRawPointers() { listsRawPointers = true; }

void forEachRootBlock(void (*visit)(Object block, void *context), void *context) {
  TENURE_ASSERT(blockMutex.isHeld());
  for (Prefix *at = rootBlocks.next; at != &rootBlocks; at = at->next) visit(at->block, context);
}

Object findRootBlock(Word address) {
  TENURE_ASSERT(blockMutex.isHeld());
  if (!std::exchange(isIndexed, true)) forEachRootBlock(addToIndex, nullptr);
  for (Word steps = stepsInUse; steps != 0; steps &= steps - 1) {
    Word step = steps & -steps, nearest = alignDown(address, step);
    for (Word key : {nearest, nearest + step, nearest - step}) {
      Word *entry = key != 0 ? byAddress.find(key) : nullptr;
      Object block(entry ? *entry & ~kWasFound : 0);
      if (!block || address < block.address() || address >= block.cell().end()) continue;
      *entry |= kWasFound;
      return block;
    }
  }
  return {};
}

DeferredFrees::DeferredFrees() {
  MutexLock lock(blockMutex);
  TENURE_ASSERT(!defersFrees && !deferred);
  defersFrees = true;
}

DeferredFrees::~DeferredFrees() {
  MutexLock lock(blockMutex);
  defersFrees = false;
  while (deferred) free(std::exchange(deferred, deferred->next)->memory);
}

}  // namespace tenure

using namespace tenure;

void *tenure_alloc_block(const TenureLayout *layout, uint64_t count) {
  KeepErrno keepErrno;
  size_t size = sizeof(Prefix) + checkedCellSize(*layout, count);
  void *memory = takeMemory(size);
  if (!memory) {
    fatal("out of memory: cannot allocate %zu bytes for a block of %s", size, layout->name);
  }
  Object block = Object::create(addressOf(memory) + sizeof(Prefix), *layout, count);
  Prefix &prefix = Prefix::of(block);
  prefix = {.block = block, .memory = memory};
  if (isRoot(*layout)) enlist(prefix);
  return wordsAt(block.address());
}

void tenure_free_block(void *block) {
  if (!block) return;
  KeepErrno keepErrno;
  Object object(addressOf(block));
  Prefix &prefix = Prefix::of(object);
  if (!isRoot(object.layout()) || unlist(prefix)) free(prefix.memory);
}
