"""Putting the page together."""

import base64
import hashlib
from collections.abc import Iterable, Sequence
from dataclasses import replace
from importlib.resources import files
from typing import Any

from jinja2 import Environment, PackageLoader, StrictUndefined
from markupsafe import Markup

from checks.checking.check import Run
from checks.output import text
from checks.output.html.cards import Card, Deck
from checks.output.html.graph import graphs
from checks.output.html.mathml import math, sentence
from checks.output.html.notes import by_gravity, sections
from checks.results import VERDICTS, Finding, Result


def _asset(name: str) -> Markup:
    return Markup(files("checks.output.html").joinpath("assets", name).read_text(encoding="utf-8"))


def _policy(style: str, script: str) -> str:
    """Nothing may be fetched, and only our own script runs. MathML tables are aligned by style attributes."""
    css, js = (base64.b64encode(hashlib.sha256(source.encode()).digest()).decode() for source in (style, script))
    return (
        f"default-src 'none'; script-src 'sha256-{js}'; style-src 'sha256-{css}'; style-src-attr 'unsafe-inline'; "
        "base-uri 'none'; form-action 'none'"
    )


def _number(value: float | None) -> str:
    return "–" if value is None else f"{value:.6g}"


def _unfolded(lines: Iterable[str]) -> list[str]:
    """The text format folds long lines, which a browser does better."""
    return "\n".join(lines).replace("\n  ", " ").split("\n")


def _environment() -> Environment:
    loader = PackageLoader("checks.output.html", "assets")
    environment = Environment(
        loader=loader, autoescape=True, undefined=StrictUndefined, trim_blocks=True, lstrip_blocks=True
    )
    environment.filters |= {"math": math, "sentence": sentence, "number": _number, "unfolded": _unfolded}
    environment.globals |= {"text": text, "VERDICTS": VERDICTS}
    return environment


def _card(decks: Sequence[Deck], claim: str | None, file: str) -> Card | None:
    return next((deck.cards[claim] for deck in decks if claim in deck.cards and (not file or file in deck.files)), None)


def render(run: Run, audit: Result | None) -> str:
    slack = [finding for finding in audit.findings if finding.kind == "slack"] if audit else []
    result = replace(run.result, findings=[*run.result.findings, *slack])
    decks = [Deck(plan, result, f".{k}" if k > 1 else "") for k, plan in enumerate(run.plans, 1)]
    findings: dict[str, list[tuple[Finding, Card | None]]] = {}
    for finding in result.findings:
        card = _card(decks, finding.claim, finding.file)
        findings.setdefault(finding.kind, []).append((finding, card))
        if card:
            card.findings.append(finding)
    constants: list[tuple[dict[str, Any], Card | None]] = []
    for row in audit.extra["constants"] if audit else ():
        constants.append((row, card := _card(decks, row["claim"], row.get("file", ""))))
        if card:
            card.constants.append(row)
    style, script = _asset("page.css"), _asset("page.js")
    page = _environment().get_template("page.html")
    return page.render(
        result=result,
        documents=[(deck, sections(deck, result.findings), graphs(list(deck.cards.values()))) for deck in decks],
        decks=decks,
        cards=by_gravity([card for deck in decks for card in deck.cards.values()]),
        findings=findings,
        constants=constants if audit else None,
        style=style,
        script=script,
        policy=_policy(style, script),
    )
