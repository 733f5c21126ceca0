// Reads memory that the program may have unmapped.

#ifndef TENURE_RUNTIME_PLATFORM_CAUTIOUS_READER_H_
#define TENURE_RUNTIME_PLATFORM_CAUTIOUS_READER_H_

#include <sys/types.h>

#include <optional>

#include "runtime/base/address.h"

namespace tenure {

// It has the system copy a block at a time, and remembers the last two.
class CautiousReader {
 public:
  // There is none if the address is not aligned, or cannot be read.
  std::optional<Word> read(Word address);

 private:
  static constexpr size_t kBlockSize = 2 * kKiB;

  struct Block {
    Word start = 1;
    Word words[kBlockSize / kWordSize];
  };

  bool fill(Block &block, Word start);

  pid_t process_ = 0;
  Block blocks_[2];
};

}  // namespace tenure

#endif  // TENURE_RUNTIME_PLATFORM_CAUTIOUS_READER_H_
