#include "runtime/base/words.h"

#include <algorithm>
#include <cstring>

namespace tenure {
namespace {

char *bytesAt(Word address) { return reinterpret_cast<char *>(address); }

// The offsets of the whole words among the `size` bytes at `to`.
Range wholeWords(Word to, size_t size) {
  size_t head = std::min(size, alignUp(to, kWordSize) - to);
  return {head, alignDown(size - head, kWordSize)};
}

}  // namespace

void moveBytes(Word to, Word from, size_t size) {
  auto moveRange = [&](size_t start, size_t end) {
    if (start != end) memmove(bytesAt(to + start), bytesAt(from + start), end - start);
  };
  Range words = wholeWords(to, size);
  bool backwards = to - from < size;
  backwards ? moveRange(words.end(), size) : moveRange(0, words.start);
  moveWords(to + words.start, from + words.start, words.size, [](const WordVector &) {});
  backwards ? moveRange(0, words.start) : moveRange(words.end(), size);
}

void clearBytes(Word to, size_t size) {
  Range words = wholeWords(to, size);
  memset(bytesAt(to), 0, words.start);
  size_t offset = words.start;
  for (; offset + sizeof(WordVector) <= words.end(); offset += sizeof(WordVector)) {
    Unaligned<WordVector>::at(to + offset)->value = WordVector{};
  }
  for (; offset < words.end(); offset += kWordSize) storeWord(to + offset, 0);
  memset(bytesAt(to + offset), 0, size - offset);
}

}  // namespace tenure
