workspace(name = "tenure")

load("//bazel:checkers.bzl", "tenure_checkers")
load("//bazel:setup.bzl", "tenure_setup")

tenure_setup(
    offline = True,
    toolchain = True,
)

tenure_checkers()

# From here, the example shares this workspace's compiled libraries.
local_repository(
    name = "sprig",
    path = "examples/downstream",
)
