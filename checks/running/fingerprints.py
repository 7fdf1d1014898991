"""Digests of the code that an outcome depends on. They hold contents and versions, never a path."""

import hashlib
import importlib.machinery
import importlib.metadata
import importlib.util
import platform
import re
import sys
from collections.abc import Iterable, Iterator
from functools import cache
from pathlib import Path

from checks.catalogue.loading import GROUP, installed

_ENGINE = Path(__file__).parents[1]
_IMPORT = re.compile(rb"\bfrom +(\w+)[\w.]* +import\b|(?:^|[;:]) *import +([\w., ]+)", re.MULTILINE)


def _digest(pieces: Iterable[bytes]) -> str:
    return hashlib.sha256(b"".join(hashlib.sha256(piece).digest() for piece in pieces)).hexdigest()


def _sources(root: Path) -> Iterator[bytes]:
    """The code of a module or a package. A catalogue's statements are left out: they are part of its tasks."""
    for file in sorted(root.rglob("*.py")) if root.is_dir() else [root]:
        # An editor's lock file is a link to nowhere.
        if file.is_file():
            yield file.relative_to(root).as_posix().encode() + b"\n" + file.read_bytes()


def _roots(name: str, beside: Path | None = None) -> list[Path]:
    """Where a top-level module is, without running it. A catalogue may put its own folder on the path."""
    spec = beside and importlib.machinery.PathFinder.find_spec(name, [str(beside)])
    spec = spec or importlib.util.find_spec(name)
    return [Path(each) for each in spec.submodule_search_locations or filter(None, [spec.origin])] if spec else []


def _imported(source: bytes) -> set[str]:
    clauses = (clause for match in _IMPORT.finditer(source) for clause in (match[1] or match[2]).split(b","))
    names = {name.decode() for clause in clauses for name in re.findall(rb"\w+", clause)[:1]}
    return names - sys.stdlib_module_names - {"checks", "__main__"}


def _with_imports(file: Path) -> Iterator[bytes]:
    """The file and the local modules that it imports, directly or not. Libraries count by their versions."""
    roots = [file]
    for root in roots:
        sources = list(_sources(root))
        yield from sources
        for name in sorted(set().union(*map(_imported, sources))):
            found = (each for each in _roots(name, file.parent) if each not in roots)
            roots += [each for each in found if {"site-packages", "dist-packages"}.isdisjoint(each.parts)]


@cache
def of_catalogue(source: str) -> str:
    """`source` is as for `load_catalogue`."""
    if source not in installed():
        return _digest(_with_imports(Path(source)))
    entry = importlib.metadata.entry_points(group=GROUP)[source]
    package = _roots(entry.module.partition(".")[0])
    return _digest([entry.value.encode(), *(piece for root in package for piece in _sources(root))])


@cache
def of_engine() -> str:
    return _digest(_sources(_ENGINE))


@cache
def of_libraries() -> str:
    """Python and all that is installed for it. The name of a library's folder of metadata holds its version."""
    libraries = sorted({each.name for folder in sys.path for each in Path(folder).glob("*.*-info")})
    return _digest([repr((sys.version, platform.machine(), libraries)).encode()])
