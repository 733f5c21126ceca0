"""Converts values between Python and the function types of LLVM."""

import ctypes
import operator
import re
from dataclasses import dataclass
from typing import Any

from ._errors import refusal

KIND = re.compile(r"i(1|8|16|32|64)( signext| zeroext)?|float|double|ptr")
OTHERS: dict[str, Any] = {
    "float": ctypes.c_float,
    "double": ctypes.c_double,
    "ptr": ctypes.c_void_p,
    "void": None,
}


def bits_of(kind: str) -> int:
    return int(kind.split()[0][1:])


def extend(kind: str, number: int) -> int:
    """The value of the low bits: signed, unless the type says zeroext."""
    bits = bits_of(kind)
    is_signed = kind != "i1" and not kind.endswith("zeroext")
    number &= (1 << bits) - 1
    return number - (1 << bits) if is_signed and number >> (bits - 1) else number


def to_native(kind: str, value: Any) -> Any:
    """ctypes would drop the high bits of an integer, and say nothing."""
    if kind == "void":
        return None
    if kind in ("float", "double"):
        if not hasattr(value, "__float__"):
            raise TypeError(f"{value!r} is not a number")
        return float(value)
    if kind == "ptr":
        value = value.value if isinstance(value, ctypes.c_void_p) else value
        return None if value is None else to_native("i64 zeroext", value)
    number = operator.index(value)
    if not -(1 << (bits_of(kind) - 1)) <= number < 1 << bits_of(kind):
        raise OverflowError(f"{number} does not fit in {bits_of(kind)} bits")
    return extend(kind, number)


def to_argument(kind: str, value: Any) -> Any:
    """Unlike a result, an argument can be memory of Python's: that lasts for the call."""
    is_memory = kind == "ptr" and not isinstance(value, int | str)
    return value if is_memory else to_native(kind, value)


def from_native(kind: str, value: Any) -> Any:
    if kind in OTHERS:
        return value
    return bool(value & 1) if bits_of(kind) == 1 else extend(kind, value)


@dataclass(frozen=True)
class Signature:
    result: str
    parameters: tuple[str, ...]

    @staticmethod
    def parse(text: str, name: str) -> "Signature":
        """From a type such as "i64 (ptr, i8 zeroext)"."""
        match = re.fullmatch(r"(.*?) ?\( ?(.*?) ?\)", " ".join(text.split()))
        parameters = tuple(re.split(" ?, ?", match[2]) if match and match[2] else [])
        results = [match[1]] if match and match[1] != "void" else []
        if not match or not all(map(KIND.fullmatch, [*results, *parameters])):
            raise refusal(
                f"'{name}' has the type {text}, and Python passes only i1, i8, i16, i32, i64, "
                "float, double and ptr; use those, or ctypes and the function's address"
            )
        return Signature(match[1], parameters)

    def __str__(self) -> str:
        return f"{self.result} ({', '.join(self.parameters)})"

    def prototype(self) -> Any:
        # Each integer takes a whole register, or a whole word of the stack.
        kinds = self.result, *self.parameters
        return ctypes.CFUNCTYPE(*(OTHERS.get(each, ctypes.c_int64) for each in kinds))
