"""The one kind of machine that Tenure builds on."""

HOST_CONSTRAINTS = ["@platforms//%s" % each for each in ["cpu:x86_64", "os:linux"]]
