"""Claims about whole laws: to have one, to share one, to be independent, and to converge."""

import math
from collections.abc import Callable, Iterator, Sequence
from contextlib import suppress
from dataclasses import replace
from itertools import combinations, product

from flint import fmpq

from checks.language.tree import Node, node, num, sym
from checks.values.arrays import linear
from checks.values.calculus.limits import one_sided_limit
from checks.values.digits import show
from checks.values.evaluate import Environment, Unsupported, Value, evaluate, rule
from checks.values.functions import power
from checks.values.judgement import OPEN, Judgement, every, judgement, order
from checks.values.numbers import INFINITY, ZERO, Number, Undefined, Unknown, is_infinite, is_number, midpoint, whole
from checks.values.probability.blocks import Named, components
from checks.values.probability.chance import KnowsLaws, given, law_key, parted, source_of, world_of
from checks.values.probability.laws import clipped, random_variables
from checks.values.probability.tables import fingerprint, gathered, same
from checks.values.probability.world import World
from checks.values.protocols import offers
from checks.values.terms import entries_at

_OTHER, _LEVEL, _ALONG = sym("the other variable"), sym("the level"), sym("the direction")
_ONE, _MOST_MEMBERS = num(1), 24
_BY_MOMENTS = "convergence is tested through the moments of a number, up to the fourth"
# The mean of a function, given as a tree, of one of the two variables that are compared.
Averager = Callable[[Callable[[Node], Node], Environment], Value]


def _averager(term: Node, conditions: Sequence[Node], env: Environment) -> Averager:
    return lambda test, more: linear.scalar(evaluate(given("expect", test(term), conditions), {**env, **more}))


def _with_law(law: Node, like: Value, env: Environment) -> Environment:
    """With a further symbol that has this law, whose parameters keep the values that they have here."""
    shape = tuple(map(num, linear.shape_of(like)))
    return {**env, law_key(_OTHER.text): World([Named(_OTHER.text, node("sim", _OTHER, law), shape)])}


def _samples(term: Node, env: Environment) -> list[Value]:
    """A few values that it takes."""
    found = []
    for _, inner in world_of(term, env).outcomes(term, env)[:3]:
        value = evaluate(term, inner)
        variables = {x for entry in linear.entries([value]) for x in random_variables(entry)}
        for k in (1, 2, 5) if variables else (1,):
            place = {x: clipped(x.law, fmpq(k, 1 if x.law.discrete else 7)) for x in variables}
            found.append(entries_at(value, place))
    return found[:3]


def _tests(samples: Sequence[Value]) -> Iterator[tuple[str, Callable[[Node], Node], Environment]]:
    size = samples[0].size if linear.is_array(samples[0]) else 0
    directions = [*linear.identity(size), linear.array([k * k + 1 for k in range(size)])] if size else [None]
    for along in directions if size != 1 else directions[:1]:
        more = {} if along is None else {_ALONG.text: along.reshape(linear.shape_of(samples[0]))}
        part = (lambda x: node("inner", x, _ALONG)) if more else (lambda x: x)
        where = f" along {linear.describe(along)}" if more else ""
        yield f"the mean{where}", part, more
        yield f"the mean square{where}", lambda x, part=part: node("pow", part(x), num(2)), more  # type: ignore[misc]
        for sample in samples:
            with suppress(Unknown):
                level = midpoint(linear.as_number(linear.inner(sample, more[_ALONG.text]) if more else sample))
                below = lambda x, part=part: node("indicator", node("le", part(x), _LEVEL))  # noqa: E731
                yield f"P(· ≤ {show(level)}){where}", below, {**more, _LEVEL.text: level}


def _finite(means: Sequence[Value]) -> list[Number]:
    """All of them, or none if any is not a finite number."""
    found = [each for each in means if is_number(each) and not is_infinite(each)]
    return found if len(found) == len(means) else []


def _agree(first: Averager, second: Averager, samples: Sequence[Value]) -> Judgement:
    """Only a difference is certain: in a probability or a moment, for a vector along one of a few directions."""
    found = []
    for name, test, more in _tests(samples):
        with suppress(Unknown, Undefined):
            if means := _finite([average(test, more) for average in (first, second)]):
                found.append(replace(order("eq", means[0], means[1]), at=(("compared", name),)))
                if found[-1].false:
                    return found[-1]
    return replace(every(found), certain=False) if found else OPEN


@rule("sim")
def _has_law(tree: Node, env: Environment) -> Value:
    """A model gives a random symbol its law by construction. Of anything else, only a joint law can tell."""
    (subject,), conditions = parted(tree)[0][:1], parted(tree)[1]
    source, law = source_of(subject, env), tree.args[1]
    if offers(source, KnowsLaws):
        return source.has_law(subject, law, env)
    if not isinstance(source, World):
        plain = subject.op == "sym" or (subject.op in ("index", "apply") and subject.args[0].op == "sym")
        return (source is not None and plain) or None
    if not components(law):
        raise Unsupported("this is no law that we know")
    inner = _with_law(law, evaluate(subject, env), env)
    return _agree(_averager(subject, conditions, env), _averager(_OTHER, (), inner), _samples(_OTHER, inner))


@rule("eqlaw")
def _same_law(tree: Node, env: Environment) -> Judgement:
    left, right = tree.args
    if components(right):
        return judgement(_has_law(tree, env))
    tables = [table_of([side], env) for side in tree.args]
    if tables[0] is None or tables[1] is None:
        return _agree(_averager(left, (), env), _averager(right, (), env), _samples(right, env))
    return every(
        replace(order("eq", _chance(tables[0], value), _chance(tables[1], value)), at=(("the value", value[0]),))
        for _, value in tables[0]
    )


def table_of(terms: Sequence[Node], env: Environment) -> list[tuple[Number, list[Value]]] | None:
    """The joint law of the terms, if they take finitely many values."""
    rows = world_of(node("tuple", *terms), env).values(terms, env)
    if not all(is_number(each) for mass, values in rows for each in linear.entries([mass, *values])):
        return None
    return gathered(rows)


def _chance(rows: Sequence[tuple[Number, list[Value]]], values: list[Value], places: Sequence[int] = (0,)) -> Number:
    wanted = [values[k] for k in places]
    return sum((mass for mass, row in rows if same([row[k] for k in places], wanted)), ZERO)


def members(subjects: Sequence[Node], env: Environment) -> list[Node]:
    """With a run, or a vector that stands alone, as its components."""
    found = []
    for subject in subjects:
        if subject.op == "slice":
            first, last = (whole(evaluate(end, env)) for end in subject.args[1:])
            if last - first > _MOST_MEMBERS:
                raise Unknown("this run is too long to list")
            found += [node("index", subject.args[0], num(k)) for k in range(first, last + 1)]
        elif len(subjects) == 1 and linear.is_array(value := evaluate(subject, env)):
            found += [node("index", subject, num(k + 1)) for k in range(len(value))]
        else:
            found.append(subject)
    return found


def _factorises(rows: Sequence[tuple[Number, list[Value]]], count: int) -> Iterator[Judgement]:
    """Whether the first `count` values are independent, given the others."""
    for total, condition in gathered((mass, row[count:]) for mass, row in rows):
        part = [(mass / total, row[:count]) for mass, row in rows if same(row[count:], condition)]
        marginals = [gathered((mass, row[k]) for mass, row in part) for k in range(count)]
        if any(same([a[1]], [b[1]]) for each in marginals for a, b in combinations(each, 2)):
            raise Unknown("two outcomes are too close to tell apart")
        joint = {fingerprint(row): mass for mass, row in gathered(part)}
        for cell in product(*marginals):
            values = [value for _, value in cell]
            judged = order("eq", joint.get(fingerprint(values), ZERO), math.prod(mass for mass, _ in cell))
            yield replace(judged, at=(("the chance, jointly and as a product, of", [*values, *condition]),))


def _uncorrelated(terms: Sequence[Node], conditions: Sequence[Node], env: Environment) -> Iterator[Judgement]:
    """That some powers of each two terms are, and the product of all."""
    scalars = [
        [each for part in (term.args if term.op == "tuple" else [term]) for each in members([part], env)]
        for term in terms
    ]
    groups = [pair for two in combinations(scalars, 2) for pair in product(*two)]
    for group in [*groups, *([[each[0] for each in scalars]] * (len(terms) > 2))]:
        for powers in product((1, 2), repeat=len(group)) if len(group) == 2 else [(1,) * len(group)]:
            factors = [node("pow", term, num(k)) for term, k in zip(group, powers, strict=True)]
            with suppress(Unknown, Undefined):
                trees = [given("expect", each, conditions) for each in (node("mul", *factors), *factors)]
                if means := _finite([evaluate(tree, env) for tree in trees]):
                    at = (("the mean, jointly and as a product, of the powers", powers),)
                    yield replace(order("eq", means[0], math.prod(means[1:])), at=at)


@rule("independent")
def _independent(tree: Node, env: Environment) -> Judgement:
    subjects, conditions = parted(tree, several=True)
    terms = members(subjects, env)
    groups = [list(term.args) if term.op == "tuple" else [term] for term in terms]
    if (rows := table_of([*(term for group in groups for term in group), *conditions], env)) is None:
        result = every(found) if (found := list(_uncorrelated(terms, conditions, env))) else OPEN
        return result if result.false else replace(result, certain=False)
    grouped = []
    for mass, row in rows:
        rest = iter(row)
        grouped.append((mass, [*([next(rest) for _ in group] for group in groups), *rest]))
    flat = [
        (mass, [linear.array(linear.entries(v)) if isinstance(v, list) else v for v in row]) for mass, row in grouped
    ]
    return replace(every(_factorises(flat, len(groups))), trivial=len(groups) < 2)


def running_index(tree: Node, world: World, sizes: frozenset[str]) -> str:
    """The symbol that tends to infinity: n, or else the only size of a sample."""
    found = sizes & (tree.free | world.parameters)
    if "n" not in tree.free | world.parameters and len(found) != 1:
        raise Unsupported("it is not clear which symbol tends to infinity; call it n")
    return next(iter(found)) if len(found) == 1 else "n"


@rule("converges")
def _converges(tree: Node, env: Environment) -> Judgement:
    """If the fourth moment stays bounded, the lower ones have to tend to those of the limit.

    If it grows no faster than the square of the second, then by Paley and Zygmund the term grows with that.
    """
    term, target = tree.args[0], num(0) if tree.text == "bounded" else tree.args[1]
    world = world_of(tree, env)
    sizes = frozenset().union(*(block.sizes for block in world.lineage(term.free)))
    index = running_index(tree, world, sizes)
    if not components(target) and (tree.text != "d" or not world.is_random(target)):
        term, target = node("add", term, node("neg", target)), num(0)

    def moment(k: int, unit: Node = _ONE) -> Number:
        mean = node("div", node("expect", node("pow", term, num(k))), unit)
        return linear.as_number(one_sided_limit(lambda h: evaluate(mean, {**env, index: power(h, -2)})))

    inner = _with_law(target, None, env) if components(target) else env
    limit = _averager(_OTHER if components(target) else target, (), inner)
    if linear.is_array(evaluate(term, env)):
        raise Unknown(_BY_MOMENTS)
    if (escapes := is_infinite(moment(4))) or tree.text == "bounded":
        finite = replace(order("lt", moment(2), INFINITY), at=(("the moment", 2),))
        if finite.false and not is_infinite(moment(4, node("pow", node("expect", node("pow", term, num(2))), num(2)))):
            return finite
        if finite.false or (escapes and tree.text != "bounded"):
            raise Unknown(_BY_MOMENTS)
        return replace(finite, certain=False, trivial=False)

    def agrees(k: int) -> Judgement:
        reached, wanted = moment(k), linear.as_number(limit(lambda x: node("pow", x, num(k)), {}))
        return replace(order("eq", reached, wanted), at=(("the moment", k),))

    found = [agrees(k) for k in ((1, 2) if target == num(0) else (1, 2, 3))]
    return result if (result := every(found)).false else replace(result, certain=False)
