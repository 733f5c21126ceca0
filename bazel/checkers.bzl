"""The repositories that only Tenure's own tests and linters use."""

load(":sdk.bzl", "debian_package", "pinned_programs")

_RELACY = """load("@rules_cc//cc:defs.bzl", "cc_library")
cc_library(
    name = "headers",
    features = ["system_include_paths"],
    hdrs = glob(["usr/include/**"]),
    includes = ["usr/include"],
    visibility = ["//visibility:public"],
)
"""

# Only the part that builds IR, which is pure Python.
_LLVMLITE = """
PACKAGE = "usr/lib/python3/dist-packages/llvmlite/"
alias(name = "init", actual = PACKAGE + "__init__.py", visibility = ["//visibility:public"])
filegroup(name = "files", srcs = glob([PACKAGE + "*.py", PACKAGE + "ir/*.py"]), visibility = ["//visibility:public"])
"""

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
    debian_package(
        name = "llvmlite",
        build_file_content = _LLVMLITE,
        package = "l/llvmlite/python3-llvmlite_0.39.1-2_amd64.deb",
        sha256 = "480ab33455b7723325e64cc049a3ab4f38d55c25b4c74fdbaa2d497766b87f87",
    )
    debian_package(
        name = "relacy",
        build_file_content = _RELACY,
        package = "r/relacy/relacy-dev_0.0+git20191025.acc09bb-2_all.deb",
        sha256 = "18997d285cd3fdf4cdad995fe4ae151edaf38e970254ae6a2a2ecb45d8463083",
    )
