"""Saying in one line why a piece of work failed."""

import os
import traceback
from pathlib import Path


def described(error: BaseException) -> str:
    """Python's own words would pass for a remark on the mathematics, so they are shown only to one who asks."""
    frame = traceback.extract_tb(error.__traceback__)[-1]
    where = f"{Path(frame.filename).name}:{frame.lineno}"
    if os.environ.get("LEMMACHECK_DEBUG"):
        traceback.print_exception(error)
    return (
        f"internal error at {where}, a fault of the program and not of the notes; LEMMACHECK_DEBUG=1 shows it to report"
    )
