workspace(name = "tenure")

load("//bazel:sdk.bzl", "pinned_programs")
load("//bazel:setup.bzl", "tenure_setup")

tenure_setup(
    offline = True,
    toolchain = True,
)

pinned_programs(
    name = "tenure_linters",
    lock = "//bazel:locks/lint.lock",
    programs = ["clang-tidy"],
)

pinned_programs(
    name = "tenure_build_systems",
    lock = "//bazel:locks/build_systems.lock",
    programs = [
        "cmake",
        "make",
        "ninja",
        "pkgconf",
    ],
)

# From here, the example shares this workspace's compiled libraries.
local_repository(
    name = "sprig",
    path = "examples/downstream",
)
