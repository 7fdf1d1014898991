"""An outcome in words and plain data. It names facts by their numbers in `reached`, so that it holds no place."""

from __future__ import annotations

import re
from collections.abc import Iterator, Sequence
from contextlib import suppress
from typing import Any, TypedDict

from checks.errors import ReadError
from checks.language.facts import Fact
from checks.language.parser import parse
from checks.language.printer import latex
from checks.language.tree import MIRRORED, Node, num, rewrite, size
from checks.reading.cases import Construal, Grounds, Suspicion, Worlds
from checks.reading.certainty import closed
from checks.reading.examples import witness
from checks.reading.footprint import reached
from checks.reading.judging import Outcome
from checks.reading.links import Link
from checks.reading.relations import Side
from checks.reading.scaling import Imbalance
from checks.reading.screen.world import NoValue
from checks.reading.setting import Guess
from checks.reading.slips import Change

_SIGNS = {"eq": "=", "le": r"\le", "lt": "<", "ge": r"\ge", "gt": ">"}
# The size of the longest formula that a message quotes.
_QUOTED = 40
_SLIPS = {
    "term": "without one term",
    "factor": "with one factor more or less",
    "quotient": "with one fraction turned over",
    "order": "with two parts in the other order",
    "sum": "with a sum over its loose index",
    "variable": "with another bound variable",
    "transpose": "with one transpose more or less",
}


class Account(TypedDict, total=False):
    """`other` is the fact that the message compares it with, and `side` the one of the chain that seems wrong.

    The slip is `elsewhere` if it seems to be in that fact.
    """

    state: str
    cause: str
    message: str
    used: list[int]
    assuming: list[str]
    instances: int
    witness: dict[str, Any] | None
    repair: str
    side: int
    offset: int
    other: int
    elsewhere: bool
    closed: dict[str, Any] | None


def _written(tree: Node) -> str:
    return latex(rewrite(tree, _without_ones))


def _without_ones(tree: Node) -> Node:
    kept = [arg for k, arg in enumerate(tree.args) if arg != num(1) or not (tree.op == "mul" or k)]
    if tree.op not in ("mul", "pow", "div") or not kept:
        return tree
    return kept[0] if len(kept) == 1 else tree.with_args(kept)


def _spliced(text: str, span: tuple[int, int], change: Change) -> Iterator[str]:
    """Ways to make the change at its place in the text. Not all of them read as they should."""
    before, after = text[: span[0]], text[span[1] :]
    if change.kind == "sign":
        for k in range(max(len(before.rstrip()) - 1, 0), span[1]):
            yield from (text[:k] + other + text[k + 1 :] for other in {"-": ("", "+"), "+": ("-",)}.get(text[k], ()))
        yield f"{before}-{text[span[0] :]}"
    new = _written(change.new)
    # Braces would group a sum for the parser, but not for a reader.
    unseen = change.new.op in ("sym", "num", "index", "pow") or before.endswith(("^", "_")) or text[span[0]] == "{"
    yield from (before + each + after for each in (new, f" {new} ", *[f"{{{new}}}"] * unseen, f"({new})"))


def _alike(text: str, other: str) -> bool:
    try:
        return parse(text) == parse(other)
    except ReadError:
        return False


def _mended(link: Link, culprit: Side, change: Change) -> tuple[str, int]:
    """The link as it would hold, in the author's own spelling but for the change, and where in its side that is."""
    texts, k, span = [side.written for side in link.sides], link.sides.index(culprit), change.old.span
    texts[k] = _written(change.applied(culprit.tree))
    old = culprit.text[slice(*span)] if span else ""
    if span and (own := next((text for text in _spliced(culprit.text, span, change) if _alike(text, texts[k])), "")):
        texts[k] = own
    elif (
        span
        and old.count("{") == old.count("}")
        and change.path is not None
        and change.new != num(1)
        and change.new.op in ("sym", "num", "index")
    ):
        before, new = culprit.text[: span[0]], _written(change.new)
        new = f"{{{new}}}" if len(new) > 1 or before[-1:].isalpha() else new
        texts[k] = before + new + culprit.text[span[1] :]
    return _joined(texts, link.sign), span[0] if span else 0


def _joined(texts: Sequence[str], sign: str) -> str:
    return " ".join(f"{texts[0]} {_SIGNS.get(sign, chr(92) + sign)} {texts[1]}".split())


def _repair(link: Link, evidence: Suspicion) -> tuple[str, int]:
    if evidence.kind in ("reversed", "strict"):
        sign = MIRRORED[link.sign] if evidence.kind == "reversed" else "eq"
        return _joined([side.written for side in link.sides], sign), 0
    if evidence.change is None or link.exact or evidence.culprit.tree not in evidence.case.relation.args:
        return "", 0
    return _mended(link, evidence.culprit, evidence.change)


def _swap(change: Change) -> str:
    return f": ${_written(change.new)}$ for ${_written(change.old)}$" if size(change.old) < 12 else ""


def _unbalanced(link: Link, imbalance: Imbalance) -> Account:
    repair, offset = _mended(link, link.sides[imbalance.k], imbalance.change)
    message = (
        f"its terms do not scale alike, though those of the relations around it do, as at line {imbalance.peer}; "
        f"with another exponent, they would{_swap(imbalance.change)}"
    )
    return Account(message=message, side=link.k + imbalance.k, offset=offset, repair=repair, witness=None)


def _reason(evidence: Suspicion) -> str:
    """With # for the place of the other relation."""
    if evidence.change is None:
        return (
            evidence.reason
            or {
                "neighbours": "the sides before and after this one agree with each other, and not with it",
                "reversed": "the other way round it follows from #"
                if evidence.other
                else "it holds the other way round",
                "law": "the law that the text states gives another value",
                "free": "the sides differ, and the text ties none of their symbols to the others",
                "strict": "the two sides are equal",
                "twice": "the same display gives this symbol another value at #",
            }[evidence.kind]
        )
    change = evidence.change
    if evidence.kind == "misfit":
        return f"the shapes do not fit; {_SLIPS[change.kind]}, the sides agree"
    how = _SLIPS.get(change.kind, f"with another {change.kind}")
    outcome = (
        "it agrees with #" if evidence.case.restated else "it follows from #" if evidence.other else "the sides agree"
    )
    return f"{how}, {outcome}{_swap(change)}"


def _copied(evidence: Suspicion, worlds: Worlds) -> str:
    """A repair may only copy a slip from a definition that the other side rests on."""
    change, old = evidence.change, evidence.culprit.tree
    if not (change and change.path and old in evidence.case.relation.args):
        return ""
    around = [(old, change.applied(old))]
    for k in change.path[:-1]:
        around.insert(0, (around[0][0].args[k], around[0][1].args[k]))
    with suppress(NoValue):
        facts = (each for each in worlds.gap(evidence.case, worlds.first).seen if isinstance(each, Fact))
        for fact in sorted(facts, key=lambda fact: (fact.step, fact.text)):
            parts = set(fact.body.walk()) if fact.kind == "definition" else set()
            for old, new in around[:-1]:
                if size(new) > 4 and new in parts and old not in parts:
                    head, ours, theirs = map(_written, (fact.head, old, new))
                    return f"; or else the definition of ${head}$ should have ${ours}$ for ${theirs}$"
    return ""


def _assumed(support: Grounds) -> list[str]:
    found = [fact.text for fact in support.case.setting.facts if fact.is_guessed and fact in support.seen]
    for guess in sorted(each for each in support.seen if isinstance(each, Guess) and each.trait == "definite"):
        found.append(rf"{re.sub(r'_+$', '_i', guess.name)}\succ0")
    found += [r"\text{the variables are independent}"] * support.case.setting.independent
    return found + [r"\text{the symbols are positive}"] * support.positive + [*support.guesses]


def _mended_relation(outcome: Outcome) -> Node | None:
    evidence, case = outcome.evidence, outcome.case
    if not (evidence and evidence.change and case and evidence.culprit.tree in case.relation.args):
        return None
    old, change = evidence.culprit.tree, evidence.change
    return case.relation.with_args(change.applied(side) if side == old else side for side in case.relation.args)


def _restated(link: Link, case: Construal) -> tuple[str, str] | None:
    """If one side is taken from another equation: the words for a witness, and those that stand in for a witness."""
    pairs = zip(("left", "right"), link.sides, case.relation.args, strict=False)
    name, own, taken = next(((name, side, arg) for name, side, arg in pairs if side.tree != arg), ("", None, None))
    if not (case.restated and own and taken):
        return None
    gives = f"the other line gives for ${_written(own.tree)}$"
    return f"the {name} side is what {gives}", f"; {gives} the value ${_written(taken)}$" * (size(taken) < _QUOTED)


def account(outcome: Outcome, worlds: Worlds) -> Account:
    result = Account(state=outcome.state, cause=outcome.cause)
    if outcome.state in ("defines", "open"):
        return result
    if fault := outcome.link.fault:
        return result | Account(message=fault.message, repair="", witness=None)
    if outcome.state == "suspect" and not outcome.evidence and (imbalance := outcome.link.imbalance):
        return result | _unbalanced(outcome.link, imbalance)
    numbers = {fact: k for k, fact in enumerate(reached(outcome.link))}
    if support := outcome.support:
        case = support.case
        used = [
            case.restated,
            *case.premises,
            *case.reasons,
            *support.conditions,
            *(each for each in support.seen if isinstance(each, Fact)),
        ]
        result["used"] = sorted({numbers[fact] for fact in used if fact in numbers})
        if case.other in numbers:
            result["other"] = numbers[case.other]
        return result | Account(assuming=_assumed(support), instances=support.instances)
    assert outcome.case is not None
    result["witness"] = None if outcome.link.exact else witness(outcome.case, worlds, _mended_relation(outcome))
    restated = _restated(outcome.link, outcome.case)
    if restated and result["witness"]:
        result["witness"]["worked"].insert(0, {"role": "where", "text": restated[0]})
    if evidence := outcome.evidence:
        repair, offset = _repair(outcome.link, evidence)
        result |= Account(
            message=_reason(evidence)
            + _copied(evidence, worlds)
            + (restated[1] if restated and not result["witness"] else ""),
            repair=repair,
            offset=offset,
            elsewhere=evidence.elsewhere,
            closed=closed(outcome.link, evidence, worlds),
        )
        result["side"] = outcome.link.parsed.sides.index(evidence.culprit)
        if evidence.other in numbers:
            result["other"] = numbers[evidence.other]
    return result
