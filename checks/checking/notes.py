"""Checking the links that a document asserts, where no catalogue and no comment says what they mean."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from itertools import groupby
from typing import TYPE_CHECKING, Any

from checks.checking.cases import standalone_case
from checks.checking.verdicts import judge_cases
from checks.options import Options
from checks.reading.causes import CAUSES
from checks.reading.footprint import footprint, reached
from checks.reading.link import place_of
from checks.reading.links import Link
from checks.reading.roles import is_implication
from checks.results import Entry, Finding
from checks.running.execute import execute
from checks.running.tasks import Outcome

if TYPE_CHECKING:
    from checks.reading.accounts import Account

_MOST_IN_A_TASK = 10
_UNIMPLIED = "this does not hold for all random variables, and the text supposes nothing more of them"


class _Links:
    """A task's key spells its fields. These links are spelled by what their outcomes depend on."""

    def __init__(self, links: Sequence[Link]) -> None:
        self.links = links

    def __repr__(self) -> str:
        return " ".join(map(footprint, self.links))


@dataclass(frozen=True)
class Follow:
    """Its outcome has the `accounts` of some neighbouring links."""

    links: _Links
    seed: int

    def run(self) -> Outcome:
        from checks.reading.accounts import account
        from checks.reading.cases import Worlds
        from checks.reading.judging import outcomes

        worlds = Worlds(self.seed)
        return {"accounts": [account(outcome, worlds) for outcome in outcomes(self.links.links, worlds)]}


@dataclass
class Judged:
    """`state` is "holds", "refuted", "suspect", "fails" (on ordinary instances), "open" or "defines".

    The first two have an `entry`, the last nothing, and the others a `finding`. One that fails may have a `witness`.
    """

    link: Link
    state: str
    entry: Entry | None = None
    finding: Finding | None = None
    witness: Any = None


def _runs(links: Sequence[Link]) -> Iterator[list[Link]]:
    """The links of one theorem or section stay together, since they share their instances and their slips."""
    for _, group in groupby(links, lambda link: (id(link.section), link.unit)):
        run: list[Link] = []
        for link in group:
            if len(run) >= _MOST_IN_A_TASK and link.parsed is not run[-1].parsed:
                yield run
                run = []
            run.append(link)
        yield run


def _text(link: Link) -> str:
    return " ".join(link.text.split())


def _entry(link: Link) -> Entry:
    place = link.place
    return Entry(f"line-{place.line}", "supported", place.file, place.line, place.column, _text(link), title=link.title)


def _supported(link: Link, account: Account) -> Entry:
    entry, facts = _entry(link), reached(link)
    used = [facts[k] for k in account["used"]]
    entry.method = f"search, from line {place_of(facts[account['other']]).line}" if "other" in account else "search"
    entry.reading, entry.tried, entry.met = entry.formula, account["instances"], account["instances"]
    entry.assuming = account["assuming"]
    scope = {(" ".join(fact.text.split()), fact.origin.how, str(fact.origin.place)): None for fact in used if fact.text}
    entry.hypotheses = [text for text, origin, _ in scope if origin != "guessed"]
    entry.source = {"scope": [{"text": text, "origin": origin, "place": place} for text, origin, place in scope]}
    entry.source["scope"] = entry.source["scope"] or [{"text": "any ordinary values", "origin": "implied", "place": ""}]
    return entry


def _suspect(link: Link, account: Account) -> Finding:
    other = reached(link)[account["other"]] if "other" in account else None
    if fault := link.fault:
        place, text, compared = fault.side.place(fault.offset), _text(link), None
    elif other and account.get("elsewhere"):
        place, text, compared = place_of(other), other.text, link.place
    else:
        side, marked = link.parsed.sides[account["side"]], account["offset"] or not account["repair"]
        place, text, compared = (
            side.place(account["offset"]) if marked else link.place,
            _text(link),
            place_of(other) if other else None,
        )
    message = account["message"].replace("#", f"line {compared.line}" if compared else "an earlier line", 1)
    finding = Finding("suspect", None, message, place.file, place.line, place.column)
    finding.formula, finding.title, finding.witness = text, link.title, account["witness"]  # type: ignore[assignment]
    if account["repair"]:
        finding.repair = {"formula": account["repair"], "verdict": "supported", "replaces": finding.formula}
    return finding


def _unchecked(link: Link, cause: str) -> Finding:
    words, unlock = CAUSES[cause]
    troubles = [str(side.trouble) for side in link.sides if side.trouble]
    place = link.place
    finding = Finding("unchecked", None, "; ".join(troubles) or words, place.file, place.line, place.column)
    finding.formula, finding.title, finding.cause, finding.unlock = _text(link), link.title, words, unlock
    return finding


def _judged(link: Link, account: Account) -> Judged:
    judged = Judged(link, account["state"], witness=account.get("witness"))
    if judged.state == "holds":
        judged.entry = _supported(link, account)
    elif judged.state == "suspect":
        judged.finding = _suspect(link, account)
    elif judged.state != "defines":
        judged.finding = _unchecked(link, account["cause"])
    return judged


def _convict(suspects: Sequence[tuple[Judged, dict[str, Any]]], options: Options) -> None:
    """A suspect that stands on its own is refuted, if the exact search certifies a witness."""
    cases = [
        standalone_case(_entry(each.link).id, closed["statement"], [], context=closed["given"])
        for each, closed in suspects
    ]
    for case in cases:
        case.steps = None
    judge_cases([[case] for case in cases], options)
    for (judged, _), case in zip(suspects, cases, strict=True):
        if case.entry.verdict == "refuted" and (finding := judged.finding):
            entry = case.entry
            entry.file, entry.line, entry.column, entry.title = (
                finding.file,
                finding.line,
                finding.column,
                finding.title,
            )
            entry.id, entry.formula, entry.repair = f"line-{finding.line}", finding.formula, finding.repair
            judged.state, judged.entry, judged.finding, judged.witness = "refuted", entry, None, entry.witness


def _search_implications(judged: Sequence[Judged], options: Options) -> None:
    """The screen cannot meet a hypothesis about chances, and the exact search can."""
    open_ = [
        each
        for each in judged
        if each.state in ("fails", "open", "defines") and is_implication(each.link.sentence.text)
    ]
    if not open_:
        return
    from checks.reading.certainty import implication

    found = [
        (each, standalone_case(_entry(each.link).id, text, [])) for each in open_ if (text := implication(each.link))
    ]
    judge_cases([[case] for _, case in found], options)
    for each, case in found:
        entry, place = case.entry, each.link.place
        entry.file, entry.line, entry.column, entry.title = place.file, place.line, place.column, each.link.title
        if entry.verdict in ("proved", "supported"):
            each.state, each.entry, each.finding = "holds", entry, None
        elif entry.verdict == "refuted":
            each.state, each.witness = "suspect", entry.witness
            each.finding = Finding("suspect", None, _UNIMPLIED, place.file, place.line, place.column)
            each.finding.formula, each.finding.title, each.finding.witness = entry.formula, entry.title, entry.witness


def judge_links(links: Sequence[Link], options: Options, *, apart: bool = False) -> list[Judged]:
    """In the order given, which should be the documents' own. Two entries on one line have the same id.

    Links that are judged `apart` are not taken for parts of one slip.
    """
    runs = [[link] for link in links] if apart else list(_runs(links))
    found = execute([Follow(_Links(run), options.seed) for run in runs], options)
    abandoned: Account = {"state": "open", "cause": "abandoned"}
    accounts = [
        each
        for run, outcome in zip(runs, found, strict=True)
        for each in outcome.get("accounts", [abandoned] * len(run))
    ]
    judged = [_judged(link, account) for link, account in zip(links, accounts, strict=True)]
    _convict(
        [(each, closed) for each, account in zip(judged, accounts, strict=True) if (closed := account.get("closed"))],
        options,
    )
    _search_implications(judged, options)
    return judged
