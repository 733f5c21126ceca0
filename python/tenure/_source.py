"""The inputs of a compiler, and the marks on their functions."""

import ctypes
import os
from collections.abc import Iterable
from typing import Protocol, TypeAlias, runtime_checkable

from ._library import CMark, CSource, c_string

MANAGED, NATIVE, LEAF = range(3)

# What llvmlite writes for a module that names no target.
NO_TRIPLE = b'target triple = "unknown-unknown-unknown"'


@runtime_checkable
class Named(Protocol):
    """A function of llvmlite's."""

    @property
    def name(self) -> str: ...


@runtime_checkable
class IrModule(Named, Protocol):
    """A module of llvmlite.ir or of llvmlite.binding. Its `str` is LLVM IR."""

    @property
    def triple(self) -> str: ...


Functions: TypeAlias = str | Named | Iterable[str | Named]


class Source:
    """One input: a module of llvmlite's, text, the bytes of a file, or a file's `Path`.

    The extension of `name` gives the language, as it does for the driver. The default is LLVM IR.
    A module of llvmlite's is read each time that the source is used.
    """

    def __init__(
        self, contents: IrModule | str | bytes | os.PathLike[str], name: str | None = None
    ) -> None:
        self._contents: IrModule | str | bytes | None = None
        self._marks: list[tuple[int, bytes | None]] = []
        if isinstance(contents, os.PathLike):
            if name is not None:
                raise TypeError("a file is named by its path; leave out `name`")
            name = os.fspath(contents)
        elif isinstance(contents, str | bytes):
            self._contents = contents
        elif isinstance(contents, IrModule):
            self._contents = contents
            name = (name or contents.name or "module").removesuffix(".ll") + ".ll"
        else:
            raise TypeError(f"a source is a module, a str, bytes or a Path, not {contents!r}")
        self.name: str = name or "module.ll"

    def mark(
        self, *, managed: bool | Functions = False, native: Functions = (), leaf: Functions = ()
    ) -> "Source":
        """Marks functions of LLVM IR, each given as itself or by its name, and returns the source.

        `managed=True` marks every definition that is not native.
        """
        if isinstance(managed, bool):
            self._marks += [(MANAGED, None)] if managed else []
            managed = ()
        for kind, functions in (MANAGED, managed), (NATIVE, native), (LEAF, leaf):
            for each in [functions] if isinstance(functions, str | Named) else functions:
                self._marks.append((kind, c_string(each if isinstance(each, str) else each.name)))
        return self

    def _for_c(self) -> CSource:
        marks = (CMark * len(self._marks))(*(CMark(*each) for each in self._marks))
        contents = self._contents
        if contents is not None and not isinstance(contents, bytes):
            contents = str(contents).encode(errors="surrogateescape")
            if self.name.endswith(".ll"):
                contents = contents.replace(b"\n" + NO_TRIPLE + b"\n", b"\n\n", 1)
        return CSource(c_string(self.name), contents, len(contents or b""), marks, len(marks))


SourceLike: TypeAlias = Source | IrModule | str | bytes | os.PathLike[str]


def for_c(sources: Iterable[SourceLike]) -> "ctypes.Array[CSource]":
    converted = [(each if isinstance(each, Source) else Source(each))._for_c() for each in sources]
    return (CSource * len(converted))(*converted)
