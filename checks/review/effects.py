"""What a change does to one assertion: it fixes an error, introduces one, is harmless, or cannot be judged."""

from checks.checking.notes import Judged
from checks.reading.causes import CAUSES
from checks.review.pairing import Assertion

BREAKS, MENDS, UNJUDGED = "introduces an error", "fixes an error", "cannot be judged"
_ALARMS = ("refuted", "suspect")
# Where a link that held ends so, the change has made it ill-formed.
_SENSELESS = {CAUSES[cause][0] for cause in ("shapes", "undefined")}


def _link_state(judged: Judged) -> str:
    return (
        "senseless"
        if judged.finding and judged.finding.cause in _SENSELESS and judged.state == "open"
        else judged.state
    )


def state(assertion: Assertion | None) -> str:
    """As for `Judged`, or "senseless", or "absent"."""
    if assertion is None or assertion.case is None:
        if assertion and assertion.misprint:
            return "suspect"
        return _link_state(assertion.judged) if assertion and assertion.judged else "absent"
    return {"proved": "holds", "supported": "holds", "refuted": "refuted"}.get(assertion.case.entry.verdict, "open")


def is_alarm(assertion: Assertion | None) -> bool:
    return state(assertion) in _ALARMS


def _worse(old: str, new: str) -> bool:
    """A failure that might be for want of context is none if the link held in the same context.

    One that now reads as a definition fails too, and names something of which nothing is known.
    """
    return (new in _ALARMS and old not in _ALARMS) or (old == "holds" and new in ("fails", "senseless", "defines"))


def effect(before: Assertion | None, after: Assertion) -> str:
    old, new = state(before), state(after)
    if old in _ALARMS and new in _ALARMS:
        return "is still false" if new == "refuted" else "is still suspect"
    if before and before.case and after.case and "open" in (old, new):
        # A claim that we could not read may have been just as false, or just as true.
        return {"refuted": "is false", "holds": "holds"}.get(new, UNJUDGED)
    if before and bool(before.case) != bool(after.case):
        # A catalogue or a comment supplies context that the reader may have lacked, so a mere failure says nothing.
        old, new = ("open" if each in ("fails", "senseless", "defines") else each for each in (old, new))
    if _worse(old, new):
        return BREAKS
    if _worse(new, old):
        return MENDS
    return UNJUDGED if new != "holds" else "is harmless" if old == "holds" else "holds"
