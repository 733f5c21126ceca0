"""Precise, moving garbage collection for compilers written in Python.

A `Compiler` checks, compiles and links sources, or makes a `Jit` that runs them in this process.
Tenure's docs/python.md is the guide.
"""

from ._compiler import Compiler
from ._errors import Diagnostic, TenureError, TenureWarning
from ._jit import Function, Jit, Module
from ._library import installation, release
from ._source import Source

__all__ = [
    "Compiler",
    "Diagnostic",
    "Function",
    "Jit",
    "Module",
    "Source",
    "TenureError",
    "TenureWarning",
    "installation",
    "release",
]
