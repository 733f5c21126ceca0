"""The repositories that only Tenure's own tests and linters use."""

load(":sdk.bzl", "debian_headers", "pinned_programs")

# buildifier: disable=unnamed-macro
def tenure_checkers():
    """Defines them, for WORKSPACE and for MODULE.bazel, which must also name each one."""
    pinned_programs(
        name = "tenure_linters",
        lock = Label("//bazel:locks/lint.lock"),
        programs = ["clang-tidy"],
    )
    pinned_programs(
        name = "tenure_build_systems",
        lock = Label("//bazel:locks/build_systems.lock"),
        programs = [
            "cmake",
            "make",
            "ninja",
            "pkgconf",
        ],
    )
    pinned_programs(
        name = "tenure_gdb",
        lock = Label("//bazel:locks/gdb.lock"),
        programs = ["gdb"],
    )
    debian_headers(
        name = "relacy",
        package = "r/relacy/relacy-dev_0.0+git20191025.acc09bb-2_all.deb",
        sha256 = "18997d285cd3fdf4cdad995fe4ae151edaf38e970254ae6a2a2ecb45d8463083",
    )
