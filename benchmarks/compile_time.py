"""How the time of Tenure's passes grows with the size of one function."""

import re
import statistics
import subprocess
from pathlib import Path

LIVE_REFERENCES = 20
REFERENCE = "ptr addrspace(1)"
STOCK_REWRITING = "RewriteStatepointsForGC"


def generate(safepoints: int) -> str:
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


def time_passes(opt: Path, plugin: Path, source: Path) -> tuple[float, float]:
    """The seconds in Tenure's own passes, and in LLVM's statepoint rewriting."""
    command: list[str | Path] = [opt, f"-load-pass-plugin={plugin}", "-passes=tenure<O2>", source]
    command += ["-mtriple=x86_64-linux-gnu", "-time-passes", "-disable-output"]
    report = subprocess.run(command, check=True, capture_output=True, text=True).stderr
    own = stock = 0.0
    # The last column of figures is the wall time. One of our passes runs LLVM's.
    for seconds, name in re.findall(
        r"([\d.]+) \( *[\d.]+%\) +(?:\d+ +)?([A-Za-z].*)$", report, re.M
    ):
        if name.startswith("tenure::"):
            own += float(seconds)
        elif STOCK_REWRITING in name:
            stock += float(seconds)
    return own - stock, stock


def measure(
    opt: Path, plugin: Path, folder: Path, sizes: list[int], runs: int
) -> list[list[float]]:
    """For each count of safepoints, the medians of what time_passes gives in interleaved runs."""
    samples: dict[Path, list[tuple[float, float]]] = {}
    for size in sizes:
        source = folder / f"large_{size}.ll"
        source.write_text(generate(size))
        samples[source] = []
    for _ in range(runs):
        for source, times in samples.items():
            times.append(time_passes(opt, plugin, source))
    return [
        [statistics.median(column) for column in zip(*times, strict=True)]
        for times in samples.values()
    ]
