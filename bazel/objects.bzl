"""Compiles managed sources with the driver."""

_CXX_SOURCES = ["cc", "cpp", "cxx"]
_SOURCES = ["bc", "c", "ll", "mlir", "mlirbc"] + _CXX_SOURCES
_HEADERS = ["h", "hh", "hpp", "inc"]
_MODES = {"dbg": ["-O0", "-g"], "fastbuild": ["-O2"], "opt": ["-O2", "-DNDEBUG"]}
_OPTION = "//command_line_option:"
_HOST_OPTIONS = ["conlyopt", "copt", "cxxopt", "features", "linkopt"]

def _as_tool_impl(settings, _attr):
    options = {_OPTION + name: settings[_OPTION + "host_" + name] for name in _HOST_OPTIONS}
    return options | {_OPTION + "collect_code_coverage": False, "//runtime:collector": "tenure"}

# The driver must not get a program's own flags: a plugin with a sanitizer would not load into clang.
# "exec" would see to that, but would compile Tenure's libraries a second time where there are none.
_as_tool = transition(
    implementation = _as_tool_impl,
    inputs = [_OPTION + "host_" + name for name in _HOST_OPTIONS],
    outputs = [_OPTION + name for name in _HOST_OPTIONS + ["collect_code_coverage"]] + ["//runtime:collector"],
)

# buildifier: disable=native-cc-info
# buildifier: disable=native-cc-common
def _managed_objects_impl(ctx):
    context = cc_common.merge_cc_infos(cc_infos = [each[CcInfo] for each in ctx.attr.deps]).compilation_context
    headers = depset([each for each in ctx.files.srcs if each.extension in _HEADERS], transitive = [context.headers])
    collector = ctx.attr._collector[platform_common.TemplateVariableInfo].variables["TENURE_COLLECTOR"]

    # With -shared, an object suits both an executable and a shared library.
    flags = ctx.actions.args().add_all(["build", "--emit=obj", "-shared", "--collector=" + collector])
    flags.add_all(_MODES[ctx.var["COMPILATION_MODE"]])
    flags.add_all(context.defines.to_list() + ctx.attr.local_defines, format_each = "-D%s")
    flags.add_all(depset(transitive = [context.includes, context.quote_includes]), format_each = "-I%s")
    flags.add_all(context.system_includes, before_each = "-isystem")
    flags.add_all(ctx.attr.copts)

    objects = []
    for source in ctx.files.srcs:
        if source.extension in _HEADERS:
            continue
        objects.append(ctx.actions.declare_file("%s/%s.o" % (ctx.label.name, source.short_path.removeprefix("../"))))
        ctx.actions.run(
            executable = ctx.attr._driver[0][DefaultInfo].files_to_run,
            arguments = [flags, source.path, "-o", objects[-1].path],
            inputs = depset([source], transitive = [headers]),
            outputs = objects[-1:],
            mnemonic = "TenureCompile",
            progress_message = "Compiling managed code in %{input}",
        )

    # A cc_library refuses a source that gives it no file.
    if not objects:
        objects.append(ctx.actions.declare_file(ctx.label.name + "/empty.inc"))
        ctx.actions.write(objects[0], "")
    has_cxx = any([source.extension in _CXX_SOURCES for source in ctx.files.srcs])
    return [DefaultInfo(files = depset(objects)), ctx.attr._libstdcxx[CcInfo] if has_cxx else CcInfo()]

managed_objects = rule(
    _managed_objects_impl,
    attrs = {
        "copts": attr.string_list(),
        "deps": attr.label_list(),
        "local_defines": attr.string_list(),
        "srcs": attr.label_list(allow_files = ["." + each for each in _SOURCES + _HEADERS]),
        "_collector": attr.label(default = "//runtime:collector"),
        "_driver": attr.label(default = "//:tenure", cfg = _as_tool),
        "_libstdcxx": attr.label(default = "@tenure_sdk//:libstdcxx"),
    },
)
