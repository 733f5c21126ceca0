"""Writes the release archive.

usage: make_archive.py OUTPUT LLVM_PREFIX PINNED_PREFIX [PATH_IN_ARCHIVE FILE]...

Beside the given files it holds, under lib/tenure/llvm, the LLVM tools that the driver runs or
names, the libraries of those and of Tenure's own programs, and what compiling and linking
need of the pinned libc and libstdc++. Of LLVM's C++ headers it holds only those
that an attribute plugin needs.

A FILE that is a folder holds the pinned packages of another platform's sysroot, or of its emulator.
"""

import gzip
import io
import os
import re
import subprocess
import sys
import tarfile
from pathlib import Path

from licenses import licenses_of

TOP = Path("tenure")
LLVM = Path("lib/tenure/llvm")
LLVM_TOOLS = ["clang", "ld.lld", "llc", "llvm-addr2line", "llvm-ar", "llvm-ranlib", "opt"]
MLIR_SUPPORT = ["async_runtime", "c_runner_utils", "float16_utils", "runner_utils"]
SYSROOT = Path(f"{os.uname().machine}-conda-linux-gnu/sysroot")
LLVM_INPUTS = [
    "include/llvm-c/**/*",
    "include/llvm/Config/*",
    "include/mlir-c/**/*",
    "lib/clang/*/include/**/*",
]
SYSROOT_INPUTS = [
    "lib/gcc/*/*/include/c++/**/*",
    "*/sysroot/usr/include/**/*",
    # Not the shared one, for which a program would load the host's.
    "lib/gcc/*/*/libstdc++.a",
    "lib/gcc/*/*/crt*.o",
    "lib/gcc/*/*/libgcc*",
    "*/sysroot/usr/lib64/*crt*.o",
    "*/sysroot/usr/lib64/lib*_nonshared.a",
    "*/sysroot/usr/lib64/lib*.so",
    "*/sysroot/lib64/*.so.*",
    "*/sysroot/lib/ld-linux-aarch64.so.1",
]
ATTRIBUTE_HEADERS = Path("lib/tenure/attribute/include")
STRING_HEADERS = ["SmallVectorExtras.h", "StringExtras.h", "StringSet.h", "StringSwitch.h"]
NOT_BORROWED = re.compile(r"(ld-linux-.*|libc|libdl|libm|libpthread|librt|libtenure-.*)\.so")


def is_linked(file: Path) -> bool:
    """Whether the file is an executable or a shared object."""
    with file.open("rb") as stream:
        return stream.read(4) == b"\x7fELF"


def libraries_of(file: Path) -> dict[str, Path]:
    """The shared libraries that the file loads, other than libc and Tenure's, by name."""
    listing = subprocess.run(["ldd", file.resolve()], check=True, capture_output=True, text=True)
    found = re.findall(r"^\s*(\S+) => (/.*) \(0x", listing.stdout, re.MULTILINE)
    return {name: Path(path) for name, path in found if not NOT_BORROWED.match(name)}


def plugin_headers(own: dict[Path, Path], llvm: Path) -> set[Path]:
    """The headers that those for plugins include, and a few for strings and for a strategy."""
    folder = llvm / "include"
    # Tenure's own lie in the installed tree.
    header = own[ATTRIBUTE_HEADERS / "clang_attr/attribute.h"]
    extras = [folder / "llvm/ADT" / name for name in STRING_HEADERS]
    extras.append(folder / "llvm/IR/DerivedTypes.h")
    barriers = own[ATTRIBUTE_HEADERS / "collector/barriers.h"]
    command: list[str | Path] = [llvm / "bin/clang", "--no-default-config"]
    command += ["-xc++", "-std=c++20", "-E", "-H"]
    command += ["-I", header.parents[1], "-I", folder, header, barriers, *extras]
    if (llvm / SYSROOT).exists():
        command.append(f"--sysroot={llvm / SYSROOT}")
    listing = subprocess.run(command, check=True, capture_output=True, text=True)
    included = map(Path, re.findall(r"^\.+ (.*)$", listing.stderr, re.MULTILINE))
    return {file for file in included if file.is_relative_to(folder)} | set(extras)


def matching(prefix: Path, patterns: list[str]) -> list[Path]:
    return [file for pattern in patterns for file in prefix.glob(pattern) if file.is_file()]


def parts_of(prefix: Path) -> dict[Path, Path]:
    """What the driver needs of another platform's packages, by its path among them."""
    parts = {file.relative_to(prefix): file for file in matching(prefix, SYSROOT_INPUTS)}
    for emulator in prefix.glob("bin/qemu-*"):
        parts[emulator.relative_to(prefix)] = emulator
        parts |= {Path("lib", name): path for name, path in libraries_of(emulator).items()}
    return parts


def relocate(contents: bytes, path: Path, prefixes: list[Path]) -> bytes:
    """Points the toolchain's absolute library path at the archive's own folder."""
    built = ":".join(dict.fromkeys(f"{prefix}/lib" for prefix in prefixes))
    wanted = "$ORIGIN:$ORIGIN/" + os.path.relpath(LLVM / "lib", path.parent)
    pattern = re.escape(built.encode()) + rb"[^\0]*"
    assert len(wanted) <= len(built)
    return re.sub(pattern, lambda old: wanted.encode().ljust(len(old[0]), b"\0"), contents)


def add(archive: tarfile.TarFile, path: Path, contents: bytes) -> None:
    entry = tarfile.TarInfo(str(TOP / path))
    entry.size = len(contents)
    entry.mode = 0o755 if contents.startswith(b"\x7fELF") else 0o644
    archive.addfile(entry, io.BytesIO(contents))


def main() -> None:
    output, llvm, pinned, *pairs = map(Path, sys.argv[1:])
    own = dict(zip(pairs[::2], pairs[1::2], strict=True))
    prefixes = {path: own.pop(path) for path in list(own) if own[path].is_dir()}
    borrowed = {LLVM / "bin" / tool: llvm / "bin" / tool for tool in LLVM_TOOLS}
    borrowed |= {
        LLVM / "lib" / file.name: file
        for name in MLIR_SUPPORT
        for file in llvm.glob(f"lib/libmlir_{name}.so.*")
    }
    for file in [*filter(is_linked, own.values()), *borrowed.values()]:
        borrowed |= {LLVM / "lib" / name: path for name, path in libraries_of(file).items()}
    for file in matching(llvm, LLVM_INPUTS + SYSROOT_INPUTS):
        borrowed[LLVM / file.relative_to(llvm)] = file
    borrowed |= {LLVM / file.relative_to(llvm): file for file in plugin_headers(own, llvm)}
    for folder, prefix in prefixes.items():
        borrowed |= {folder / path: file for path, file in parts_of(prefix).items()}

    # The archive is mostly LLVM, and every test run makes it: speed matters more than size.
    with (
        gzip.GzipFile(output, "wb", compresslevel=1, mtime=0) as compressed,
        tarfile.open(fileobj=compressed, mode="w") as archive,
    ):
        for path, file in sorted(own.items()):
            contents = file.read_bytes()
            if is_linked(file):
                contents = relocate(contents, path, [llvm, pinned])
            add(archive, path, contents)
        for path, file in sorted(borrowed.items()):
            add(archive, path, file.read_bytes())
        licenses = licenses_of(
            [pinned / "lib/libgc.so.1", *borrowed.values()], [pinned, *prefixes.values()]
        )
        for path, text in sorted(licenses.items()):
            add(archive, "share/licenses" / path, text)
        # clang reads this by itself, so it needs no flag to find its libc.
        if (llvm / SYSROOT).exists():
            flags = f"--sysroot=<CFGDIR>/../{SYSROOT}\n"
            add(archive, LLVM / f"bin/{SYSROOT.parent}.cfg", flags.encode())


if __name__ == "__main__":
    main()
