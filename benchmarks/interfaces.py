"""The time of each interface, in units of the time that the scientific imports take in the same run."""

import itertools
import json
import os
import re
import shutil
import subprocess
import sys
import tempfile
import time
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path

from checks.documents.read import read_document
from checks.reading.links import links
from theorems.catalogue import catalogue

UNIT = ["-c", "import numpy, scipy.optimize, sympy, hypothesis"]
# Nothing uses this claim, and it stays true for every constant from 16 up.
LEAF = r"\le16\delta_n^2+32"
_constants = itertools.count(17)


@dataclass(frozen=True)
class Inputs:
    """`edits` has a JSON object on each line, whose `old` text of the notes becomes its `new` one."""

    notes: Path = catalogue.statements
    edits: Path | None = None
    lecture: Path | None = None
    folder: Path | None = None
    audit: bool = True


Row = tuple[str, str, tuple[float, float]]


def _run(*arguments: str | Path) -> tuple[float, float]:
    """Seconds elapsed, and the peak megabytes of any one process."""
    start = time.perf_counter()
    process = subprocess.Popen([sys.executable, *map(str, arguments)], stdout=subprocess.DEVNULL)
    _, status, usage = os.wait4(process.pid, 0)
    if os.waitstatus_to_exitcode(status) not in (0, 1):
        raise SystemExit(f"this failed: {arguments}")
    return time.perf_counter() - start, usage.ru_maxrss / 1024


def _lemmacheck(*arguments: str | Path) -> tuple[float, float]:
    return _run("-m", "checks", *arguments)


def _annotated(count: int) -> str:
    return "".join(f"<!-- lemmacheck: given x>0 -->\n$x+{k}/x\\ge2\\sqrt{{{k}}}$\n\n" for k in range(2, count + 2))


def _defining(count: int) -> str:
    """One scope, in which each definition uses two earlier ones and an assertion follows it."""
    steps = (
        f"Define $a_{{{k}}}=a_{{{k // 2}}}+a_{{{k // 3}}}/{k}$. Then $a_{{{k}}}\\ge a_{{{k // 2}}}$.\n\n"
        for k in range(2, count + 2)
    )
    return "Let $a_{0}>0$ and $a_{1}>0$.\n\n" + "".join(steps)


def _lecture(original: Path, folder: Path) -> Iterator[Row]:
    """The edits add a number to the equations a quarter, a half and three quarters of the way through."""
    path = shutil.copytree(original.parent, folder / "lecture", copy_function=shutil.copyfile) / original.name
    name = f"`check`, a lecture of {path.stat().st_size / 1000:.0f} kB"
    yield f"{name}, empty cache", "40", _lemmacheck("check", path)
    places = [each.sides[1].place() for each in links(read_document(path)) if each.sign == "eq"]
    places, rows, runs = [each for each in places if each.file == str(path)], path.read_text("utf-8").split("\n"), []
    for place in (places[len(places) * k // 4] for k in (1, 2, 3)):
        row = rows[place.line - 1]
        rows[place.line - 1] = f"{row[: place.column - 1]} 0+ {row[place.column - 1 :]}"
        path.write_text("\n".join(rows), "utf-8")
        runs.append(_lemmacheck("check", path))
    yield f"{name}, one edit, the median of three", "2", sorted(runs)[1]


def _timings(inputs: Inputs, folder: Path) -> Iterator[Row]:
    notes, text = inputs.notes, inputs.notes.read_text("utf-8")

    def saved(content: str) -> Path:
        (path := folder / f"notes{notes.suffix}").write_text(content, "utf-8")
        return path

    def edit(constant: object = None) -> str:
        return re.sub(r"\d+", str(constant or next(_constants)), LEAF, count=1)

    yield "`--help`", "0.3", min(_lemmacheck("--help") for _ in range(3))
    for kind, statement in (("true", r"\ln(1+x)\ge x/(1+x)"), ("false", r"\ln(1+x)\ge x-x^2/3")):
        runs = (_lemmacheck("claim", statement, "--given=x>0", "--no-cache") for _ in range(3))
        yield f"`claim`, a {kind} scalar inequality", "2", min(runs)
    yield "`check`, empty cache", "25", _lemmacheck("check", notes)
    yield "`check`, nothing changed", "", min(_lemmacheck("check", notes) for _ in range(3))
    yield "`check`, one edit", "2", min(_lemmacheck("check", saved(text.replace(LEAF, edit()))) for _ in range(3))
    yield (
        "`check`, one false edit, with its repair",
        "10",
        _lemmacheck("check", saved(text.replace(r"^2/4+dK", r"^2/5+dK"))),
    )
    if inputs.edits:
        edits = [json.loads(line) for line in inputs.edits.read_text("utf-8").splitlines()]
        worst = max(_lemmacheck("check", saved(text.replace(each["old"], each["new"]))) for each in edits)
        yield f"`check`, the slowest of {len(edits)} edits, with its repair", "10", worst
    yield "`review`, one edit", "", _lemmacheck("review", notes, "--replace", LEAF, edit())
    yield "`report`, nothing changed", "", _lemmacheck("report", notes, "-o", folder / "report.html")
    yield (
        "pytest plugin, nothing changed",
        "",
        _run("-m", "pytest", "-p", "no:cacheprovider", "--lemmacheck", notes, folder),
    )
    for what, write, least in (("annotated claims", _annotated, 30), ("definitions in one scope", _defining, 50)):
        for count in (least, 10 * least):
            yield f"`check`, {count:,} {what}, no cache", "", _lemmacheck("check", "--no-cache", saved(write(count)))
    if inputs.lecture:
        yield from _lecture(inputs.lecture, folder)
    if inputs.folder:
        count = sum(each.is_file() for each in inputs.folder.rglob("*"))
        yield (
            f"`check`, a folder of {count} pages, no cache",
            "1,000",
            _lemmacheck("check", "--no-cache", inputs.folder),
        )
    if inputs.audit:
        yield "`audit`", "400", _lemmacheck("audit", notes)


def table(inputs: Inputs) -> Iterator[str]:
    with tempfile.TemporaryDirectory() as folder:
        os.environ["LEMMACHECK_CACHE"] = f"{folder}/cache"
        unit = min(_run(*UNIT)[0] for _ in range(5))
        yield f"One unit is {unit:.2f} s, on {os.cpu_count()} cores.\n"
        yield "| Interface | Units | Target | Peak MB |\n|---|---|---|---|"
        for name, target, (seconds, megabytes) in _timings(inputs, Path(folder)):
            yield f"| {name} | {seconds / unit:.2f} | {target} | {megabytes:.0f} |"
