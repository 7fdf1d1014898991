"""The upper and lower sums behind an integral's enclosure, in words."""

from collections.abc import Sequence
from itertools import groupby

from checks.search.showing import typeset
from checks.values.evaluate import Value
from checks.values.numbers import Bracket, ball, between, bounds, is_number


def staircase(tried: Sequence[tuple[Value, Value]], digits: int) -> str:
    """`tried` has each range at which the integrand was asked for, with its value there. Some were split later."""
    pieces = [(place, height) for place, height in tried if isinstance(place, Bracket) and is_number(height)]
    if not 0 < len(pieces) == len(tried):
        return ""
    # Of the pieces that start at one point, the last is the finest.
    finest = {float(ball(bounds(place)[0]).mid()): (place, typeset(height, digits)) for place, height in pieces}
    steps = []
    for height, run in groupby((finest[start] for start in sorted(finest)), key=lambda piece: piece[1]):
        places = [place for place, _ in run]
        within = "in " * (height or "").startswith("[")
        steps.append(f"{within}${height}$ on ${typeset(between(places[0].lower, places[-1].upper), digits)}$")
    return f", as its integrand is {' and '.join(steps)}"
