"""Bazel's own symbols, which a file that defines the same names cannot reach."""

# buildifier: disable=native-cc-info
# buildifier: disable=native-cc-common
BUILT_IN = struct(info = CcInfo, common = cc_common)
