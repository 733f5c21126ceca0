"""Rules that Bazel's own BUILD files load, and that nothing here builds."""

def bzl_library(name, **_kwargs):
    native.filegroup(name = name)
