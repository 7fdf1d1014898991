"""An outcome in words and plain data. It names facts by their numbers in `reached`, so that it holds no place."""

from __future__ import annotations

import re
from contextlib import suppress
from typing import Any, TypedDict

import numpy as np

from checks.language.printer import latex
from checks.language.tree import MIRRORED, Node, node, num, rewrite, sym
from checks.reading.bench import Case, Support, Worlds
from checks.reading.certainty import closed
from checks.reading.evidence import Evidence, size
from checks.reading.facts import Fact, Guess
from checks.reading.footprint import reached
from checks.reading.judging import Outcome
from checks.reading.screen.deck import Floats
from checks.reading.screen.symbols import lookup
from checks.reading.screen.world import STAND_IN, Unknown

_SIGNS = {"eq": "=", "le": r"\le", "lt": "<", "ge": r"\ge", "gt": ">"}
_SLIPS = {
    "term": "without one term",
    "factor": "with one factor more or less",
    "quotient": "with one fraction turned over",
    "order": "with two parts in the other order",
    "variable": "with another bound variable",
    "transpose": "with one transpose more or less",
}


class Account(TypedDict, total=False):
    """`other` is the fact that the message compares it with, and `side` the one of the chain that seems wrong."""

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
    closed: dict[str, Any] | None


def _shown(value: Floats, instance: int) -> str:
    block = np.broadcast_to(value, (instance + 1, *value.shape[-2:]))[-1] if len(value) == 1 else value[instance]
    rows = [", ".join(f"{entry:.5g}" for entry in row) for row in (block.T if block.shape[1] == 1 else block)]
    return rows[0] if block.size == 1 else f"({rows[0]})" if len(rows) == 1 else f"(({'), ('.join(rows)}))"


def witness(case: Case, worlds: Worlds) -> dict[str, Any] | None:
    """An instance with round numbers on which the relation fails, unless a side has only a stand-in for its value."""
    deal = worlds.first._replace(rounded=not case.premises)
    with suppress(Unknown):
        world, found = worlds.of(case.setting, deal, case.premises), worlds.gap(case, deal)
        failing = np.flatnonzero(
            found.tied if case.relation.op in ("lt", "gt") and found.tied.all() else found.slack(case.relation.op) < 0
        )
        keys = sorted(key for key in found.seen if isinstance(key, tuple))
        if world is None or not failing.size or STAND_IN in found.seen or any(key[0].endswith("()") for key in keys):
            return None
        wholes = {key[0] for key in keys if len(key) == 1}
        with np.errstate(all="ignore"):
            values = {
                latex(node("index", sym(key[0]), *map(num, key[1:])) if key[1:] else sym(key[0])): lookup(
                    world, key, world.root
                )
                for key in keys
                if len(key) == 1 or key[0] not in wholes
            }
        return {
            "kind": "numerical",
            "model": "ordinary values",
            "parameters": {},
            "values": {name: _shown(value, failing[0]) for name, value in values.items()},
            "link": "",
            "span": None,
            "sides": [_shown(side, failing[0]) for side in (found.left, found.right)],
        }
    return None


def _written(tree: Node) -> str:
    return latex(rewrite(tree, lambda part: part.args[0] if part.op == "pow" and part.args[1] == num(1) else part))


def _mended(outcome: Outcome, evidence: Evidence) -> tuple[str, int]:
    """The link as it would hold, in the author's own spelling but for the change, and where in its side that is."""
    link, change, culprit = outcome.link, evidence.change, evidence.culprit
    texts, sign, offset = [side.written for side in link.sides], link.sign, 0
    if evidence.kind in ("reversed", "strict"):
        sign = MIRRORED[sign] if evidence.kind == "reversed" else "eq"
    elif change is None or culprit.tree not in evidence.case.relation.args:
        return "", 0
    else:
        k, span = link.sides.index(culprit), change.old.span
        texts[k], offset = _written(change.applied(culprit.tree)), span[0] if span else 0
        old = culprit.text[slice(*span)] if span else ""
        if (
            old
            and change.path is not None
            and old.count("{") == old.count("}")
            and change.new.op in ("sym", "num", "index")
        ):
            before, new = culprit.text[: span[0]], _written(change.new)  # type: ignore[index]
            new = f"{{{new}}}" if len(new) > 1 or before[-1:].isalpha() else new
            texts[k] = before + new + culprit.text[span[1] :]  # type: ignore[index]
    return " ".join(f"{texts[0]} {_SIGNS.get(sign, sign)} {texts[1]}".split()), offset


def _reason(evidence: Evidence) -> str:
    """With # for the place of the other relation."""
    if evidence.change is None:
        return {
            "neighbours": "the sides before and after this one agree with each other, and not with it",
            "reversed": "the other way round it follows from #" if evidence.other else "it holds the other way round",
            "law": "the law that the text states gives another value",
            "free": "the sides differ, and the text ties none of their symbols to the others",
            "strict": "the two sides are equal",
            "twice": "the same display gives this symbol another value at #",
        }[evidence.kind]
    change = evidence.change
    if evidence.kind == "misfit":
        return f"the shapes do not fit; {_SLIPS[change.kind]}, the sides agree"
    how = _SLIPS.get(change.kind, f"with another {change.kind}")
    outcome = (
        "it agrees with #" if evidence.case.restated else "it follows from #" if evidence.other else "the sides agree"
    )
    return (
        f"{how}, {outcome}: ${_written(change.new)}$ for ${_written(change.old)}$"
        if size(change.old) < 12
        else f"{how}, {outcome}"
    )


def _assumed(support: Support) -> list[str]:
    found = [fact.text for fact in support.case.setting.facts if fact.origin == "guessed" and fact in support.seen]
    for guess in sorted(each for each in support.seen if isinstance(each, Guess) and each.trait == "definite"):
        found.append(rf"{re.sub(r'_+$', '_i', guess.name)}\succ0")
    found += [r"\text{the variables are independent}"] * support.case.setting.independent
    return found + [r"\text{the symbols are positive}"] * support.positive


def account(outcome: Outcome, worlds: Worlds) -> Account:
    result = Account(state=outcome.state, cause=outcome.cause)
    if outcome.state in ("defines", "open"):
        return result
    if fault := outcome.link.fault:
        side = outcome.link.parsed.sides.index(fault.side)
        return result | Account(message=fault.message, side=side, offset=fault.offset, repair="", witness=None)
    numbers = {fact: k for k, fact in enumerate(reached(outcome.link))}
    if support := outcome.support:
        case = support.case
        used = [
            case.restated,
            *case.premises,
            *support.conditions,
            *(each for each in support.seen if isinstance(each, Fact)),
        ]
        result["used"] = sorted({numbers[fact] for fact in used if fact in numbers})
        if (other := case.restated or (*case.premises, None)[0]) in numbers:
            result["other"] = numbers[other]
        return result | Account(assuming=_assumed(support), instances=support.instances)
    assert outcome.case is not None
    result["witness"] = witness(outcome.case, worlds)
    if evidence := outcome.evidence:
        repair, offset = _mended(outcome, evidence)
        result |= Account(
            message=_reason(evidence), repair=repair, offset=offset, closed=closed(outcome.link, evidence, worlds)
        )
        result["side"] = outcome.link.parsed.sides.index(evidence.culprit)
        if evidence.other in numbers:
            result["other"] = numbers[evidence.other]
    return result
