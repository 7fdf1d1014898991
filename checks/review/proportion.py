"""Guessing the factor by which a relation has been multiplied through. The prover then checks the guess."""

from collections import Counter
from collections.abc import Iterator
from fractions import Fraction

from checks.language.mutations import value_of
from checks.language.notation import Notation
from checks.language.tree import Node, node, num
from checks.language.typecheck import SCALARS

# A number, and the power of each plain symbol.
Scale = tuple[Fraction, Counter[Node]]
_GUESSES = 6


def _scales(tree: Node, notation: Notation) -> list[Scale]:
    """For each term, what multiplies it once sums are multiplied out. Anything else counts as one."""
    if value := value_of(tree):
        return [(value, Counter())]
    if tree.op == "sym" and (tree.text not in notation or notation[tree.text].kind in SCALARS):
        return [(Fraction(1), Counter([tree]))]
    if tree.op in ("add", "neg"):
        return [scale for arg in tree.args for scale in _scales(arg, notation)]
    exponent = tree.args[1] if tree.op == "pow" else None
    if (
        exponent
        and (power := value_of(exponent.args[0] if exponent.op == "neg" else exponent))
        and power.denominator == 1
    ):
        return [_power(_scales(tree.args[0], notation)[0], int(power) * (-1 if exponent.op == "neg" else 1))]
    terms: list[Scale] = [(Fraction(1), Counter())]
    for k, arg in enumerate(tree.args) if tree.op in ("mul", "div") else ():
        factors = [_power(_scales(arg, notation)[0], -1)] if tree.op == "div" and k else _scales(arg, notation)
        terms = [_times(term, factor) for term in terms for factor in factors][:_GUESSES]
    return terms


def _power(scale: Scale, exponent: int) -> Scale:
    return scale[0] ** max(-9, min(9, exponent)), Counter({base: power * exponent for base, power in scale[1].items()})


def _times(first: Scale, second: Scale) -> Scale:
    return first[0] * second[0], Counter({base: first[1][base] + second[1][base] for base in (*first[1], *second[1])})


def proportions(old: Node, new: Node, notation: Notation) -> Iterator[Node]:
    """The ratios that occur most often between a term of the new relation and a term of the old."""
    before, after = ([scale for side in link.args for scale in _scales(side, notation)] for link in (old, new))
    ratios = Counter(
        node(
            "mul",
            num(number),
            *(node("pow", base, num(power)) for base, power in sorted(powers.items(), key=repr) if power),
            num(1),
        )
        for number, powers in (_times(a, _power(b, -1)) for a in after for b in before)
    )
    for ratio in (num(1), *(ratio for ratio, _ in ratios.most_common(_GUESSES))):
        yield from (ratio, node("neg", ratio)) if old.op == "eq" else (ratio,)
