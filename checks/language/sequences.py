"""Sequences and lists of vectors: which letters they are, and that a hypothesis on a general term is on every term."""

from __future__ import annotations

import re
from collections.abc import Iterator, Sequence

from checks.language import names
from checks.language.notation import INTEGER, REAL, VECTOR, Notation, Type, family, function
from checks.language.tokens import canonical, pairs, tokenize
from checks.language.tree import BINDERS, Node, conjuncts, node, num, sym
from checks.language.usage.letters import is_capital

_SUBSCRIPT = re.compile(r"_\{?([ijkmnstNT])([+-][0-9])?\}?")
# An index that is shifted, summed over, or the end of a list.
_RUNNING = re.compile(r"_\{([a-zA-Z])(?:[-+=]|\\in)|\\sum_([a-z])|\\ldots,[^_]+_([a-zA-Z])")
# The index of a sum to infinity, and what follows up to the next relation or sum.
_ENDLESS = re.compile(r"\\sum_\{([a-z])=[^}]*\}\^\{?\+?\\infty(.*?)(?=\\[lg]e(?![a-z]{2})|[=<>](?![^{]*\})|\\sum|$)")
_FUNCTION_LETTERS = frozenset({"f", "g", "h", r"\ell", r"\phi", r"\psi"})
_OF_CHANCE = re.compile(r"\\sim|\\overset|i\.?i\.?d|independent|random|Rademacher")
_GENERAL = frozenset("ijknst")


def _subscripted(text: str) -> Iterator[tuple[names.Name, list[str], list[str]]]:
    """Each name, with the tokens before and after it."""
    tokens = tokenize(text)
    words, paired = [token.text for token in tokens], pairs(tokens)
    for k in range(len(words)):
        name = names.read_name(words, paired, k, len(words))
        if name and not (k and words[k - 1] in (*names.ACCENTS, "_", "^")):
            yield name, words[max(k - 3, 0) : k], words[name.end : name.end + 3]


def _is_vector(before: list[str], after: list[str]) -> bool:
    """Whether a term between these tokens has to be a vector."""
    around = before[-1:] in ([r"\|"], [r"\langle"]) and after[:1] in ([r"\|"], ["-"], [","])
    return around or before[:1] == [r"\nabla"] or after[:2] == ["^", r"\top"] or after == [r"\in", r"\mathbb R", "^"]


def _in_series(texts: Sequence[str]) -> Iterator[tuple[str, str]]:
    """Each letter in the terms of a sum to infinity that has the index for its subscript, with that index."""
    for index, body in (match.groups() for text in texts for match in _ENDLESS.finditer(canonical(text))):
        letters = re.findall(rf"(\\[a-zA-Z]+|[a-zA-Z])_{index}(?!\()", body)
        yield from ((letter, index) for letter in letters)


def families(hypotheses: Sequence[str], assertions: Sequence[str]) -> dict[str, Type]:
    """The letters whose subscripts count terms and not components: they follow a recursion, are summed to infinity,
    or have vectors for terms.

    The other letters with the same subscript then go along. Random ones are left to their laws.
    """
    uses = [(text in hypotheses, *use) for text in (*hypotheses, *assertions) for use in _subscripted(text)]
    bare = {name.stem for _, name, _, _ in uses if not name.subscript}
    random = {name.stem for _, name, _, after in uses if name.stem[-1] in "UVWXYZ"}
    spelled = "".join(token.text for text in (*hypotheses, *assertions) for token in tokenize(text))
    running = {"i", "j", *("".join(groups) for groups in _RUNNING.findall(spelled))}
    random |= {name.stem for _, name, _, after in uses if after and _OF_CHANCE.search(after[0])}
    found: dict[str, Type] = {}
    letters, others = set[str](), list[tuple[str, str]]()
    for assumed, name, before, after in uses:
        match = _SUBSCRIPT.fullmatch(name.subscript)
        if match and match[1] in running and name.stem in _FUNCTION_LETTERS and after[:1] == ["("]:
            found[name.stem] = family(function())
        elif match and match[1] in running and name.stem not in random and after[:1] != ["("]:
            leads = not before and after[:1] == ["="]
            recursive = assumed and match[2] and match[1] not in "ij" and (leads or name.stem not in bare)
            own = name.stem not in bare or match[1] in "tk"
            vector = own and not is_capital(name.stem) and _is_vector(before, after)
            if vector or recursive:
                found[name.stem] = family(VECTOR) if vector else found.get(name.stem, family())
                letters |= {match[1], *("ij" if vector and match[1] in "nmN" else "")}
            elif name.stem not in bare and names.is_letter(name.stem):
                others.append((name.stem, match[1]))
    endless = {(stem, letter) for stem, letter in _in_series((*hypotheses, *assertions)) if stem not in bare | random}
    letters |= {letter for _, letter in endless.intersection(others)}
    found = {stem: family() for stem, letter in others if letter in letters} | found
    return {stem + r"_\cdot": kind for stem, kind in found.items() if stem not in ("I", "e")}


def terms(tree: Node, types: Notation) -> Iterator[Node]:
    """The members of families, of one index each."""
    for part in tree.walk():
        if part.op == "apply" and len(part.args) == 2 and types.get(part.args[0].text, REAL).kind == "family":
            yield part


def endless_terms(tree: Node, types: Notation) -> Iterator[Node]:
    """Those in sums to infinity."""
    for part in (each for each in tree.walk() if each.op == "sum"):
        if any(each.text == "inf" for each in part.args[1].walk()):
            yield from (term for term in terms(part.args[2], types) if part.bound[0] in term.free)


def counts(tree: Node, types: Notation) -> set[str]:
    """The whole numbers that say how many terms of families the tree needs."""
    ranges = [part.args[1] for part in tree.walk() if part.op in BINDERS and any(terms(part, types))]
    places = [*(term.args[1] for term in terms(tree, types)), *(each for each in ranges if each.op == "and")]
    return {name for part in places for name in part.free & tree.free if types.get(name) == INTEGER}


def offset(index: Node) -> tuple[str, int] | None:
    """`t+1` is ("t", 1), and `2` is ("", 2)."""
    if index.op == "sym" or (index.op == "num" and index.text.isdecimal()):
        return (index.text, 0) if index.op == "sym" else ("", int(index.text))
    if index.op == "neg" and (inner := offset(index.args[0])) and not inner[0]:
        return "", -inner[1]
    if index.op == "add" and len(index.args) == 2 and (first := offset(index.args[0])):
        return (first[0], first[1] + second[1]) if (second := offset(index.args[1])) and not second[0] else None
    return None


def first_place(trees: Sequence[Node], types: Notation) -> int:
    """0 if the formulas have a term or a sum that starts there, and otherwise 1."""
    places = [offset(term.args[1]) for tree in trees for term in terms(tree, types)]
    sums = [part for tree in trees for part in tree.walk() if part.op in BINDERS and any(terms(part, types))]
    lows = [link.args[0] for part in sums for link in conjuncts(part.args[1]) if link.op == "le"]
    return 0 if ("", 0) in places or num(0) in lows else 1


def _divides(name: str, tree: Node) -> bool:
    """Whether a denominator is zero where the symbol is."""
    divisors = [part.args[1] for part in tree.walk() if part.op == "div" and name in part.args[1].free]
    return any(all(inner.op != "add" for inner in each.walk()) for each in divisors)


def _lowest(tree: Node, name: str, start: int, types: Notation) -> Node:
    """The range of a symbol in which no term comes before the first, and no denominator is zero for its sake."""
    shifts = [place[1] for term in terms(tree, types) if (place := offset(term.args[1])) and place[0] == name]
    return node("ge", sym(name), num(max(start - min([0, *shifts]), int(_divides(name, tree)))))


def quantified(conclusion: Node, hypotheses: Sequence[Node], types: Notation, inherited: Notation) -> list[Node]:
    """The hypotheses, each on all the terms that it can be on, and then the ranges of the conclusion's indices."""
    types = {name: kind for name, kind in types.items() if name not in inherited}
    if not any(kind.kind == "family" for kind in types.values()):
        return list(hypotheses)
    start = first_place([conclusion, *hypotheses], types)

    def indices(tree: Node) -> list[str]:
        return sorted({name for term in terms(tree, types) for name in term.args[1].free} & tree.free)

    def general(tree: Node) -> Node:
        if tree.op == "forall" and not tree.args[1].args and any(_divides(name, tree) for name in tree.bound):
            return general(body) if {*tree.bound} <= {*indices(body := tree.args[2])} & _GENERAL else tree
        limits = {name for part in tree.walk() if part.op in ("sum", "prod") for name in part.args[1].free & tree.free}
        if not (own := [name for name in indices(tree) if name in _GENERAL - limits]):
            return tree
        whole = [node("in", sym(name), node("domain", text="Z")) for name in own]
        ranges = [_lowest(tree, name, start, types) for name in own]
        return node("forall", node("tuple", *map(sym, own)), node("and", *whole, *ranges), tree)

    return [*map(general, hypotheses), *(_lowest(conclusion, name, start, types) for name in indices(conclusion))]
