"""Closed forms of means and probabilities: functions of one random number, and forms in a random vector."""

from collections.abc import Iterator
from dataclasses import dataclass
from itertools import product
from math import inf

from checks.language.notation import REAL
from checks.language.tree import Node, node, num, substitute, sym
from checks.proof.algebra.terms import (
    Combination,
    Poly,
    Term,
    Untranslatable,
    Value,
    Word,
    combinations,
    polys,
    split,
    terms,
    tree,
)
from checks.proof.probability.laws import scalar_mean
from checks.proof.solver.context import Context
from checks.proof.translation.binding import averaged, minus, replaced


def mean(context: Context, atom: Term) -> Node:
    """The value of an `expect` or `prob` atom. Raises Untranslatable if it has no known closed form."""
    reader, inside = context.reader, atom.args[0]
    body, names = tree(inside), sorted(inside.free & reader.table.random)
    laws = [reader.assumed.laws[name] for name in names if name in reader.assumed.laws]
    if len(names) == 1 and not laws and names[0] in reader.assumed.alike and atom.op == "expect":
        return _of_a_sample(context, inside, names[0])
    if len(laws) < len(names) or averaged(body) & reader.table.random:
        raise Untranslatable("a law is not known, or a mean stands inside another")
    if len(names) > 1:
        raise Untranslatable("the joint law is not known")
    name, (*each, law) = names[0], laws[0]
    if not isinstance(reader.value(sym(name)), Combination):
        return scalar_mean(context, atom.op, body, name, law)
    if each:
        x, ones = sym(reader.table.fresh("x", REAL)), node("ones", *each)
        first, second = (scalar_mean(context, "expect", power, x.text, law) for power in (x, node("pow", x, num(2))))
        centre, covariance = (
            node("mul", first, ones),
            node("mul", minus(second, node("pow", first, num(2))), node("identity", *each)),
        )
    elif law.text == "normal":
        centre, covariance = law.args
        if isinstance(reader.value(centre), Poly):
            centre = node("mul", centre, node("ones", *reader.table.type(name).shape))
    else:
        raise Untranslatable("the law is not known")
    vector = _Vector(context, name, centre, covariance)
    joint = not each or name in reader.assumed.samples
    marginal = _degree(inside, name) == 1 or body == node("inner", sym(name), sym(name))
    if atom.op == "expect" and (joint or marginal) and (value := vector.low_degree(inside)):
        return value
    return vector.one_form(atom, law, bool(each), joint)


def _of_a_sample(context: Context, inside: Value, name: str) -> Node:
    """A linear or quadratic form in i.i.d. variables with no law, by the moments of the first."""
    first, size = node("index", sym(name), num(1)), context.reader.table.type(name).shape
    if any(inside == context.reader.number(node("pow", first, num(order))) for order in (1, 2)):
        raise Untranslatable("the law is not known")
    centre = node("mul", node("expect", first), node("ones", *size))
    value = _Vector(context, name, centre, node("mul", node("var", first), node("identity", *size))).low_degree(inside)
    if value is None:
        raise Untranslatable("the mean has no known closed form")
    return value


@dataclass
class _Vector:
    """A random vector by its first two moments."""

    context: Context
    name: str
    centre: Node
    covariance: Node

    def at_centre(self, form: Node) -> Node:
        return substitute(form, {self.name: self.centre})

    def low_degree(self, inside: Value) -> Node | None:
        """The mean of a linear or quadratic monomial."""
        degree, body = _degree(inside, self.name), tree(inside)
        if degree == 1:
            return self.at_centre(body)
        if degree != 2 or not isinstance(inside, Poly):
            return None
        if not inside.atom:
            return node(
                "add", self.at_centre(body), self.between(*(tree(x) for x, k in inside[0][0] for _ in range(int(k))))
            )
        left, *right = combinations(inside.atom)
        if not right or tree(left) != sym(self.name) or right[0].parts[0][0][-1][0].text != self.name:
            return None
        return node(
            "add",
            self.at_centre(body),
            node("tr", node("mul", self._before(right[0].parts[0][0], "matrix"), self.covariance)),
        )

    def one_form(self, atom: Term, law: Node, componentwise: bool, joint: bool) -> Node:
        """Any function of one linear form of a normal vector, or of one component, whose law needs no `joint` one."""
        reader, body = self.context.reader, tree(atom.args[0])
        forms = [part for part in body.walk() if part.op in ("inner", "index") and self.name in part.free]
        form = (
            body.args[0]
            if body.op == "exp" and _degree(reader.value(body.args[0]), self.name) == 1
            else next(iter(forms), body)
        )
        x = reader.table.fresh("x", REAL)
        reduced = replaced(body, {form: sym(x)})
        if self.name in reduced.free or not form.free <= body.free or _degree(reader.value(form), self.name) != 1:
            raise Untranslatable("the mean has no known closed form")
        if law.text == "normal" and joint:
            law = node("law", self.at_centre(form), self.between(form, form), text="normal")
        elif not componentwise or form.op != "index" or form.args[0] != sym(self.name):
            raise Untranslatable("the law of a linear form is not known")
        return scalar_mean(self.context, atom.op, reduced, x, law)

    def between(self, first: Node, second: Node) -> Node:
        """The covariance of two affine forms."""
        parts = []
        for (a, left, row), (b, right, column) in product(*map(self._gradient, (first, second))):
            entry = node("mul", left, self.covariance, node("transpose", right))
            parts.append(node("mul", a, b, node("index", entry, *row, *column) if row or column else entry))
        return node("add", num(0), *parts)

    def _gradient(self, form: Node) -> Iterator[tuple[Node, Node, list[Node]]]:
        """Each linear term, c w X or c (W X)_i, as its coefficient, its row or matrix, and its index if it has one."""
        reader = self.context.reader
        for monomial, c in split(reader.number(form), frozenset({self.name})).items():
            for atom, _ in monomial:
                *left, word = (vector.parts[0][0] for vector in combinations(atom))
                word = reader.arrays.flipped(left[0]) + word if left else word
                word = word if word[-1][0].text == self.name else reader.arrays.flipped(word)
                yield tree(c), self._before(word, "row" if left else "matrix"), [tree(place) for place in polys(atom)]

    def _before(self, word: Word, kind: str) -> Node:
        """A word without its last letter."""
        return tree(self.context.reader.arrays.spelled(word[:-1], kind)) if word[:-1] else node("identity")


def _degree(value: Value, name: str) -> float:
    """The degree in a vector symbol; infinite if the value is no polynomial in it."""
    if name not in value.free:
        return 0
    if isinstance(value, Poly):
        return max(
            sum(_degree(x, name) * (k if k in range(9) else inf) for x, k in m if name in x.free) for m, _ in value
        )
    if isinstance(value, Combination):
        return max(_degree(c, name) + sum(_degree(letter, name) for letter, _ in word) for word, c in value.parts)
    if value.op not in ("sym", "inner", "index") or terms(value) or any(name in place.free for place in polys(value)):
        return inf
    return 1 if value.op == "sym" else sum(_degree(part, name) for part in combinations(value))
