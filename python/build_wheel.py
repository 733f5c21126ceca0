"""Makes the Python package's wheel.

usage: build_wheel.py FOLDER ARCHIVE

As a program, it puts the release archive's contents in the wheel. As pip's build back end
(PEP 517), it makes a wheel of the Python code alone.
"""

import base64
import csv
import hashlib
import io
import platform
import re
import sys
import tarfile
import zipfile
from collections.abc import Iterator
from pathlib import Path

ROOT = Path(__file__).parents[1]
METADATA = """\
Metadata-Version: 2.4
Name: tenure
Version: {release}
Summary: Precise, moving garbage collection for compilers built on LLVM and MLIR
Requires-Python: >=3.10
License-File: LICENSE
Classifier: Typing :: Typed
"""

# A path in the wheel, its contents, and its permissions.
Entry = tuple[str, bytes, int]


def contents_of(archive: Path) -> Iterator[Entry]:
    with tarfile.open(archive, "r|gz") as stream:
        for member in stream:
            if file := stream.extractfile(member):
                path = "tenure/_installation/" + member.name.partition("/")[2]
                yield path, file.read(), member.mode


def entries(release: str, info: str, tag: str, archive: Path | None) -> Iterator[Entry]:
    package = ROOT / "python/tenure"
    for file in sorted([*package.glob("*.py"), package / "py.typed"]):
        yield f"tenure/{file.name}", file.read_bytes(), 0o644
    texts = {
        "METADATA": METADATA.format(release=release),
        "WHEEL": f"Wheel-Version: 1.0\nRoot-Is-Purelib: {str(not archive).lower()}\nTag: {tag}\n",
        "licenses/LICENSE": (ROOT / "LICENSE").read_text(),
    }
    if archive:
        yield from contents_of(archive)
        texts["entry_points.txt"] = "[console_scripts]\ntenure = tenure.__main__:main\n"
    for name, text in texts.items():
        yield f"{info}/{name}", text.encode(), 0o644


def write_wheel(folder: Path, archive: Path | None) -> str:
    (release,) = re.findall(r'^RELEASE = "(.*)"', (ROOT / "bazel/release.bzl").read_text(), re.M)
    tag = f"py3-none-manylinux_2_28_{platform.machine()}" if archive else "py3-none-any"
    name, info = f"tenure-{release}-{tag}.whl", f"tenure-{release}.dist-info"
    record = io.StringIO()
    with zipfile.ZipFile(folder / name, "w") as wheel:

        def add(path: str, contents: bytes, mode: int) -> None:
            entry = zipfile.ZipInfo(path)
            entry.external_attr = (0o100000 | mode) << 16
            wheel.writestr(entry, contents, zipfile.ZIP_DEFLATED, compresslevel=1)

        for path, contents, mode in entries(release, info, tag, archive):
            add(path, contents, mode)
            digest = base64.urlsafe_b64encode(hashlib.sha256(contents).digest()).rstrip(b"=")
            csv.writer(record).writerow([path, f"sha256={digest.decode()}", len(contents)])
        add(f"{info}/RECORD", f"{record.getvalue()}{info}/RECORD,,\r\n".encode(), 0o644)
    return name


def build_wheel(
    wheel_directory: str, config_settings: object = None, metadata_directory: object = None
) -> str:
    return write_wheel(Path(wheel_directory), None)


if __name__ == "__main__":
    write_wheel(Path(sys.argv[1]), Path(sys.argv[2]))
