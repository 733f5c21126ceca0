"""The suite's results as Markdown tables and as JSON."""

import dataclasses
import json
import math
from collections.abc import Callable
from pathlib import Path
from statistics import geometric_mean, median

import chart
from suite import Result
from systems import HOTSPOT


def table(head: list[str], rows: list[list[str]]) -> str:
    return "\n".join(f"| {' | '.join(row)} |" for row in [head, ["---"] * len(head), *rows])


def spread(values: list[float], digits: int) -> str:
    if not values:
        return "does not fit"
    middle, low, high = (f"{x:.{digits}f}" for x in (median(values), min(values), max(values)))
    return middle if low == high else f"{middle} ({low} to {high})"


def percentile(values: list[float], share: float) -> float:
    return sorted(values)[math.ceil(share * len(values)) - 1]


def pauses(result: Result) -> str:
    if not result.pauses or not result.pauses.every:
        return "none"
    return " / ".join(f"{percentile(result.pauses.every, x):.2f}" for x in (0.5, 0.99, 1))


def details(results: list[Result]) -> str:
    head = ["Program", "System", "CPU, s", "Wall, s", "Peak, MB"]
    head += ["All pauses, ms: median / p99 / max", "Minor pauses, ms: p99"]
    rows = [
        [
            each.program,
            each.system,
            spread(each.cpu_seconds, 2),
            spread(each.wall_seconds, 2),
            spread(each.peak_megabytes, 0),
            pauses(each),
            f"{minor:.2f}" if (minor := minor_pause(each)) else "",
        ]
        for each in results
    ]
    return table(head, rows)


def cpu_time(result: Result) -> float | None:
    return median(result.cpu_seconds) if result.cpu_seconds else None


def large_peak(result: Result) -> float | None:
    is_large = result.peak_megabytes and result.live_megabytes > 50
    return median(result.peak_megabytes) if is_large else None


def minor_pause(result: Result) -> float | None:
    return percentile(result.pauses.minor, 0.99) if result.pauses and result.pauses.minor else None


def mutator_share(result: Result) -> float | None:
    """The wall time outside the collector, as a share of the whole."""
    logged = result.pauses
    return 1 - sum(logged.every) / logged.whole_run if logged and logged.whole_run else None


def mean(column: list[float | None]) -> str:
    known = list(filter(None, column))
    return f"{geometric_mean(known):.2f}" + (f" (of {len(known)})" if None in column else "")


def ratios(results: list[Result]) -> str:
    """Tenure's figure over the best of some peers', for each program."""

    def over(measure: Callable[[Result], float | None], *peers: str) -> list[float | None]:
        column: list[float | None] = []
        for own in ours:
            theirs = [measure(r) for r in results if r.program == own.program and r.system in peers]
            figure, best = measure(own), min(filter(None, theirs), default=None)
            column.append(figure / best if figure and best else None)
        return column

    ours = [each for each in results if each.system == "Tenure"]
    columns: dict[str, list[float | None]] = {
        "Boehm": over(cpu_time, "Boehm"),
        "Best HotSpot": over(cpu_time, *HOTSPOT),
        **{peer: over(cpu_time, peer) for peer in ("Go", "OCaml", "mimalloc")},
        "Peak memory if over 50 MB live, Tenure / Boehm": over(large_peak, "Boehm"),
        "99th-percentile minor pause, Tenure / Serial": over(minor_pause, "Serial"),
        "Mutator's share of wall time": [mutator_share(each) for each in ours],
    }
    columns = {name: column for name, column in columns.items() if any(column)}
    rows = [
        [own.program, f"{own.live_megabytes:.0f}", *(f"{x:.2f}" if x else "" for x in row)]
        for own, *row in zip(ours, *columns.values(), strict=False)
    ]
    means = map(mean, columns.values())
    return table(["Program", "Live, MB", *columns], [*rows, ["Geometric mean", "", *means]])


def tables(results: list[Result]) -> str:
    parts = []
    for ratio in dict.fromkeys(each.ratio for each in results):
        chosen = [each for each in results if each.ratio == ratio]
        title = f"With a limit of {ratio} times the live data" if ratio else "At the defaults"
        parts += [f"## {title}", details(chosen), "Tenure's over each peer's:", ratios(chosen)]
    return "\n\n".join(parts) + "\n"


def write(results: list[Result], folder: Path) -> None:
    (folder / "results.md").write_text(tables(results))
    records = [dataclasses.asdict(each) for each in results]
    (folder / "results.json").write_text(json.dumps({"version": 1, "results": records}) + "\n")
    (folder / "results.svg").write_text(chart.draw(results))
