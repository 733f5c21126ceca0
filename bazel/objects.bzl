"""Compiles managed sources with the driver."""

load("@rules_cc//cc:defs.bzl", "CcInfo", "cc_common")

_CXX_SOURCES = ["cc", "cpp", "cxx"]
_SOURCES = ["bc", "c", "ll", "mlir", "mlirbc"] + _CXX_SOURCES
_HEADERS = ["h", "hh", "hpp", "inc"]
_MODES = {"dbg": ["-O0", "-g"], "fastbuild": ["-O2"], "opt": ["-O2", "-DNDEBUG"]}
_OPTION = "//command_line_option:"
_HOST_OPTIONS = ["conlyopt", "copt", "cxxopt", "features", "linkopt"]

def _as_tool_impl(settings, _attr):
    options = {_OPTION + name: settings[_OPTION + "host_" + name] for name in _HOST_OPTIONS}
    return options | {
        _OPTION + "collect_code_coverage": False,
        _OPTION + "platforms": [settings[_OPTION + "host_platform"]],
        "//runtime:collector": "tenure",
    }

# The driver must not get a program's own flags: a plugin with a sanitizer would not load into clang.
# "exec" would see to that, but would compile Tenure's libraries a second time where there are none.
_as_tool = transition(
    implementation = _as_tool_impl,
    inputs = [_OPTION + "host_" + name for name in _HOST_OPTIONS + ["platform"]],
    outputs = [_OPTION + name for name in _HOST_OPTIONS + ["collect_code_coverage", "platforms"]] + ["//runtime:collector"],
)

_BitcodeInfo = provider("The libraries that a target's dependents may inline from.", fields = ["files"])

def _bitcode_of(targets):
    return [each[_BitcodeInfo].files for each in targets if _BitcodeInfo in each]

def _gather_bitcode_impl(target, ctx):
    if _BitcodeInfo in target:
        return []
    deps = getattr(ctx.rule.attr, "deps", [])
    return [_BitcodeInfo(files = depset(transitive = _bitcode_of(deps), order = "topological"))]

# A tenure_library is a cc_library, and so may be the libraries between two of them.
_gather_bitcode = aspect(_gather_bitcode_impl, attr_aspects = ["deps"])

def _compile(ctx, arguments, inputs, output, verb):
    ctx.actions.run(
        executable = ctx.attr.driver[0][DefaultInfo].files_to_run,
        arguments = arguments + ["-o", output.path],
        inputs = inputs,
        outputs = [output],
        mnemonic = "TenureCompile",
        progress_message = verb + " managed code for %{output}",
    )

def _managed_objects_impl(ctx):
    context = cc_common.merge_cc_infos(cc_infos = [each[CcInfo] for each in ctx.attr.deps]).compilation_context
    headers = depset([each for each in ctx.files.srcs if each.extension in _HEADERS], transitive = [context.headers])
    collector = ctx.attr._collector[platform_common.TemplateVariableInfo].variables["TENURE_COLLECTOR"]

    # With -shared, an object suits both an executable and a shared library.
    flags = ctx.actions.args().add_all(["build", "-shared", "--collector=" + collector])
    flags.add_all(_MODES[ctx.var["COMPILATION_MODE"]])
    flags.add_all(context.defines.to_list() + ctx.attr.local_defines, format_each = "-D%s")
    flags.add_all(depset(transitive = [context.includes, context.quote_includes]), format_each = "-I%s")
    flags.add_all(context.system_includes, before_each = "-isystem")
    flags.add_all(ctx.attr.copts)

    sources = [each for each in ctx.files.srcs if each.extension not in _HEADERS]
    names = ["%s/%s" % (ctx.label.name, each.short_path.removeprefix("../")) for each in sources]
    objects = [ctx.actions.declare_file(name + ".o") for name in names]
    inlines = ctx.var["COMPILATION_MODE"] != "dbg" and "tenure_inlining" not in ctx.disabled_features
    bitcode = [ctx.actions.declare_file(name + ".bc") for name in names] if inlines else []
    libraries = depset(bitcode, transitive = _bitcode_of(ctx.attr.deps), order = "topological")
    inlining = ctx.actions.args().add_all(libraries, format_each = "--inline-from=%s")
    for index, source in enumerate(sources):
        inputs = depset([source], transitive = [headers])
        if inlines:
            _compile(ctx, [flags, "--emit=bc", source.path], inputs, bitcode[index], "Checking")
            _compile(ctx, [flags, "--emit=obj", inlining, bitcode[index].path], libraries, objects[index], "Compiling")
        else:
            _compile(ctx, [flags, "--emit=obj", source.path], inputs, objects[index], "Compiling")

    # A cc_library refuses a source that gives it no file.
    if not objects:
        objects.append(ctx.actions.declare_file(ctx.label.name + "/empty.inc"))
        ctx.actions.write(objects[0], "")
    has_cxx = any([source.extension in _CXX_SOURCES for source in ctx.files.srcs])
    return [
        DefaultInfo(files = depset(objects)),
        OutputGroupInfo(bitcode = bitcode),
        _BitcodeInfo(files = libraries),
        ctx.attr.libstdcxx[CcInfo] if has_cxx and ctx.attr.libstdcxx else CcInfo(),
    ]

managed_objects = rule(
    _managed_objects_impl,
    attrs = {
        "copts": attr.string_list(),
        "deps": attr.label_list(aspects = [_gather_bitcode]),
        "driver": attr.label(cfg = _as_tool),
        "libstdcxx": attr.label(),
        "local_defines": attr.string_list(),
        "srcs": attr.label_list(allow_files = ["." + each for each in _SOURCES + _HEADERS]),
        "_collector": attr.label(default = "//runtime:collector"),
    },
)
