"""All that Tenure loads from this file of rules_cc."""

load(":common.bzl", _CcInfo = "CcInfo", _cc_common = "cc_common")
load(":rules.bzl", _cc_binary = "cc_binary", _cc_import = "cc_import", _cc_library = "cc_library", _cc_test = "cc_test", _cc_toolchain = "cc_toolchain")

CcInfo = _CcInfo
cc_binary = _cc_binary
cc_common = _cc_common
cc_import = _cc_import
cc_library = _cc_library
cc_test = _cc_test
cc_toolchain = _cc_toolchain
