"""How Tenure's pauses depend on the number of its workers, and on the program's roots."""

import argparse
from pathlib import Path
from statistics import median

from commands import build, run


def workers(folder: Path, options: argparse.Namespace) -> None:
    program = build("benchmarks/full_collection.c", folder)
    print(f"a full collection of {options.size:,} objects: median of {options.runs} runs")
    for shape in ("tree", "table"):
        runs: dict[int, list[list[bytes]]] = {1: [], 2: [], 16: []}
        for _ in range(options.runs):
            for count, results in runs.items():
                outcome = run(program, shape, str(options.size), TENURE_WORKERS=str(count))
                results.append(outcome.output.split())
        one, two = (median(float(each[0]) for each in runs[count]) for count in (1, 2))
        share = median(float(each[1]) for each in runs[16])
        times = f"one worker {one:6.1f} ms  two {two:6.1f} ms  ratio {two / one:.2f}"
        print(f"  {shape:7}{times}  the busiest of 16 does {share:.3f}")


def roots(folder: Path, options: argparse.Namespace) -> None:
    program = build("benchmarks/many_roots.c", folder)
    print(f"the median minor pause, with few roots and with many: median of {options.runs} runs")
    for kind, divisor in (("handles", 10), ("coroutines", 100), ("frames", 10)):
        counts = (1, options.size // divisor)
        pairs = [[run(program, kind, str(n)).output for n in counts] for _ in range(options.runs)]
        few, many = (median(int(pair[index]) for pair in pairs) / 1000 for index in (0, 1))
        print(f"  {counts[1]:>9,} {kind:11}{few:9.1f} us {many:9.1f} us  ratio {many / few:.1f}")
