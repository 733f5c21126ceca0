"""Precompiled headers, which take two thirds off the time to compile a file that uses LLVM.

Only Tenure's own toolchain gets them, and `--features=-precompiled_headers` turns them off.
clang-tidy reads each file without them, and so finds one that leaves out an #include.
"""

load("@rules_cc//cc:action_names.bzl", "ACTION_NAMES")
load("@rules_cc//cc:defs.bzl", "CcInfo", "cc_common")
load("@rules_cc//cc:find_cc_toolchain.bzl", "find_cc_toolchain", "use_cc_toolchain")

STANDARD = ["-std=c++20"]

# clang refuses a header that was compiled otherwise, and Bazel may compile a file both ways.
_PIC = ["-fPIC"]

def _compile(ctx, toolchain):
    context = ctx.attr.library[CcInfo].compilation_context
    features = cc_common.configure_features(
        ctx = ctx,
        cc_toolchain = toolchain,
        requested_features = ctx.features,
        unsupported_features = ctx.disabled_features,
    )
    flags = cc_common.get_memory_inefficient_command_line(
        feature_configuration = features,
        action_name = ACTION_NAMES.cpp_compile,
        variables = cc_common.create_compile_variables(
            feature_configuration = features,
            cc_toolchain = toolchain,
            user_compile_flags = ctx.fragments.cpp.copts + ctx.fragments.cpp.cxxopts + STANDARD + _PIC,
            include_directories = context.includes,
            quote_include_directories = context.quote_includes,
            system_include_directories = context.system_includes,
            preprocessor_defines = context.defines,
        ),
    )
    source, output = [ctx.actions.declare_file(ctx.label.name + end) for end in [".h", ".pch"]]
    ctx.actions.write(source, "".join(['#include "%s"\n' % each for each in ctx.attr.headers]))
    ctx.actions.run(
        executable = toolchain.compiler_executable,
        arguments = flags + ["-fpch-instantiate-templates", "-Xclang", "-fno-pch-timestamp"] +
                    ["-xc++-header", source.path, "-o", output.path],
        # The output records absolute paths, which must hold in every other sandbox.
        env = {"PWD": "/proc/self/cwd"},
        inputs = depset([source], transitive = [context.headers]),
        outputs = [output],
        mnemonic = "PrecompileHeader",
        progress_message = "Precompiling the headers of " + ctx.label.name,
    )
    return source, output

def _precompiled_header_impl(ctx):
    toolchain = find_cc_toolchain(ctx)
    files, flags = [], []
    if toolchain.toolchain_id.startswith("tenure-clang-") and "precompiled_headers" not in ctx.disabled_features:
        files = _compile(ctx, toolchain)
        flags = _PIC + ["-fmodule-file-deps", "-include-pch", files[1].path]
    return [
        CcInfo(compilation_context = cc_common.create_compilation_context(headers = depset(files))),
        platform_common.TemplateVariableInfo({"PRECOMPILED_HEADER": " ".join(flags)}),
    ]

precompiled_header = rule(
    _precompiled_header_impl,
    doc = "Some `headers` of `library`. In `toolchains` it defines the flags $(PRECOMPILED_HEADER).",
    attrs = {
        "headers": attr.string_list(),
        "library": attr.label(),
    },
    fragments = ["cpp"],
    toolchains = use_cc_toolchain(),
)
