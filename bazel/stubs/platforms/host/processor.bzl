"""Finds which of the two processors that Tenure builds on this machine has."""

def _processor_impl(ctx):
    ctx.file("BUILD")
    ctx.file("name.bzl", "PROCESSOR = %r\n" % ("aarch64" if ctx.os.arch == "aarch64" else "x86_64"))

processor = repository_rule(_processor_impl)
