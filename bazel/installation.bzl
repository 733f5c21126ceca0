"""Tenure as an installed tree, and as an archive of that tree."""

load("@rules_cc//cc:defs.bzl", "CcInfo")
load("@tenure_sdk//:facts.bzl", "LLVM_PREFIX", "PINNED_PREFIX")
load("//bazel/llvm:labels.bzl", "LLVM_LABELS")
load(":prefix.bzl", "PrefixInfo")

InstallationInfo = provider(
    "An installed tree.",
    fields = {
        "files": "Each path in the tree, with its file. The links to folders are not among them.",
        "prefixes": "The path of each link but that to LLVM, with the folder that it leads to.",
    },
)

def _own_llvm_impl(_settings, _attr):
    return {"//bazel/llvm:" + name: default for name, default in LLVM_LABELS.items()}

# The plugins must fit the clang that the tree links to, whatever LLVM a consumer's libraries use.
_own_llvm = transition(
    implementation = _own_llvm_impl,
    inputs = [],
    outputs = ["//bazel/llvm:" + name for name in LLVM_LABELS],
)

def _installation_impl(ctx):
    folder = ctx.label.name + ".tree/"
    files = {}
    for target, path in ctx.attr.contents.items():
        # A copy, not a link: the driver finds the tree from its own real path.
        source = target.files.to_list()[0]
        files[path] = ctx.actions.declare_file(folder + path)
        ctx.actions.run_shell(
            inputs = [source],
            outputs = [files[path]],
            command = 'cp "$1" "$2"',
            arguments = [source.path, files[path].path],
            mnemonic = "Install",
        )
    prefixes = {path: target[PrefixInfo].path for target, path in ctx.attr.prefixes.items()}
    links = []
    for path, target in (prefixes | {"lib/tenure/llvm": LLVM_PREFIX}).items():
        links.append(ctx.actions.declare_symlink(folder + path))
        ctx.actions.symlink(output = links[-1], target_path = target)

    program = ctx.actions.declare_file(ctx.label.name)
    ctx.actions.symlink(output = program, target_file = files[ctx.attr.program], is_executable = True)
    return [
        DefaultInfo(executable = program, runfiles = ctx.runfiles(files.values() + links)),
        InstallationInfo(files = files, prefixes = prefixes),
    ]

installation = rule(
    _installation_impl,
    doc = "Lays files out as the release archive has them. Running it runs one of them.",
    attrs = {
        "contents": attr.label_keyed_string_dict(allow_files = True, doc = "Each file, with its path."),
        "prefixes": attr.label_keyed_string_dict(doc = "Each folder of packages, with the path of a link to it."),
        "program": attr.string(doc = "The path of the one to run."),
    },
    cfg = _own_llvm,
    executable = True,
)

def _header_of_impl(ctx):
    headers = ctx.attr.library[CcInfo].compilation_context.headers.to_list()
    return [DefaultInfo(files = depset([each for each in headers if each.is_source and each.path.endswith(ctx.label.name)]))]

header_of = rule(
    _header_of_impl,
    doc = "The header that `library` or a dependency of it has, at the path that is this target's name.",
    attrs = {"library": attr.label()},
)

def _release_archive_impl(ctx):
    files = ctx.attr.installation[InstallationInfo].files
    args = ctx.actions.args()
    args.add_all(["-B", ctx.file._script, ctx.outputs.out, LLVM_PREFIX, PINNED_PREFIX])
    for path, file in (files | ctx.attr.installation[InstallationInfo].prefixes).items():
        args.add_all([path, file])
    ctx.actions.run(
        executable = ctx.file._python,
        arguments = [args],
        inputs = files.values() + [ctx.file._licenses, ctx.file._script],
        outputs = [ctx.outputs.out],
        mnemonic = "ReleaseArchive",
        use_default_shell_env = True,
    )

release_archive = rule(
    _release_archive_impl,
    doc = "A .tar.gz of an installation, with the parts of LLVM that it needs.",
    attrs = {
        "installation": attr.label(providers = [InstallationInfo]),
        "out": attr.output(),
        "_licenses": attr.label(default = "//packaging:licenses.py", allow_single_file = True),
        "_python": attr.label(default = "@tenure_sdk//:bin/python3", allow_single_file = True),
        "_script": attr.label(default = "//packaging:make_archive.py", allow_single_file = True),
    },
)
