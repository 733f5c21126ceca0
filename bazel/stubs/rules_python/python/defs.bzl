"""Rules that Bazel's own BUILD files load, and that nothing here builds."""

def py_binary(name, **_kwargs):
    native.filegroup(name = name)

def py_library(name, **_kwargs):
    native.filegroup(name = name)

def py_runtime_pair(name, **_kwargs):
    native.filegroup(name = name)

def py_test(name, **_kwargs):
    native.filegroup(name = name)
