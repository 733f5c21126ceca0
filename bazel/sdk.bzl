"""The repositories that hold the toolchain, the libraries and the linters.

By default everything comes from the conda-forge packages in `locks/`. With `TENURE_LLVM=PREFIX`,
clang, LLVM and MLIR come from that prefix and libc and libstdc++ from the host; abseil, googletest,
Boehm's collector, lit and Python are still the pinned ones. `TENURE_CC=PATH` is another clang to
compile Tenure with, again on the host's libc and libstdc++.

`TENURE_PACKAGES=PREFIX` takes the place of all the pinned packages. On an Arm machine, which has
none, it defaults to `TENURE_LLVM`.
"""

_LLVM_TOOLS = ["FileCheck", "clang", "ld.lld", "llc", "llvm-as", "llvm-cov", "llvm-dwarfdump", "llvm-profdata", "llvm-readelf", "llvm-symbolizer", "mlir-tblgen", "mlir-translate", "not", "opt", "split-file"]
_LLVM_HEADERS = ["clang", "clang-c", "llvm", "llvm-c", "mlir", "mlir-c"]
_TOOL_ROLES = {
    "ar": "llvm-ar",
    "cpp": "clang-cpp",
    "dwp": "llvm-dwp",
    "gcov": "llvm-profdata",
    "ld": "ld.lld",
    "llvm-cov": "llvm-cov",
    "nm": "llvm-nm",
    "objcopy": "llvm-objcopy",
    "objdump": "llvm-objdump",
    "strip": "llvm-strip",
}
_OLDEST_LLVM = 21
_NEWEST_LLVM = 22

# The rule moved to rules_cc in Bazel 8. The copy in the rules_cc that Bazel 7 brings is out of date.
_TOOLCHAIN_CONFIG = """load("%s:unix_cc_toolchain_config.bzl", _config = "cc_toolchain_config")
cc_toolchain_config = _config
""" % ("@bazel_tools//tools/cpp" if native.bazel_version.startswith("7.") else "@rules_cc//cc/private/toolchain")

_PREFIX_TARGET = """load(%r, "prefix")
prefix(name = "prefix", path = %r, visibility = ["//visibility:public"])
"""

def _run(ctx, argv, quiet = True):
    result = ctx.execute(argv, timeout = 3600, quiet = quiet)
    if result.return_code:
        fail("%s failed:\n%s" % (argv[0], result.stderr))
    return result

def _install(ctx):
    """Installs the packages of the repository's lock, and returns their prefix."""
    ctx.getenv("TENURE_CACHE")
    ctx.watch(ctx.attr.lock)
    ctx.report_progress("Installing the packages of " + ctx.attr.lock.name)
    argv = [ctx.path(ctx.attr._installer), ctx.path(ctx.attr.lock)]
    prefix = _run(ctx, argv, quiet = False).stdout.strip()
    ctx.watch(prefix + "/.complete")
    return prefix

def _llvm_file(ctx, llvm, candidates):
    for candidate in candidates:
        if ctx.path(llvm + "/" + candidate).exists:
            return llvm + "/" + candidate
    fail("%s has no %s. TENURE_LLVM must name a prefix with LLVM, MLIR, clang and lld, their headers and their test tools." % (llvm, candidates[0]))

def _builtin_include_directories(ctx, clang, flags):
    log = _run(ctx, [clang, "-E", "-v", "-xc++", "/dev/null"] + flags).stderr
    listed = log.split("#include <...> search starts here:")[1].split("End of search list.")[0]
    folders = [line.strip() for line in listed.strip().splitlines()]

    # The sanitizers' lists of what to leave alone count as headers.
    folders.append(_run(ctx, [clang, "-print-resource-dir"]).stdout.strip() + "/share")
    return folders + [str(ctx.path(folder).realpath) for folder in folders]

def _abseil_libraries(ctx, pinned):
    names = [path.basename for path in ctx.path(pinned + "/lib").readdir()]
    return sorted([
        pinned + "/lib/" + name
        for name in names
        if name.startswith("libabsl_") and name.endswith(".so") and
           not any([word in name for word in ["test", "mock", "matchers"]])
    ])

def _sdk_impl(ctx):
    is_arm = ctx.os.arch == "aarch64"
    given = ctx.getenv("TENURE_PACKAGES") or (ctx.getenv("TENURE_LLVM") if is_arm else None)
    if is_arm and not given:
        fail("No toolchain is pinned for AArch64. Set TENURE_LLVM, as docs/aarch64.md says.")
    pinned = given.rstrip("/") if given else _install(ctx)
    for file in ["bin/lit", "bin/python3", "include/absl", "include/gc", "include/gtest", "lib/libgc.so.1"]:
        if not ctx.path(pinned + "/" + file).exists:
            fail("%s has no %s. Set TENURE_PACKAGES to a prefix with abseil, googletest, Boehm's collector, lit and Python." % (pinned, file))
    llvm = (ctx.getenv("TENURE_LLVM") or pinned).rstrip("/")

    version = _run(ctx, [_llvm_file(ctx, llvm, ["bin/llvm-config"]), "--version"]).stdout.strip()
    major, minor = version.split(".")[:2]
    if int(major) < _OLDEST_LLVM:
        fail("TENURE_LLVM names LLVM %s, and Tenure needs %d or later." % (version, _OLDEST_LLVM))
    if int(major) > _NEWEST_LLVM:
        # buildifier: disable=print
        print("WARNING: TENURE_LLVM names LLVM %s, and Tenure is tested only up to %d. Run its tests before you rely on it." % (version, _NEWEST_LLVM))

    for tool in _LLVM_TOOLS:
        ctx.symlink(_llvm_file(ctx, llvm, ["bin/" + tool, "libexec/llvm/" + tool]), "bin/" + tool)
    for folder in _LLVM_HEADERS:
        ctx.symlink(_llvm_file(ctx, llvm, ["include/" + folder]), "include/" + folder)
    for tool in ["lit", "python3"]:
        ctx.symlink(pinned + "/bin/" + tool, "bin/" + tool)
    for folder in ["absl", "gc", "gmock", "gtest"]:
        ctx.symlink(pinned + "/include/" + folder, "include/" + folder)
    ctx.symlink(pinned + "/lib/libgc.so.1", "lib/libgc.so.1")
    ctx.symlink(_llvm_file(ctx, llvm, ["lib/libMLIRCAPIIR.a"]), "lib/libMLIRCAPIIR.a")

    # The packaged clang.cfg would put the headers of every package on every include path.
    flags = ["--no-default-config"]
    compiler = ctx.getenv("TENURE_CC")
    sysroot = "%s/%s-conda-linux-gnu/sysroot" % (llvm, "aarch64" if is_arm else "x86_64")
    if llvm == pinned and ctx.path(sysroot).exists and not compiler:
        flags.append("--sysroot=" + sysroot)

    clang = llvm + "/bin/clang"
    if compiler and not (compiler.startswith("/") and ctx.path(compiler).exists):
        fail("TENURE_CC is %s, and must be the absolute path of a clang." % compiler)
    facts = {
        "ABSEIL_LIBRARIES": _abseil_libraries(ctx, pinned),
        "BUILTIN_INCLUDES": _builtin_include_directories(ctx, compiler or clang, flags),
        "COMPILER": compiler or clang,
        "HOST_IS_ARM": is_arm,
        "LIBCLANG": _llvm_file(ctx, llvm, ["lib/libclang-cpp.so.%s.%s" % (major, minor), "lib/libclang-cpp.so"]),
        "CLANG_FLAGS": flags,
        "CLANG_RESOURCES": _run(ctx, [clang, "-print-resource-dir"]).stdout.strip(),
        "LIBLLVM": _llvm_file(ctx, llvm, ["lib/libLLVM.so.%s.%s" % (major, minor), "lib/libLLVM.so"]),
        "LIBMLIR": _llvm_file(ctx, llvm, ["lib/libMLIR.so.%s.%s" % (major, minor), "lib/libMLIR.so"]),
        "LIBSTDCXX": [_run(ctx, [clang, "-print-file-name=libstdc++.a"]).stdout.strip()] if llvm == pinned else [],
        "LLVM_PREFIX": llvm,
        "LLVM_TOOLS": {role: llvm + "/bin/" + tool for role, tool in _TOOL_ROLES.items()},
        "LLVM_VERSION": version,
        "PINNED_PREFIX": pinned,
    }
    ctx.file("facts.bzl", "".join(["%s = %r\n" % fact for fact in facts.items()]))
    ctx.file("toolchain_config.bzl", _TOOLCHAIN_CONFIG)
    ctx.symlink(ctx.attr._build, "BUILD.bazel")

tenure_sdk = repository_rule(
    _sdk_impl,
    doc = "The C++ toolchain, with LLVM, MLIR, abseil, googletest and Boehm's collector.",
    attrs = {
        "lock": attr.label(default = Label("//bazel:locks/sdk.lock")),
        "_build": attr.label(default = Label("//bazel:sdk.BUILD")),
        "_installer": attr.label(default = Label("//bazel:install_packages.sh")),
    },
)

def _aarch64_impl(ctx):
    prefix = _install(ctx)
    (gcc,) = ctx.path(prefix + "/lib/gcc/aarch64-conda-linux-gnu").readdir()
    ctx.file("facts.bzl", "GCC_FOLDER = %r\nPREFIX = %r\n" % (str(gcc), prefix))
    ctx.template("BUILD.bazel", ctx.attr._build, {"%{prefix.bzl}": str(Label("//bazel:prefix.bzl"))})

_aarch64 = repository_rule(
    _aarch64_impl,
    attrs = {
        "lock": attr.label(default = Label("//bazel:locks/aarch64.lock")),
        "_build": attr.label(default = Label("//bazel:aarch64.BUILD")),
        "_installer": attr.label(default = Label("//bazel:install_packages.sh")),
    },
)

# buildifier: disable=unnamed-macro
def tenure_cross_packages():
    """Defines @tenure_aarch64, with a sysroot and a C++ toolchain, and @tenure_qemu."""
    _aarch64(name = "tenure_aarch64")
    pinned_programs(name = "tenure_qemu", lock = Label("//bazel:locks/qemu.lock"), programs = ["qemu-execve-aarch64"])

def _programs_impl(ctx):
    prefix = _install(ctx)
    for program in ctx.attr.programs:
        ctx.symlink(prefix + "/bin/" + program, program)
    ctx.file("BUILD.bazel", _PREFIX_TARGET % (str(Label("//bazel:prefix.bzl")), prefix) + "exports_files(%r)\n" % ctx.attr.programs)

pinned_programs = repository_rule(
    _programs_impl,
    doc = "Programs for Tenure's own checks, installed only when a build asks for one.",
    attrs = {
        "lock": attr.label(),
        "programs": attr.string_list(),
        "_installer": attr.label(default = Label("//bazel:install_packages.sh")),
    },
)

def _debian_package_impl(ctx):
    package = _run(ctx, [ctx.path(ctx.attr._fetcher), ctx.attr.package, ctx.attr.sha256]).stdout.strip()
    ctx.extract(package, "parts")
    ctx.extract("parts/data.tar.xz")
    ctx.file("BUILD.bazel", ctx.attr.build_file_content)

debian_package = repository_rule(
    _debian_package_impl,
    doc = "The files of one of Debian's packages, for Tenure's own checks.",
    attrs = {
        "build_file_content": attr.string(),
        "package": attr.string(doc = "Its path in the main pool of Debian's archive."),
        "sha256": attr.string(),
        "_fetcher": attr.label(default = Label("//bazel:fetch_debian_package.sh")),
    },
)
