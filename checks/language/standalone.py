"""A statement and its hypotheses, read with no catalogue: the hypotheses declare the types."""

from __future__ import annotations

import re
from collections.abc import Iterator, Sequence
from contextlib import contextmanager, suppress
from dataclasses import replace

from checks.errors import ReadError
from checks.language import names
from checks.language.declarations import GENERIC_INDICES, complete, infer, is_random, limits, listed_vectors, names_in
from checks.language.notation import INTEGER, REAL, Notation, Type, family, function
from checks.language.parser import parse
from checks.language.parser_cursor import MAX_DEPTH, MAX_LENGTH, MAX_NODES
from checks.language.printer import latex
from checks.language.statement import Statement
from checks.language.tokens import pairs, tokenize
from checks.language.tree import ORDERS, Node, conjuncts, node, num, rewrite, substitute, sym
from checks.language.typecheck import ARRAYS, type_of

MAX_HYPOTHESES = 100
_ROUNDS = 12
_FUNCTION_LETTERS = frozenset({"f", "g", "F", "G", "H", r"\phi", r"\zeta", r"\Psi"})
_INDEPENDENT = re.compile(r"\\(?:text|mathrm)\s*\{[\s,]*(?:are |mutually )*(?:independent(?:ly)?|i\.?i\.?d\.?)\s*\}")
_PROPERTY = re.compile(r"(.+?)\\text\s*\{\s*(?:is |are )?(?:an? )?([a-z -]+?)\s*\}\s*")
_PROPERTIES = {
    "symmetric": r"#=#^\top",
    "positive definite": r"#\succ0",
    "symmetric positive definite": r"#\succ0",
    "positive semidefinite": r"#\succeq0",
    "orthogonal": r"#^\top #=I",
    "invertible": r"\det(#)\ne0",
    "integer": r"#\in\mathbb Z",
    "even": r"#\in\mathbb Z,\ #=2\lfloor #/2\rfloor",
    "odd": r"#\in\mathbb Z,\ #=2\lfloor #/2\rfloor+1",
}


def read_statement(statement: str, given: Sequence[str], notation: Notation | None = None) -> Statement:
    """Definitions of functions, sequences and random variables are written into the formulas that use them.

    An error in a hypothesis quotes it and has the span (0, 0), so a span always points into `statement`.
    """
    inherited = notation or {}
    if len(given) > MAX_HYPOTHESES or sum(map(len, given)) > 2 * MAX_LENGTH:
        raise ReadError(f"the hypotheses may number {MAX_HYPOTHESES} and hold {2 * MAX_LENGTH} characters in all")
    if len(statement) > MAX_LENGTH:
        parse(statement)
    texts = [text for hypothesis in given for text in _in_symbols(hypothesis)]
    types = _types(statement, texts, inherited)
    conclusion = _checked(parse(statement, types), types)
    hypotheses = []
    for text in texts:
        with _about(text):
            hypotheses += [_unplaced(part) for part in conjuncts(_checked(parse(text, types), types))]
    conclusion, hypotheses = _inlined(conclusion, hypotheses, types, inherited)
    conclusion, hypotheses = _opened(conclusion, hypotheses)
    hypotheses = [part for hypothesis in hypotheses for part in _plain(hypothesis, types)]
    conclusion, hypotheses = _closed(conclusion, hypotheses, types, inherited)
    hypotheses += [fact for fact in _implied(conclusion, hypotheses, types, inherited) if fact not in hypotheses]
    _refuse_unknowns(conclusion, types, inherited)
    for hypothesis in hypotheses:
        with _about(latex(hypothesis)):
            _refuse_unknowns(hypothesis, types, inherited)
    result = Statement(conclusion, tuple(dict.fromkeys(hypotheses)))
    used = {part.text for tree in (conclusion, *hypotheses) for part in tree.walk() if part.op == "sym"}
    return replace(result, notation={name: kind for name, kind in types.items() if name in used or name in inherited})


@contextmanager
def _about(hypothesis: str) -> Iterator[None]:
    try:
        yield
    except ReadError as error:
        raise ReadError(f"in the hypothesis `{hypothesis[:200]}`: {error}") from error


def _in_symbols(hypothesis: str) -> list[str]:
    """Spell out a property given in words. Independence needs no saying: separate laws are independent."""
    text = _INDEPENDENT.sub(" ", hypothesis)
    signs = [token.text for token in tokenize(text) if not names.is_letter(token.text)]
    if not any(sign in names.RELATION_SIGNS for sign in signs) and (text != hypothesis or r"\perp" in signs[:3]):
        return [] if r"\not" not in signs and r"\mid" not in signs and "|" not in signs else [text]
    if (match := _PROPERTY.fullmatch(text[:300])) and (template := _PROPERTIES.get(match[2].removesuffix("s"))):
        return [template.replace("#", subject.strip().removesuffix("\\")) for subject in match[1].split(",")]
    return [text] if hypothesis.strip() else []


def _types(statement: str, texts: list[str], inherited: Notation) -> dict[str, Type]:
    """Read, infer and read again until nothing changes, so that the order of the hypotheses is free."""
    types: dict[str, Type] = {}
    for text in (statement, *texts):
        types |= listed_vectors(text)
    mentions = [mention for text in (statement, *texts) for mention in names_in(text)]
    bare = {name.stem for name, _ in mentions if not name.subscript}
    types |= {name: kind for text in texts for name, kind in _defined(text, bare | types.keys()).items()}
    types |= inherited
    for name in _FUNCTION_LETTERS - types.keys():
        # A letter that only ever stands before a parenthesis is no factor.
        if {after for mention, after in mentions if mention.stem == name and not mention.subscript} == {"("}:
            types[name] = function()
    for _ in range(_ROUNDS):
        hypotheses, conclusion = _readable(texts, types), _readable([statement], types)
        inferred = infer(hypotheses, conclusion, types) | dict(inherited)
        for head, body in filter(None, (_definition(tree, types) for tree in hypotheses)):
            with suppress(ReadError):
                if head not in inherited and body.op == "lambda":
                    inferred[head] = replace(types[head], item=replace(type_of(body.args[1], types), random=False))
        if inferred == types:
            complete([*hypotheses, *conclusion], inferred, inherited)
            if inferred == types:
                break
        types = inferred
    return types


def _readable(texts: Sequence[str], types: Notation) -> list[Node]:
    trees = []
    for text in texts:
        with suppress(ReadError):
            trees += conjuncts(parse(text, types))
    return trees


def _defined(text: str, taken: set[str]) -> dict[str, Type]:
    """`f(x,y)=...` defines a function, and `a_n=...` a sequence, if n is on the right and `a` is not."""
    tokens = tokenize(text)
    texts, paired = [token.text for token in tokens], pairs(tokens)
    name = names.read_name(texts, paired, 0, len(texts))
    if name is None or name.primes or name.stem in names.FUNCTIONS or name.stem in names.PREFIXES:
        return {}
    rest = texts[name.end :]
    if rest[:1] == ["("] and name.end in paired and name.stem not in ("E", "P"):
        inner, after = texts[name.end + 1 : paired[name.end]], texts[paired[name.end] + 1 :]
        listed = all(map(names.is_letter, inner[::2])) and set(inner[1::2]) <= {","}
        return {name.whole: function()} if inner and listed and after[:1] == ["="] else {}
    index = name.subscript[1:]
    if rest[:1] == ["="] and names.is_letter(index) and index in rest and name.stem not in {*taken, *rest}:
        return {name.stem + r"_\cdot": family()}
    return {}


def _definition(tree: Node, types: Notation) -> tuple[str, Node] | None:
    """The symbol that a hypothesis defines and its value, where that value is to be written in."""
    if tree.op != "eq":
        return None
    left, right = tree.args
    if left.op == "apply" and all(arg.op == "sym" for arg in left.args) and left.args[0].text in types:
        return left.args[0].text, node("lambda", node("tuple", *left.args[1:]), right)
    if left.op == "sym" and is_random(right, types) and left.text not in right.free:
        return left.text, right
    return None


def _checked(tree: Node, types: Notation) -> Node:
    if type_of(tree, types).kind != "boolean":
        raise ReadError("this is a term, not a statement: it has no relation to check", tree.span or (0, 0))
    return tree


def _unplaced(tree: Node) -> Node:
    """Parts of a hypothesis may move into the conclusion, where their spans would point at the wrong text."""
    return rewrite(tree, lambda part: replace(part, span=None))


def _inlined(conclusion: Node, hypotheses: list[Node], types: Notation, inherited: Notation) -> tuple[Node, list[Node]]:
    trees = [conclusion, *hypotheses]
    lawful = {tree.args[0].text for tree in hypotheses if tree.op == "sim"}
    k = 1
    while k < len(trees):
        name, value = _definition(trees[k], types) or ("", trees[k])
        if not name or name in inherited or name in lawful:
            k += 1
            continue
        with _about(latex(trees.pop(k))):
            if name in value.free:
                raise ReadError(f"`{name}` is defined by itself")
            trees = [_written_in(tree, name, value) for tree in trees]
    return _conventional(trees[0], types), [_conventional(tree, types) for tree in trees[1:]]


def _written_in(tree: Node, name: str, value: Node) -> Node:
    def rule(part: Node) -> Node:
        if part.op == "apply" and part.args[0] == sym(name) and len(part.args) - 1 != len(value.bound):
            raise ReadError(f"`{name}` is used with another number of arguments")
        if part.op == "apply" and part.args[0] == sym(name):
            part = substitute(part, {name: value})
        elif part.op == "apply" and part.args[0].op == "prime" and part.args[0].args[0] == sym(name):
            point, order = part.args[1], part.args[0].args[1]
            if point.op == "sym" and point.text not in value.free and len(value.bound) == 1:
                part = Node("derivative", (substitute(value.args[1], {value.bound[0]: point}), point, order))
        return _bounded(part)

    if name not in tree.free:
        return tree
    captured = any(value.free.intersection(part.bound) for part in tree.walk())
    return _bounded(substitute(tree if captured else rewrite(tree, rule), {name: value}))


def _bounded(tree: Node) -> Node:
    """Definitions that build on each other can double a formula at every step."""
    level, size = [tree], 0
    for _ in range(2 * MAX_DEPTH):
        level = [arg for part in level for arg in part.args]
        size += len(level)
        if not level or size > MAX_NODES:
            break
    if level:
        raise ReadError("the statement is too large once the definitions are written out")
    return tree


def _conventional(tree: Node, types: Notation) -> Node:
    """A bar over a vector is its mean, unless declared otherwise."""
    values = {}
    for name in tree.free - types.keys():
        match = re.fullmatch(r"\\overline ?(.+?)(?:_(\w))?", name)
        if match and (kind := types.get(match[1], REAL)).kind == "vector" and kind.shape:
            index, size = sym("i"), sym(match[2]) if match[2] and match[2].isalpha() else kind.shape[0]
            conditions = node("and", node("le", num(1), index), node("le", index, size))
            total = node("sum", node("tuple", index), conditions, node("index", sym(match[1]), index))
            values[name] = node("div", total, size)
    return substitute(tree, values)


def _opened(conclusion: Node, hypotheses: list[Node]) -> tuple[Node, list[Node]]:
    r"""`\forall x>0: P` and `Q\implies P` are P with a further hypothesis."""
    indices = {name for place, _ in _places(conclusion, {}) for name in place.free}
    if conclusion.op == "forall" and indices.isdisjoint(conclusion.bound):
        if all(hypothesis.free.isdisjoint(conclusion.bound) for hypothesis in hypotheses):
            return _opened(conclusion.args[2], hypotheses + conjuncts(conclusion.args[1]))
    elif conclusion.op == "implies" and indices.isdisjoint(conclusion.free):
        return _opened(conclusion.args[1], hypotheses + conjuncts(conclusion.args[0]))
    return conclusion, hypotheses


def _plain(hypothesis: Node, types: Notation) -> list[Node]:
    """Membership in an interval or a box as inequalities, and one relation to a hypothesis."""
    if hypothesis.op == "forall":
        bodies = [part for link in conjuncts(hypothesis.args[2]) for part in _plain(link, types)]
        return [hypothesis.with_args((*hypothesis.args[:2], body)) for body in bodies]
    if hypothesis.op == "sim" and (law := hypothesis.args[1]).text == "normal" and law.args[0] == num(0):
        kind = type_of(hypothesis.args[0], types)
        if kind.kind == "vector":
            return [
                hypothesis.with_args((hypothesis.args[0], law.with_args((node("zeros", *kind.shape), law.args[1]))))
            ]
    if hypothesis.op != "in":
        return [hypothesis]
    member, region = hypothesis.args
    if region.op == "interval":
        (low, high), (left, right) = region.args, ("le" if end in "[]" else "lt" for end in region.text)
        lower = [node({"le": "ge", "lt": "gt"}[left], member, low)] * (low != node("neg", node("const", text="inf")))
        return lower + [node(right, member, high)] * (high != node("const", text="inf"))
    if region.op == "cap":
        return [part for arg in region.args for part in _plain(node("in", member, arg), types)]
    if region.op == "setminus" and region.args[1].op == "set":
        excluded = [node("ne", member, point) for point in region.args[1].args]
        return _plain(node("in", member, region.args[0]), types) + excluded
    if region.op == "pow" and type_of(member, types).kind == "vector":
        index = sym(next(letter for letter in ("i", "j", "i'") if letter not in hypothesis.free))
        each = node(
            "forall", node("tuple", index), node("and"), node("in", node("index", member, index), region.args[0])
        )
        return [node("in", member, node("space", region.args[1])), *_plain(each, types)]
    return [hypothesis]


def _places(tree: Node, types: Notation) -> Iterator[tuple[Node, Node | None]]:
    """Each subscript of a component, with the dimension that it runs over."""
    for part in tree.walk():
        if part.op == "index":
            shape = type_of(part.args[0], types).shape if types else ()
            yield from zip(part.args[1:], (*shape, None, None), strict=False)


def _closed(conclusion: Node, hypotheses: list[Node], types: Notation, inherited: Notation) -> tuple[Node, list[Node]]:
    """Quantify the free indices. A hypothesis on the indices alone, such as `i<j`, becomes their range."""

    def indices(tree: Node) -> set[str]:
        return {name for place, _ in _places(tree, {}) for name in place.free if name in tree.free}

    trees = [conclusion, *hypotheses]
    fixed = {name for kind in types.values() for side in kind.shape for name in side.free} | inherited.keys()
    generic = {name for tree in trees for name in indices(tree)} - fixed
    # A letter other than i and j is one particular index if some formula uses it as a plain number.
    generic -= {name for tree in trees for name in tree.free - indices(tree) if name not in GENERIC_INDICES}
    ranges = [tree for tree in hypotheses if tree.free & generic and not indices(tree) & generic]

    def close(tree: Node) -> Node:
        own = sorted(tree.free & generic)
        if not own:
            return tree
        stated = [link for link in ranges if link.free & generic <= set(own)]
        conditions = [link for link in stated if link.op != "in" or link.args[1].op != "domain"]
        places = [pair for pair in _places(tree, types) if pair[0].free & generic and pair[0].free <= tree.free]
        if conditions or any(place.op != "sym" for place, _ in places):
            for place, size in sorted(places, key=lambda pair: pair[0].op != "sym"):
                conditions += [node("le", num(1), place), *([node("le", place, size)] if size else [])]
        symbols = node("tuple", *map(sym, own))
        return Node("forall", (symbols, node("and", *dict.fromkeys(conditions)), tree), span=tree.span)

    return close(conclusion), [close(tree) for tree in hypotheses if tree not in ranges]


def _implied(conclusion: Node, hypotheses: list[Node], types: Notation, inherited: Notation) -> Iterator[Node]:
    """What the reading takes for granted, as hypotheses that the user gets to see."""
    trees = [conclusion, *hypotheses]
    free = frozenset().union(*(tree.free for tree in trees)) - inherited.keys()
    placed = {tree.args[0].text for tree in hypotheses if tree.op in ("in", "eq", "sim")}
    limited = frozenset().union(*(tree.free for tree in hypotheses if tree.op in ORDERS and len(tree.free) == 1))
    arrays = {name: types[name] for name in sorted(free) if name in types and types[name].kind in ARRAYS}
    sizes = [side for kind in arrays.values() for side in kind.shape if side.op == "sym" and side.text not in inherited]
    for name, kind in arrays.items():
        if name not in placed and kind.shape and not kind.random:
            yield node("in", sym(name), node("space", *kind.shape))
    starts = {side.text: num(1) for side in sizes}
    for part in (part for tree in trees for part in tree.walk()):
        if part.op in ("sum", "prod"):
            lows, highs = limits(part, part.bound[0])
            if lows and highs and lows[0].op == "num":
                starts |= {name: lows[0] for name in highs[0].free if name not in starts}
        elif part.op in ("factorial", "binom") or (part.op == "law" and part.text in ("binomial", "chi2")):
            starts |= {arg.text: num(int(part.op == "law")) for arg in part.args if arg.text not in starts}
    for name in sorted(free | {side.text for side in sizes}):
        if types.get(name) == INTEGER and name not in placed:
            yield node("in", sym(name), node("domain", text="Z"))
        unsaid = name not in placed and name not in limited and types.get(name) == INTEGER
        if name in starts and (unsaid or (sym(name) in sizes and name not in limited)):
            yield node("ge", sym(name), starts[name])
    for tree in trees:
        for place, size in _places(tree, types):
            if size and place.free <= tree.free & free and place not in (size, num(1)) and size.free | place.free:
                yield from [node("ge", place, num(1))] * bool(place.free) + [node("le", place, size)]


def _refuse_unknowns(tree: Node, types: Notation, inherited: Notation) -> None:
    """Taking these for plain real numbers would check something other than what is meant."""
    for part in tree.walk():
        span = part.span or (0, 0)
        if part.op == "sym" and part.text in tree.free - inherited.keys():
            if types.get(part.text, REAL).kind in ("function", "family"):
                raise ReadError(f"`{part.text}` is used as a function; define it, as in f(x)=x^2", span)
            if names.is_word(part.text):
                raise ReadError(f"`{part.text}` has no value; define it in a hypothesis", span)
        elif part.op in ("prob", "expect", "var", "cov") and part.free.isdisjoint(inherited):
            lawless = sorted(name for name in part.free if name in "XYZW" and not types.get(name, REAL).random)
            if not any(types.get(name, REAL).random for name in part.free) or (lawless and lawless[0] not in types):
                subject = f"`{lawless[0]}` has no law" if lawless else "nothing here is random"
                raise ReadError(rf"{subject}; give a hypothesis such as X\sim\mathcal N(0,1)", span)
        elif part.op in ("sum", "prod") and part.free.isdisjoint(inherited):
            lows, highs = limits(part, part.bound[0])
            endless = any(end.text == "inf" for end in highs) or any(end == num(0) for end in lows)
            if endless and any(place == sym(part.bound[0]) for place, _ in _places(part, {})):
                raise ReadError("the components of a vector run from 1 to its dimension", span)
