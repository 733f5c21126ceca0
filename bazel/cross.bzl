"""Building for AArch64 on an x86-64 host."""

_OPTION = "//command_line_option:"

def _for_aarch64_impl(settings, _attr):
    return {
        _OPTION + "platforms": [str(Label("//bazel:aarch64_linux"))],
        _OPTION + "extra_toolchains": settings[_OPTION + "extra_toolchains"] + [str(Label("//bazel:aarch64_toolchain"))],
        # There are no sanitizers' libraries for it.
        _OPTION + "copt": [],
        _OPTION + "linkopt": [],
    }

_for_aarch64 = transition(
    implementation = _for_aarch64_impl,
    inputs = [_OPTION + "extra_toolchains"],
    outputs = [_OPTION + name for name in ["copt", "extra_toolchains", "linkopt", "platforms"]],
)

def _cross_built_impl(ctx):
    link = ctx.actions.declare_file(ctx.label.name)
    ctx.actions.symlink(output = link, target_file = ctx.file.file)
    return [DefaultInfo(files = depset([link]))]

cross_built = rule(
    _cross_built_impl,
    doc = "A file as it is built for AArch64 Linux, under this target's name.",
    attrs = {"file": attr.label(allow_single_file = True, cfg = _for_aarch64)},
)
