workspace(name = "tenure")

load("//bazel:sdk.bzl", "debian_headers", "pinned_programs")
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

pinned_programs(
    name = "tenure_gdb",
    lock = "//bazel:locks/gdb.lock",
    programs = ["gdb"],
)

debian_headers(
    name = "relacy",
    package = "r/relacy/relacy-dev_0.0+git20191025.acc09bb-2_all.deb",
    sha256 = "18997d285cd3fdf4cdad995fe4ae151edaf38e970254ae6a2a2ecb45d8463083",
)

# From here, the example shares this workspace's compiled libraries.
local_repository(
    name = "sprig",
    path = "examples/downstream",
)
