"""A library's headers as another workspace sees them.

Tenure's sources name headers from its root, as in "dialect/types.h", and a cc_library puts that root
on the quoted include path of each dependent. There, the dependent's own dialect/types.h would take
the place of Tenure's inside Tenure's headers, and Tenure's would hide one that it reaches by -I.

So dependents get copies under tenure/, which name each other with that prefix, and the root leaves
their path. The names without the prefix remain, as system headers, which a compiler searches last.
"""

load("@rules_cc//cc:defs.bzl", "CcInfo", "cc_common")

_TREE = ".tenure_include"

# Its arguments are a sed script, and then each source with its copy.
_COPY = 'script=$1; shift; while (($#)); do sed -E "$script" "$1" >"$2" || exit; shift 2; done'

def _copy_headers(ctx, headers):
    """Copies those that are Tenure's, and are named from its root."""
    root = "../%s/" % ctx.label.repo_name
    sources = {
        each.short_path.removeprefix(root): each
        for each in headers.to_list()
        if each.short_path.startswith(root) and _TREE + "/" not in each.path and "/_virtual_includes/" not in each.path
    }
    copies = [ctx.actions.declare_file("%s%s/tenure/%s" % (ctx.label.name, _TREE, name)) for name in sources]
    if copies:
        folders = "|".join({name.split("/")[0]: None for name in sources})
        arguments = ctx.actions.args().add('s,^#include "(%s)/,#include "tenure/\\1/,' % folders)
        for source, copy in zip(sources.values(), copies):
            arguments.add(source).add(copy)
        ctx.actions.run_shell(
            inputs = sources.values(),
            outputs = copies,
            command = _COPY,
            arguments = [arguments],
            mnemonic = "PublicHeaders",
            use_default_shell_env = True,
        )
    return copies

def _public_headers_impl(ctx):
    library = ctx.attr.library[CcInfo]
    context = library.compilation_context
    copies = _copy_headers(ctx, context.headers)
    tree = [copies[0].path.partition(_TREE + "/")[0] + _TREE] if copies else []
    roots = [ctx.label.workspace_root, ctx.bin_dir.path + "/" + ctx.label.workspace_root]

    # This tree has all that those of the library's dependencies have.
    others = [each for each in context.system_includes.to_list() if not each.removesuffix("/tenure").endswith(_TREE)]
    built = ctx.attr.library[DefaultInfo]
    return [
        DefaultInfo(files = built.files, runfiles = built.default_runfiles),
        CcInfo(
            compilation_context = cc_common.create_compilation_context(
                defines = context.defines,
                headers = depset(copies, transitive = [context.headers]),
                includes = context.includes,
                quote_includes = depset([each for each in context.quote_includes.to_list() if each not in roots]),
                system_includes = depset(others + tree + [each + "/tenure" for each in tree]),
            ),
            linking_context = library.linking_context,
        ),
    ]

public_headers = rule(
    _public_headers_impl,
    doc = "`library`, with headers that cannot collide with those of a dependent.",
    attrs = {"library": attr.label(providers = [CcInfo])},
    provides = [CcInfo],
)
