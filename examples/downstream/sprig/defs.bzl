"""Programs in Sprig."""

load("@rules_cc//cc:defs.bzl", "cc_binary")

def sprig_binary(name, src):
    """Compiles `src`, and links it with Sprig's library and the collector."""
    native.genrule(
        name = name + "_object",
        # In `tools`, the compiler would be built a second time, and Tenure's libraries with it.
        srcs = [src, "//sprig"],
        outs = [name + ".o"],
        cmd = "$(execpath //sprig) --collector=$(TENURE_COLLECTOR) $(execpath %s) -o $@" % src,
        toolchains = ["@tenure//runtime:collector"],
    )
    cc_binary(name = name, srcs = [name + ".o"], deps = ["//sprig:start"])
