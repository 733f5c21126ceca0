"""The stalls that three programs see, each timing its own operations, on every collector."""

import argparse
import math
import re
import sys
from dataclasses import dataclass, field
from pathlib import Path
from statistics import median

import chart
from commands import Run, run
from report import table
from suite import new_folder
from systems import SYSTEMS, Command, build_plain

PROGRAMS = ("sliding_window", "rewiring_cache", "request_loop")
PEERS = ("Boehm", "G1", "ZGC", "Shenandoah", "Go", "OCaml")

# For each percentile, the share of the operations that took longer. Zero is the longest stall.
TAILS = {"p50": 0.5, "p90": 0.1, "p99": 1e-2, "p99.9": 1e-3, "p99.99": 1e-4, "p99.999": 1e-5}
TAILS |= {"max": 0}


def stall(outcome: Run, tail: float) -> float:
    """In milliseconds, from the histogram of programs/c/stalls.h."""
    lines = re.findall(r"^stall (\d+) (\d+)$", outcome.errors, re.MULTILINE)
    buckets = sorted(((int(time), int(count)) for time, count in lines), reverse=True)
    longer = math.floor(tail * sum(count for _, count in buckets))
    for time, count in buckets:
        longer -= count
        if longer < 0:
            return time / 1e6
    sys.exit("benchmarks: a program has printed no stalls")


@dataclass
class Series:
    system: str
    command: Command
    runs: list[Run] = field(default_factory=list)

    def stalls(self) -> list[float]:
        return [median(stall(each, tail) for each in self.runs) for tail in TAILS.values()]

    def row(self) -> list[str]:
        return [
            self.system,
            *(f"{time:.3f}" if time < 1 else f"{time:.1f}" for time in self.stalls()[2:]),
            f"{median(each.cpu_seconds for each in self.runs):.2f}",
            f"{median(each.peak_megabytes for each in self.runs):.0f}",
        ]


def measure(program: str, size: int, peers: list[str], count: int, folder: Path) -> list[Series]:
    """The last is a loop that only reads the clock, for as long as Tenure's run takes."""
    names = ["Tenure", *peers]
    series = [Series(name, SYSTEMS[name].build(program, new_folder(folder))) for name in names]
    idle = Series("An idle loop", build_plain("idle", new_folder(folder)))
    for _ in range(count):
        for each in series:
            each.runs.append(run(*each.command.words(str(size))))
            if each.runs[-1].output != series[0].runs[0].output:
                sys.exit(f"benchmarks: {program} prints another result on {each.system}")
        milliseconds = math.ceil(1000 * series[0].runs[-1].wall_seconds)
        idle.runs.append(run(*idle.command.words(str(milliseconds))))
    return [*series, idle]


def latency(folder: Path, options: argparse.Namespace) -> None:
    first, *others = [4] if options.quick else options.live
    cases = [(program, first) for program in PROGRAMS] + [(PROGRAMS[0], size) for size in others]
    peers = [name for name in PEERS if not options.peer or name in options.peer]
    head = ["System", *(f"{name}, ms" for name in list(TAILS)[2:]), "CPU, s", "Peak, MB"]
    parts, panels = [], {}
    for program, size in cases:
        series = measure(program, size, peers, options.runs, folder)
        title = f"{program}, {size} MB"
        parts += [f"## {title}\n\n{table(head, [each.row() for each in series])}\n"]
        print(parts[-1], flush=True)
        panels[title] = {each.system: each.stalls() for each in series[:-1]}
    if options.output:
        (options.output / "latency.md").write_text("\n".join(parts))
        (options.output / "latency.svg").write_text(chart.draw_latency(panels, list(TAILS)))
