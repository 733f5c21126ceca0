"""An MLIR dialect that TableGen describes."""

load(":cc.bzl", "cc_library")

_TBLGEN = Label("//bazel/llvm:mlir_tblgen")
_MLIR_TD_FILES = Label("//bazel/llvm:mlir_td_files")

# Generated code has unused parameters.
_NO_WARNINGS = "#pragma GCC system_header"

_GENERATORS = {
    "dialect.cc.inc": "dialect-defs",
    "dialect.h.inc": "dialect-decls",
    "ops.cc.inc": "op-defs",
    "ops.h.inc": "op-decls",
    "types.cc.inc": "typedef-defs",
    "types.h.inc": "typedef-decls",
}

def mlir_dialect(name, namespace, td_file, td_includes = [], deps = [], **kwargs):
    """A C++ library that may include {dialect,types,ops}.{h,cc}.inc from its own package.

    `NAME.md` is mlir-tblgen's documentation of the dialect, for //docs.

    Args:
      name: The library's name.
      namespace: The dialect's name in the IR.
      td_file: The TableGen file that defines the dialect, its types and its operations.
      td_includes: The files that it includes, other than MLIR's.
      deps: Libraries other than MLIR.
      **kwargs: As for cc_library.
    """
    command = " ".join([
        "$(execpath {tblgen}) $(execpath {td_file}) -I {root}",
        "-I $$(printf '%s\\n' $(execpaths {td_files}) | sed -n 's,/mlir/IR/OpBase.td$$,,p')",
        "-dialect={namespace} -typedefs-dialect={namespace}",
    ]).format(
        namespace = namespace,
        root = native.package_relative_label(td_file).workspace_root or ".",
        tblgen = _TBLGEN,
        td_file = td_file,
        td_files = _MLIR_TD_FILES,
    )
    native.genrule(
        name = name + "_tblgen",
        srcs = [td_file, _MLIR_TD_FILES] + td_includes,
        outs = _GENERATORS.keys(),
        cmd = 'generate() { %s "$$1"; } && ' % command + " && ".join([
            "(echo '%s' && generate -gen-%s) > $(RULEDIR)/%s" % (_NO_WARNINGS, generator, out)
            for out, generator in _GENERATORS.items()
        ]),
        tools = [_TBLGEN],
    )
    native.genrule(
        name = name + "_doc",
        srcs = [td_file, _MLIR_TD_FILES] + td_includes,
        outs = [name + ".md"],
        cmd = command + " -gen-dialect-doc > $@",
        tools = [_TBLGEN],
        visibility = [Label("//docs:__pkg__")],
    )
    cc_library(
        name = name,
        precompiled = "mlir",
        textual_hdrs = _GENERATORS.keys(),
        deps = deps + [Label("//bazel/llvm:mlir")],
        **kwargs
    )
