"""The folder of some pinned packages, as a target. They are installed only if a build needs it."""

PrefixInfo = provider("A folder outside the build.", fields = ["path"])

def _prefix_impl(ctx):
    return [PrefixInfo(path = ctx.attr.path)]

prefix = rule(_prefix_impl, attrs = {"path": attr.string()})
