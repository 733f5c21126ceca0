"""What a WORKSPACE calls. docs/bazel.md is the guide."""

load(":sdk.bzl", "tenure_cross_packages", "tenure_sdk")

_STUBS = ["bazel_skylib", "remote_coverage_tools", "rules_cc", "rules_python", "rules_shell"]

def _stub_repository_impl(ctx):
    for path in ctx.path(ctx.attr._beside).dirname.get_child("stubs", ctx.name).readdir():
        ctx.symlink(path, path.basename)

_stub_repository = repository_rule(
    _stub_repository_impl,
    attrs = {"_beside": attr.label(default = Label("//bazel:BUILD.bazel"))},
    local = True,
)

# buildifier: disable=unnamed-macro
def tenure_setup(toolchain = False, offline = False):
    """Defines @tenure_sdk, which installs the pinned packages once a build needs one of them.

    Args:
      toolchain: Whether to register the pinned clang as a C++ toolchain, for the host and for AArch64.
      offline: Whether to define stand-ins for the repositories that Bazel would download for its
        built-in rules. Those that the workspace has defined already are left alone.
    """
    if not native.existing_rule("tenure_sdk"):
        tenure_sdk(name = "tenure_sdk")
        tenure_cross_packages()
    if toolchain:
        native.register_toolchains(str(Label("//bazel:toolchain")), str(Label("//bazel:aarch64_toolchain")))

    # Bazel 7 brings the other rule sets to a WORKSPACE, but not rules_shell.
    for name in _STUBS if offline else ["rules_shell"]:
        if not native.existing_rule(name):
            _stub_repository(name = name)
