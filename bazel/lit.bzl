"""Tests that LLVM's lit runs."""

load("@rules_shell//shell:sh_test.bzl", "sh_test")

_ALWAYS = ["@tenure_sdk//:bin/" + tool for tool in ["lit", "FileCheck", "not", "split-file"]]

def lit_suite(name, srcs, tools = [], data = [], size = "small", tags = []):
    """One test for each file of `srcs`, and a suite of them all.

    Args:
      name: The suite's name. Each test is named after its file, with ".test" added.
      srcs: Files with RUN lines.
      tools: Programs, which go on the PATH, and other files. `%{BASENAME}` is the path of each.
      data: Further files that the tests read, relative to `%S`.
      size: As for any test.
      tags: Likewise.
    """
    tools = tools + [Label(tool) for tool in _ALWAYS]
    config = Label("//bazel:lit.cfg.py")
    for src in srcs:
        sh_test(
            name = src + ".test",
            size = size,
            tags = tags,
            srcs = [Label("//bazel:run_lit.sh")],
            args = ["$(rootpath %s)" % file for file in [config, src] + tools],
            data = [config, src] + tools + [file for file in data if file != src],
        )
    native.test_suite(name = name, tests = [src + ".test" for src in srcs])
