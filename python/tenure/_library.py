"""Finds libtenure-c.so, and declares the part of the C API that the package uses."""

import ctypes
import functools
import os
import shutil
import weakref
from collections.abc import Callable
from ctypes import POINTER, byref, c_char_p, c_int, c_size_t, c_uint, c_void_p
from pathlib import Path
from typing import Any, cast, get_args

from ._errors import Diagnostic, Severity, TenureError, refusal

LIBRARY = "lib/libtenure-c.so"


class CDiagnostic(ctypes.Structure):
    _fields_ = (
        ("severity", c_int),
        ("file", c_char_p),
        ("line", c_uint),
        ("column", c_uint),
        ("function", c_char_p),
        ("message", c_char_p),
        ("text", c_char_p),
    )

    def copy(self) -> Diagnostic:
        return Diagnostic(
            get_args(Severity)[self.severity],
            self.message.decode(errors="replace"),
            self.text.decode(errors="replace"),
            os.fsdecode(self.file) or None,
            self.line or None,
            self.column or None,
            self.function.decode(errors="replace") or None,
        )


class CMark(ctypes.Structure):
    _fields_ = (("kind", c_int), ("function", c_char_p))


class CSource(ctypes.Structure):
    _fields_ = (
        ("name", c_char_p),
        ("contents", c_char_p),
        ("size", c_size_t),
        ("marks", POINTER(CMark)),
        ("mark_count", c_size_t),
    )


class CSymbol(ctypes.Structure):
    _fields_ = (("address", c_void_p), ("module", c_size_t), ("type", c_char_p))


CHandler = ctypes.CFUNCTYPE(None, POINTER(CDiagnostic), c_void_p)

# The parameters of the functions that return a TenureError, which is raised.
FALLIBLE: dict[str, list[Any]] = {
    "add_flag": [c_void_p, c_char_p],
    "choose_collector": [c_void_p, c_char_p],
    "describe_collector": [c_void_p, c_char_p],
    "check": [c_void_p, POINTER(CSource), c_size_t],
    "build": [c_void_p, POINTER(CSource), c_size_t, c_int, c_char_p],
    "create_jit": [c_void_p, POINTER(c_void_p)],
    "jit_add": [c_void_p, POINTER(CSource), POINTER(c_size_t)],
    "jit_remove": [c_void_p, POINTER(c_size_t), c_size_t],
    "jit_define": [c_void_p, c_char_p, c_void_p, c_char_p],
    "jit_load_library": [c_void_p, c_char_p],
    "jit_lookup": [c_void_p, c_char_p, POINTER(CSymbol)],
}

# The result, and then the parameters.
OTHERS: dict[str, list[Any]] = {
    "release": [c_char_p],
    "create_compiler": [c_void_p, c_char_p],
    "destroy_compiler": [None, c_void_p],
    "set_diagnostic_handler": [None, c_void_p, CHandler, c_void_p],
    "destroy_jit": [None, c_void_p],
    "error_diagnostics": [POINTER(CDiagnostic), c_void_p, POINTER(c_size_t)],
    "destroy_error": [None, c_void_p],
}


@functools.cache
def installation() -> Path:
    """The folder of the Tenure in use: TENURE_HOME, the wheel's, or that of `tenure` on PATH."""
    if home := os.environ.get("TENURE_HOME"):
        if not Path(home, LIBRARY).exists():
            raise refusal(
                f"TENURE_HOME is {home}, which has no {LIBRARY}; name an unpacked archive"
            )
        return Path(home).resolve()
    folders = [Path(__file__).with_name("_installation")]
    if driver := shutil.which("tenure"):
        folders.append(Path(driver).resolve().parents[1])
    for folder in folders:
        if (folder / LIBRARY).exists():
            return folder
    raise refusal(
        "this package was installed without Tenure itself; unpack the release archive, and put its "
        "bin folder on PATH or set TENURE_HOME to it"
    )


def raise_if_error(error: int | None, *_: object) -> None:
    if not error:
        return
    count = c_size_t()
    found = library().tenure_error_diagnostics(error, byref(count))
    diagnostics = [each.copy() for each in found[: count.value]]
    library().tenure_destroy_error(error)
    raise TenureError(diagnostics)


@functools.cache
def library() -> ctypes.CDLL:
    # Its symbols stay local, so its LLVM never meets llvmlite's.
    try:
        loaded = ctypes.CDLL(str(installation() / LIBRARY))
        for name, parameters in FALLIBLE.items():
            function = getattr(loaded, "tenure_" + name)
            function.restype, function.argtypes = c_void_p, parameters
            function.errcheck = raise_if_error
        for name, (result, *parameters) in OTHERS.items():
            function = getattr(loaded, "tenure_" + name)
            function.restype, function.argtypes = result, parameters
    except OSError as error:
        raise refusal(f"cannot load Tenure's library: {error}") from None
    except AttributeError as error:
        raise refusal(f"{error}; use the archive of this package's release") from None
    return loaded


def release() -> str:
    """The release of the Tenure in use, as in "0.1.0"."""
    return os.fsdecode(library().tenure_release())


def c_string(text: str | os.PathLike[str]) -> bytes:
    encoded = os.fsencode(text)
    if b"\0" in encoded:
        raise ValueError(f"embedded null character in {text!r}")
    return encoded


def destroy_with(owner: object, destroy: Any, handle: object) -> Callable[[], None]:
    """Destroys the handle once: when its owner dies, or when the result is called."""
    finalizer: Any = weakref.finalize(owner, destroy, handle)
    # At exit, a daemon thread may still be using it.
    finalizer.atexit = False
    return cast(Callable[[], None], finalizer)
