"""Vectors whose components all have one law, and are far from independent."""

from dataclasses import replace

from flint import fmpq

from checks.search.spaces import Choice
from checks.values.numbers import Undefined, is_same
from checks.values.probability.tables import Table, stacked

PARITIES, TOGETHER = Choice(("parities",)), Choice(("in turn", "equal"))


def as_vector(table: Table, length: int, joint: str) -> Table:
    """The components are equal, or take turns at being large, or are the parities of the subsets of some fair bits.

    The last are independent in pairs. All but the first need equal masses.
    """
    (name,), values = table.names, table.column(table.names[0])
    even = all(is_same(mass, table.rows[0][0]) for mass, _ in table.rows)
    if joint == "parities":
        if not even or len(values) != 2:
            raise Undefined("parities have two values of equal mass")
        count = 2 ** length.bit_length()
        vectors = [[values[(bits & (j + 1)).bit_count() % 2] for j in range(length)] for bits in range(count)]
        return replace(table, rows=[(fmpq(1, count), {name: stacked(each)}) for each in vectors])
    shifts = [j * len(values) // length * (even and joint == "in turn") for j in range(length)]
    vectors = [[values[(k + shift) % len(values)] for shift in shifts] for k in range(len(values))]
    return table.with_column(name, map(stacked, vectors))
