"""Coroutines and managed buffers, beside the same programs with no collector."""

import argparse
import statistics
import sys
from pathlib import Path

import suite
from commands import DRIVER, Run, build, run


def interleave(title: str, commands: dict[str, list[str | Path]], count: int) -> None:
    """Prints each command's CPU time and peak memory, and its time's ratio to the first's."""
    runs: dict[str, list[Run]] = {name: [] for name in commands}
    for _ in range(count):
        for name, command in commands.items():
            runs[name].append(run(*command))
    if len({each.output for results in runs.values() for each in results}) != 1:
        sys.exit(f"benchmarks: the runs of {title} print different results")
    print(f"{title}: median CPU time of {count} interleaved runs")
    times = {n: statistics.median(r.cpu_seconds for r in each) for n, each in runs.items()}
    for name, time in times.items():
        peak = statistics.median(each.peak_megabytes for each in runs[name])
        ratio = time / next(iter(times.values()))
        print(f"  {name:15}{time:6.3f} s  {peak:5.0f} MB  ratio {ratio:5.2f}")


def coroutines(folder: Path, options: argparse.Namespace) -> None:
    source, count = "benchmarks/resumptions.cc", str(30 * options.size)
    plain = build(source, suite.new_folder(folder), "-DPLAIN")
    managed = build(source, suite.new_folder(folder))
    interleave(
        "resumptions", {"no collector": [plain, count], "Tenure": [managed, count]}, options.runs
    )
    program = build("benchmarks/generators.mlir", folder)
    sizes = (str(options.size // 100), str(options.size // 10))
    interleave("suspended generators", {size: [program, size] for size in sizes}, options.runs)


def matrix_product(folder: Path, options: argparse.Namespace) -> None:
    source, managed = "benchmarks/matrix_product.mlir", folder / "managed.mlir"
    run(DRIVER.resolve().with_name("tenure-opt"), "--gc-manage-buffers", source, "-o", managed)
    commands: dict[str, list[str | Path]] = {
        "malloc": [build(source, suite.new_folder(folder))],
        "managed": [build(managed, suite.new_folder(folder))],
    }
    interleave("a matrix product", commands, options.runs)
