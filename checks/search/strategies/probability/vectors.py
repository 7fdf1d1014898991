"""Vectors whose components all have one law, and are far from independent."""

from bisect import bisect_right
from collections.abc import Iterator, Sequence
from dataclasses import replace
from itertools import accumulate, pairwise

from flint import fmpq

from checks.search.spaces import Choice
from checks.values.arrays.linear import Numeric
from checks.values.numbers import ONE, Undefined, is_exact, is_same
from checks.values.probability.tables import Row, Table, stacked

LONGEST = 24
# For this, a law has two values, of which each component in turn takes the first.
ONE_AT_A_TIME = "one at a time"
PARITIES, TOGETHER = Choice(("parities",)), Choice(("in turn", "equal", ONE_AT_A_TIME))


def as_vector(table: Table, length: int, joint: str) -> Table:
    """The components are equal, or take turns at being large, or are the parities of the subsets of some fair bits.

    The last are independent in pairs, and need two values of equal mass.
    """
    (name,), values = table.names, table.column(table.names[0])
    if joint == "parities":
        if len(values) != 2 or not is_same(table.rows[0][0], table.rows[1][0]):
            raise Undefined("parities have two values of equal mass")
        count = 2 ** length.bit_length()
        vectors = [[values[(bits & (j + 1)).bit_count() % 2] for j in range(length)] for bits in range(count)]
        return replace(table, rows=[(fmpq(1, count), {name: stacked(each)}) for each in vectors])
    if joint == "equal":
        return table.with_column(name, (stacked([value] * length) for value in values))
    return replace(table, rows=[(mass, {name: stacked(each)}) for mass, each in _in_turn(table.rows, name, length)])


def _in_turn(rows: Sequence[Row], name: str, length: int) -> Iterator[tuple[fmpq, list[Numeric]]]:
    """The law is laid round a circle, on which the components stand at equal distances and go round together."""
    masses = [mass for mass, _ in rows if is_exact(mass)]
    if len(masses) < len(rows):
        raise Undefined("components take turns at rational masses only")
    ends, shifts = list(accumulate(masses)), [fmpq(j, length) for j in range(length)]

    def wrapped(place: fmpq) -> fmpq:
        return place - place.floor()

    cuts = sorted({wrapped(end - shift) for end in ends for shift in shifts})
    for start, stop in pairwise([*cuts, ONE]):
        yield stop - start, [rows[bisect_right(ends, wrapped(start + shift))][1][name] for shift in shifts]
