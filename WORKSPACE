workspace(name = "tenure")

load("//bazel:offline.bzl", "tenure_offline_stubs")
load("//bazel:sdk.bzl", "tenure_linters", "tenure_sdk")

tenure_offline_stubs()

tenure_sdk(name = "tenure_sdk")

tenure_linters(name = "tenure_linters")

register_toolchains("@tenure_sdk//:toolchain")
