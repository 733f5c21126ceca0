"""The public rules. docs/bazel.md is the guide."""

load("@rules_cc//cc:defs.bzl", "cc_binary", "cc_library", "cc_test")
load("//bazel/llvm:labels.bzl", _tenure_llvm_project = "tenure_llvm_project")
load(":objects.bzl", "managed_objects")

tenure_llvm_project = _tenure_llvm_project

_RUNTIME = Label("//runtime")

# The attributes of a cc_library that say what its sources, and its dependents, may include.
_INTERFACE = ["defines", "include_prefix", "includes", "strip_include_prefix", "textual_hdrs"]

def _by_platform(aarch64, otherwise):
    return select({Label("//bazel:is_aarch64"): aarch64, "//conditions:default": otherwise})

def tenure_library(name, srcs = [], hdrs = [], deps = [], copts = [], local_defines = [], **kwargs):
    """Managed code, which is a cc_library to all that depends on it.

    Args:
      name: The library's name.
      srcs: C, C++, MLIR and LLVM IR files, and private headers. Each inlines from the others
        and from `deps`, unless `features` has "-tenure_inlining".
      hdrs: Public headers.
      deps: Other tenure_library and cc_library targets.
      copts: More flags for `tenure build`.
      local_defines: As for a cc_library.
      **kwargs: As for a cc_library. It is always `linkstatic`.
    """
    if not kwargs.pop("linkstatic", True):
        fail("a tenure_library is always static; leave linkstatic out")
    private = {key: kwargs[key] for key in ["testonly", "target_compatible_with"] if key in kwargs}
    private |= {"tags": ["manual"], "visibility": ["//visibility:private"]}
    interface = {key: kwargs.pop(key) for key in _INTERFACE if key in kwargs}
    cc_library(name = name + ".headers", hdrs = hdrs, deps = deps, **(interface | private))
    managed_objects(
        name = name + ".objects",
        srcs = srcs,
        copts = _by_platform(["--target=aarch64-linux-gnu"], []) + copts,
        driver = _by_platform(Label("//:tenure"), Label("//:tenure_for_host")),
        libstdcxx = _by_platform(None, Label("@tenure_sdk//:libstdcxx")),
        features = kwargs.get("features"),
        local_defines = local_defines,
        deps = [name + ".headers"] + kwargs.get("implementation_deps", []),
        **private
    )
    native.filegroup(
        name = name + ".bitcode",
        srcs = [name + ".objects"],
        output_group = "bitcode",
        **(private | {"visibility": kwargs.get("visibility")})
    )
    cc_library(
        name = name,
        srcs = [name + ".objects"],
        hdrs = hdrs,
        linkstatic = True,
        deps = [name + ".headers", name + ".objects", _RUNTIME],
        **kwargs
    )

def _program(rule, name, srcs = [], deps = [], copts = [], defines = [], includes = [], local_defines = [], **kwargs):
    tenure_library(
        name = name + ".library",
        srcs = srcs,
        deps = deps,
        copts = copts,
        defines = defines,
        includes = includes,
        local_defines = local_defines,
        alwayslink = True,
        features = kwargs.get("features"),
        tags = ["manual"],
        testonly = kwargs.get("testonly"),
        visibility = ["//visibility:private"],
    )

    # The runtime is linked whole, so only this shows the linker whether finalizers ever run.
    linkopts = ["-Wl,--gc-sections"] + kwargs.pop("linkopts", [])
    rule(name = name, deps = [name + ".library"], linkopts = linkopts, **kwargs)

def tenure_binary(name, **kwargs):
    """A cc_binary whose `srcs` and `copts` are as for a tenure_library."""
    _program(cc_binary, name, **kwargs)

def tenure_test(name, **kwargs):
    """A cc_test whose `srcs` and `copts` are as for a tenure_library."""
    _program(cc_test, name, **({"linkstatic": True, "testonly": True} | kwargs))
