"""Verdicts and findings as data. Their JSON is the format that users store."""

from __future__ import annotations

from collections import Counter
from dataclasses import asdict, dataclass, field
from typing import TYPE_CHECKING, Any, Literal

if TYPE_CHECKING:
    from checks.search.witness import Instance

SCHEMA = 1
Verdict = Literal["proved", "supported", "refuted", "undecided", "missing"]
VERDICTS: tuple[Verdict, ...] = ("refuted", "undecided", "missing", "supported", "proved")


@dataclass
class Entry:
    """The verdict on one claim.

    `formula` is the text in the file, `reading` the statement as it was understood, and `hypotheses` and `definitions`
    what it was judged under. `assuming` lists the hypotheses that we added to the text's, and `title` is the author's
    name for the place. `uses` lists the claims and `cites` the classical facts in its proof, `chain` the proof itself,
    and `breaks` the later claims that no longer follow. `example` is the instance that proves a claim of existence.
    `source` is all that `replay` needs to rebuild the statement. A review gives a changed claim its `change`, its
    `effect` and its `previous` state.
    """

    id: str
    verdict: Verdict
    file: str = ""
    line: int = 0
    column: int = 0
    formula: str = ""
    method: str = ""
    uses: list[str] = field(default_factory=list)
    witness: Instance | None = None
    message: str = ""
    reading: str = ""
    hypotheses: list[str] = field(default_factory=list)
    cites: list[str] = field(default_factory=list)
    chain: list[str] = field(default_factory=list)
    breaks: list[str] = field(default_factory=list)
    tried: int = 0
    met: int = 0
    tightest: Instance | None = None
    example: Instance | None = None
    source: dict[str, Any] = field(default_factory=dict)
    repair: dict[str, Any] | None = None
    change: str | None = None
    effect: str | None = None
    previous: dict[str, Any] | None = None
    assuming: list[str] = field(default_factory=list)
    title: str = ""
    definitions: list[str] = field(default_factory=list)


@dataclass
class Finding:
    """A remark that changes no exit status, unless it is a suspect in a strict run.

    An `unchecked` relation has a `cause`, which it shares with others, and the comment that would `unlock` it.
    """

    kind: Literal["unstated-hypothesis", "gap", "slack", "assumed", "unchecked", "suspect", "internal-error"]
    claim: str | None
    message: str
    file: str = ""
    line: int = 0
    column: int = 0
    witness: Instance | None = None
    repair: dict[str, Any] | None = None
    formula: str = ""
    title: str = ""
    cause: str = ""
    unlock: str = ""


@dataclass
class Result:
    """`extra` holds the further top-level fields of one command, such as the constants of an audit.

    In a `strict` run a suspect counts as undecided. That belongs to the run, and is not saved.
    """

    seed: int = 0
    effort: str = "normal"
    claims: list[Entry] = field(default_factory=list)
    findings: list[Finding] = field(default_factory=list)
    extra: dict[str, Any] = field(default_factory=dict)
    strict: bool = False

    @property
    def counts(self) -> Counter[Verdict]:
        return Counter(entry.verdict for entry in self.claims)

    @property
    def status(self) -> int:
        """The exit status."""
        counts = self.counts
        suspect = self.strict and any(finding.kind == "suspect" for finding in self.findings)
        return 1 if counts["refuted"] else 3 if counts["undecided"] or counts["missing"] or suspect else 0

    def as_json(self) -> dict[str, Any]:
        saved = {name: value for name, value in asdict(self).items() if name not in ("extra", "strict")}
        return {"schema": SCHEMA, **saved, **self.extra}
