load("@rules_cc//cc:defs.bzl", "cc_import", "cc_library", "cc_toolchain")
load(
    ":facts.bzl",
    "ABSEIL_LIBRARIES",
    "BUILTIN_INCLUDES",
    "CLANG_FLAGS",
    "COMPILER",
    "HOST_IS_ARM",
    "LIBCLANG",
    "LIBLLVM",
    "LIBMLIR",
    "LIBSTDCXX",
    "LLVM_PREFIX",
    "LLVM_TOOLS",
    "LLVM_VERSION",
    "PINNED_PREFIX",
)
load(":toolchain_config.bzl", "cc_toolchain_config")

package(
    default_visibility = ["//visibility:public"],
    # Otherwise `includes` means -I in Bazel 9, and each use of these headers draws warnings.
    features = ["system_include_paths"],
)

exports_files(glob([
    "bin/*",
    "lib/*",
]))

filegroup(
    name = "td_files",
    srcs = glob(["include/mlir/**/*.td"]),
)

# What a toolchain other than the one below needs, to link these libraries. They may be built for a
# newer libstdc++ than its own, and that one lies beside them.
FIND_LIBRARIES = [
    "-Wl,--allow-shlib-undefined",
    "-Wl,-rpath," + LLVM_PREFIX + "/lib",
    "-Wl,-rpath," + PINNED_PREFIX + "/lib",
]

cc_library(
    name = "llvm",
    hdrs = glob([
        "include/llvm/**",
        "include/llvm-c/**",
    ]),
    includes = ["include"],
    linkopts = [LIBLLVM] + FIND_LIBRARIES,
)

cc_library(
    name = "mlir",
    hdrs = glob([
        "include/mlir/**",
        "include/mlir-c/**",
    ]),
    linkopts = [LIBMLIR],
    deps = [":llvm"],
)

# The part of MLIR's C API that makes and reads IR. libMLIR does not have it.
cc_import(
    name = "mlir_c",
    static_library = "lib/libMLIRCAPIIR.a",
    deps = [":mlir"],
    alwayslink = True,
)

cc_library(
    name = "clang",
    hdrs = glob([
        "include/clang/**",
        "include/clang-c/**",
    ]),
    linkopts = [LIBCLANG],
    deps = [":llvm"],
)

cc_library(
    name = "abseil",
    hdrs = glob(["include/absl/**"]),
    includes = ["include"],
    linkopts = ABSEIL_LIBRARIES + FIND_LIBRARIES,
)

cc_library(
    name = "gtest_main",
    testonly = True,
    hdrs = glob([
        "include/gmock/**",
        "include/gtest/**",
    ]),
    includes = ["include"],
    linkopts = [PINNED_PREFIX + "/lib/lib%s.so" % name for name in [
        "gtest_main",
        "gmock",
        "gtest",
    ]] + FIND_LIBRARIES,
)

cc_library(
    name = "boehm",
    hdrs = glob(["include/gc/**"]),
    includes = ["include"],
    linkopts = [PINNED_PREFIX + "/lib/libgc.so"] + FIND_LIBRARIES,
)

# For what the driver compiles, whose headers may be newer than another toolchain's library.
cc_library(
    name = "libstdcxx",
    linkopts = LIBSTDCXX,
)

cc_toolchain_config(
    name = "config",
    abi_libc_version = "local",
    abi_version = "local",
    compile_flags = CLANG_FLAGS + [
        "-Wall",
        "-Wextra",
        "-Wno-missing-field-initializers",
        "-fno-omit-frame-pointer",
    ],
    compiler = "clang",
    cpu = "aarch64" if HOST_IS_ARM else "k8",
    # A precompiled header names its sources by the second.
    cxx_builtin_include_directories = BUILTIN_INCLUDES + ["/proc/self/cwd"],
    cxx_flags = ["-std=c++20"],
    dbg_compile_flags = ["-g"],
    host_system_name = "local",
    link_flags = CLANG_FLAGS + [
        "--driver-mode=g++",
        "--ld-path=" + LLVM_PREFIX + "/bin/ld.lld",
        "-Wl,--as-needed",
        "-Wl,-rpath," + LLVM_PREFIX + "/lib",
        "-Wl,-rpath," + PINNED_PREFIX + "/lib",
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
    target_libc = "local",
    target_system_name = "local",
    tool_paths = LLVM_TOOLS | {"gcc": COMPILER},
    toolchain_identifier = "tenure-clang-" + LLVM_VERSION,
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
