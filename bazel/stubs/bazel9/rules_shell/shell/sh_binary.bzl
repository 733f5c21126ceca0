"""A script as a program."""

load(":script.bzl", "script_rule")

sh_binary = script_rule(executable = True)
