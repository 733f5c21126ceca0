"""Finds the licenses of the pinned packages that the release archive takes files from."""

import json
import sys
from collections.abc import Iterable
from pathlib import Path


def license_folder(record: Path) -> Path:
    """Where the installer unpacked the license texts of the package with that record."""
    source = Path(json.loads(record.read_bytes())["link"]["source"])
    if not (source / "info").is_dir():
        sys.exit(f"error: {source} is gone; delete {record.parents[1]} to have it installed again")
    return source / "info/licenses"


def licenses_of(files: Iterable[Path], prefixes: list[Path]) -> dict[Path, bytes]:
    """An index of the packages in `prefixes` that hold one of `files`, and their license texts."""
    taken = {file.resolve() for file in files}
    index = ["Files in lib/tenure come from these conda-forge packages.", ""]
    texts = {}
    records = [record for each in prefixes for record in each.resolve().glob("conda-meta/*.json")]
    for record in sorted(records, key=lambda each: each.name):
        prefix = record.parents[1]
        package = json.loads(record.read_bytes())
        if taken.isdisjoint(prefix / name for name in package["files"]):
            continue
        index.append(f"{record.stem}: {package['license']}")
        folder = license_folder(record)
        for text in filter(Path.is_file, folder.rglob("*")):
            texts[package["name"] / text.relative_to(folder)] = text.read_bytes()
        # GCC's packages install theirs instead.
        for text in map(Path, package["files"]):
            if text.is_relative_to("share/licenses"):
                texts[Path(package["name"], text.name)] = (prefix / text).read_bytes()
        # That is an exception to the GPL, whose own text comes with the linker.
        if "GCC-exception" in package["license"]:
            (linker,) = prefixes[0].glob("conda-meta/ld_impl_*.json")
            gpl = license_folder(linker) / "COPYING3"
            texts[Path(package["name"], gpl.name)] = gpl.read_bytes()
    return texts | {Path("README"): "\n".join([*index, ""]).encode()}
