"""gdb commands for Tenure's heap. Load them with `source`.

They only read memory, so they work on a core file, and at any instruction outside a collection.
collector/abi.h has the formats.
"""

from __future__ import annotations

import bisect
import re
import struct
from collections.abc import Callable, Iterator
from dataclasses import dataclass

import gdb

WORD = 8
ADDRESS_BITS = (1 << 48) - 1
FRAMES_SECTION = "tenure_frames_v3"
HAS_TAIL = 1
FIXED = 8
AREA_PINS, AREA_PRIVATE = 1, 8
TRAIT_WORDS = 1
SLOT_KINDS = ["reference", "interior", "ambiguous", "guarded"]
SEARCHED_BYTES = 1 << 20  # Before an interior pointer, for the start of its object.


def read(address: int, size: int) -> bytes:
    return bytes(gdb.selected_inferior().read_memory(address, size)) if size else b""


def words(address: int, count: int) -> tuple[int, ...]:
    return struct.unpack(f"<{count}Q", read(address, count * WORD))


def variable(name: str, count: int) -> tuple[int, ...]:
    """The first words of one of the runtime's variables, or zeros if this collector has none."""
    try:
        return words(int(gdb.parse_and_eval(f"(unsigned long)&'{name}'")), count)
    except gdb.error:
        return (0,) * count


@dataclass
class Object:
    address: int
    name: str
    is_fixed: bool
    count: int | None
    size: int
    slots: dict[int, str]  # Their kinds, by offset. Only the first elements have any.

    @staticmethod
    def at(address: int) -> Object | None:
        """The object that starts there, if the word before looks like a header."""
        try:
            (header,) = words(address - WORD, 1)
            layout = header & ~15
            fields = struct.unpack("<8IQ", read(layout + 2 * WORD, 5 * WORD))
            empty, flags, fixed, element, fixed_runs, tail_runs, alignment, _, name = fields
            header_size = 2 * WORD if flags & HAS_TAIL else WORD
            if alignment < WORD or alignment & (alignment - 1):
                return None
            if not fixed + header_size <= empty < fixed + header_size + 2 * WORD:
                return None
            count = words(address - 2 * WORD, 1)[0] >> 4 if flags & HAS_TAIL else None
            text = gdb.Value(name).cast(gdb.lookup_type("char").pointer()).string(errors="replace")
            runs = list(struct.iter_unpack("<4I", read(layout + 64, 16 * (fixed_runs + tail_runs))))
        except (gdb.error, ValueError):
            return None
        shown = min(count or 0, print_limit())
        parts = [(0, runs[:fixed_runs])]
        parts += [(fixed + index * element, runs[fixed_runs:]) for index in range(shown)]
        slots = {
            start + offset + index * stride: SLOT_KINDS[min(kind, 3)]
            for start, its_runs in parts
            for offset, stride, length, kind in its_runs
            for index in range(min(length, print_limit()))
        }
        size = fixed + (count or 0) * element
        return Object(address, text, bool(header & FIXED), count, size, slots)

    @staticmethod
    def around(address: int) -> Object | None:
        address &= ADDRESS_BITS
        start, size = variable("tenure_heap", 2)
        reach = min(address - start, SEARCHED_BYTES) if 0 <= address - start < size else 1
        for candidate in range(address & -WORD, address - reach, -WORD):
            if found := Object.at(candidate):
                return found if found.encloses(address) else None
        return None

    def encloses(self, address: int) -> bool:
        return self.address <= address & ADDRESS_BITS <= self.address + self.size

    def __str__(self) -> str:
        elements = "" if self.count is None else f" of {self.count} elements"
        return f"{self.name}{elements} at {self.address:#x}"


def print_limit() -> int:
    return int(gdb.parameter("print elements") or 1 << 20)


def describe_slot(value: int) -> str:
    # tenure-checked keeps references in a mirror, which follows its heap.
    start, size = variable("tenure_heap", 2)
    if not any(variable("tenure_young", 2)) and 0 <= (value & ADDRESS_BITS) - start - size < size:
        value -= size
    if value == 0:
        return "null"
    target = Object.around(value)
    if not target:
        return f"{value:#x}" + (f", the immediate {signed(value) >> 1}" if value & 1 else "")
    offset = (value & ADDRESS_BITS) - target.address
    return f"{offset} bytes into {target}" if offset else str(target)


def signed(word: int) -> int:
    return word - (word >> 63 << 64)


class Table:
    """A reader of stack tables."""

    def __init__(self, data: bytes) -> None:
        self.data, self.position = data, 0

    def number(self, is_signed: bool = False) -> int:
        value = bits = 0
        while True:
            byte = self.data[self.position]
            self.position += 1
            value |= (byte & 127) << bits
            bits += 7
            if byte < 128:
                return value - (1 << bits) if is_signed and byte & 64 else value

    def function(self, base: int) -> tuple[int, list[int]]:
        """An address in the next function, and the frame offsets of its pins, in words."""
        address = base + self.position + struct.unpack_from("<i", self.data, self.position)[0]
        self.position += 4
        pins: list[int] = []
        for _ in range(self.number()):
            kind, first, _, count = self.number(), self.number(True), self.number(), self.number()
            if kind & ~AREA_PRIVATE == AREA_PINS:
                pins += range(first, first + count)
        for _ in range(self.number()):
            _, head = self.number(), self.number()
            for _ in range(head & ~1):
                self.number()
            for _ in range(2 * self.number() if head & 1 else 0):
                self.number()
        return address, pins


def functions_with_pins() -> list[tuple[int, list[int]]]:
    functions = []
    pattern = rf"(0x\w+) - (0x\w+) is {FRAMES_SECTION}\b"
    for first, last in set(re.findall(pattern, gdb.execute("info files", to_string=True))):
        start = int(first, 16)
        table = Table(read(start, int(last, 16) - start))
        while table.position < len(table.data):
            functions.append(table.function(start))
    return sorted(each for each in functions if each[1])


def start_of_function(address: int) -> int:
    found = re.search(r" \+ (\d+) in ", gdb.execute(f"info symbol {address}", to_string=True))
    return address - int(found[1]) if found else address


def pinning_frames(held: Object) -> Iterator[str]:
    functions = functions_with_pins()
    selected_thread, selected_frame = gdb.selected_thread(), gdb.selected_frame()
    for thread in gdb.selected_inferior().threads():
        thread.switch()
        frame = gdb.newest_frame()
        while frame and functions:
            start = start_of_function(frame.pc() - (frame.level() != 0))
            address, pins = functions[min(bisect.bisect(functions, (start,)), len(functions) - 1)]
            if frame.type() == gdb.NORMAL_FRAME and start_of_function(address - 1) == start:
                is_arm = frame.architecture().name() == "aarch64"
                base = int(frame.read_register("x29" if is_arm else "rbp"))
                if any(held.encloses(words(base + pin * WORD, 1)[0]) for pin in pins):
                    place = f"frame {frame.level()} of thread {thread.num}"
                    yield f"pinned by {frame.name()}, in {place}"
            frame = frame.older()
    selected_thread.switch()
    selected_frame.select()


def counted_pins(held: Object) -> int:
    young, young_size, _, old, old_size, _ = variable("tenure_pin_counts_", 6)
    entries = [words(at, 2 * size) for at, size in [(young, young_size), (old, old_size)] if size]
    pairs = (pair for each in entries for pair in zip(each[::2], each[1::2], strict=True))
    return sum(count for address, count in pairs if held.encloses(address))


def place_of(found: Object) -> str:
    def is_in(start: int, size: int) -> bool:
        return 0 <= found.address - start < size

    heap, young = variable("tenure_heap", 2), variable("tenure_young", 2)
    if not any(heap):
        return "in a heap that never moves objects, or outside it"
    if not is_in(*heap):
        return "outside the heap, as a static object or a block"
    if not any(young):
        return "in the heap"
    return "in the nursery" if is_in(*young) else "in the old space"


def object_of(expression: str) -> Object:
    if not expression:
        raise gdb.GdbError("give a reference, or an expression that has one as its value")
    value = gdb.parse_and_eval(expression)
    if value.is_optimized_out:
        raise gdb.GdbError(f"{expression} has been optimized out")
    address = int(value) & ADDRESS_BITS
    found = Object.around(address)
    if not found:
        start, size = variable("tenure_heap", 2)
        place = "outside the heap, and " if size and not 0 <= address - start < size else ""
        raise gdb.GdbError(f"{address:#x} is {place}in no object")
    return found


def print_object(expression: str) -> None:
    """Print the object that a reference points into, by its layout: tenure-print REFERENCE"""
    found = object_of(expression)
    print(f"{found}, {found.size} bytes")
    data = read(found.address, min(found.size, print_limit() * WORD))
    for offset in range(0, len(data), WORD):
        piece = data[offset : offset + WORD]
        value = int.from_bytes(piece, "little")
        if offset in found.slots:
            print(f"  +{offset:<5}{found.slots[offset]:10}{describe_slot(value)}")
        else:
            print(f"  +{offset:<5}{'data':10}{signed(value)}  {repr(piece)[1:]}")
    if len(data) < found.size:
        print("  ...")


def locate_object(expression: str) -> None:
    """Say where an object lies, and what keeps it in place: tenure-where REFERENCE"""
    found = object_of(expression)
    print(f"{found} is {place_of(found)}")
    causes = list(pinning_frames(found))
    if count := counted_pins(found):
        causes.append(f"pinned by tenure_pin, with a count of {count}")
    if found.is_fixed:
        causes.append("fixed: it was made so, or its address has left managed code")
    if variable("_ZN6tenure6detail6traitsE", 1)[0] & TRAIT_WORDS:
        causes.append("pinned by any root or ambiguous word, since the program has unions or boxes")
    for cause in causes or ["not pinned"]:
        print(" ", cause)


class Command(gdb.Command):  # type: ignore[misc]
    def __init__(self, name: str, action: Callable[[str], None]) -> None:
        self.action, self.__doc__ = action, action.__doc__
        super().__init__(name, gdb.COMMAND_DATA, gdb.COMPLETE_EXPRESSION)

    def invoke(self, argument: str, _from_terminal: bool) -> None:
        self.action(argument)


Command("tenure-print", print_object)
Command("tenure-where", locate_object)
