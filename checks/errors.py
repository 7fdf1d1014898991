"""The errors that users see as messages."""

from __future__ import annotations

from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from checks.results import Result


class InputError(Exception):
    """Bad usage or unusable input. The message names the place, the cause and the way out."""


class NothingToCheck(InputError):
    """No claim was decided and nothing is suspect. The findings of the `result` say what stood in the way."""

    def __init__(self, message: str, result: Result | None = None) -> None:
        super().__init__(message)
        self.result = result


class ReadError(Exception):
    """A formula that cannot be parsed or is ill-typed. `span` locates the cause in its LaTeX."""

    def __init__(self, message: str, span: tuple[int, int] = (0, 0)) -> None:
        super().__init__(message)
        self.span = span
