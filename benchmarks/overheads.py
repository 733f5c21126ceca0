"""What Tenure costs beside the time to run: starting, compiling, stack tables, a second thread."""

import argparse
import re
import shlex
import sys
from pathlib import Path
from statistics import geometric_mean, median

from commands import DRIVER, SDK, build, llvm_tool, run
from suite import SIZES
from systems import SOURCES

# It reads its own peak: what wait4 gives includes that of the process which started it.
EMPTY_PROGRAM = """#include <stdio.h>
#ifndef PLAIN
#include <tenure.h>
TENURE_GC
#endif
int main(int argc, char **argv) {
  FILE *status = argc > 1 ? fopen("/proc/self/status", "r") : 0;
  for (int next; status && (next = getc(status)) != EOF;) putchar(next);
}
"""


def two_threads(folder: Path, options: argparse.Namespace) -> None:
    program, size = build(SOURCES / "c/threads.c", folder), str(SIZES["threads"][0])
    pairs = [[run(program, size, count) for count in ("1", "2")] for _ in range(options.runs)]
    if len({each.output for pair in pairs for each in pair}) != 1:
        sys.exit("benchmarks: the threads print different results")
    one, two = (median(pair[index].wall_seconds for pair in pairs) for index in (0, 1))
    print(f"two shares of allocation: median wall time of {options.runs} runs")
    print(f"  one thread {one:.2f} s  two threads {two:.2f} s  ratio {two / one:.2f}")


def start_up(folder: Path, options: argparse.Namespace) -> None:
    for name in ("plain", "managed"):
        (folder / f"{name}.c").write_text(EMPTY_PROGRAM)
    programs = build(folder / "plain.c", folder, "-DPLAIN"), build(folder / "managed.c", folder)
    pairs = [[run(each).wall_seconds for each in programs] for _ in range(100 * options.runs)]
    print(f"an empty program: median wall time of {len(pairs)} runs")
    for program, times in zip(programs, zip(*pairs, strict=True), strict=True):
        peak = int(re.findall(rb"VmHWM:\s*(\d+)", run(program, "status").output)[0])
        print(f"  {program.name:8}{median(times) * 1000:6.2f} ms, peak {peak / 1024:.1f} MB")


def compilation(folder: Path, options: argparse.Namespace) -> None:
    managed = shlex.split(run(DRIVER, "config", "--cflags").output.decode())
    print(f"clang -O2 -c on calloc, then with Tenure: median CPU time of {options.runs} runs")
    ratios = []
    for name in SIZES:
        command = llvm_tool("clang"), "-O2", "-c", SOURCES / f"c/{name}.c", "-o", folder / "out.o"
        pairs = [
            [run(*command, *flags).cpu_seconds for flags in (["-DON_CALLOC"], managed)]
            for _ in range(options.runs)
        ]
        plain, ours = (median(times) for times in zip(*pairs, strict=True))
        ratios.append(ours / plain)
        print(f"  {name:15}{plain:6.3f} s {ours:6.3f} s  ratio {ratios[-1]:.2f}")
    print(f"  geometric mean {geometric_mean(ratios):.2f}")


def section_bytes(file: Path, name: str) -> int:
    """`name` is a regular expression."""
    listing = run(SDK / "bin/llvm-readelf", "--sections", "--wide", file).output
    pattern = rf" {name}\s+\S+\s+\w+\s+\w+\s+(\w+)"
    return sum(int(size, 16) for size in re.findall(pattern, listing.decode()))


def stack_tables(folder: Path, _options: argparse.Namespace) -> None:
    """LLVM's own format, for the same statepoints."""
    ours = stock = 0
    for name in SIZES:
        source, out = SOURCES / f"c/{name}.c", folder / "out.o"
        run(DRIVER, "build", "--emit=obj", source, "-o", out)
        ours += section_bytes(out, "tenure_frames_v3")
        lowered = run(DRIVER, "build", "--emit=llvm", source).output
        (folder / "stock.ll").write_bytes(
            lowered.replace(b'gc "tenure"', b'gc "statepoint-example"')
        )
        run(
            llvm_tool("llc"),
            "-relocation-model=pic",
            "-filetype=obj",
            folder / "stock.ll",
            "-o",
            out,
        )
        stock += section_bytes(out, ".llvm_stackmaps")
    if not ours or not stock:
        sys.exit("benchmarks: an object has no stack table")
    print("the stack tables of all the programs")
    print(f"  .llvm_stackmaps {stock} bytes  Tenure {ours} bytes  ratio {ours / stock:.3f}")
