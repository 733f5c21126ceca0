"""Tests of what a program prints."""

load("@rules_shell//shell:sh_test.bzl", "sh_test")

def output_test(name, program, command, status = 0):
    """Runs the files of `command` on the input PROGRAM.sprig, and expects PROGRAM.expected."""
    files = [program + ".expected", program + ".sprig"] + command
    sh_test(
        name = name,
        size = "small",
        srcs = ["check.sh"],
        args = [str(status)] + ["$(rootpath %s)" % file for file in files],
        data = depset(files).to_list(),
    )
