"""Makes a release's source archive, and its entry for the Bazel Central Registry.

It writes tenure-VERSION.tar.gz and modules/tenure/ in FOLDER, both from one commit, and prints the
version.
"""

import argparse
import base64
import hashlib
import json
import re
import subprocess
import sys
from pathlib import Path
from typing import Any

ROOT = Path(__file__).resolve().parents[1]
NAME_LINE = '    name = "tenure",\n'


def git(*arguments: str) -> bytes:
    result = subprocess.run(["git", "-C", ROOT, *arguments], stdout=subprocess.PIPE, check=False)
    if result.returncode:
        sys.exit(f"error: git {' '.join(arguments)} failed")
    return result.stdout


def read(revision: str, file: str) -> str:
    return git("show", f"{revision}:{file}").decode()


def write_json(file: Path, value: dict[str, Any]) -> None:
    file.write_text(json.dumps(value, indent=4) + "\n")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("folder", type=Path, metavar="FOLDER")
    parser.add_argument("--tag", help="vVERSION; without it, the last commit is taken")
    parser.add_argument("--repository", required=True, help="OWNER/NAME on GitHub")
    parser.add_argument("--maintainer", required=True, help="a user's name on GitHub")
    parser.add_argument("--maintainer-id", required=True, type=int, help="that user's number")
    options = parser.parse_args()

    revision = f"refs/tags/{options.tag}" if options.tag else "HEAD"
    (version,) = re.findall(r'^RELEASE = "(.*)"$', read(revision, "bazel/release.bzl"), re.M)
    if options.tag and options.tag != f"v{version}":
        sys.exit(f"error: the tag is {options.tag}, but its bazel/release.bzl says {version}")

    before, name, after = read(revision, "MODULE.bazel").partition(NAME_LINE)
    if not name:
        sys.exit(f"error: MODULE.bazel must have the line {NAME_LINE!r}, for the version to follow")

    module = options.folder / "modules/tenure"
    entry = module / version
    entry.mkdir(parents=True, exist_ok=True)
    (entry / "MODULE.bazel").write_text(f'{before}{name}    version = "{version}",\n{after}')
    (entry / "presubmit.yml").write_text(read(revision, ".bcr/presubmit.yml"))

    prefix = f"tenure-{version}"
    archive = git("archive", "--format=tar.gz", f"--prefix={prefix}/", revision)
    (options.folder / f"{prefix}.tar.gz").write_bytes(archive)
    release = f"https://github.com/{options.repository}/releases/download/v{version}"
    source = {
        "integrity": "sha256-" + base64.b64encode(hashlib.sha256(archive).digest()).decode(),
        "strip_prefix": prefix,
        "url": f"{release}/{prefix}.tar.gz",
    }
    write_json(entry / "source.json", source)
    metadata = {
        "homepage": f"https://github.com/{options.repository}",
        "maintainers": [{"github": options.maintainer, "github_user_id": options.maintainer_id}],
        "repository": [f"github:{options.repository}"],
        "versions": [version],
        "yanked_versions": {},
    }
    write_json(module / "metadata.json", metadata)
    print(version)


if __name__ == "__main__":
    main()
