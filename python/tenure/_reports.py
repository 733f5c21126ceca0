"""Passes diagnostics from the C API's callback to Python code, which may raise."""

import contextlib
import threading
import warnings
from collections.abc import Callable, Iterator
from typing import Any

from ._calls import native
from ._errors import Diagnostic, TenureWarning
from ._library import CHandler

OnDiagnostic = Callable[[Diagnostic], object]

_calls = threading.local()


def _receive(diagnostic: Any, _context: object) -> None:
    _calls.received.append(diagnostic.contents.copy())


HANDLER = CHandler(_receive)


@contextlib.contextmanager
def reporting(on_diagnostic: OnDiagnostic | None) -> Iterator[None]:
    """Around a call of the C API. If that fails, its exception has the warnings too."""
    outer = getattr(_calls, "received", None)
    received: list[Diagnostic] = []
    _calls.received = received
    try:
        with native():
            yield
    finally:
        _calls.received = outer
        if on_diagnostic:
            for each in received:
                on_diagnostic(each)
    texts: list[str] = []
    for each in () if on_diagnostic else received:
        texts.append(f"{texts.pop()}\n{each}" if each.severity == "note" and texts else each.text)
    for text in texts:
        # Above this frame are contextlib's and the method's.
        warnings.warn(text, TenureWarning, stacklevel=4)
