"""Checking, compiling and linking."""

import copy
import functools
import json
import os
from collections.abc import Iterable, Mapping
from pathlib import Path
from typing import Any, Literal, get_args

from ._jit import Jit
from ._library import c_string, destroy_with, library
from ._reports import HANDLER, OnDiagnostic, reporting
from ._source import SourceLike, for_c

# In the order of TenureEmit.
Emit = Literal["exe", "shared", "obj", "asm", "llvm", "bc"]


class Compiler:
    """Settings for any number of builds and JITs. Several threads may use it at once.

    Args:
      collector: The name of one that is built in, or a collector description.
      optimize: The level, from 0 to 3.
      flags: More flags of the driver, each one word, such as "-g" or "-lm".
      on_diagnostic: Gets each diagnostic. Without it, warnings go to Python's `warnings`.
    """

    def __init__(
        self,
        *,
        collector: str | Mapping[str, object] | None = None,
        optimize: int = 2,
        flags: Iterable[str] = (),
        on_diagnostic: OnDiagnostic | None = None,
    ) -> None:
        if optimize not in range(4):
            raise ValueError(f"optimize is from 0 to 3, not {optimize!r}")
        if isinstance(flags, str):
            raise TypeError(f"flags is a list of words, as in {flags.split()!r}")
        flags = tuple(flags)
        self._settings: dict[str, Any] = {
            "collector": copy.deepcopy(collector),
            "optimize": optimize,
            "flags": flags,
        }
        self._on_diagnostic = on_diagnostic
        self._handle = library().tenure_create_compiler(None)
        destroy_with(self, library().tenure_destroy_compiler, self._handle)
        library().tenure_set_diagnostic_handler(self._handle, HANDLER, None)
        for flag in f"-O{optimize:d}", *flags:
            library().tenure_add_flag(self._handle, c_string(flag))
        if isinstance(collector, str):
            library().tenure_choose_collector(self._handle, c_string(collector))
        elif collector is not None:
            description = json.dumps({"version": 1, **collector})
            library().tenure_describe_collector(self._handle, c_string(description))

    def __reduce__(self) -> tuple[object, tuple[()]]:
        return functools.partial(
            type(self), on_diagnostic=self._on_diagnostic, **self._settings
        ), ()

    def check(self, *sources: SourceLike) -> None:
        """Raises a TenureError if the sources have a fault or disagree. It makes no code."""
        given = for_c(sources)
        with reporting(self._on_diagnostic):
            library().tenure_check(self._handle, given, len(given))

    def build(
        self, *sources: SourceLike, output: str | os.PathLike[str], emit: Emit = "exe"
    ) -> Path:
        """Writes `output`, and returns its full path. After an error, the file is as it was."""
        if emit not in get_args(Emit):
            raise ValueError(f"emit is one of {', '.join(get_args(Emit))}, not {emit!r}")
        given, kind = for_c(sources), get_args(Emit).index(emit)
        with reporting(self._on_diagnostic):
            library().tenure_build(self._handle, given, len(given), kind, c_string(output))
        return Path(output).absolute()

    def jit(self) -> Jit:
        """A new JIT in this process. All the JITs of a process must have one collector."""
        return Jit(self._handle, self._on_diagnostic)
