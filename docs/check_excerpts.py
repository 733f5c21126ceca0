"""Checks the blocks of the manual that snippets_test.sh cannot run by themselves.

usage: check_excerpts.py PAGE...

A block that follows `<!-- from FILE -->` must be part of that file, which other tests build or run.
Indentation may differ, and a line of `...` stands for any lines.
"""

import re
import sys
from pathlib import Path

EXCERPT = re.compile(r"^<!-- from (\S+) -->\n```\w+\n(.*?)^```$", re.MULTILINE | re.DOTALL)


def is_part_of(excerpt: str, file: Path) -> bool:
    rest = " ".join(file.read_text().split())
    for part in re.split(r"^\s*\.\.\.$", excerpt, flags=re.MULTILINE):
        _, found, rest = rest.partition(" ".join(part.split()))
        if not found:
            return False
    return True


def main() -> None:
    errors = []
    for page in sys.argv[1:]:
        text = Path(page).read_text()
        for match in EXCERPT.finditer(text):
            file, line = Path(match[1]), text.count("\n", 0, match.start()) + 1
            if not file.is_file() or not is_part_of(match[2], file):
                errors.append(f"{page}:{line}: error: this block is not in {file}; copy it again")
    sys.exit("\n".join(errors) or None)


if __name__ == "__main__":
    main()
