"""Densities, distribution and generating functions, and the entropies and divergences made of them."""

from __future__ import annotations

import re
from collections.abc import Sequence

import numpy as np

from checks.language.laws import LAWS
from checks.language.laws.formulas import template
from checks.language.tree import Node, node, sym
from checks.reading.screen.algebra import is_identity
from checks.reading.screen.deck import Floats
from checks.reading.screen.symbols import instantiated, key_of, slot_of
from checks.reading.screen.tables import arguments_of, mass, points, product_grid
from checks.reading.screen.world import STAND_IN, At, FloatWorld, Key, Misshapen, NoValue, is_scalar, number, rule

# The letters of a law's record, apart from the document's own.
_OWN = "law "
_OF_VARIABLES = re.compile(r"([fpFM])_\{?([A-Za-z](?:_.)?(?:(?:,|\||\\mid ?)?[A-Z](?:_.)?)*)\}?")


def _apart(tree: Node) -> Node:
    return sym(_OWN + tree.text) if tree.op == "sym" else tree.with_args(map(_apart, tree.args))


def of_record(
    world: FloatWorld, law: Node, field: str, at: At, x: Floats | None = None, end: int | None = None
) -> Floats:
    """A formula of a law's record, such as its density at x or one end of its support."""
    record, values = LAWS[law.text], [world.value(parameter, at) for parameter in law.args]
    rows, columns = (1, 1) if x is None else x.shape[-2:]
    if rows > 1 and record.of_vectors:
        record = LAWS[record.of_vectors]
    letters = {"d": number(rows), "m": number(columns), "x": x, "t": x}
    for letter, parameter, value in zip(record.parameters, law.args, values, strict=True):
        kind = record.types[letter].kind if letter in record.types else ""
        if kind == "matrix" and is_scalar(value) and (is_identity(world, parameter) or letter == "b"):
            value = value * np.eye(columns if letter == "c" else rows)
        elif kind == "" and not is_scalar(value):
            raise Misshapen("a parameter of a law is an array")
        letters[letter] = value
    if not (latex := getattr(record, field) if end is None else record.support[end]):
        raise NoValue("a law has no such formula")
    bound: dict[Key | Node, Floats] = {(_OWN + name,): value for name, value in letters.items() if value is not None}
    with world.watching(quietly=True) as seen:
        result = world.value(_apart(template(record.name, latex)), At(bound, at.depth + 3))
    world.seen |= {each for each in seen if isinstance(each, str)}
    return result


def density(world: FloatWorld, law: Node, x: Floats, at: At) -> Floats:
    value = of_record(world, law, "density", at, x)
    if not is_scalar(x) or LAWS[law.text].types:
        return value
    low, high = (of_record(world, law, "support", at, end=end) for end in (0, 1))
    return np.where((low <= x) & (x <= high), value, np.nan if at.depth == world.root.depth else 0)


def law_of(world: FloatWorld, key: Key, at: At) -> tuple[Node, At] | None:
    """The named law of a variable, and the bindings under which its parameters are read."""
    fact = world.fact("law", slot_of(key))
    inner = fact and instantiated(fact, key[1:], at)
    return (fact.body, inner) if fact and inner else None


@rule("pdf")
def _pdf(world: FloatWorld, tree: Node, at: At) -> Floats:
    return density(world, tree.args[0], world.value(tree.args[1], at), at)


def _variables(world: FloatWorld, arguments: Sequence[Node], at: At) -> list[tuple[Key, Floats]]:
    found = []
    for each in arguments:
        subject, value = each.args if each.op == "eq" else (each, each)
        key = key_of(world, subject.args[0] if subject.op == "pow" else subject, at) or (repr(subject),)
        found.append((key, world.value(value, at)))
    return found


def _conditional(
    world: FloatWorld, family: str, of: list[tuple[Key, Floats]], given: list[tuple[Key, Floats]], at: At
) -> Floats:
    joint = mass(world, family, [*of, *given], at)
    return joint / mass(world, family, given, at) if given else joint


def known(world: FloatWorld, tree: Node, at: At) -> Floats | None:
    """The value of a call that names a function of a law, such as p(y|x), f_X(x), F_X(x) or M_X(t)."""
    name = tree.args[0].text
    groups = [list(group.args) for group in tree.args[1:]] if tree.op == "density" else [list(tree.args[1:]), [], []]
    if match := _OF_VARIABLES.fullmatch(name):
        variables = re.findall(r"[A-Za-z](?:_.)?", match[2].replace(r"\mid", "|"))
        if len(variables) == len(groups[0] + groups[1]) and (match[2][0].isupper() or ("law", match[2]) in world.facts):
            return _of_variables(world, match[1], variables, groups, at)
    if tree.op != "density" and not (tree.args[0].op == "sym" and world.has(name, "density")):
        return None
    of, given = (_variables(world, group, at) for group in (groups[0], groups[1] + groups[2]))
    return _conditional(world, name if tree.args[0].op == "sym" else repr(tree.args[0]), of, given, at)


def _of_variables(world: FloatWorld, letter: str, names: list[str], groups: list[list[Node]], at: At) -> Floats | None:
    arguments, variable = groups[0] + groups[1], sym(names[0])
    if letter == "F":
        events = (node("le", sym(name), each) for name, each in zip(names, arguments, strict=True))
        if variable in arguments:
            return None
        chance = world.value(node("prob", node("and", *events)), at)
        if len(names) == 1 and (found := law_of(world, (names[0],), at)) and not LAWS[found[0].text].types:
            # Like a density, it is given on the support.
            top = of_record(world, found[0], "support", found[1], end=1)
            return np.where(world.value(arguments[0], at) <= top, chance, np.nan)
        return chance
    if letter == "M":
        exponent = node("mul", node("transpose", arguments[0]), variable)
        return world.value(node("expect", node("exp", exponent)), at) if len(names) == 1 else None
    values = [((name,), world.value(each, at)) for name, each in zip(names, arguments, strict=True)]
    if len(names) == 1 and (found := law_of(world, (names[0],), at)):
        return density(world, found[0], values[0][1], found[1])
    if any((kind, name) in world.facts for name in names for kind in ("law", "definition")):
        world.seen.add(STAND_IN)
    count = len(groups[0])
    return _conditional(world, "p", list(values[:count]), list(values[count:]), at)


def over_table(world: FloatWorld, variables: Sequence[Node], body: Node, at: At) -> Floats:
    """The sum of a term over all values of some variables."""
    keys = [key_of(world, each.args[0] if each.op == "pow" else each, at) for each in variables]
    if None in keys or len(keys) > 4:
        raise NoValue("a density has an argument that is no variable")
    grids = product_grid([at.stacked(points(world, key, at)) for key in keys if key], at)
    with world.watching(quietly=True) as seen:
        value = world.value(
            body, at.given({key: grid for key, grid in zip(keys, grids, strict=True) if key}, axis=True)
        )
    world.seen |= seen - set(keys)
    return at.total(value, at.along(np.ones(len(grids[0]))))


def _as_density(tree: Node) -> Node:
    """A law that is named by a letter alone has the density of that letter."""
    if tree.op == "apply" and tree.args[0].op == "sym":
        return node("density", tree.args[0], node("tuple", *tree.args[1:]), node("tuple"), node("tuple"))
    if tree.op == "sym" and len(tree.text) == 1:
        return node("density", sym(tree.text.lower()), node("tuple", sym("x")), node("tuple"), node("tuple"))
    return tree


@rule("kl")
def _divergence(world: FloatWorld, tree: Node, at: At) -> Floats:
    p, q = map(_as_density, tree.args)
    if p.op != "density" or q.op != "density":
        return world.stand_in(tree, at)
    return over_table(world, p.args[1].args, node("mul", p, node("log", node("div", p, q))), at)


def _joint_entropy(world: FloatWorld, variables: Sequence[Node], at: At) -> Floats:
    if not variables:
        return number(0)
    p = node("density", sym("p"), node("tuple", *dict.fromkeys(variables)), node("tuple"), node("tuple"))
    return -over_table(world, p.args[1].args, node("mul", p, node("log", p)), at)


@rule("entropy", "information")
def _entropy(world: FloatWorld, tree: Node, at: At) -> Floats:
    first = tree.args[0]
    if all(each.text in ("P", "Q", "p", "q") for each in tree.args) and tree.op == "entropy":
        p, q = _as_density(first), _as_density(tree.args[-1])  # of two laws, the cross-entropy
        return -over_table(world, p.args[1].args, node("mul", p, node("log", q)), at)
    if (first := _as_density(first) if first.op == "apply" else first).op == "density":
        return -over_table(world, first.args[1].args, node("mul", first, node("log", first)), at)
    terms, given = (first.args[0], first.args[1:]) if first.op == "given" else (node("tuple", *tree.args), ())
    variables = [*arguments_of(terms), *given]
    if any(each.op not in ("sym", "index") or ("law", each.text) in world.facts for each in variables):
        return world.stand_in(tree, at)

    def conditional(part: Node) -> Floats:
        return _joint_entropy(world, [*arguments_of(part), *given], at) - _joint_entropy(world, given, at)

    if tree.op == "entropy" or len(terms.args) != 2:
        return conditional(terms)
    return conditional(terms.args[0]) + conditional(terms.args[1]) - conditional(terms)
