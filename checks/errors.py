"""The errors that users see as messages."""


class InputError(Exception):
    """Bad usage or unusable input. The message names the place, the cause and the way out."""


class ReadError(Exception):
    """A formula that cannot be parsed or is ill-typed. `span` locates the cause in its LaTeX."""

    def __init__(self, message: str, span: tuple[int, int] = (0, 0)) -> None:
        super().__init__(message)
        self.span = span
