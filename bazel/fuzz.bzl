"""A fuzzer, with its replay tool and its test. docs/fuzzing.md says how to use them."""

load("@rules_shell//shell:sh_test.bzl", "sh_test")
load(":cc.bzl", "cc_binary", "cc_library")

# Lines are counted in every build, so that measuring coverage needs no second one. The counts go
# nowhere unless LLVM_PROFILE_FILE is set.
_PROFILE = "-fprofile-instr-generate=/dev/null"
_COMPILE = [
    "-O1",
    "-gline-tables-only",
    "-fsanitize=fuzzer-no-link",
    "-fno-sanitize-recover=all",
    _PROFILE,
    "-fcoverage-mapping",
    "-fcoverage-compilation-dir=.",
    # Lets a process that forks, or ends abruptly, keep its counts.
    "-mllvm",
    "-runtime-counter-relocation",
    # Under ASan, abseil's tables would have another layout than those of its prebuilt libraries.
    "-DNDEBUG_SANITIZER",
]

def _instrument_impl(settings, attr):
    compile = settings["//command_line_option:copt"]
    link = settings["//command_line_option:linkopt"]
    if attr.sanitizers:
        compile = compile + _COMPILE + ["-fsanitize=" + attr.sanitizers]
        link = link + [_PROFILE, "-fsanitize=" + attr.sanitizers]
    return {"//command_line_option:copt": compile, "//command_line_option:linkopt": link}

_instrument = transition(
    implementation = _instrument_impl,
    inputs = ["//command_line_option:" + name for name in ["copt", "linkopt"]],
    outputs = ["//command_line_option:" + name for name in ["copt", "linkopt"]],
)

def _instrumented_impl(ctx):
    built = ctx.attr.program[0][DefaultInfo]
    program = ctx.actions.declare_file(ctx.label.name)
    ctx.actions.symlink(output = program, target_file = built.files_to_run.executable, is_executable = True)
    files = [program]
    if ctx.file.dictionary:
        dictionary, options = [ctx.actions.declare_file(ctx.label.name + end) for end in [".dict", ".options"]]
        ctx.actions.symlink(output = dictionary, target_file = ctx.file.dictionary)
        ctx.actions.write(options, "[libfuzzer]\nmax_len = %d\nlen_control = 0\n" % ctx.attr.max_length)
        seeds = ctx.actions.declare_directory(ctx.label.name + ".seeds")
        ctx.actions.run_shell(
            inputs = ctx.files.seeds,
            outputs = [seeds],
            command = 'to=$1; shift; for seed; do cp "$seed" "$to/${seed//\\//_}"; done',
            arguments = [seeds.path] + [seed.path for seed in ctx.files.seeds],
            mnemonic = "GatherSeeds",
        )
        files += [dictionary, options, seeds]
    return [DefaultInfo(executable = program, files = depset(files), runfiles = built.default_runfiles)]

_instrumented = rule(
    _instrumented_impl,
    doc = "A program, built with all that it depends on under sanitizers, and what libFuzzer needs beside it.",
    attrs = {
        "dictionary": attr.label(allow_single_file = True),
        "max_length": attr.int(),
        "program": attr.label(cfg = _instrument, executable = True),
        "sanitizers": attr.string(),
        "seeds": attr.label_list(allow_files = True),
    },
    executable = True,
)

def fuzzer(name, deps, cases, folder = None, seeds = [], max_length = 1024, links_llvm = True, **kwargs):
    """Makes NAME_fuzzer, NAME_replay and NAME_test.

    Args:
      name: The harness's name.
      deps: What it links.
      cases: How many generated cases the test runs, after the seeds.
      folder: Where its sources and `seeds/` are, and `words.dict` if it has words of its own.
        The default is NAME.
      seeds: More seeds.
      max_length: Of an input, in bytes.
      links_llvm: If not, it is quick to build: it gets UBSan too, and its test runs under both.
      **kwargs: For the cc_library of its sources.
    """
    folder = folder or name
    seeds = native.glob([folder + "/seeds/*"]) + seeds

    # OSS-Fuzz gives its own flags, and its engine as `fuzz_engine`.
    sanitizers = select({
        ":flags_are_given": "",
        "//conditions:default": "address" if links_llvm else "address,undefined",
    })
    cc_library(
        name = name + "_harness",
        srcs = native.glob([folder + "/*.cc", folder + "/*.h"], allow_empty = True),
        deps = deps + [":harness"] + ([":llvm_support"] if links_llvm else []),
        alwayslink = True,
        **kwargs
    )

    cc_binary(
        name = name + "_engine",
        linkopts = select({
            ":flags_are_given": ["$(fuzz_engine)"],
            "//conditions:default": ["-fsanitize=fuzzer"],
        }),
        tags = ["manual"],
        deps = [name + "_harness", ":engine_main"],
    )
    _instrumented(
        name = name + "_fuzzer",
        dictionary = (native.glob([folder + "/words.dict"], allow_empty = True) + ["support/choices.dict"])[0],
        max_length = max_length,
        program = name + "_engine",
        sanitizers = sanitizers,
        seeds = seeds,
        tags = ["manual"],
    )

    replay = name + "_replay"
    cc_binary(
        name = replay if links_llvm else name + "_plain",
        tags = [] if links_llvm else ["manual"],
        deps = [name + "_harness", ":replay_main"],
    )
    if not links_llvm:
        _instrumented(name = replay, program = name + "_plain", sanitizers = sanitizers)
    sh_test(
        name = name + "_test",
        srcs = [replay],
        args = ["--quiet", "--cases=%d" % cases, "--length=%d" % max_length] + ["$(rootpaths %s)" % seed for seed in seeds],
        data = seeds,
    )
