"""A toolchain's programs and flags."""

_LISTS = ["compile_flags", "cxx_flags", "dbg_compile_flags", "link_flags", "link_libs", "opt_compile_flags"]
_UNUSED = ["abi_libc_version", "abi_version", "compiler", "cpu", "host_system_name", "target_libc", "target_system_name"]

def _config_impl(ctx):
    by_mode = getattr(ctx.attr, ctx.var["COMPILATION_MODE"] + "_compile_flags", [])
    return [platform_common.ToolchainInfo(
        ar_executable = ctx.attr.tool_paths["ar"],
        compile_flags = ctx.attr.compile_flags + by_mode,
        compiler_executable = ctx.attr.tool_paths["gcc"],
        cxx_flags = ctx.attr.cxx_flags,
        link_flags = ctx.attr.link_flags,
        link_libs = ctx.attr.link_libs,
        toolchain_id = ctx.attr.toolchain_identifier,
    )]

cc_toolchain_config = rule(
    _config_impl,
    attrs = {name: attr.string_list() for name in _LISTS} | {name: attr.string() for name in _UNUSED} | {
        "cxx_builtin_include_directories": attr.string_list(),
        "supports_start_end_lib": attr.bool(),
        "tool_paths": attr.string_dict(),
        "toolchain_identifier": attr.string(),
    },
)
