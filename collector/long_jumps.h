// The C library's names for longjmp. The runtime must see each call of these, so it stands in for
// them and every link wraps them. The compiler takes them for leaves.
//
// Bazel cannot read this file, so bazel/release.bzl repeats the names, and a test compares the two.

#ifndef TENURE_COLLECTOR_LONG_JUMPS_H_
#define TENURE_COLLECTOR_LONG_JUMPS_H_

// The second argument says whether it is the fortified one. The others are one function.
#define TENURE_FOR_EACH_LONG_JUMP(X) \
  X(longjmp, false) X(_longjmp, false) X(siglongjmp, false) X(__longjmp_chk, true)

#endif  // TENURE_COLLECTOR_LONG_JUMPS_H_
