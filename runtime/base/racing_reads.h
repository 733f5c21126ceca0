// Tells ThreadSanitizer that the calling thread's reads are meant to race, for its lifetime. Its
// writes are still checked.

#ifndef TENURE_RUNTIME_BASE_RACING_READS_H_
#define TENURE_RUNTIME_BASE_RACING_READS_H_

// NOLINTBEGIN(readability-identifier-naming): the sanitizer's names.
extern "C" [[gnu::weak]] void AnnotateIgnoreReadsBegin(const char *file, int line);
extern "C" [[gnu::weak]] void AnnotateIgnoreReadsEnd(const char *file, int line);
// NOLINTEND(readability-identifier-naming)

namespace tenure {

class RacingReads {
 public:
  RacingReads() {
    if (&AnnotateIgnoreReadsBegin) AnnotateIgnoreReadsBegin(__FILE__, __LINE__);
  }
  RacingReads(const RacingReads &) = delete;
  ~RacingReads() {
    if (&AnnotateIgnoreReadsEnd) AnnotateIgnoreReadsEnd(__FILE__, __LINE__);
  }
};

}  // namespace tenure

#endif  // TENURE_RUNTIME_BASE_RACING_READS_H_
