"""Which letters are densities, and integrals and means under them with their variable written."""

from __future__ import annotations

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import replace

from checks.language.laws.arguments import AVERAGES, exposed, lowered
from checks.language.notation import DENSITY, REAL, SET, Notation, Type, function
from checks.language.tree import ORDERS, Node, conjuncts, node, num, rewrite, substitute, sym

DIVERGENCES = ("kl", "tv", "hellinger", "chisquare")
_INFORMATION = ("entropy", "information", "kl")
_NONE = node("tuple")


def _parametric(hypothesis: Node) -> tuple[str, Node] | None:
    r"""The symbol and the density at it, in X ~ p(x;\theta) and its other spellings."""
    if hypothesis.op != "sim" and hypothesis.text not in ("with density", "with mass function"):
        return None
    subject, law = (
        (hypothesis.args[0].args[0] if hypothesis.op == "property" else hypothesis.args[0]),
        hypothesis.args[1],
    )
    law = law.args[1] if law.op == "lambda" else law
    if subject.op == "sym" and law.op in ("apply", "density") and law.args[0].op == "sym":
        return (subject.text, law) if law.text or (law.op == "density" and law.args[3].args) else None
    return None


def _letters(trees: Sequence[Node], types: Notation) -> set[str]:
    """Those with a bar, under a divergence or with several numbers of arguments; and a p, or else an f, of which
    nothing is said and that is summed or integrated over the values of a random symbol."""
    parts = [part for tree in trees for part in tree.walk()]
    calls = [part for part in parts if part.op == "apply" and part.args[0].op == "sym"]
    laws = [arg for part in parts if part.op in DIVERGENCES for arg in part.args]
    found = {law.text for law in laws if law.op == "sym" and not types.get(law.text, REAL).random}
    subscripts = [arg for part in parts if part.op == "under" for arg in part.args[1:]]
    found |= {each.args[1].text for each in subscripts if each.op == "sim" and each.args[1].op == "sym"}
    found |= {part.args[0].text for part in parts if part.op == "density"}
    subscripts += [law for _, law in filter(None, map(_parametric, trees[1:]))]
    found |= {call.args[0].text for call in calls if call in laws or call in subscripts or call.args[0] in subscripts}
    moved = {part.args[1].text for part in parts if part.op == "derivative"}
    named = (part.args[1].text for part in trees[1:] if part.op == "sim" and part.args[1].op == "sym")
    found |= {name for name in named if name.partition("_")[2] in moved}
    found |= {call.args[0].text for call in calls if call.text and call.args[0].text in ("p", "q")}
    found |= {name for name in "pqf" if len({len(part.args) for part in calls if part.args[0].text == name}) > 1}
    values = {lowered(name) for name in trees[0].free if types.get(name, REAL).random}
    running = {name for part in parts if part.op in ("sum", "integral") for name in part.bound}
    for name in (name for name in "pf" if name in trees[0].free and all(name not in tree.free for tree in trees[1:])):
        arguments = {arg.text for part in calls if part.args[0].text == name for arg in part.args[1:]}
        if arguments & running and arguments <= values:
            found.add(name)
            break
    return {name for name in found - {""} if types.get(name, REAL).kind not in ("vector", "matrix")}


def _names(trees: Sequence[Node]) -> dict[Node, tuple[str, Node]]:
    """The hypotheses that only name a law, as P = N(0,1) and "p is the density of P" do, with what to write for it."""
    laws = {arg for tree in trees for part in tree.walk() if part.op in DIVERGENCES for arg in part.args}
    found = {}
    for tree in trees[1:]:
        if tree.op == "eq" and [arg.op for arg in tree.args] == ["sym", "law"]:
            found[tree] = tree.args[0].text, tree.args[1]
        elif tree.op == "property" and tree.text in ("density of", "mass function of") and tree.args[1] in laws:
            found[tree] = tree.args[1].text, tree.args[0].args[0]
        elif tree.op == "property" and tree.text.startswith("with ") and tree.args[0].args[0] in laws:
            found[tree] = tree.args[0].args[0].text, tree.args[1]
    return found


def _at(head: Node, *points: Node) -> Node:
    return node("density", head, node("tuple", *points), _NONE, _NONE)


def _as_density(call: Node) -> Node:
    """The text of a call says how many of its arguments stand before a semicolon."""
    head, *arguments = call.args
    count = int(call.text or len(arguments))
    return node("density", head, node("tuple", *arguments[:count]), _NONE, node("tuple", *arguments[count:]))


def _families(trees: Sequence[Node], types: Notation) -> dict[str, Node]:
    """The random symbols whose law is a density with a parameter that moves, and that density at them.

    If nothing is said of a symbol, its law is the only density that is taken at it.
    """
    parts = [part for tree in trees for part in tree.walk()]
    moved = {part.args[1].text for part in parts if part.op == "derivative"}
    stated = dict(filter(None, map(_parametric, trees[1:])))
    stated |= {
        tree.args[0].text: _at(*tree.args[::-1]) for tree in trees[1:] if tree.op == "sim" and not tree.args[1].args
    }
    uses = {part for part in parts if part.op == "density" and [each.op for each in part.args[1].args] == ["sym"]}
    for name in (name for name in trees[0].free if types.get(name, REAL).random):
        own = [use for use in uses if use.args[1].free == {name}]
        if len(own) == 1 and all(name not in tree.free for tree in trees[1:]):
            stated[name] = own[0]
    return {
        name: law.with_args((law.args[0], node("tuple", sym(name)), *law.args[2:]))
        for name, law in stated.items()
        if law.op == "density"
        and name
        and (law.args[3].args or moved & {*law.free, law.args[0].text.partition("_")[2]})
    }


def _under_family(tree: Node, laws: Mapping[str, Node]) -> Node:
    """With the law under each mean. A plain subscript that is there already is its parameter."""
    mean, subscripts = (tree.args[0], tree.args[1:]) if tree.op == "under" else (tree, ())
    if mean.op not in AVERAGES or len(names := mean.free & laws.keys()) != 1:
        return tree.with_args(_under_family(arg, laws) for arg in tree.args)
    law, mean = laws[min(names)], mean.with_args(_under_family(arg, laws) for arg in mean.args)
    parameters = law.args[3].args or law.args[2].args
    if subscripts and len(parameters) == 1 and subscripts[0].op == "sym" and subscripts[0] != law.args[0]:
        law = substitute(law, {parameters[0].text: subscripts[0]}) if subscripts[0].text not in laws else law
    elif subscripts and subscripts[0].op != "sym":
        return tree
    if mean.op in ("var", "cov") and mean.args[0].op != "given":
        pair = mean.args[0], node("transpose", mean.args[-1])
        first, second, both = (node("under", node("expect", each), law) for each in (*pair, node("mul", *pair)))
        return Node("add", (both, node("neg", node("mul", first, second))), span=tree.span)
    return Node("under", (mean, law), span=tree.span)


class _DensityWriter:
    def __init__(self, letters: set[str], types: Notation) -> None:
        self.types = {**types, **dict.fromkeys(letters, DENSITY)}
        self.functions: set[str] = set()

    def _is_density(self, tree: Node) -> bool:
        return tree.op == "sym" and self.types.get(tree.text, REAL).kind == "density"

    def _pointwise(self, body: Node) -> tuple[Node, Node] | None:
        """A new variable, and the body with its bare densities and functions taken there."""
        if any(part.op in ("apply", "density", "mass") for part in body.walk()):
            return None
        x = sym(next(letter for letter in "xyzuvw" if letter not in body.free))
        densities = {name: _at(sym(name), x) for name in body.free if self._is_density(sym(name))}
        functions = {n for n in body.free if n in self.functions or self.types.get(n, REAL).kind == "function"}
        functions |= {name for name in body.free & {*"fgh"} if name not in self.types}
        self.functions |= functions
        return x, substitute(body, densities | {name: node("apply", sym(name), x) for name in functions})

    def _mean(self, body: Node, law: Node) -> Node | None:
        if law.op == "sim" and law.args[0].op == "sym" and self._is_density(law.args[1]):
            law = _at(*law.args[::-1])
        if law.op == "density" and all(arg.op == "sym" for arg in law.args[1].args):
            return node("integral", law.args[1], node("mul", body, law))
        plain = self._is_density(law) and not any(self.types.get(name, REAL).random for name in body.free)
        found = self._pointwise(node("mul", body, law)) if plain else None
        return found and node("integral", node("tuple", found[0]), found[1])

    def rule(self, part: Node) -> Node:
        written = None
        if part.op == "apply" and self._is_density(part.args[0]):
            written = _as_density(part)
        elif part.op == "apply":
            part = replace(part, text="")
        if part.op == "apply" and part.args[0] == sym(r"\int") and any(map(self._is_density, part.args[1].walk())):
            found = self._pointwise(part.args[1])
            written = found and node("integral", node("tuple", found[0]), found[1], *part.args[2:])
        elif part.op == "under" and len(part.args) == 2 and part.args[0].op in ("expect", "prob"):
            (body,) = part.args[0].args
            body = node("indicator", body) if part.args[0].op == "prob" else body
            written = self._mean(body, part.args[1]) if part.args[0].args[0].op != "given" else None
        return replace(written, span=part.span) if written else part


def with_densities(trees: Sequence[Node], types: Notation) -> tuple[list[Node], dict[str, Type]]:
    """A letter that is a density once is one throughout."""
    names = _names(trees)
    trees = [substitute(tree, dict(names.values())) for tree in trees if tree not in names]
    parts, writer = (
        [part for tree in trees for part in tree.walk()],
        _DensityWriter(letters := _letters(trees, types), types),
    )
    if not any(kind.kind == "density" for kind in writer.types.values()):
        return trees, {}
    ranges = [part.args[2] for part in parts if part.op == "integral" and len(part.args) == 3]
    ranges += [
        each.args[1] for part in parts if part.op == "sum" for each in conjuncts(part.args[1]) if each.op == "in"
    ]
    sets = {each.text: SET for each in ranges if each.op == "sym" and each.text not in types}
    result = [rewrite(tree, writer.rule) for tree in trees]
    if laws := _families(result, types):
        given = [tree for tree in result[1:] if _parametric(tree) or (tree.op == "sim" and tree.args[0].text in laws)]
        result = [rewrite(_under_family(tree, laws), writer.rule) for tree in result if tree not in given]
        letters |= {law.args[0].text for law in laws.values()}
    functions = {name: function() for name in writer.functions if name not in types}
    return result, dict.fromkeys(letters, DENSITY) | sets | functions


def with_proportions(trees: Sequence[Node], types: Notation) -> tuple[list[Node], dict[str, Type]]:
    """Of arbitrary densities, the ratio is constant in the points on the left, or else in its conditions."""
    claim = trees[0]
    arbitrary = all(types.get(name, REAL) in (REAL, DENSITY) for name in claim.free) and claim.op == "propto"
    if not arbitrary or claim.args[0].op != "density" or any(tree.op != "property" for tree in trees[1:]):
        return list(trees), {}
    (left, right), ways = claim.args, []
    for group in filter(None, (part.free for part in left.args[1:3])):
        others = {name: sym(name + "'") for name in group}
        products = node("mul", left, substitute(right, others)), node("mul", substitute(left, others), right)
        ways.append(Node("eq", products, span=claim.span))
    return [Node("or", tuple(ways), span=claim.span) if ways[1:] else ways[0], *trees[1:]], {}


def _summands(tree: Node) -> Iterator[Node]:
    yield from (each for arg in tree.args for each in _summands(arg)) if tree.op in ("add", "neg") else [tree]


def _is_informative(tree: Node) -> bool:
    return any(part.op in _INFORMATION for part in tree.walk())


def _with_differential_entropy(trees: Sequence[Node], types: Notation) -> list[Node]:
    """An h of which nothing is said, and that is only ever applied to random terms, outside every mean."""
    h, random = sym("h"), frozenset(name for name in trees[0].free if types.get(name, REAL).random)
    parts = list(trees[0].walk()) if "h" in trees[0].free - node("tuple", *trees[1:]).free else []
    calls = [part for part in parts if part.op == "apply" and part.args[0] == h and exposed(part, random)]
    if not calls or len(calls) < parts.count(h) or any(part.op in AVERAGES and "h" in part.free for part in parts):
        return list(trees)
    entropy = rewrite(trees[0], lambda p: Node("entropy", p.args[1:], "differential", p.span) if p in calls else p)
    return [entropy, *trees[1:]]


def with_units(trees: Sequence[Node], types: Notation) -> tuple[list[Node], dict[str, Type]]:
    """An entropy gets the text "bits" beside a binary logarithm, and "either" if its base matters but is not shown."""
    trees = _with_differential_entropy(trees, types)
    if not any(map(_is_informative, trees)):
        return list(trees), {}
    parts = [part for tree in trees for part in tree.walk()]
    relations = [part for part in parts if part.op in (*ORDERS, "eq") and _is_informative(part)]
    terms = [each for relation in relations for side in relation.args for each in _summands(side)]
    if any(part.op == "div" and part.args[1] == node("log", num(2)) and part.args[0].op == "log" for part in parts):
        units = dict.fromkeys(_INFORMATION, "bits")
    else:
        shown = any(part.op in ("log", "exp") for part in parts)
        scaled = all(_is_informative(each) or each == num(0) or each.text == "inf" for each in terms)
        units = {} if shown or scaled else dict.fromkeys(("entropy", "information"), "either")
    dense = [
        part.args[0].args[:1] if part.args[0].op == "given" else part.args
        for part in parts
        if part.text == "differential"
    ]
    trees = [*trees, *(node("property", node("tuple", term), text="continuous") for terms in dense for term in terms)]
    return [rewrite(tree, lambda p: replace(p, text=units[p.op]) if p.op in units else p) for tree in trees], {}
