"""Managed code in this process."""

import contextlib
import ctypes
import os
import sys
import threading
from collections.abc import Callable, Iterator
from ctypes import byref, c_char_p, c_size_t, c_void_p
from typing import Any, NoReturn

from ._calls import callback, native
from ._errors import TenureError, refusal
from ._library import CSymbol, c_string, destroy_with, library
from ._reports import OnDiagnostic, reporting
from ._signatures import Signature, from_native, to_argument, to_native
from ._source import SourceLike, for_c


class Module:
    """What `Jit.add` made of a source."""

    def __init__(self, jit: "Jit", number: int) -> None:
        self._jit = jit
        self._number = number

    def remove(self) -> None:
        """As `Jit.remove`."""
        self._jit.remove(self)


class Function:
    """A function of a JIT. An i1 is a bool, and a ptr is an int or None."""

    def __init__(self, jit: "Jit", name: str, symbol: CSymbol) -> None:
        self.name = name
        self.type: str = symbol.type.decode(errors="replace")
        self._jit = jit
        self._module: int = symbol.module
        self._signature = Signature.parse(self.type, name)
        self._call = self._signature.prototype()(symbol.address)

    def __call__(self, *arguments: Any) -> Any:
        kinds = self._signature.parameters
        if len(arguments) != len(kinds):
            raise TypeError(f"'{self.name}' is {self.type}, and got {len(arguments)} arguments")
        converted = list(map(to_argument, kinds, arguments))
        with self._jit._in_use(self._module), native(bool(self._jit._callbacks)):
            return from_native(self._signature.result, self._call(*converted))


class Jit:
    """Modules that can be added, run and removed. `Compiler.jit` makes one.

    It lasts until it is closed, by `close` or a `with`, or until nothing refers to it or to its
    modules and functions.
    """

    def __init__(self, compiler: int, on_diagnostic: OnDiagnostic | None) -> None:
        self._handle = c_void_p()
        library().tenure_create_jit(compiler, byref(self._handle))
        self._destroy = destroy_with(self, library().tenure_destroy_jit, self._handle)
        self._on_diagnostic = on_diagnostic
        self._lock = threading.RLock()
        # The uses under way of each module. Number 0 stands for the JIT itself.
        self._uses = {0: 0}
        self._callbacks: list[object] = []

    def add(self, source: SourceLike) -> Module:
        """Checks the source and adds it. It may use the symbols of modules that come later."""
        number = c_size_t()
        with self._in_use():
            try:
                with reporting(self._on_diagnostic):
                    library().tenure_jit_add(self._handle, for_c([source]), byref(number))
            except BaseException:
                # A warning may be raised as an exception.
                if number:
                    library().tenure_jit_remove(self._handle, byref(number), 1)
                raise
            with self._lock:
                self._uses[number.value] = 0
        return Module(self, number.value)

    def remove(self, *modules: Module) -> None:
        """Frees their code and globals. It is an error if one runs, or another uses it."""
        numbers = {each._number for each in modules}
        if any(each._jit is not self for each in modules):
            raise refusal("this module is of another JIT")
        with self._in_use():
            with self._lock:
                for number in numbers:
                    self._require(number)
                    if self._uses[number]:
                        raise refusal("this module cannot be removed while its code is running")
                for number in numbers:
                    del self._uses[number]
            try:
                given = (c_size_t * len(numbers))(*numbers)
                library().tenure_jit_remove(self._handle, given, len(given))
            except TenureError:
                with self._lock:
                    self._uses.update(dict.fromkeys(numbers, 0))
                raise

    def define(self, name: str, value: Callable[..., Any] | int, type: str | None = None) -> None:
        """Gives modules a symbol: an address, or a Python function of a type like "i64 (ptr)".

        If the function raises, it returns zero, and so do those that the same call reaches later.
        The exception is raised when the JIT's code has returned to Python.
        """
        signature = None if type is None else Signature.parse(type, name)
        if isinstance(value, int):
            address = to_native("ptr", value)
        elif signature is None:
            raise TypeError(f"give the type of '{name}', as in \"void (i64)\"")
        else:

            def converting(*arguments: Any) -> Any:
                result = value(*map(from_native, signature.parameters, arguments))
                return to_native(signature.result, result)

            address = signature.prototype()(callback(converting))
        with self._in_use():
            spelt = signature and c_string(str(signature))
            library().tenure_jit_define(self._handle, c_string(name), address, spelt)
        self._callbacks.append(address)

    def load_library(self, path: str | os.PathLike[str]) -> None:
        """Gives modules the symbols of a shared library. A `str` with no slash is searched for."""
        found = path if isinstance(path, str) else os.path.abspath(path)
        with self._in_use():
            library().tenure_jit_load_library(self._handle, c_string(found))

    def address(self, name: str) -> int:
        """Links what the symbol needs, and gives its address."""
        return int(self._look_up(name).address)

    def __getitem__(self, name: str) -> Function:
        """Links what the function needs, and gives it as a Python callable."""
        symbol = self._look_up(name)
        if not symbol.type:
            raise refusal(f"'{name}' is a variable; use `address`")
        return Function(self, name, symbol)

    def run(self, *arguments: str) -> int:
        """Calls `main`, and returns its result. Its output stays in order with Python's."""
        main = self["main"]
        words = [b"main", *map(c_string, arguments)]
        environment = c_void_p.in_dll(ctypes.CDLL(None), "environ")
        given = len(words), (c_char_p * (len(words) + 1))(*words), environment
        sys.stdout.flush()
        try:
            return int(main(*given[: len(main._signature.parameters)]))
        finally:
            ctypes.CDLL(None).fflush(None)

    def close(self) -> None:
        """Removes every module. It is an error while one of them runs."""
        with self._lock:
            if any(self._uses.values()):
                raise refusal("the JIT cannot be closed while it is in use")
            self._uses.clear()
        self._destroy()

    def __reduce__(self) -> NoReturn:
        raise TypeError("a JIT cannot be copied; make another with Compiler.jit")

    # Python would otherwise iterate through __getitem__, with numbers.
    __iter__ = None

    def __enter__(self) -> "Jit":
        return self

    def __exit__(self, *_: object) -> None:
        self.close()

    def _look_up(self, name: str) -> CSymbol:
        symbol = CSymbol()
        # Constructors may run.
        with self._in_use(), reporting(self._on_diagnostic):
            library().tenure_jit_lookup(self._handle, c_string(name), byref(symbol))
        return symbol

    def _require(self, module: int) -> None:
        if module not in self._uses:
            raise refusal("this module has been removed" if self._uses else "this JIT is closed")

    @contextlib.contextmanager
    def _in_use(self, module: int = 0) -> Iterator[None]:
        with self._lock:
            self._require(module)
            self._uses[module] += 1
        try:
            yield
        finally:
            with self._lock:
                self._uses[module] -= 1
