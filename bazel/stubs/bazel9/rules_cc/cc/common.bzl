"""CcInfo, and the functions of cc_common that Tenure calls."""

load(":action_names.bzl", "ACTION_NAMES")

_FIELDS = ["defines", "headers", "includes", "quote_includes", "system_includes"]

def _compilation_context(**fields):
    unknown = [name for name in fields if name not in _FIELDS]
    if unknown:
        fail("this stand-in's compilation context has no", unknown)
    return struct(**{name: fields.get(name, depset()) for name in _FIELDS})

def _linking_context(linker_inputs = depset()):
    return struct(linker_inputs = linker_inputs)

def _cc_info(compilation_context = _compilation_context(), linking_context = _linking_context()):
    return {"compilation_context": compilation_context, "linking_context": linking_context}

CcInfo, _ = provider(
    "What a library gives to those that depend on it.",
    fields = ["compilation_context", "linking_context"],
    init = _cc_info,
)

def _merge_compilation_contexts(compilation_contexts):
    return struct(**{
        name: depset(transitive = [getattr(each, name) for each in compilation_contexts])
        for name in _FIELDS
    })

def _merge_cc_infos(cc_infos):
    inputs = depset(transitive = [each.linking_context.linker_inputs for each in cc_infos], order = "topological")
    return CcInfo(
        compilation_context = _merge_compilation_contexts([each.compilation_context for each in cc_infos]),
        linking_context = _linking_context(inputs),
    )

def _configure_features(cc_toolchain, **_kwargs):
    return cc_toolchain

def _command_line(feature_configuration, action_name, variables):
    flags = list(feature_configuration.compile_flags)
    if action_name == ACTION_NAMES.cpp_compile:
        flags += feature_configuration.cxx_flags
    for flag, values in [
        ("-D", variables.preprocessor_defines),
        ("-iquote", variables.quote_include_directories),
        ("-I", variables.include_directories),
        ("-isystem", variables.system_include_directories),
    ]:
        flags += [flag + each for each in values.to_list()]
    return flags + variables.user_compile_flags

cc_common = struct(
    configure_features = _configure_features,
    create_compilation_context = _compilation_context,
    create_compile_variables = struct,
    create_linking_context = _linking_context,
    get_memory_inefficient_command_line = _command_line,
    merge_cc_infos = _merge_cc_infos,
    merge_compilation_contexts = _merge_compilation_contexts,
)
