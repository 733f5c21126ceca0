"""The C++ rules, for clang and lld. All code is position-independent, and all libraries are static."""

load(":action_names.bzl", "ACTION_NAMES")
load(":common.bzl", "CcInfo", "cc_common")
load(":find_cc_toolchain.bzl", "find_cc_toolchain", "use_cc_toolchain")

_ACTIONS = {"c": ACTION_NAMES.c_compile, "cc": ACTION_NAMES.cpp_compile}

def _expand(ctx, attribute):
    """The words of an attribute that holds flags."""
    targets = getattr(ctx.attr, "additional_linker_inputs", [])
    texts = [ctx.expand_make_variables(attribute, ctx.expand_location(each, targets), {}) for each in getattr(ctx.attr, attribute)]
    return [word for text in texts for word in ctx.tokenize(text)]

def _join(*parts):
    return "/".join([part for part in parts if part])

def _strip_prefix(ctx):
    """Links to the headers by their names without strip_include_prefix, and the folder of the links."""
    prefix = getattr(ctx.attr, "strip_include_prefix", "")
    if not prefix:
        return [], []
    prefix = prefix[1:] if prefix.startswith("/") else _join(ctx.label.package, prefix)
    folder = "_virtual_includes/" + ctx.label.name
    links = []
    for header in ctx.files.hdrs:
        links.append(ctx.actions.declare_file(_join(folder, header.path.partition(prefix + "/")[2])))
        ctx.actions.symlink(output = links[-1], target_file = header)
    return links, [_join(ctx.bin_dir.path, ctx.label.workspace_root, ctx.label.package, folder)]

def _own_context(ctx):
    links, folders = _strip_prefix(ctx)
    files = ctx.files.srcs + getattr(ctx.files, "hdrs", []) + getattr(ctx.files, "textual_hdrs", [])
    root = ctx.label.workspace_root
    return cc_common.create_compilation_context(
        defines = depset(_expand(ctx, "defines")),
        headers = depset(links + [each for each in files if each.extension not in _ACTIONS and each.extension != "o"]),
        includes = depset(folders),
        quote_includes = depset([root or ".", _join(ctx.bin_dir.path, root)]),
        system_includes = depset([_join(root, ctx.label.package, each) for each in ctx.attr.includes]),
    )

def _compile(ctx, context):
    """The objects of `srcs`."""
    toolchain = find_cc_toolchain(ctx)
    objects = [each for each in ctx.files.srcs if each.extension == "o"]
    variables = cc_common.create_compile_variables(
        include_directories = context.includes,
        preprocessor_defines = depset(_expand(ctx, "local_defines"), transitive = [context.defines]),
        quote_include_directories = context.quote_includes,
        system_include_directories = context.system_includes,
        user_compile_flags = ["-fPIC"] + ctx.fragments.cpp.copts + _expand(ctx, "copts"),
    )
    for source in ctx.files.srcs:
        if source.extension in _ACTIONS:
            objects.append(ctx.actions.declare_file("_objs/%s/%s.o" % (ctx.label.name, source.short_path.removeprefix("../"))))
            flags = cc_common.get_memory_inefficient_command_line(toolchain, _ACTIONS[source.extension], variables)
            ctx.actions.run(
                executable = toolchain.compiler_executable,
                # Some flags are about dependency files, and this writes none.
                arguments = flags + ["-Qunused-arguments", "-c", source.path, "-o", objects[-1].path],
                env = {"PWD": "/proc/self/cwd"},
                inputs = depset([source], transitive = [context.headers]),
                outputs = [objects[-1]],
                mnemonic = "Compile",
                progress_message = "Compiling " + source.short_path,
            )
    return objects

def _to_link(ctx, objects = [], archives = [], flags = []):
    library = struct(
        alwayslink = getattr(ctx.attr, "alwayslink", True),
        archives = tuple(archives),
        objects = (),
        pic_objects = tuple(objects),
    )
    own = struct(owner = ctx.label, libraries = (library,), user_link_flags = tuple(flags))
    return CcInfo(linking_context = cc_common.create_linking_context(depset([own])))

def _build(ctx):
    """The target's objects, and its CcInfo."""
    public = [CcInfo(compilation_context = _own_context(ctx))] + [each[CcInfo] for each in ctx.attr.deps]
    private = [each[CcInfo] for each in getattr(ctx.attr, "implementation_deps", [])]
    objects = _compile(ctx, cc_common.merge_cc_infos(public + private).compilation_context)
    own = _to_link(ctx, objects, flags = _expand(ctx, "linkopts"))
    return objects, cc_common.merge_cc_infos([own] + public + [CcInfo(linking_context = each.linking_context) for each in private])

def _library_impl(ctx):
    objects, info = _build(ctx)
    return [DefaultInfo(files = depset(objects)), OutputGroupInfo(compilation_outputs = objects), info]

def _import_impl(ctx):
    own = _to_link(ctx, archives = [ctx.file.static_library])
    return [cc_common.merge_cc_infos([own] + [each[CcInfo] for each in ctx.attr.deps])]

def _program_impl(ctx):
    toolchain = find_cc_toolchain(ctx)
    _, info = _build(ctx)
    program = ctx.actions.declare_file(ctx.label.name)
    arguments = ctx.actions.args().add("-o", program).add_all(["-shared"] if ctx.attr.linkshared else [])
    arguments.add_all(toolchain.link_flags)
    inputs, flags = list(ctx.files.additional_linker_inputs), []
    for each in info.linking_context.linker_inputs.to_list():
        flags.extend(each.user_link_flags)
        for library in each.libraries:
            files = library.pic_objects + library.archives
            if library.alwayslink:
                arguments.add_all(["-Wl,--whole-archive"] + list(files) + ["-Wl,--no-whole-archive"])
            else:
                arguments.add_all(["-Wl,--start-lib"] + list(files) + ["-Wl,--end-lib"])
            inputs.extend(files)
    ctx.actions.run(
        executable = toolchain.compiler_executable,
        arguments = [arguments.add_all(flags + ctx.fragments.cpp.linkopts + toolchain.link_libs)],
        inputs = inputs,
        outputs = [program],
        mnemonic = "Link",
    )
    runfiles = ctx.runfiles(ctx.files.data).merge_all([each[DefaultInfo].default_runfiles for each in ctx.attr.data])
    return [DefaultInfo(executable = program, runfiles = runfiles)] + ([RunEnvironmentInfo(ctx.attr.env)] if ctx.attr.env else [])

def _compiling_rule(implementation, attrs, **kwargs):
    return rule(
        implementation,
        attrs = attrs | {name: attr.string_list() for name in ["copts", "defines", "includes", "linkopts", "local_defines"]} | {
            "deps": attr.label_list(providers = [CcInfo]),
            "linkstatic": attr.bool(),
            "srcs": attr.label_list(allow_files = True),
        },
        fragments = ["cpp"],
        toolchains = use_cc_toolchain(),
        **kwargs
    )

cc_library = _compiling_rule(_library_impl, {
    "alwayslink": attr.bool(),
    "hdrs": attr.label_list(allow_files = True),
    "implementation_deps": attr.label_list(providers = [CcInfo]),
    "strip_include_prefix": attr.string(),
    "textual_hdrs": attr.label_list(allow_files = True),
})

_PROGRAM = {
    "additional_linker_inputs": attr.label_list(allow_files = True),
    "data": attr.label_list(allow_files = True),
    "env": attr.string_dict(),
    "linkshared": attr.bool(),
}

cc_binary = _compiling_rule(_program_impl, _PROGRAM, executable = True)
cc_test = _compiling_rule(_program_impl, _PROGRAM, test = True)

cc_import = rule(_import_impl, attrs = {
    "alwayslink": attr.bool(),
    "deps": attr.label_list(providers = [CcInfo]),
    "static_library": attr.label(allow_single_file = True),
})

def cc_toolchain(name, toolchain_config, **_kwargs):
    native.alias(name = name, actual = toolchain_config)
