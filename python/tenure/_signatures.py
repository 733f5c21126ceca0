"""Converts values between Python and the function types of LLVM."""

import ctypes
import operator
import re
from dataclasses import dataclass
from typing import Any

from ._errors import refusal

TYPES: dict[str, Any] = {
    "i1": ctypes.c_uint8,
    "i8": ctypes.c_int8,
    "i16": ctypes.c_int16,
    "i32": ctypes.c_int32,
    "i64": ctypes.c_int64,
    "float": ctypes.c_float,
    "double": ctypes.c_double,
    "ptr": ctypes.c_void_p,
    "void": None,
}


def to_native(kind: str, value: Any) -> Any:
    """ctypes would drop the high bits of an integer, and say nothing."""
    if kind in ("float", "double") and not hasattr(value, "__float__"):
        raise TypeError(f"{value!r} is not a number")
    if not kind.startswith("i"):
        return value
    bits, number = int(kind[1:]), operator.index(value)
    if not -(2 ** (bits - 1)) <= number < 2**bits:
        raise OverflowError(f"{number} does not fit in an {kind}")
    return number & 1 if bits == 1 else number


def from_native(kind: str, value: Any) -> Any:
    # Only the low bit of an i1 is defined.
    return bool(value & 1) if kind == "i1" else value


@dataclass(frozen=True)
class Signature:
    result: str
    parameters: tuple[str, ...]

    @staticmethod
    def parse(text: str, name: str) -> "Signature":
        """From a type such as "i64 (ptr, double)"."""
        match = re.fullmatch(r"\s*(\w+)\s*\((.*)\)\s*", text)
        listed = match[2].split(",") if match and match[2].strip() else []
        parameters = tuple(each.strip() for each in listed)
        if not match or "void" in parameters or not {match[1], *parameters} <= TYPES.keys():
            raise refusal(
                f"'{name}' has the type {text}, and Python passes only {', '.join(TYPES)}; use "
                "those, or ctypes and the function's address"
            )
        return Signature(match[1], parameters)

    def prototype(self) -> Any:
        return ctypes.CFUNCTYPE(TYPES[self.result], *(TYPES[each] for each in self.parameters))
