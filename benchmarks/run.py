"""Times Tenure beside its peers. docs/performance.md has the method."""

import argparse
import os
import re
import statistics
import sys
import tempfile
from pathlib import Path

import compile_time
import front_ends
import latency
import overheads
import pauses
import report
import several_files
import suite
import systems
import translation
from commands import DRIVER, SDK, TRANSLATOR, Run, build, llvm_tool, run

STOCK_TRANSLATOR = SDK / "bin/mlir-translate"


def peers(folder: Path, options: argparse.Namespace) -> None:
    plan = suite.Plan(
        programs=list(dict.fromkeys(options.program or suite.SIZES)),
        systems=list(dict.fromkeys(["Tenure", *(options.peer or systems.SYSTEMS)])),
        ratios=[] if options.quick else options.ratios,
        runs=1 if options.quick else options.runs,
        is_quick=options.quick,
    )
    results = suite.measure(plan, folder)
    print(report.tables(results))
    if options.output:
        report.write(results, options.output)


def compare_with_boehm(title: str, programs: dict[str, Path], argument: int, count: int) -> None:
    runs: dict[str, list[Run]] = {name: [] for name in programs}
    for _ in range(count):
        for name, program in programs.items():
            runs[name].append(run(program, str(argument)))
    if len({each.output for results in runs.values() for each in results}) != 1:
        sys.exit("benchmarks: the programs print different results")

    print(f"{title}: median of {count} interleaved runs")
    peer = statistics.median(each.cpu_seconds for each in runs["Boehm"])
    for name, results in runs.items():
        times = [each.cpu_seconds for each in results]
        median = statistics.median(times)
        memory = statistics.median(each.peak_megabytes for each in results)
        spread = f"{min(times):.2f} to {max(times):.2f}"
        figures = f"{median:7.2f} s of CPU ({spread}), peak {memory:.0f} MB"
        print(f"  {name:11}{figures}, ratio {median / peer:.2f}")


def binary_trees(folder: Path, options: argparse.Namespace) -> None:
    boehm = systems.build_boehm("binary_trees", suite.new_folder(folder)).program
    programs = {"Tenure": build("examples/binary_trees.mlir", folder), "Boehm": boehm}
    title = f"binary-trees at depth {options.depth}"
    compare_with_boehm(title, programs, options.depth, options.runs)


def tagged_unions(folder: Path, options: argparse.Namespace) -> None:
    source = systems.SOURCES / "c/tagged_unions.c"
    programs = {
        "declared": build(source, suite.new_folder(folder)),
        "undeclared": build(source, suite.new_folder(folder), "-DUNDECLARED"),
        "Boehm": systems.build_boehm(source.stem, suite.new_folder(folder)).program,
    }
    rounds = 500 if options.quick else 8000
    compare_with_boehm("an interpreter on tagged unions", programs, rounds, options.runs)


def take_turns(source: str, folder: Path, title: str, names: tuple[str, str]) -> list[float]:
    """Runs a program that prints the nanoseconds of two things on each line. Gives the medians."""
    lines = run(build(source, folder)).output.splitlines()
    times = [statistics.median(int(line.split()[i]) for line in lines) / 1000 for i in (0, 1)]
    print(f"{title}: median of {len(lines)} interleaved turns")
    for name, time in zip(names, times, strict=True):
        print(f"  {name:8}{time:7.0f} us")
    return times


def copy_references(folder: Path, _options: argparse.Namespace) -> None:
    title = "copying a million old references"
    loop, memmove = take_turns("benchmarks/copy_references.ll", folder, title, ("loop", "memmove"))
    print(f"  ratio   {loop / memmove:7.2f}")


def native_calls(folder: Path, _options: argparse.Namespace) -> None:
    title = "ten million calls"
    leaf, native = take_turns("benchmarks/native_calls.c", folder, title, ("leaf", "native"))
    print(f"  ratio   {native / leaf:7.2f}")


def with_and_without_polls(source: str, folder: Path) -> list[Path]:
    """Builds a program from its lowered IR, and again with each poll's test known to fail."""
    text = run(DRIVER, "build", "-O2", "--emit=llvm", source).output.decode()
    test = r"(inbounds i8, ptr %\w+, i64 24\n +%\w+ = )load volatile i64.*"
    unpolled, count = re.subn(test, r"\1add i64 0, 0", text)
    if count == 0:
        sys.exit(f"benchmarks: found no polls in {source}")
    (folder / "polled.ll").write_text(text)
    (folder / "unpolled.ll").write_text(unpolled)
    return [build(folder / name, folder) for name in ("polled.ll", "unpolled.ll")]


def polls(folder: Path, options: argparse.Namespace) -> None:
    sizes = {"list": options.size, "stack": options.size // 10, "table": options.size // 10}
    cases = {
        "binary-trees": ("examples/binary_trees.mlir", str(options.depth - 4)),
        **{case: ("benchmarks/scaling.c", case, str(size)) for case, size in sizes.items()},
    }
    pairs = 20 * options.runs
    print(f"CPU time with polls over that without: median and quartiles of {pairs} pairs of runs")
    for name, (source, *arguments) in cases.items():
        programs = with_and_without_polls(source, folder)
        ratios = []
        for index in range(pairs):
            order = -1 if index % 2 else 1
            ours, peer = [run(each, *arguments) for each in programs[::order]][::order]
            if ours.output != peer.output:
                sys.exit(f"benchmarks: the runs of {name} print different results")
            ratios.append(ours.cpu_seconds / peer.cpu_seconds)
        low, median, high = statistics.quantiles(ratios)
        print(f"  {name:13}{median:6.3f} ({low:.3f} to {high:.3f})")


def scaling(folder: Path, options: argparse.Namespace) -> None:
    source = "benchmarks/scaling.c"
    ours, peer = build(source, folder), folder / "on_calloc"
    clang = llvm_tool("clang")
    run(clang, "-O2", "-fuse-ld=lld", "-pthread", "-Itestdata/c/calloc", source, "-o", peer)
    print(f"CPU time at a tenth of the size, then at the whole: median of {options.runs} runs")
    for case in ("list", "stack", "table", "handles", "ephemerons"):
        has_peer = case in ("list", "stack", "table")
        programs = {"Tenure": ours, "calloc": peer} if has_peer else {"Tenure": ours}
        whole = options.size if has_peer else options.size // 10
        sizes = (whole // 10, whole)
        runs: dict[tuple[str, int], list[Run]] = {(n, s): [] for n in programs for s in sizes}
        for _ in range(options.runs):
            for (name, size), results in runs.items():
                results.append(run(programs[name], case, str(size)))
        if len({(key[1], each.output) for key, results in runs.items() for each in results}) != 2:
            sys.exit(f"benchmarks: the runs of {case} print different results")
        for name in programs:
            small, large = (statistics.median(r.cpu_seconds for r in runs[name, s]) for s in sizes)
            print(f"  {case:11}{name:7}{small:7.3f} s {large:7.3f} s  ratio {large / small:5.1f}")


def release(folder: Path, _options: argparse.Namespace) -> None:
    program = build("benchmarks/scaling.c", folder)
    result = run(program, "release", str(1 << 30), TENURE_HEAP="1400M")
    if int(result.output) <= 0:
        sys.exit("benchmarks: the list was damaged, or resident memory is unknown")
    print("a list of 1 GiB under TENURE_HEAP=1400M")
    print(f"  peak {result.peak_megabytes:.0f} MB, then {int(result.output) / 1024:.0f} MB")


def round_trip(folder: Path, options: argparse.Namespace) -> None:
    cases = [(STOCK_TRANSLATOR, 100_000), (TRANSLATOR, 100_000), (TRANSLATOR, 1_000_000)]
    stock, ours, large = translation.measure(cases, folder, options.runs)
    print(f"translating 100,000 instructions, then ten times that: median of {options.runs} runs")
    for flag, peer, before, after in zip(translation.DIRECTIONS, stock, ours, large, strict=True):
        print(f"  {flag:17}stock {peer:5.2f} s  Tenure {before:5.2f} s  ratio {before / peer:4.2f}")
        print(f"  {'':17}ten times      Tenure {after:5.2f} s  ratio {after / before:4.1f}")


def main() -> None:
    benchmarks = {
        each.__name__.replace("_", "-"): each
        for each in (
            peers,
            latency.latency,
            pauses.workers,
            pauses.roots,
            overheads.two_threads,
            overheads.start_up,
            overheads.compilation,
            overheads.stack_tables,
            binary_trees,
            tagged_unions,
            copy_references,
            native_calls,
            polls,
            scaling,
            release,
            front_ends.coroutines,
            front_ends.matrix_product,
            several_files.several_files,
            compile_time.compile_growth,
            compile_time.compile_file,
            round_trip,
        )
    }
    parser = argparse.ArgumentParser(prog="benchmarks", description=__doc__)
    parser.add_argument("--only", choices=benchmarks, action="append", help="run just this one")
    parser.add_argument("--depth", type=int, default=20, help="of binary-trees; the default is 20")
    parser.add_argument("--runs", type=int, default=3, help="of each program; the default is 3")
    parser.add_argument("--size", type=int, default=10**7, help="of scaling's largest cases")
    parser.add_argument(
        "--quick",
        action="store_true",
        help="run just `peers`, once, at small sizes and with no limits",
    )
    parser.add_argument("--ir", help="a file of managed LLVM IR as text, for `compile-file`")
    parser.add_argument("--program", choices=suite.SIZES, action="append", help="for `peers`")
    parser.add_argument(
        "--peer", choices=systems.SYSTEMS, action="append", help="compare with just this one"
    )
    parser.add_argument(
        "--live",
        type=int,
        nargs="+",
        default=[200, 2000],
        help="megabytes, for `latency`; all but the first are for the sliding window alone",
    )
    parser.add_argument(
        "--ratios",
        type=int,
        nargs="*",
        default=[2, 3, 5],
        help="of the heap limits to the live data; the default is 2 3 5, and no value means none",
    )
    parser.add_argument(
        "--output", help="a folder for the tables and charts of `peers` and `latency`"
    )
    options = parser.parse_args()
    if any(ratio < 2 for ratio in options.ratios):
        parser.error("--ratios must be at least 2")
    if min(options.live) < 1:
        parser.error("--live must be at least 1")
    if options.runs < 1:
        parser.error("--runs must be at least 1")
    if options.size < 100:
        parser.error("--size must be at least 100")
    if options.depth < 5:
        parser.error("--depth must be at least 5")
    if options.ir:
        options.ir = Path(os.environ.get("BUILD_WORKING_DIRECTORY", ""), options.ir)
        if not options.ir.is_file():
            parser.error(f"--ir: {options.ir} is no file")
    is_for_peers = options.quick or options.program or options.peer
    names = options.only or (["peers"] if is_for_peers else list(benchmarks))
    if options.output:
        if "peers" not in names and "latency" not in names:
            parser.error("--output is only for `peers` and `latency`")
        options.output = Path(os.environ.get("BUILD_WORKING_DIRECTORY", ""), options.output)
        try:
            options.output.mkdir(parents=True, exist_ok=True)
        except OSError as error:
            parser.error(f"--output: {error}")
    with tempfile.TemporaryDirectory() as folder:
        for name in names:
            benchmarks[name](Path(folder), options)
            sys.stdout.flush()


if __name__ == "__main__":
    main()
