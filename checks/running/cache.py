"""Saved outcomes, a JSON file each. A cache that is damaged, read-only or in use elsewhere costs only time."""

import hashlib
import json
import os
import re
from contextlib import suppress
from pathlib import Path

import platformdirs

from checks.files import write_atomically
from checks.running.tasks import Outcome

# Keys spread evenly over 256 folders, so bounding the one just written to bounds the cache, at 128 MB.
FOLDER_BYTES = 512 * 1024
_BLOCK = 4096


def _checksum(key: str, outcome: Outcome) -> str:
    return hashlib.sha256(json.dumps([key, outcome]).encode()).hexdigest()


def _trim(folder: Path) -> None:
    """Drop the entries that were used longest ago. The folder is the user's choice, so nothing else in it is ours."""
    entries = [(path.stat(), path) for path in folder.iterdir() if re.fullmatch(r"[0-9a-f]{64}\.json", path.name)]
    room = FOLDER_BYTES
    for status, path in sorted(entries, key=lambda entry: -entry[0].st_mtime_ns):
        room -= max(status.st_size, _BLOCK)
        if room < 0:
            path.unlink(missing_ok=True)


def _path(key: str) -> Path:
    name = hashlib.sha256(key.encode()).hexdigest()
    return Path(
        os.environ.get("LEMMACHECK_CACHE") or platformdirs.user_cache_dir("lemmacheck"), name[:2], f"{name}.json"
    )


def load(key: str) -> Outcome | None:
    path = _path(key)
    try:
        saved = json.loads(path.read_bytes())
        if saved["checksum"] != _checksum(key, saved["outcome"]):
            return None
    except (OSError, ValueError, KeyError, TypeError, RecursionError):
        return None
    with suppress(OSError):
        os.utime(path)
    return saved["outcome"]


def save(key: str, outcome: Outcome) -> None:
    path = _path(key)
    with suppress(OSError):
        path.parent.mkdir(parents=True, exist_ok=True)
        write_atomically(path, json.dumps({"checksum": _checksum(key, outcome), "outcome": outcome}).encode())
        _trim(path.parent)
