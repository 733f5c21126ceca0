"""For Bazel's own BUILD files."""

load(":rules.bzl", _cc_library = "cc_library")

cc_library = _cc_library
