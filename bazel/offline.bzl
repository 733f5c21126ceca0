"""Stand-ins for the repositories that Bazel 7 would otherwise download for rules it has built in."""

def _stub_repository_impl(ctx):
    for path, text in ctx.attr.files.items():
        ctx.file(path, text, executable = False)

_stub_repository = repository_rule(_stub_repository_impl, attrs = {"files": attr.string_dict()})

def _native_rules(names):
    return "\n".join(["def {0}(**kwargs):\n    native.{0}(**kwargs)\n".format(n) for n in names])

def _empty_rules(names):
    return "\n".join(["def %s(name, **kwargs):\n    native.filegroup(name = name)\n" % n for n in names])

def _empty_targets(names):
    return "\n".join(["filegroup(name = %r, visibility = ['//visibility:public'])" % n for n in names])

_STUBS = {
    "bazel_skylib": {
        "BUILD": "",
        "bzl_library.bzl": _empty_rules(["bzl_library"]),
    },
    "remote_coverage_tools": {
        "BUILD": _empty_targets(["coverage_report_generator", "lcov_merger"]),
    },
    "rules_cc": {
        "cc/BUILD": "",
        "cc/common/BUILD": "",
        "cc/common/cc_info.bzl": 'load(":native.bzl", "INFO")\nCcInfo = INFO\n',
        "cc/common/native.bzl": "INFO = CcInfo\n",
        "cc/defs.bzl": _native_rules([
            "cc_binary",
            "cc_import",
            "cc_library",
            "cc_test",
            "cc_toolchain",
            "cc_toolchain_suite",
        ]),
    },
    "rules_python": {
        "python/BUILD": "",
        "python/defs.bzl": _empty_rules(["py_binary", "py_library", "py_runtime_pair", "py_test"]),
    },
    "rules_shell": {
        "shell/BUILD": "",
        "shell/sh_binary.bzl": _native_rules(["sh_binary"]),
        "shell/sh_test.bzl": _native_rules(["sh_test"]),
    },
}

# buildifier: disable=unnamed-macro
def tenure_offline_stubs():
    """Defines each stand-in that the workspace has not defined itself."""
    for name, files in _STUBS.items():
        if not native.existing_rule(name):
            _stub_repository(name = name, files = files)
