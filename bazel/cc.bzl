"""The C++ rules for all that a consumer may build, with a toolchain that need not be Tenure's."""

load("@rules_cc//cc:defs.bzl", "CcInfo", "cc_common", _cc_binary = "cc_binary", _cc_library = "cc_library", _cc_test = "cc_test")
load("//bazel/precompiled:rule.bzl", "STANDARD")
load(":public_headers.bzl", "public_headers")

def _compiling(dependencies, precompiled = None, copts = [], **kwargs):
    """A rule's attributes. `precompiled` is "llvm", "mlir" or "clang", which it must depend on."""
    kwargs["copts"] = STANDARD + copts
    if precompiled:
        header = Label("//bazel/precompiled:" + precompiled)
        kwargs["copts"].append("$(PRECOMPILED_HEADER)")
        kwargs["toolchains"] = [header]
        kwargs[dependencies] = kwargs.get(dependencies, []) + [header]
    return kwargs

def _static_library(name, **kwargs):
    # The collectors register themselves, so a program must hold one copy of each library.
    _cc_library(name = name, linkstatic = True, **_compiling("implementation_deps", **kwargs))

def cc_library(name, visibility = None, **kwargs):
    # Tenure's own build has no headers but these, and so needs no second name for them.
    if visibility == ["//visibility:public"] and native.repo_name():
        public_headers(name = name, library = name + ".library", visibility = visibility)
        _static_library(name + ".library", visibility = ["//visibility:private"], **kwargs)
    else:
        _static_library(name, visibility = visibility, **kwargs)

def cc_binary(name, **kwargs):
    _cc_binary(name = name, **_compiling("deps", **kwargs))

def cc_test(name, **kwargs):
    _cc_test(name = name, **_compiling("deps", **kwargs))

def _without_libraries_impl(ctx):
    whole = cc_common.merge_cc_infos(cc_infos = [each[CcInfo] for each in ctx.attr.deps])
    omitted = {
        linker_input.owner: True
        for each in ctx.attr.omit
        for linker_input in each[CcInfo].linking_context.linker_inputs.to_list()
    }
    kept = [each for each in whole.linking_context.linker_inputs.to_list() if each.owner not in omitted]
    return [CcInfo(
        compilation_context = whole.compilation_context,
        linking_context = cc_common.create_linking_context(linker_inputs = depset(kept)),
    )]

without_libraries = rule(
    _without_libraries_impl,
    doc = "`deps`, but linking nothing of `omit`: a plugin takes that from the program that loads it.",
    attrs = {
        "deps": attr.label_list(),
        "omit": attr.label_list(),
    },
)
