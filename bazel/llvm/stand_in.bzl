"""For .ci/downstream: an installed LLVM under the target names of @llvm-project."""

load(":labels.bzl", "CLANG_TARGETS", "LLVM_TARGETS", "MLIR_TARGETS", "MLIR_TD_FILES_TARGETS")

_PACKAGE = """
load("@rules_cc//cc:defs.bzl", "cc_library")
package(default_visibility = ["//visibility:public"])
cc_library(name = "whole", hdrs = glob(["include/**"]), includes = ["include"], linkopts = {linkopts})
filegroup(name = "td_files", srcs = glob(["include/**/*.td"], allow_empty = True))
[alias(name = name, actual = "whole") for name in {libraries}]
[alias(name = name, actual = "td_files") for name in {td_files}]
exports_files(["mlir-tblgen"])
"""

def _stand_in_impl(ctx):
    prefix = ctx.attr.prefix
    for project, library, libraries in [
        ("clang", "clang-cpp", CLANG_TARGETS),
        ("llvm", "LLVM", LLVM_TARGETS),
        ("mlir", "MLIR", MLIR_TARGETS),
    ]:
        for folder in [project, project + "-c"]:
            ctx.symlink("%s/include/%s" % (prefix, folder), "%s/include/%s" % (project, folder))
        ctx.file(project + "/BUILD", _PACKAGE.format(
            libraries = libraries,
            linkopts = ["-L%s/lib" % prefix, "-Wl,-rpath,%s/lib" % prefix, "-l" + library],
            td_files = MLIR_TD_FILES_TARGETS,
        ))
    ctx.symlink(prefix + "/bin/mlir-tblgen", "mlir/mlir-tblgen")

llvm_project_stand_in = repository_rule(_stand_in_impl, attrs = {"prefix": attr.string()})
