"""Finds the sources of a library, and of all that it is made of."""

_SourcesInfo = provider("The C++ files that a target is built from.", fields = ["files"])

_EDGES = ["deps", "implementation_deps", "libraries", "static_library"]

def _gather_impl(_target, ctx):
    parts = []
    for edge in _EDGES:
        value = getattr(ctx.rule.attr, edge, None) or []
        parts += value if type(value) == "list" else [value]
    return [_SourcesInfo(files = depset(
        getattr(ctx.rule.files, "srcs", []) + getattr(ctx.rule.files, "hdrs", []),
        transitive = [part[_SourcesInfo].files for part in parts if _SourcesInfo in part],
    ))]

_gather = aspect(_gather_impl, attr_aspects = _EDGES)

def _sources_impl(ctx):
    return [DefaultInfo(files = ctx.attr.of[_SourcesInfo].files)]

sources = rule(_sources_impl, attrs = {"of": attr.label(aspects = [_gather])})
