"""Running programs, Tenure's tools among them, and what each run took."""

import os
import subprocess
import sys
import tempfile
import time
from dataclasses import dataclass
from functools import cache
from pathlib import Path

# Bazel starts this in the folder that holds the build's files.
DRIVER = Path("tenure").absolute()
TRANSLATOR = Path("tools/tenure-translate").absolute()
# That folder's name depends on whether the build is a module, and Python comes from it.
SDK = Path(sys.executable).parents[1]

COLLECTOR_SETTINGS = ("TENURE_", "GC_", "GO", "OCAML", "MIMALLOC_", "JAVA_", "_JAVA_", "JDK_")


@dataclass
class Run:
    status: int
    output: bytes
    errors: str
    cpu_seconds: float
    wall_seconds: float
    peak_megabytes: float


def attempt(*command: str | Path, **settings: str) -> Run:
    """Runs a program with every collector at its defaults, but for `settings`."""
    environment = {k: v for k, v in os.environ.items() if not k.startswith(COLLECTOR_SETTINGS)}
    with tempfile.TemporaryFile() as output, tempfile.TemporaryFile() as errors:
        start = time.perf_counter()
        process = subprocess.Popen(
            command, stdout=output, stderr=errors, env=environment | settings
        )
        _, status, usage = os.wait4(process.pid, 0)
        wall = time.perf_counter() - start
        process.returncode = os.waitstatus_to_exitcode(status)
        output.seek(0)
        errors.seek(0)
        cpu = usage.ru_utime + usage.ru_stime
        messages = errors.read().decode(errors="replace")
        return Run(process.returncode, output.read(), messages, cpu, wall, usage.ru_maxrss / 1024)


class ProgramFailed(SystemExit):
    """Ends the benchmarks, unless it is caught."""

    def __init__(self, program: str | Path, result: Run) -> None:
        super().__init__(f"{result.errors}benchmarks: {program} failed with status {result.status}")
        self.result = result


def run(*command: str | Path, **settings: str) -> Run:
    """The same, for one that must succeed."""
    result = attempt(*command, **settings)
    if result.status:
        raise ProgramFailed(command[0], result)
    return result


@cache
def configured_path(query: str) -> Path:
    return Path(os.fsdecode(run(DRIVER, "config", query).output.strip()))


def llvm_tool(name: str) -> Path:
    return configured_path("--llvm-bindir") / name


def build(source: str | Path, folder: Path, *flags: str) -> Path:
    program = folder / Path(source).stem
    run(DRIVER, "build", "-O2", *flags, source, "-o", program)
    return program
