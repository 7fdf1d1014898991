"""Putting the page together."""

import base64
import hashlib
from collections import Counter, defaultdict
from collections.abc import Sequence
from dataclasses import replace
from importlib.resources import files
from typing import Any

from jinja2 import Environment, PackageLoader, StrictUndefined
from markupsafe import Markup

from checks.checking.check import Run
from checks.checking.plan import Plan, make_plan
from checks.documents.model import Document
from checks.options import Options
from checks.output import review, tally, text, witness
from checks.output.html import mathml
from checks.output.html.cards import Card, Deck, by_gravity
from checks.output.html.changes import ShownChange, changes
from checks.output.html.frames import framed
from checks.output.html.graph import graphs
from checks.output.html.notes import paragraphs
from checks.output.symbols import in_words, step_in_words
from checks.results import Finding, Result

_ASSETS = files("checks.output.html") / "assets"


def _asset(name: str) -> Markup:
    return Markup((_ASSETS / name).read_text(encoding="utf-8"))


def _style() -> Markup:
    font = base64.b64encode((_ASSETS / "font" / "math.woff2").read_bytes()).decode()
    face = f'@font-face {{ font-family: "Lemmacheck Math"; src: url(data:font/woff2;base64,{font}) format("woff2"); }}'
    return Markup(f"{_asset('page.css')}/*\n{_asset('font/LICENSE.txt')}*/\n{face}\n")


def _policy(style: str, script: str) -> str:
    """Nothing may be fetched, and only our own script runs. MathML tables are aligned by style attributes."""
    css, js = (base64.b64encode(hashlib.sha256(source.encode()).digest()).decode() for source in (style, script))
    return (
        f"default-src 'none'; script-src 'sha256-{js}'; style-src 'sha256-{css}'; style-src-attr 'unsafe-inline'; "
        "font-src data:; base-uri 'none'; form-action 'none'"
    )


def _number(value: float | None) -> str:
    return "–" if value is None else f"{value:.6g}"


def _environment() -> Environment:
    loader = PackageLoader("checks.output.html", "assets")
    environment = Environment(
        loader=loader, autoescape=True, undefined=StrictUndefined, trim_blocks=True, lstrip_blocks=True
    )
    environment.filters |= {
        "math": mathml.math,
        "sentence": mathml.sentence,
        "phrase": mathml.phrase,
        "in_words": in_words,
        "step_in_words": step_in_words,
        "number": _number,
    }
    environment.globals |= {"text": text, "tally": tally, "witness": witness, "mathml": mathml, "review": review}
    return environment


def _decks(plans: Sequence[Plan], result: Result) -> list[Deck]:
    """The worst document first. An anchor's suffix is still the document's number in the run."""
    parts = [Result(result.seed, result.effort) for _ in plans]
    by_file = {name: part for plan, part in zip(plans, parts, strict=True) for name in plan.document.included}
    by_file |= {plan.document.file: part for plan, part in zip(plans, parts, strict=True)}
    own = {
        id(item): part
        for plan, part in zip(plans, parts, strict=True)
        for item in (*(case.entry for case in plan.cases), *plan.findings)
    }
    for entry in tally.judged(result):
        own.get(id(entry), by_file.get(entry.file, Result())).claims.append(entry)
    for finding in result.findings:
        own.get(id(finding), by_file.get(finding.file, Result())).findings.append(finding)
    decks = [Deck(plan, parts[k], f".{k + 1}" if k else "") for k, plan in enumerate(plans)]
    return sorted(decks, key=lambda deck: [-deck.counts[each] for each in (*tally.STANDINGS[:5], "unchecked")])


def _card(decks: Sequence[Deck], claim: str | None, file: str) -> Card | None:
    cards = [deck.cards[claim] for deck in decks if claim in deck.cards]
    return next((card for card in cards if card.entry.file == file), cards[0] if cards else None)


def render(run: Run, audit: Result | None, compared: Sequence[ShownChange] | None = None) -> str:
    slack = [finding for finding in audit.findings if finding.kind == "slack"] if audit else []
    result = replace(run.result, findings=[*run.result.findings, *slack])
    decks = _decks(run.plans, result)
    findings: dict[str, list[tuple[Finding, Card | None]]] = defaultdict(list)
    for finding in result.findings:
        if finding.kind not in ("suspect", "unchecked"):
            findings[finding.kind].append((finding, _card(decks, finding.claim, finding.file)))
    constants: list[tuple[dict[str, Any], Card | None]] = []
    for row in audit.extra["constants"] if audit else ():
        constants.append((row, card := _card(decks, row["claim"], row.get("file", ""))))
        if card:
            card.constants.append(row)
    marks = by_gravity(mark for deck in decks for mark in deck.marks)
    shown = {id(mark.item): mark for mark in marks}
    unchecked = [each if each.cause else replace(each, cause="nothing covers it") for each in result.findings]
    shown |= {
        id(copy): shown[id(each)] for each, copy in zip(result.findings, unchecked, strict=True) if id(each) in shown
    }
    style, script = _style(), _asset("page.js")
    page = _environment().get_template("page.html")
    return page.render(
        result=result,
        documents=[(deck, framed(paragraphs(deck)), graphs(list(deck.cards.values()))) for deck in decks],
        decks=decks,
        marks=marks,
        cards=[mark for mark in marks if isinstance(mark, Card)],
        counts=sum((deck.counts for deck in decks), Counter()),
        refused=[entry for entry in tally.judged(result) if id(entry) not in shown],
        causes=[(each, [shown[id(f)] for f in each.findings if id(f) in shown]) for each in tally.causes(unchecked)],
        findings=findings,
        constants=constants if audit else None,
        compared=compared,
        style=style,
        script=script,
        policy=_policy(style, script),
    )


def render_review(old: Document, new: Document, result: Result, options: Options) -> str:
    return render(Run(result, [make_plan(new, options)]), None, list(changes(old, new)))
