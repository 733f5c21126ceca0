"""The kinds of command that a toolchain has flags for."""

ACTION_NAMES = struct(c_compile = "c-compile", cpp_compile = "c++-compile")
