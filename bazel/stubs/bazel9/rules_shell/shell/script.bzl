"""What sh_binary and sh_test share."""

def _script_impl(ctx):
    program = ctx.actions.declare_file(ctx.label.name)
    ctx.actions.symlink(output = program, target_file = ctx.files.srcs[0], is_executable = True)
    runfiles = ctx.runfiles(ctx.files.srcs + ctx.files.data)
    runfiles = runfiles.merge_all([each[DefaultInfo].default_runfiles for each in ctx.attr.srcs + ctx.attr.data])
    return [DefaultInfo(executable = program, runfiles = runfiles), RunEnvironmentInfo(ctx.attr.env)]

def script_rule(**kwargs):
    return rule(
        _script_impl,
        attrs = {
            "data": attr.label_list(allow_files = True),
            "env": attr.string_dict(),
            "srcs": attr.label_list(allow_files = True),
        },
        **kwargs
    )
