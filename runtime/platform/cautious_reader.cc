#include "runtime/platform/cautious_reader.h"

#include <sys/syscall.h>
#include <sys/uio.h>
#include <unistd.h>

#include <algorithm>
#include <cerrno>

namespace tenure {

std::optional<Word> CautiousReader::read(Word address) {
  Word start = alignDown(address, kBlockSize);
  Block &block = blocks_[start / kBlockSize % 2];
  if (address % kWordSize != 0 || (block.start != start && !fill(block, start)))
    return std::nullopt;
  return block.words[(address - start) / kWordSize];
}

// Sandboxes and QEMU may lack the call. Another then tests the page: the kernel reads the new mask
// before it refuses an unknown way to set it.
[[gnu::no_sanitize("address", "thread")]] bool CautiousReader::fill(Block &block, Word start) {
  if (process_ == 0) process_ = getpid();
  iovec to = {block.words, kBlockSize}, from = {wordsAt(start), kBlockSize};
  block.start = 1;
  if (syscall(SYS_process_vm_readv, long{process_}, &to, 1L, &from, 1L, 0L) < 0) {
    if (errno != EFAULT) syscall(SYS_rt_sigprocmask, -1L, start, 0L, kWordSize);
    if (errno == EFAULT) return false;
    const volatile Word *next = wordsAt(start);
    for (Word &word : block.words) word = *next++;
  }
  block.start = start;
  return true;
}

}  // namespace tenure
