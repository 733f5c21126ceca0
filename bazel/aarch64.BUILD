load("@rules_cc//cc:defs.bzl", "cc_toolchain")
load("@tenure_sdk//:facts.bzl", "CLANG_RESOURCES", "LLVM_PREFIX", "LLVM_TOOLS", "LLVM_VERSION")
load("@tenure_sdk//:toolchain_config.bzl", "cc_toolchain_config")
load("%{prefix.bzl}", "prefix")
load(":facts.bzl", "GCC_FOLDER", "PREFIX")

package(default_visibility = ["//visibility:public"])

FLAGS = [
    "--no-default-config",
    "--target=aarch64-linux-gnu",
    "--sysroot=%s/aarch64-conda-linux-gnu/sysroot" % PREFIX,
    "--gcc-install-dir=" + GCC_FOLDER,
]

cc_toolchain_config(
    name = "config",
    abi_libc_version = "glibc_2.28",
    abi_version = "aarch64",
    compile_flags = FLAGS + [
        "-Wall",
        "-Wextra",
        "-Wno-missing-field-initializers",
        "-fno-omit-frame-pointer",
    ],
    compiler = "clang",
    cpu = "aarch64",
    cxx_builtin_include_directories = [
        PREFIX,
        CLANG_RESOURCES,
    ],
    cxx_flags = ["-std=c++20"],
    dbg_compile_flags = ["-g"],
    host_system_name = "local",
    link_flags = FLAGS + [
        "--driver-mode=g++",
        "--ld-path=" + LLVM_PREFIX + "/bin/ld.lld",
        "-static-libstdc++",
        "-Wl,--as-needed",
    ],
    link_libs = [
        "-lm",
        "-pthread",
        "-ldl",
    ],
    opt_compile_flags = [
        "-O2",
        "-DNDEBUG",
    ],
    supports_start_end_lib = True,
    target_libc = "glibc_2.28",
    target_system_name = "aarch64-linux-gnu",
    tool_paths = LLVM_TOOLS | {"gcc": LLVM_PREFIX + "/bin/clang"},
    toolchain_identifier = "tenure-clang-aarch64-" + LLVM_VERSION,
)

filegroup(name = "nothing")

cc_toolchain(
    name = "clang_toolchain",
    all_files = ":nothing",
    compiler_files = ":nothing",
    dwp_files = ":nothing",
    linker_files = ":nothing",
    objcopy_files = ":nothing",
    strip_files = ":nothing",
    supports_param_files = True,
    toolchain_config = ":config",
)

prefix(
    name = "prefix",
    path = PREFIX,
)
