"""What Tenure says of a program."""

from collections.abc import Iterable
from dataclasses import dataclass
from typing import Literal

Severity = Literal["error", "warning", "remark", "note"]


@dataclass(frozen=True)
class Diagnostic:
    """A message and its location. A note belongs to the diagnostic before it."""

    severity: Severity
    message: str
    text: str
    """All of it as a compiler prints it, with the source line or the instruction."""
    file: str | None = None
    line: int | None = None
    column: int | None = None
    function: str | None = None
    """For IR without debug information, this stands in for the line."""

    def __str__(self) -> str:
        return self.text


class TenureError(Exception):
    """Tenure has refused something. `error` is the first error among its `diagnostics`."""

    def __init__(self, diagnostics: Iterable[Diagnostic]) -> None:
        self.diagnostics = tuple(diagnostics)
        self.error = next(each for each in self.diagnostics if each.severity == "error")
        super().__init__(self.diagnostics)

    def __str__(self) -> str:
        return "\n".join(each.text for each in self.diagnostics)


class TenureWarning(UserWarning):
    """A warning or a remark, where the compiler has no `on_diagnostic`."""


def refusal(message: str) -> TenureError:
    """An error that concerns no source."""
    return TenureError([Diagnostic("error", message, f"tenure: error: {message}")])
