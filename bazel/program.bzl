"""End-to-end tests: a program and what it prints."""

load("@rules_cc//cc:defs.bzl", "cc_library")
load("@rules_shell//shell:sh_test.bzl", "sh_test")
load(":cross.bzl", "cross_built")

def program_test(name, srcs, expected = None, native_srcs = [], native_deps = [], flags = [], args = [], data = [], not_on_boehm = "", own_collector = "", size = "small"):
    """Runs a program at -O0 and -O2 (C at all four, but on Boehm), on each collector, with and without stress.

    It then runs it after a round trip through MLIR, made before and after statepoints are added, and
    split into files that are built in each way that optimizes them together. A second test,
    NAME.aarch64, runs it under QEMU.

    Args:
      name: The test's name.
      srcs: Inputs of the driver.
      expected: The file with the program's standard output. The default is NAME.expected.
      native_srcs: C files to compile as native code, and link in.
      native_deps: Libraries whose headers those include.
      flags: More flags for the driver.
      args: The program's arguments.
      data: Files that the flags name.
      not_on_boehm: A sed script that deletes the lines which depend on garbage dying promptly.
      own_collector: The `gc` name of the sources, if that is not "tenure".
      size: As for any test.
    """
    expected = expected or name + ".expected"
    inputs = list(srcs)
    arm_inputs = list(srcs)
    if native_srcs:
        cc_library(name = name + "_native", srcs = native_srcs, deps = native_deps, testonly = True, linkstatic = True)
        native.filegroup(
            name = name + "_objects",
            srcs = [name + "_native"],
            output_group = "compilation_outputs",
            testonly = True,
        )
        cross_built(name = name + ".aarch64.o", file = name + "_objects", testonly = True)
        inputs.append(name + "_objects")
        arm_inputs.append(name + ".aarch64.o")
    files = [Label("//:tenure"), Label("//tools:tenure-translate"), Label("//fuzz:split"), expected] + inputs
    sh_test(
        name = name,
        size = size,
        srcs = [Label("//bazel:run_program_test.sh")],
        args = ["$(rootpaths %s)" % file for file in files] + flags + ["--"] + args,
        data = files + data,
        env = {"NOT_ON_BOEHM": not_on_boehm.replace("$", "$$"), "OWN_COLLECTOR": own_collector},
    )
    files = [Label("//:tenure"), expected] + arm_inputs
    sh_test(
        name = name + ".aarch64",
        size = "medium",
        srcs = [Label("//bazel:run_emulated_test.sh")],
        args = ["$(rootpaths %s)" % file for file in files] +
               [flag for flag in flags if not flag.startswith("-march=")] + ["--"] + args,
        data = files + data,
        tags = ["aarch64"],
    )
