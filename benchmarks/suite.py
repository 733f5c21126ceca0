"""Runs the programs of programs/ on each system, interleaved, and checks that they agree."""

import math
import statistics
import sys
import tempfile
from dataclasses import dataclass, field
from pathlib import Path

from commands import ProgramFailed, Run, run
from systems import NEEDS_COLLECTOR, SYSTEMS, Command, Pauses, live_megabytes

# Each program's argument, and the one for a quick run.
SIZES = {
    "binary_trees": (20, 15),
    "mixed_trees": (20, 16),
    "splay": (120_000, 20_000),
    "string_map": (500_000, 100_000),
    "persistent_map": (150_000, 20_000),
    "closures": (35, 28),
    "sorting": (700_000, 100_000),
    "threads": (200_000, 15_000),
}

# A limit is a multiple of at least this, since a JVM needs some for itself.
LEAST_LIVE_MEGABYTES = 8


@dataclass
class Plan:
    programs: list[str]
    systems: list[str]
    ratios: list[int]
    runs: int
    is_quick: bool


@dataclass
class Result:
    """The runs of one program on one system. There are none if it did not fit its limit."""

    program: str
    system: str
    ratio: int | None  # Of the heap limit to the live data. None: the system's defaults.
    live_megabytes: float
    cpu_seconds: list[float] = field(default_factory=list)
    wall_seconds: list[float] = field(default_factory=list)
    peak_megabytes: list[float] = field(default_factory=list)
    pauses: Pauses | None = None  # From one more run, which logs them.


def new_folder(parent: Path) -> Path:
    return Path(tempfile.mkdtemp(dir=parent))


def start_up_times(system: str, folder: Path) -> tuple[float, float]:
    """CPU and wall time. They are zero unless the system is to have them taken off."""
    build_empty = SYSTEMS[system].start_up
    if not build_empty:
        return 0, 0
    command = build_empty(new_folder(folder))
    runs = [run(*command.words()) for _ in range(5)]
    return (
        statistics.median(each.cpu_seconds for each in runs),
        statistics.median(each.wall_seconds for each in runs),
    )


def prepare(program: str, size: str, plan: Plan, folder: Path) -> list[tuple[Result, Command]]:
    live = live_megabytes(program, size, new_folder(folder))
    cases = []
    for name in plan.systems:
        if name == "mimalloc" and program in NEEDS_COLLECTOR:
            continue
        system = SYSTEMS[name]
        command = system.build(program, new_folder(folder))
        cases.append((Result(program, name, None, live), command))
        for ratio in plan.ratios if system.limit else []:
            assert system.limit
            limit = math.ceil(ratio * max(live, LEAST_LIVE_MEGABYTES))
            cases.append((Result(program, name, ratio, live), system.limit(command, limit, ratio)))
    return cases


def record(result: Result, outcome: Run, start_up: tuple[float, float]) -> None:
    least = 0.001
    result.cpu_seconds.append(max(outcome.cpu_seconds - start_up[0], least))
    result.wall_seconds.append(max(outcome.wall_seconds - start_up[1], least))
    result.peak_megabytes.append(outcome.peak_megabytes)


def require_full_heap(result: Result, failure: ProgramFailed) -> None:
    """Only a limit excuses a failure, and on Tenure only one that says the heap is full."""
    is_full = failure.result.status == 1 and "out of memory" in failure.result.errors
    if not result.ratio or (result.system == "Tenure" and not is_full):
        raise failure


def measure(plan: Plan, folder: Path) -> list[Result]:
    start_ups = {name: start_up_times(name, folder) for name in plan.systems}
    results = []
    for program in plan.programs:
        print(f"running {program}", file=sys.stderr)
        size = str(SIZES[program][plan.is_quick])
        cases = prepare(program, size, plan, folder)
        results += [result for result, _ in cases]
        expected = None
        for _ in range(plan.runs):
            for result, command in list(cases):
                try:
                    outcome = run(*command.words(size), **command.settings)
                except ProgramFailed as failure:
                    require_full_heap(result, failure)
                    cases.remove((result, command))
                    result.cpu_seconds, result.wall_seconds, result.peak_megabytes = [], [], []
                    continue
                expected = expected or outcome.output
                if outcome.output != expected:
                    sys.exit(f"benchmarks: {program} prints another result on {result.system}")
                record(result, outcome, start_ups[result.system])
        for result, command in cases:
            if observe := SYSTEMS[result.system].pauses:
                try:
                    result.pauses = observe(command, size, folder)
                except ProgramFailed as failure:
                    require_full_heap(result, failure)
    return results
