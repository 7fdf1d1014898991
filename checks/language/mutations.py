"""Small changes to a formula: the slips that an audit plants, and the corrections that a repair tries."""

from collections.abc import Iterator
from contextlib import suppress
from dataclasses import dataclass, replace
from fractions import Fraction

from checks.errors import ReadError
from checks.language.notation import Notation
from checks.language.parser import parse
from checks.language.printer import latex
from checks.language.tree import BINDERS, MIRRORED, ORDERS, Node, node, num, sym

Path = tuple[int, ...]
_STRICTNESS = {"lt": "le", "le": "lt", "gt": "ge", "ge": "gt", "succ": "succeq", "succeq": "succ"}
_TWINS = {"min": "max", "max": "min", "floor": "ceil", "ceil": "floor", "sup": "inf", "inf": "sup"}
_TWINS |= {"argmin": "argmax", "argmax": "argmin", "cap": "cup", "cup": "cap", "union": "intersection"}
_TWINS["intersection"] = "union"
_WRAPPERS = ("sqrt", "abs", "pos", "log", "transpose", "complement")
# The arguments of these after the first are indices, sizes or orders.
_SUBSCRIPTED = {"index", "slice", "order", "prime", "derivative", "identity", "ones", "zeros", "space", "norm"}
_SUBSCRIPTED |= {"subvector", "columns", "submatrix", "eigenvalue", "singular", "lpnorm", "orlicz", "oddroot"}
# No constant factor matters in these.
_RATES = {"lesssim", "gtrsim", "asymp", "propto", "bigO", "littleo", "Theta", "Omega"}
# Nothing is changed in the first argument of these, or in any argument of the others.
_HEADED = {*BINDERS, "apply", "density"}
_SEALED = {"opaque", "property", "independent", "maps"}


@dataclass(frozen=True)
class Mutation:
    """Put `new` in place of the node at `path`."""

    kind: str
    path: Path
    new: Node


@dataclass(frozen=True)
class Site:
    """A node, and its role: an `exponent`, an `index`, a `limit` of a binder, a part of a `rate`, or a plain `term`."""

    path: Path
    node: Node
    role: str
    parent: Node | None


def _role(parent: Node, k: int, inherited: str) -> str:
    if parent.op == "pow" and k == 1 and not parent.args[1].free:
        return "exponent"
    if parent.op in BINDERS and k != (1 if parent.op in ("integral", "limit", "lambda") else 2):
        return "limit"
    if parent.op == "under" and k:
        return "limit"
    if parent.op in _RATES or (parent.op == "exp" and inherited == "rate"):
        return "term" if parent.op == "exp" else "rate"
    named = parent.op == "apply" and parent.args[0].text.endswith((r"_\cdot", r"^{(\cdot)}"))
    return "index" if (parent.op in _SUBSCRIPTED or named) and k else inherited


def sites(tree: Node, path: Path = (), role: str = "term", parent: Node | None = None) -> Iterator[Site]:
    yield Site(path, tree, role, parent)
    for k, arg in enumerate(() if tree.op in _SEALED else tree.args):
        if k or tree.op not in _HEADED:
            yield from sites(arg, (*path, k), _role(tree, k, role), tree)


def _at(tree: Node, path: Path) -> Node:
    return _at(tree.args[path[0]], path[1:]) if path else tree


def put(tree: Node, path: Path, new: Node) -> Node:
    """The links of a chain share their inner sides, so a change to one is made in both."""
    if not path:
        return new
    args = [put(arg, path[1:], new) if k == path[0] else arg for k, arg in enumerate(tree.args)]
    if tree.text == "chain":
        k = path[0]
        if k:
            args[k - 1] = args[k - 1].with_args((args[k - 1].args[0], args[k].args[0]))
        if k + 1 < len(args):
            args[k + 1] = args[k + 1].with_args((args[k].args[1], args[k + 1].args[1]))
    return tree.with_args(args)


def written(text: str, tree: Node, mutation: Mutation, notation: Notation) -> str:
    """The changed formula, in its author's own spelling wherever that reads back rightly."""
    changed, old = put(tree, mutation.path, mutation.new), _at(tree, mutation.path)
    whole = latex(changed, notation)
    if old.span:
        part, (before, after) = latex(mutation.new, notation), (text[: old.span[0]], text[old.span[1] :])
        gap = " " * (before[-1:].isalpha() and part[0].isalpha()), " " * (part[-1].isalpha() and after[:1].isalpha())
        # Braces would group a sum for the parser, but not for a reader.
        group = "{}" if before.endswith(("^", "_")) or text[old.span[0]] == "{" else "()"
        for attempt in (f"{before}{gap[0]}{part}{gap[1]}{after}", f"{before}{group[0]}{part}{group[1]}{after}"):
            with suppress(ReadError):
                if parse(attempt, notation) == parse(whole, notation):
                    return attempt
    return whole


def numeral(value: Fraction) -> Node:
    """As people write it: a short fraction, or else a decimal."""
    if value < 0:
        return node("neg", numeral(-value))
    if value.denominator == 1:
        return num(value)
    if value.denominator > 12 and 10**9 % value.denominator == 0:
        return Node("num", text=f"{float(value):.9f}".rstrip("0"))
    return node("div", num(value.numerator), num(value.denominator))


@dataclass(frozen=True)
class Dial:
    """A constant to be set: the number at `path`, or a new factor before the `term` there."""

    path: Path
    term: Node | None = None

    def scales(self, tree: Node) -> bool:
        """Whether it is a factor or a term, as opposed to an exponent or an index."""
        return any(site.path == self.path and site.role == "term" for site in sites(tree))

    def __call__(self, value: Fraction) -> Mutation:
        factors = () if self.term is None else self.term.args if self.term.op == "mul" else (self.term,)
        return Mutation("constant", self.path, node("mul", numeral(value), *factors) if factors else numeral(value))


def value_of(tree: Node) -> Fraction | None:
    """The value of a numeral, or of a fraction of two."""
    if tree.op == "div" and all(arg.op == "num" for arg in tree.args) and Fraction(tree.args[1].text):
        return Fraction(tree.args[0].text) / Fraction(tree.args[1].text)
    return Fraction(tree.text) if tree.op == "num" else None


def numbers(tree: Node) -> Iterator[tuple[Site, Fraction]]:
    """Each number once, though a chain holds its inner sides twice."""
    seen = set()
    for site in sites(tree):
        value, inside = value_of(site.node), site.parent is not None and value_of(site.parent) is not None
        if value is not None and not inside and site.node.span not in seen:
            seen.add(site.node.span)
            yield site, value


def constants(tree: Node) -> Iterator[tuple[Site, Fraction]]:
    """The numbers that scale something, and so have a best value."""
    for site, value in numbers(tree):
        reciprocal = value == 1 and site.parent is not None and site.parent.op == "div" and site.path[-1] == 0
        if site.role == "term" and value and not reciprocal:
            yield site, value


def without(tree: Node, k: int) -> Node:
    rest = tree.args[:k] + tree.args[k + 1 :]
    return rest[0] if len(rest) == 1 else tree.with_args(rest)


def negated(tree: Node) -> Node:
    return tree.args[0] if tree.op == "neg" else node("neg", tree)


def _local_slips(site: Site) -> Iterator[tuple[str, Node]]:
    here = site.node
    if here.op in MIRRORED:
        yield "direction", replace(here, op=MIRRORED[here.op])
    if here.op in _STRICTNESS:
        yield "strictness", replace(here, op=_STRICTNESS[here.op])
    if here.op in _TWINS:
        yield "direction", replace(here, op=_TWINS[here.op])
    if here.op == "neg" and site.parent is not None and site.parent.op != "add":
        yield "sign", here.args[0]
    for k, arg in enumerate(here.args) if here.op == "add" else ():
        yield "dropped term", without(here, k)
        if k or arg.op == "neg":
            yield "sign", here.with_args((*here.args[:k], negated(arg), *here.args[k + 1 :]))
    for k in range(len(here.args)) if here.op == "mul" else (1,) if here.op == "div" and value_of(here) is None else ():
        if site.role != "rate" or here.args[k].free:
            yield "dropped factor", without(here, k)
    if here.op in _WRAPPERS or (here.op == "pow" and site.role in ("term", "rate")):
        yield "exponent" if here.op in ("sqrt", "pow") else "dropped factor", here.args[0]
    yield from _slips_in_probability(site)


def _slips_in_probability(site: Site) -> Iterator[tuple[str, Node]]:
    here, holder = site.node, site.parent.op if site.parent else ""
    if here.op == "kl" or (here.op == "given" and len(here.args) == 2 and holder in ("prob", "entropy")):
        yield "direction", here.with_args(here.args[::-1])
    if here.op == "density" and here.args[2].args:
        head, of, given, parameters = here.args
        yield "direction", here.with_args((head, given, of, parameters))
        yield "dropped term", here.with_args((head, of, node("tuple"), parameters))
    if here.op == "given" and here.args[0].op != "tuple":
        yield "dropped term", here.args[0]
    if holder in ("prob", "given") and here.op == "not":
        yield "sign", here.args[0]
    if holder == "prob" and here.op in ("and", "or") and not here.text:
        yield "direction", replace(here, op="or" if here.op == "and" else "and")


def slips(tree: Node) -> Iterator[Mutation]:
    """What goes wrong when a formula is copied or derived."""
    for site, value in constants(tree):
        yield from (Mutation("constant", site.path, numeral(value * factor)) for factor in (2, Fraction(1, 2)))
    for site, value in numbers(tree):
        if site.role == "exponent":
            yield Mutation("exponent", site.path, numeral(2 * value))
    for site in sites(tree):
        if site.role != "limit":
            yield from (Mutation(kind, site.path, new) for kind, new in _local_slips(site))


def settings(tree: Node) -> list[tuple[Dial, Fraction, Fraction]]:
    """Each number or term with its value and another to try, the smallest change first."""
    found = []
    for site, value in numbers(tree):
        near = {value + 1, value - 1, *(round(value, digits) for digits in range(4))}
        far = {value * factor for k in (2, 4, 16) for factor in (k, Fraction(1, k))} if site.role != "index" else set()
        if site.role == "exponent":
            far |= {Fraction(a, b) for b in (2, 3, 4, 5) for a in range(1, b)}
        for other in sorted((near | far) - {value}):
            if other > 0 or site.role != "term":
                size = abs(other - value) / (min(abs(other), value) or 1) + (site.role != "term")
                found.append((size, Dial(site.path), value, other))
    found.sort(key=lambda entry: entry[0])
    bare = [s for s in sites(tree) if _is_whole_term(s) and not any(map(value_of, (s.node, *s.node.args[:1])))]
    # A lost factor most likely stood in a product, and near the top.
    bare.sort(key=lambda site: (site.node.op != "mul", len(site.path)))
    factors = [Fraction(k) ** sign for k in (2, 4, 16) for sign in (1, -1)]
    inserted = [(Dial(site.path, site.node), Fraction(1), factor) for site in bare for factor in factors]
    return [entry[1:] for entry in found if entry[0] < 4] + inserted + [entry[1:] for entry in found if entry[0] >= 4]


def _is_whole_term(site: Site) -> bool:
    holders = (*ORDERS, "eq", "add", "exp", "neg", "sqrt")
    return (
        site.role == "term"
        and site.parent is not None
        and site.parent.op in holders
        and site.node.op not in ("neg", "prob")
    )


def _insertions(site: Site, letters: list[Node]) -> Iterator[tuple[str, Node]]:
    here, parent = site.node, site.parent
    if parent is not None and parent.op in ("gradient", "hessian", "jacobian", "subdifferential", "inverse"):
        return
    if here.op == "sym" or (here.text == "0" and site.role == "term"):
        yield from (("symbol", letter) for letter in letters if letter != here)
    if site.role in ("limit", "index") or (parent is not None and parent.op == "pow" and site.path[-1] == 1):
        if here.op in ("sym", "div") and here.free:
            yield from (("constant", node("add", here, step)) for step in (num(1), num(-1)))
    elif here.op in ("sym", "norm", "inner", "add") and (parent is None or parent.op != "pow"):
        yield from (
            ("exponent", new) for new in (node("pow", here, num(2)), node("sqrt", here), node("transpose", here))
        )
    if _is_whole_term(site):
        for factor in (*letters, *(node("sqrt", x) for x in letters), *(node("pow", x, num(2)) for x in letters)):
            yield from (("factor", node("mul", factor, here)), ("factor", node("div", here, factor)))
        if parent is not None and parent.op != "add":
            yield from (("sign", negated(here)), ("factor", node("pos", here)), ("factor", node("abs", here)))
    if here.op == "add" and len(here.args) == 2 and here.args[1].op == "neg":
        yield "sign", node("add", here.args[1].args[0], negated(here.args[0]))
    if here.op == "div":
        yield "factor", node("div", *here.args[::-1])


def corrections(tree: Node, symbols: frozenset[str]) -> list[Mutation]:
    """The changes other than `settings`, smallest first. `symbols` may come in as factors, or in place of others."""
    letters = [sym(name) for name in sorted(symbols)]
    found = [mutation for mutation in slips(tree) if mutation.kind != "constant"]
    found += [Mutation(kind, site.path, new) for site in sites(tree) for kind, new in _insertions(site, letters)]
    for site in sites(tree):
        if site.node.op == "eq":
            found += [Mutation("relation", site.path, replace(site.node, op=op)) for op in ("le", "ge")]
    rank = [
        "strictness",
        "constant",
        "exponent",
        "factor",
        "dropped factor",
        "sign",
        "symbol",
        "dropped term",
        "direction",
    ]
    return sorted(found, key=lambda mutation: rank.index(mutation.kind) if mutation.kind in rank else len(rank))
