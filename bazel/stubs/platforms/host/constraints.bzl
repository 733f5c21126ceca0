"""This machine, which runs Linux if Tenure builds on it."""

load("@host_processor//:name.bzl", "PROCESSOR")

HOST_CONSTRAINTS = ["@platforms//%s" % each for each in ["cpu:" + PROCESSOR, "os:linux"]]
