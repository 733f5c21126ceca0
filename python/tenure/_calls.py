"""Carries exceptions past native frames, which they cannot unwind."""

import contextlib
import signal
import sys
import threading
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from types import FrameType
from typing import Any


@dataclass
class _Call:
    raised: BaseException | None = None
    in_callback: bool = False


class _Calls(threading.local):
    def __init__(self) -> None:
        self.under_way: list[_Call] = []


_calls = _Calls()


@contextlib.contextmanager
def _keeping_interrupts() -> Iterator[None]:
    """Python may run the handler as it enters a callback, where ctypes would drop the exception."""
    handler = signal.getsignal(signal.SIGINT)
    if not callable(handler) or threading.current_thread() is not threading.main_thread():
        yield
        return

    def interrupt(number: int, frame: FrameType | None) -> None:
        try:
            handler(number, frame)
        except BaseException as exception:
            innermost = _calls.under_way[-1]
            innermost.raised = innermost.raised or exception
            if innermost.in_callback:
                innermost.in_callback = False
                raise

    signal.signal(signal.SIGINT, interrupt)
    try:
        yield
    finally:
        if signal.getsignal(signal.SIGINT) is interrupt:
            signal.signal(signal.SIGINT, handler)


@contextlib.contextmanager
def native(calls_back: bool = True) -> Iterator[None]:
    """Around a call of native code. It raises the first exception of that code's callbacks."""
    call = _Call()
    is_outermost = not _calls.under_way
    _calls.under_way.append(call)
    try:
        with _keeping_interrupts() if calls_back and is_outermost else contextlib.nullcontext():
            yield
    finally:
        _calls.under_way.pop()
        if call.raised:
            raise call.raised


def callback(function: Callable[..., Any]) -> Callable[..., Any]:
    """For native code to call. It gives zero if it raises, or if an earlier callback has."""

    def guarded(*arguments: Any) -> Any:
        # A thread that native code has started has no call to raise it from.
        call = _calls.under_way[-1] if _calls.under_way else _Call()
        if call.raised:
            return 0
        try:
            call.in_callback = True
            result = function(*arguments)
            call.in_callback = False
            return result
        except BaseException as exception:
            call.in_callback, call.raised = False, exception
            if not _calls.under_way:
                sys.excepthook(type(exception), exception, exception.__traceback__)
            return 0

    return guarded
