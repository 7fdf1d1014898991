"""One verdict from those on the ways to read a relation."""

from checks.checking.cases import Case, Variant

_HOLDS = ("proved", "supported")
_SAY = "say what it assumes in a comment before it, `lemmacheck: given HYPOTHESES`"


def _adopt(case: Case, variant: Variant, message: str | None = None) -> None:
    """With a message, the variant's verdict does not stand."""
    place = {name: getattr(case.entry, name) for name in ("id", "title", "uses")}
    vars(case.entry).update(vars(variant.case.entry), **place)
    case.problem = variant.case.problem
    if message is not None:
        entry = case.entry
        entry.verdict, entry.method, entry.message = "undecided", "", message
        entry.tightest, entry.witness, entry.chain = entry.witness, None, []


def settle(case: Case) -> None:
    """It is refuted if it fails under all that may be assumed, and holds if it does under what surely is."""
    variants = sorted(case.variants, key=lambda each: each.case.entry.verdict != "proved")
    failing = [each for each in variants if each.case.entry.verdict == "refuted"]
    holding = [each for each in variants if each.case.entry.verdict in _HOLDS]
    troubled = [each for each in variants if each.passes and each.case.suspected]
    if decisive := next((each for each in failing if each.refutes), None):
        _adopt(case, decisive, f"it fails as we read it, but {decisive.doubt}; {_SAY}" if decisive.doubt else None)
    elif failing:
        extra = [
            h for each in variants for h in each.case.entry.hypotheses if h not in failing[0].case.entry.hypotheses
        ]
        needed = " and ".join(dict.fromkeys(extra)) or "a hypothesis"
        _adopt(case, failing[0], f"it fails without {needed}, which may no longer be in force here; {_SAY}")
    else:
        sure = [each for each in variants if each.passes]
        _adopt(case, next(iter([*troubled, *(each for each in holding if each.passes), *sure])))
