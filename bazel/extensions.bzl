"""The module extension behind MODULE.bazel."""

load(":sdk.bzl", "tenure_cross_packages", "tenure_sdk")

def _sdk_impl(_ctx):
    tenure_sdk(name = "tenure_sdk")
    tenure_cross_packages()

sdk = module_extension(_sdk_impl)
