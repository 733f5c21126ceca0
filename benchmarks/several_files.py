"""A program in two files, built in each way, beside the same in one."""

import argparse
import shlex
import statistics
import sys
from pathlib import Path

from commands import DRIVER, Run, llvm_tool, run

SOURCE = Path("benchmarks/several_files.c").absolute()
ONE_FILE = "one file"


def write_file(path: Path, *macros: str) -> Path:
    path.write_text("".join(f"#define {macro}\n" for macro in macros) + SOURCE.read_text())
    return path


def build_each_way(folder: Path) -> dict[str, Path]:
    library = write_file(folder / "library.c", "LIBRARY")
    loops = write_file(folder / "loops.c", "PROGRAM")
    whole = write_file(folder / "whole.c", "LIBRARY", "PROGRAM")
    bitcode, apart, inlined = folder / "library.bc", folder / "apart.o", folder / "inlined.o"
    run(DRIVER, "build", "--emit=bc", library, "-o", bitcode)
    run(DRIVER, "build", "--emit=obj", loops, "-o", apart)
    run(DRIVER, "build", "--emit=obj", f"--inline-from={bitcode}", loops, "-o", inlined)
    commands: dict[str, list[str | Path]] = {
        ONE_FILE: [DRIVER, "build", whole],
        "compiled apart": [DRIVER, "build", apart, library],
        "joined": [DRIVER, "build", loops, library],
        "--inline-from": [DRIVER, "build", inlined, bitcode],
    }
    for flag in ("-flto=thin", "-flto"):
        flags = shlex.split(run(DRIVER, "config", flag, "--cflags", "--libs").output.decode())
        commands[flag] = [llvm_tool("clang"), "-O2", loops, library, *flags]
    programs = {name: folder / f"way_{index}" for index, name in enumerate(commands)}
    for name, command in commands.items():
        run(*command, "-o", programs[name])
    return programs


def several_files(folder: Path, options: argparse.Namespace) -> None:
    programs = build_each_way(folder)
    for case in ("temporaries", "list"):
        runs: dict[str, list[Run]] = {name: [] for name in programs}
        for _ in range(options.runs):
            for name, program in programs.items():
                runs[name].append(run(program, case, str(20 * options.size)))
        if len({each.output for results in runs.values() for each in results}) != 1:
            sys.exit(f"benchmarks: the runs of {case} print different results")
        print(f"{case}: median CPU time of {options.runs} interleaved runs")
        times = {n: statistics.median(r.cpu_seconds for r in each) for n, each in runs.items()}
        for name, time in times.items():
            print(f"  {name:15}{time:6.3f} s  ratio {time / times[ONE_FILE]:5.2f}")
