"""A script as a test."""

load(":script.bzl", "script_rule")

sh_test = script_rule(test = True)
