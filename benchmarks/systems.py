"""Each system that the suite's programs run on: how to build, limit and observe it."""

import json
import os
import re
import shutil
import subprocess
from collections.abc import Callable
from dataclasses import dataclass, field
from functools import cache
from pathlib import Path
from typing import Any

from commands import SDK, build, llvm_tool, run

SOURCES = Path("benchmarks/programs").absolute()

# These share objects, and so cannot be freed by hand.
NEEDS_COLLECTOR = {"closures", "persistent_map"}


@dataclass
class Command:
    program: Path
    flags: list[str] = field(default_factory=list)
    arguments: list[str] = field(default_factory=list)
    settings: dict[str, str] = field(default_factory=dict)

    def plus(self, *flags: str, **settings: str) -> "Command":
        return Command(
            self.program, [*self.flags, *flags], self.arguments, self.settings | settings
        )

    def words(self, *arguments: str) -> list[str | Path]:
        return [self.program, *self.flags, *self.arguments, *arguments]


@dataclass
class Pauses:
    """In milliseconds."""

    every: list[float]
    minor: list[float] = field(default_factory=list)
    whole_run: float | None = None


@dataclass
class System:
    # Takes a program's name and an empty folder.
    build: Callable[[str, Path], Command]
    # Takes a heap limit in megabytes, and its ratio to the live data.
    limit: Callable[[Command, int, int], Command] | None = None
    # Takes the program's argument and a folder for logs.
    pauses: Callable[[Command, str, Path], Pauses] | None = None
    start_up: Callable[[Path], Command] | None = None


@cache
def peers() -> Path:
    """Installs them, the first time."""
    command = ["bazel/install_packages.sh", "bazel/locks/peers.lock"]
    return Path(os.fsdecode(subprocess.check_output(command).strip()))


def build_c(name: str, folder: Path, library: Path, *flags: str | Path) -> Command:
    include = library.parents[1] / "include"
    source, program = SOURCES / f"c/{name}.c", folder / name
    link = ["-fuse-ld=lld", "-pthread", f"-Wl,--allow-shlib-undefined,-rpath,{library.parent}"]
    clang = llvm_tool("clang")
    run(
        clang, "-O2", "-flto", f"-idirafter{include}", *flags, source, library, *link, "-o", program
    )
    return Command(program)


def build_plain(name: str, folder: Path) -> Command:
    run(llvm_tool("clang"), "-O2", "-fuse-ld=lld", SOURCES / f"c/{name}.c", "-o", folder / name)
    return Command(folder / name)


def build_boehm(name: str, folder: Path) -> Command:
    library = (SDK / "lib/libgc.so.1").resolve()
    threads = ["-DGC_THREADS"] if name == "threads" else []
    return build_c(name, folder, library, "-DON_BOEHM", *threads, SOURCES / "c/start_boehm.c")


def build_mimalloc(name: str, folder: Path) -> Command:
    include = next(peers().glob("include/**/mimalloc.h")).parent
    library = peers() / "lib/libmimalloc.so"
    return build_c(name, folder, library, "-DON_MIMALLOC", f"-idirafter{include}")


def build_java(name: str, folder: Path) -> Command:
    main, tools = name.title().replace("_", ""), peers() / "lib/jvm/bin"
    sources = [SOURCES / f"java/{each}.java" for each in (main, "Random", "Stalls")]
    run(tools / "javac", "-d", folder, *sources)
    return Command(tools / "java", ["-cp", str(folder)], [main])


def build_go(name: str, folder: Path) -> Command:
    sources = [shutil.copy(SOURCES / f"go/{each}.go", folder) for each in (name, "suite", "stalls")]
    settings = {"GOCACHE": str(folder.parent / "go-cache"), "CGO_ENABLED": "0"}
    run(peers() / "bin/go", "build", "-o", folder / name, *sources, GOTOOLCHAIN="local", **settings)
    return Command(folder / name)


def build_ocaml(name: str, folder: Path) -> Command:
    names = ("suite", "stalls", name)
    sources = [shutil.copy(SOURCES / f"ocaml/{each}.ml", folder) for each in names]
    flags = ["-inline", "100", "-I", str(folder), "-I", "+runtime_events", "-I", "+unix"]
    flags += ["runtime_events.cmxa", "unix.cmxa"]
    settings = {"PATH": f"{peers()}/bin:{os.environ['PATH']}", "OCAMLLIB": f"{peers()}/lib/ocaml"}
    compiler = peers() / "bin/ocamlopt"
    run(compiler, *flags, *sources, "-o", folder / name, **settings)
    return Command(folder / name)


def trace_of(command: Command, size: str, folder: Path) -> tuple[list[dict[str, Any]], float]:
    """The events of one run on Tenure, and its wall time."""
    trace = folder / "trace.json"
    outcome = run(*command.words(size), **command.settings, TENURE_TRACE=str(trace))
    return json.loads(trace.read_text())[1:], outcome.wall_seconds


def tenure_pauses(command: Command, size: str, folder: Path) -> Pauses:
    trace, seconds = trace_of(command, size, folder)
    events = [(e["name"], e["dur"] / 1000) for e in trace]
    minor = [time for name, time in events if name == "minor collection"]
    return Pauses([time for _, time in events], minor, seconds * 1000)


def live_megabytes(name: str, size: str, folder: Path) -> float:
    """The most that a collection finds alive on Tenure, where the program says that is."""
    command = Command(build(SOURCES / f"c/{name}.c", folder, "-DMEASURES_LIVE"))
    # A marking in slices also counts what dies while it runs.
    events, _ = trace_of(command.plus(TENURE_PAUSE="off"), size, folder)
    return max(int(event["args"]["live_bytes"]) for event in events) / 2**20


def printed_pauses(command: Command, size: str, folder: Path) -> Pauses:
    settings = command.settings | {"LOG_PAUSES": "1", "OCAML_RUNTIME_EVENTS_DIR": str(folder)}
    settings["OCAMLRUNPARAM"] = "e=23,d=2," + settings.get("OCAMLRUNPARAM", "")
    log = run(*command.words(size), **settings).errors
    return Pauses([float(time) for time in re.findall(r"^pause (\S+)$", log, re.MULTILINE)])


def java_pauses(command: Command, size: str, _folder: Path) -> Pauses:
    log = run(*command.plus("-Xlog:gc,gc+phases:stderr").words(size)).errors
    found = [(kind, float(time)) for kind, time in re.findall(r"Pause (\w+).* ([\d.]+)ms", log)]
    return Pauses([time for _, time in found], [time for kind, time in found if kind == "Young"])


def go_pauses(command: Command, size: str, _folder: Path) -> Pauses:
    log = run(*command.words(size), **command.settings, GODEBUG="gctrace=1").errors
    stops = re.findall(r"([\d.]+)\+[\d.]+\+([\d.]+) ms clock", log)
    return Pauses([float(time) for pair in stops for time in pair])


def hotspot(collector: str) -> System:
    def build_for(name: str, folder: Path) -> Command:
        return build_java(name, folder).plus(f"-XX:+Use{collector}GC")

    return System(
        build_for,
        # Tenure asks for huge pages by default, and whoever sizes a JVM's heap may as well.
        lambda command, limit, _: command.plus(
            f"-Xms{limit}m", f"-Xmx{limit}m", "-XX:+UseTransparentHugePages"
        ),
        java_pauses,
        lambda folder: build_for("empty", folder),
    )


SYSTEMS = {
    "Tenure": System(
        lambda name, folder: Command(build(SOURCES / f"c/{name}.c", folder)),
        lambda command, limit, _: command.plus(TENURE_HEAP=f"{limit}M"),
        tenure_pauses,
    ),
    "Boehm": System(
        build_boehm,
        lambda command, limit, _: command.plus(
            GC_INITIAL_HEAP_SIZE=f"{limit}M", GC_MAXIMUM_HEAP_SIZE=f"{limit}M"
        ),
        printed_pauses,
    ),
    "Serial": hotspot("Serial"),
    "Parallel": hotspot("Parallel"),
    "G1": hotspot("G1"),
    "ZGC": hotspot("Z"),
    "Shenandoah": hotspot("Shenandoah"),
    "Go": System(
        build_go,
        lambda command, limit, _: command.plus(GOGC="off", GOMEMLIMIT=f"{limit}MiB"),
        go_pauses,
    ),
    # It has no limit, only a target for the ratio.
    "OCaml": System(
        build_ocaml,
        lambda command, _, ratio: command.plus(OCAMLRUNPARAM=f"o={100 * (ratio - 1)}"),
        printed_pauses,
    ),
    "mimalloc": System(build_mimalloc),
}
HOTSPOT = ("Serial", "Parallel", "G1")
