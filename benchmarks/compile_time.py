"""The time to compile: its growth with the size of a function or a type, and beside clang's."""

import argparse
import re
import statistics
from collections.abc import Callable
from pathlib import Path

from commands import DRIVER, llvm_tool, run
from overheads import section_bytes

LIVE_REFERENCES = 20
REFERENCE = "ptr addrspace(1)"


def many_safepoints(safepoints: int) -> str:
    """A function with ten instructions to each safepoint, all its arguments live throughout.

    Of every five safepoints one is an allocation and one a native call, and a branch follows them.
    """
    arguments = ", ".join(f"{REFERENCE} %r{i}" for i in range(LIVE_REFERENCES))
    lines = [
        f'@layout = constant {{ ptr, [0 x [2 x {REFERENCE}]] }} zeroinitializer, section "tenure.layout"',  # noqa: E501
        f"declare {REFERENCE} @tenure.alloc(ptr, i64)",
        f"declare {REFERENCE} @managed({REFERENCE}, i64)",
        "declare void @native(i64)",
        f'define void @large({arguments}) gc "tenure" {{',
    ]
    for n in range(safepoints):
        source, target = f"%r{n % LIVE_REFERENCES}", f"%r{(n * 7 + 3) % LIVE_REFERENCES}"
        lines += [
            f"%at{n} = getelementptr i64, {REFERENCE} {source}, i64 {n % 13 + 2}",
            f"%x{n} = load i64, {REFERENCE} %at{n}",
            f"%y{n} = xor i64 %x{n}, {n}",
            f"%z{n} = mul i64 %y{n}, %x{n}",
            f"store i64 %z{n}, {REFERENCE} %at{n}",
            f"%old{n} = load {REFERENCE}, {REFERENCE} {source}",
        ]
        if n % 5 == 0:
            lines += [
                f"%new{n} = call {REFERENCE} @tenure.alloc(ptr @layout, i64 0)",
                f"store {REFERENCE} %old{n}, {REFERENCE} %new{n}",
            ]
        elif n % 5 == 1:
            lines += [
                f"call void @native(i64 %z{n})",
                f"%new{n} = load {REFERENCE}, {REFERENCE} %old{n}",
            ]
        else:
            lines += [
                f"%w{n} = add i64 %z{n}, 1",
                f"%new{n} = call {REFERENCE} @managed({REFERENCE} %old{n}, i64 %w{n})",
            ]
        lines += [
            f"%slot{n} = getelementptr i64, {REFERENCE} {target}, i64 1",
            f"store {REFERENCE} %new{n}, {REFERENCE} %slot{n}",
        ]
        if n % 5 == 4:
            lines += [f"%c{n} = icmp eq i64 %z{n}, 0", f"br i1 %c{n}, label %end, label %b{n}"]
            lines += [f"b{n}:"]
    lines += [
        f"call {REFERENCE} @managed({REFERENCE} %r{i}, i64 0)" for i in range(LIVE_REFERENCES)
    ]
    return "\n".join([*lines, "ret void", "end:", "ret void", "}", ""])


def many_live(count: int) -> str:
    """A function that makes this many references, and then uses each."""
    lines = [
        f"declare {REFERENCE} @make({REFERENCE})",
        f"declare void @use({REFERENCE})",
        f'define void @large({REFERENCE} %seed) gc "tenure" {{',
        *(f"%r{n} = call {REFERENCE} @make({REFERENCE} %seed)" for n in range(count)),
        *(f"call void @use({REFERENCE} %r{n})" for n in range(count)),
    ]
    return "\n".join([*lines, "ret void", "}", ""])


def nested_types(depth: int) -> str:
    """An allocation of a type with one reference, this deep inside."""
    lines = [
        f"%T0 = type {{ {REFERENCE} }}",
        *(f"%T{n + 1} = type {{ i64, %T{n} }}" for n in range(depth)),
        f'@layout = constant {{ ptr, [0 x %T{depth}] }} zeroinitializer, section "tenure.layout"',
        f"declare {REFERENCE} @tenure.alloc(ptr, i64)",
        f'define {REFERENCE} @new() gc "tenure" {{',
        f"%object = call {REFERENCE} @tenure.alloc(ptr @layout, i64 0)",
    ]
    return "\n".join([*lines, f"ret {REFERENCE} %object", "}", ""])


def compare(source: Path, level: str, folder: Path, runs: int) -> tuple[float, float]:
    """The CPU time of Tenure, and of clang on the same IR with no `gc` names."""
    plain = folder / "plain.ll"
    text = source.read_text().replace(', section "tenure.layout"', "")
    plain.write_text(re.sub(r' gc "tenure[a-z-]*"', "", text))
    clang: list[str | Path] = [
        llvm_tool("clang"),
        "-w",
        "-c",
        "-fPIE",
        "-ffunction-sections",
        "-fdata-sections",
    ]
    commands: list[list[str | Path]] = [
        [DRIVER, "build", "--emit=obj", level, source, "-o", folder / "ours.o"],
        [*clang, level, plain, "-o", folder / "plain.o"],
    ]
    pairs = [[run(*command).cpu_seconds for command in commands] for _ in range(runs)]
    ours, peer = (statistics.median(times) for times in zip(*pairs, strict=True))
    return ours, peer


def compile_growth(folder: Path, options: argparse.Namespace) -> None:
    cases: dict[str, tuple[Callable[[int], str], int]] = {
        "safepoints": (many_safepoints, 500),
        "live references": (many_live, 256),
        "nested types": (nested_types, 600),
    }
    print(f"CPU time to compile at -O2, then at ten times the size: median of {options.runs} runs")
    source = folder / "generated.ll"
    for name, (generate, size) in cases.items():
        times = []
        for each in (size, 10 * size):
            source.write_text(generate(each))
            times.append(compare(source, "-O2", folder, options.runs))
        for who, small, large in zip(("Tenure", "clang"), *times, strict=True):
            figures = f"{small:7.3f} s {large:7.3f} s  ratio {large / small:5.1f}"
            print(f"  {size:4} {name:16}{who:7}{figures}")


def compile_file(folder: Path, options: argparse.Namespace) -> None:
    if not options.ir:
        print("compile-file needs --ir=FILE, and is left out")
        return
    print(f"compiling {options.ir.name}, then in clang: median CPU time of {options.runs} runs")
    for level in ("-O2", "-O0"):
        ours, peer = compare(options.ir, level, folder, options.runs)
        sizes = [section_bytes(folder / name, r"\.text\S*") for name in ("ours.o", "plain.o")]
        print(f"  {level}  {ours:6.2f} s {peer:6.2f} s  ratio {ours / peer:4.2f}", end="")
        print(f"   code {sizes[0]:,} and {sizes[1]:,} bytes, ratio {sizes[0] / sizes[1]:4.2f}")
