"""Building the runtime, which a C program links without libstdc++."""

load("@rules_cc//cc:defs.bzl", "CcInfo", "cc_common", "cc_import", "cc_test")
load("@rules_cc//cc:find_cc_toolchain.bzl", "find_cc_toolchain", "use_cc_toolchain")
load(":cc.bzl", "cc_library")
load(":release.bzl", "WRAP_LONG_JUMPS")

COLLECTORS = ["tenure", "tenure-boehm", "tenure-checked"]

def runtime_library(name, **kwargs):
    """A cc_library of the runtime.

    Stack walks start at the frame pointer of the runtime function that managed code called, so
    every function keeps one.
    """
    cc_library(
        name = name,
        copts = [
            # In every mode. Unoptimized, it is several times slower, and calls libstdc++.
            "-O2",
            "-fno-exceptions",
            "-fno-rtti",
            "-fno-threadsafe-statics",
            "-fno-omit-frame-pointer",
            "-fno-semantic-interposition",
            "-fPIC",
        ],
        **kwargs
    )

def runtime_sources(exclude = []):
    """A folder's sources, without its tests."""
    return native.glob(["*.cc"], exclude = ["*_test.cc"] + exclude)

# The runtime's folders, from the bottom up. Each may use those before it.
_LAYERS = ["base", "platform", "object", "threads", "roots", "heap", "references", "inspect", "collectors"]

# The archives, the tests and the fuzzers.
COLLECTOR_USERS = ["//runtime:__pkg__", "//runtime/testing:__pkg__", "//fuzz:__pkg__", "//models:__pkg__"]

def layers_above():
    """The visibility of a folder of the runtime: its subfolders, the folders above it, and COLLECTOR_USERS."""
    above = _LAYERS[_LAYERS.index(native.package_name().split("/")[1]):]
    return ["//runtime/%s:__subpackages__" % each for each in above] + COLLECTOR_USERS

def _assertions_flag_impl(_ctx):
    return []

assertions_flag = rule(_assertions_flag_impl, build_setting = config.bool(flag = True))

def _assertions_on_impl(_settings, _attr):
    return {"//runtime:assertions": True}

_assertions_on = transition(implementation = _assertions_on_impl, inputs = [], outputs = ["//runtime:assertions"])

def _with_assertions_impl(ctx):
    return [cc_common.merge_cc_infos(cc_infos = [each[CcInfo] for each in ctx.attr.deps])]

with_assertions = rule(
    _with_assertions_impl,
    doc = """`deps`, built with TENURE_ASSERT on. What depends on this is not built a second time.

    Put all that a program takes from the runtime in one of these, or it gets two copies.""",
    attrs = {"deps": attr.label_list(cfg = _assertions_on)},
)

def runtime_test(name, deps, **kwargs):
    """A unit test of the runtime's libraries `deps`, with their assertions on."""
    with_assertions(name = name + "_deps", testonly = True, deps = deps)
    cc_test(name = name, size = "small", deps = [name + "_deps", "@tenure_sdk//:gtest_main"], **kwargs)

def _runtime_archive_impl(ctx):
    inputs = depset(transitive = [each[CcInfo].linking_context.linker_inputs for each in ctx.attr.libraries])
    objects = [
        object
        for linker_input in inputs.to_list()
        for library in linker_input.libraries
        for object in library.pic_objects or library.objects
    ]
    archive = ctx.actions.declare_file(ctx.label.name + ".a")
    ctx.actions.run(
        executable = find_cc_toolchain(ctx).ar_executable,
        arguments = [ctx.actions.args().add("qcsD", archive).add_all(objects)],
        inputs = objects,
        outputs = [archive],
        mnemonic = "RuntimeArchive",
    )
    return [DefaultInfo(files = depset([archive]))]

runtime_archive = rule(
    _runtime_archive_impl,
    doc = "NAME.a, with the objects of `libraries` and of all that they depend on.",
    attrs = {"libraries": attr.label_list()},
    toolchains = use_cc_toolchain(),
)

def whole_runtime(name, libraries, deps = []):
    """The archive libNAME, and the public library NAME that links all of it.

    Args:
      name: The runtime's name.
      libraries: The archive has their objects, and those of all that they depend on.
      deps: What else a program must link.
    """
    runtime_archive(name = "lib" + name, libraries = libraries, visibility = ["//:__pkg__"])
    cc_import(name = name + "_objects", static_library = "lib" + name, alwayslink = True)
    cc_library(
        name = name,
        linkopts = [
            "-Wl," + WRAP_LONG_JUMPS,
            "-pthread",
            "-ldl",
        ],
        visibility = ["//visibility:public"],
        deps = [name + "_objects", ":api"] + deps,
    )

def _collector_flag_impl(ctx):
    if ctx.build_setting_value not in COLLECTORS:
        fail("the collector is one of %s, not '%s'" % (", ".join(COLLECTORS), ctx.build_setting_value))
    return [platform_common.TemplateVariableInfo({"TENURE_COLLECTOR": ctx.build_setting_value})]

collector_flag = rule(
    _collector_flag_impl,
    doc = "The choice of a collector. In `toolchains` it defines $(TENURE_COLLECTOR).",
    build_setting = config.string(flag = True),
)
