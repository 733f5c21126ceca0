// How a thread hands memory that it has written to others, which take no lock.
//
// The writer fills the memory, and then changes one word. A reader that sees the new word sees the
// memory too. Each caller says which memory that is.

#ifndef TENURE_RUNTIME_PLATFORM_PUBLICATION_H_
#define TENURE_RUNTIME_PLATFORM_PUBLICATION_H_

#include "runtime/platform/shared_memory.h"

namespace tenure {

template <typename Memory>
struct BasicPublication {
  [[gnu::always_inline]] static void store(auto &word, auto value) {
    Memory::atomic(word).store(value, std::memory_order_release);
  }
  [[gnu::always_inline]] static auto load(auto &word) {
    return Memory::atomic(word).load(std::memory_order_acquire);
  }

  // For a word that is stored plainly afterwards, as compiled code stores a reference. A reader
  // needs no fence if the addresses that it reads are computed from that word.
  static void precedePlainStore() { Memory::orderStores(); }
};

using Publication = BasicPublication<SharedMemory>;

}  // namespace tenure

#endif  // TENURE_RUNTIME_PLATFORM_PUBLICATION_H_
