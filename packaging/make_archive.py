"""Writes the release archive.

usage: make_archive.py OUTPUT LLVM_PREFIX PINNED_PREFIX [PATH_IN_ARCHIVE FILE]...

Beside the given files it holds, under lib/tenure/llvm, the LLVM tools that the driver runs or
names, the libraries of those and of Tenure's own programs, and what compiling and linking
need of the pinned libc and libstdc++. Of LLVM's C++ headers it holds only those
that an attribute plugin needs.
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
SYSROOT = Path("x86_64-conda-linux-gnu/sysroot")
COMPILE_AND_LINK_INPUTS = [
    "include/llvm-c/**/*",
    "include/llvm/Config/*",
    "include/mlir-c/**/*",
    "lib/clang/*/include/**/*",
    "lib/gcc/*/*/include/c++/**/*",
    f"{SYSROOT}/usr/include/**/*",
    # Not the shared one, for which a program would load the host's.
    "lib/gcc/*/*/libstdc++.a",
    "lib/gcc/*/*/crt*.o",
    "lib/gcc/*/*/libgcc*",
    f"{SYSROOT}/usr/lib64/*crt*.o",
    f"{SYSROOT}/usr/lib64/lib*_nonshared.a",
    f"{SYSROOT}/usr/lib64/lib*.so",
    f"{SYSROOT}/lib64/*.so.*",
]
ATTRIBUTE_HEADERS = Path("lib/tenure/attribute/include")
STRING_HEADERS = ["SmallVectorExtras.h", "StringExtras.h", "StringSet.h", "StringSwitch.h"]
NOT_BORROWED = re.compile(r"(ld-linux-x86-64|libc|libdl|libm|libpthread|librt|libtenure-.*)\.so")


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
    borrowed = {LLVM / "bin" / tool: llvm / "bin" / tool for tool in LLVM_TOOLS}
    borrowed |= {
        LLVM / "lib" / file.name: file
        for name in MLIR_SUPPORT
        for file in llvm.glob(f"lib/libmlir_{name}.so.*")
    }
    for file in [*filter(is_linked, own.values()), *borrowed.values()]:
        borrowed |= {LLVM / "lib" / name: path for name, path in libraries_of(file).items()}
    for pattern in COMPILE_AND_LINK_INPUTS:
        found = filter(Path.is_file, llvm.glob(pattern))
        borrowed |= {LLVM / file.relative_to(llvm): file for file in found}
    borrowed |= {LLVM / file.relative_to(llvm): file for file in plugin_headers(own, llvm)}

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
        licenses = licenses_of([pinned / "lib/libgc.so.1", *borrowed.values()], pinned)
        for path, text in sorted(licenses.items()):
            add(archive, "share/licenses" / path, text)
        # clang reads this by itself, so it needs no flag to find its libc.
        if (llvm / SYSROOT).exists():
            flags = f"--sysroot=<CFGDIR>/../{SYSROOT}\n"
            add(archive, LLVM / f"bin/{SYSROOT.parent}.cfg", flags.encode())


if __name__ == "__main__":
    main()
