// Bulk moves that never split an aligned word, so that a thread which races with one still reads a
// whole reference. memmove and memset promise only bytes.

#ifndef TENURE_RUNTIME_BASE_WORDS_H_
#define TENURE_RUNTIME_BASE_WORDS_H_

#include "runtime/base/address.h"

namespace tenure {

using WordVector = Word __attribute__((vector_size(32)));

// Volatile keeps the compiler from making a library call of a loop of these.
template <typename T>
struct [[gnu::packed, gnu::may_alias]] Unaligned {
  volatile T value;

  static Unaligned *at(Word address) { return reinterpret_cast<Unaligned *>(address); }
};

inline Word loadWord(Word address) { return Unaligned<Word>::at(address)->value; }
inline void storeWord(Word address, Word value) { Unaligned<Word>::at(address)->value = value; }

// For a slot that another thread may be storing to, where either value will do.
[[gnu::no_sanitize("thread")]] inline Word loadRacing(Word address) {
  return *reinterpret_cast<const volatile Word *>(address);
}

// Moves a multiple of a word, safely under overlap, and shows `inspect` each word that it moves, as
// part of a WordVector.
template <typename Inspect>
[[gnu::always_inline]] inline void moveWords(Word to, Word from, size_t size, Inspect &&inspect) {
  auto moveVector = [&](size_t offset) __attribute__((always_inline)) {
    WordVector words = Unaligned<WordVector>::at(from + offset)->value;
    Unaligned<WordVector>::at(to + offset)->value = words;
    inspect(words);
  };
  auto moveWord = [&](size_t offset) __attribute__((always_inline)) {
    Word word = loadWord(from + offset);
    storeWord(to + offset, word);
    inspect(WordVector{word, word, word, word});
  };
  constexpr size_t kStep = sizeof(WordVector);
  if (to - from >= size) {
    size_t offset = 0;
    for (; offset < size && (to + offset) % kStep != 0; offset += kWordSize) moveWord(offset);
#pragma GCC unroll 4
    for (; offset + kStep <= size; offset += kStep) moveVector(offset);
    for (; offset < size; offset += kWordSize) moveWord(offset);
  } else {
    while (size != 0 && (to + size) % kStep != 0) moveWord(size -= kWordSize);
#pragma GCC unroll 4
    while (size >= kStep) moveVector(size -= kStep);
    while (size != 0) moveWord(size -= kWordSize);
  }
}

// memmove and zeroing for any size and alignment.
void moveBytes(Word to, Word from, size_t size);
void clearBytes(Word to, size_t size);

}  // namespace tenure

#endif  // TENURE_RUNTIME_BASE_WORDS_H_
