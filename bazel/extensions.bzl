"""The module extensions behind MODULE.bazel. The locks pin all that they define."""

load(":checkers.bzl", "tenure_checkers")
load(":sdk.bzl", "tenure_cross_packages", "tenure_sdk")

def _sdk_impl(ctx):
    tenure_sdk(name = "tenure_sdk")
    tenure_cross_packages()
    return ctx.extension_metadata(reproducible = True)

sdk = module_extension(_sdk_impl)

def _checkers_impl(ctx):
    tenure_checkers()
    return ctx.extension_metadata(reproducible = True)

checkers = module_extension(_checkers_impl)
