"""Runs clang-tidy as a cached build action: `./bazelw build --config=tidy //...`."""

load("@rules_cc//cc:defs.bzl", "CcInfo", "cc_common")
load("@tenure_sdk//:facts.bzl", "CLANG_FLAGS", "CLANG_RESOURCES", "LLVM_PREFIX")

def _check(ctx, source, context):
    stamp = ctx.actions.declare_file("%s.tidy/%s.ok" % (ctx.label.name, source.short_path.removeprefix("../")))
    args = ctx.actions.args()
    args.add_all([stamp, ctx.file._clang_tidy, "--quiet", source, "--"])
    args.add_all(CLANG_FLAGS + ["-ccc-install-dir", LLVM_PREFIX + "/bin", "-resource-dir", CLANG_RESOURCES])
    args.add_all(["-std=c++20"] if source.extension == "cc" else [])
    args.add_all(context.defines, format_each = "-D%s")
    args.add_all(context.local_defines, format_each = "-D%s")
    args.add_all(context.includes, before_each = "-I")
    args.add_all(context.quote_includes, before_each = "-iquote")
    args.add_all(context.system_includes, before_each = "-isystem")
    ctx.actions.run_shell(
        inputs = depset([source, ctx.file._config, ctx.file._clang_tidy], transitive = [context.headers]),
        outputs = [stamp],
        command = 'stamp=$1; shift; "$@" >"$stamp" 2>&1 || { cat "$stamp"; exit 1; }',
        arguments = [args],
        mnemonic = "ClangTidy",
        progress_message = "Linting " + source.short_path,
    )
    return stamp

def _clang_tidy_impl(target, ctx):
    if CcInfo not in target:
        return []
    context = target[CcInfo].compilation_context

    # A precompiled header would hide missing includes.
    private = [
        each[CcInfo].compilation_context
        for each in getattr(ctx.rule.attr, "implementation_deps", [])
        if each.label.package != "bazel/precompiled"
    ]
    if private:
        context = cc_common.merge_compilation_contexts(compilation_contexts = [context] + private)
    stamps = [
        _check(ctx, source, context)
        for source in getattr(ctx.rule.files, "srcs", [])
        if source.is_source and source.extension in ["c", "cc"]
    ]
    return [OutputGroupInfo(clang_tidy = depset(stamps))]

clang_tidy = aspect(
    _clang_tidy_impl,
    attrs = {
        "_clang_tidy": attr.label(default = "@tenure_linters//:clang-tidy", allow_single_file = True),
        "_config": attr.label(default = "//:.clang-tidy", allow_single_file = True),
    },
)
