"""The relations of a sentence as trees: those between the sides of its chains, and those that it puts in words."""

from __future__ import annotations

import re
from collections.abc import Iterator
from contextlib import suppress
from dataclasses import dataclass
from functools import cached_property
from itertools import pairwise

from checks.documents.model import Place
from checks.errors import ReadError
from checks.language.facts import slot
from checks.language.parser import parse
from checks.language.phrases import described
from checks.language.tree import PROPOSITIONS, Node, conjuncts, node, num, rewrite, substitute, sym
from checks.reading.clauses import Chain
from checks.reading.descriptions import Said
from checks.reading.terms import MOST_READINGS, Usage

EQUALS = ("eq", "define", "demand")
LAW_SIGNS = ("sim", "iid", "ind")
# Some write a/b\cdot c for a/(bc).
_SLASHED = re.compile(r"/\s*\\?\w+\s*\\(?:cdot|times)\s*\\?[A-Za-z]")
# A constant that has no name may change from one side to the next, and a D before a function may differentiate it.
_ANY = re.compile(r"\{\s*const|\bD\s*(?:[fghu]|\\(?:var)?phi)\s*\(")
_SUBJECT = r"Z\sim "
_MATRIX_WORDS = {
    "definite": "positive (semi.?)?definite|covariance matri|precision matri|correlation matri|\\bpsd\\b",
    "symmetric": "symmetric",
    "orthogonal": "ortho(gonal|normal)(?! proj)|unitary|rotation",
    "idempotent": "idempotent|project(ion|or)",
    "diagonal": "diagonal matri|^diagonal",
}


@dataclass(frozen=True, eq=False)
class Side:
    """The spans in its `readings` point into `text`, which starts at `start` in the formula. Or it has `trouble`."""

    chain: Chain
    text: str
    start: int
    readings: tuple[Node, ...] = ()
    trouble: ReadError | None = None

    @property
    def tree(self) -> Node:
        return self.readings[0]

    @property
    def is_doubtful(self) -> bool:
        """Whether it may have a reading that is not tried."""
        return len(self.readings) > MOST_READINGS or bool(_SLASHED.search(self.text) or _ANY.search(self.text))

    @property
    def written(self) -> str:
        return self.text.removeprefix(_SUBJECT)

    def place(self, offset: int = 0) -> Place:
        return self.chain.formula.locate(self.start + max(offset, len(self.text) - len(self.written)))


@dataclass(frozen=True, eq=False)
class Parsed:
    """A chain with its sides read. A listed one has a single side, which is the whole of it."""

    chain: Chain
    sides: tuple[Side, ...]
    signs: tuple[str, ...]

    @cached_property
    def relations(self) -> list[Node]:
        """By the likeliest reading."""
        if not self.signs:
            return [part for side in self.sides[:1] for tree in side.readings[:1] for part in _asserted(tree)]
        pairs = zip(self.signs, pairwise(self.sides), strict=True)
        return [
            relation(sign, left.tree, right.tree) for sign, (left, right) in pairs if left.readings and right.readings
        ]


def _asserted(tree: Node) -> Iterator[Node]:
    for part in conjuncts(tree):
        if part.op == "forall":
            yield from _asserted(part.args[2])
        elif part.op in PROPOSITIONS:
            yield part


def relation(sign: str, left: Node, right: Node) -> Node:
    op = "sim" if sign in LAW_SIGNS else "eq" if sign in ("define", "demand") else sign
    return node(op, left, right, text=sign if sign in LAW_SIGNS[1:] else "")


def _side(chain: Chain, text: str, start: int, usage: Usage, *, law: bool = False) -> Side:
    if law:
        text, start = _SUBJECT + text, start - len(_SUBJECT)
    try:
        if chain.formula.fault or not text.strip():
            raise ReadError(chain.formula.fault or "a side is missing")
        found = usage.read(text)
    except ReadError as error:
        return Side(chain, text, start, trouble=error)
    return Side(chain, text, start, tuple(tree.args[1] if law and tree.op == "sim" else tree for tree in found))


def parsed(chain: Chain, usage: Usage) -> Parsed:
    if chain.listed or ("to" in chain.signs[:1] and re.search(r":|\\colon", chain.side(0))):
        return Parsed(chain, (_side(chain, chain.text(), chain.spans[0][0], usage),), ())
    sides = [
        _side(chain, chain.side(k), start, usage, law=k > 0 and chain.signs[k - 1] in (*LAW_SIGNS, "d"))
        for k, (start, _) in enumerate(chain.spans)
    ]
    if chain.after:
        sides[0] = _side(chain.after, chain.after.side(-1), chain.after.spans[-1][0], usage)
    return Parsed(chain, tuple(sides), chain.signs)


def subjects(chain: Chain, usage: Usage) -> list[Node]:
    r"""The symbols that a phrase is about. `X_1,\ldots,X_n` is about every member, and `f:X\to Y` about f."""
    items = [item for item in re.split(r",(?![^(){}]*[)}])", re.split(r":|\\colon", chain.side(0))[0]) if item.strip()]
    if any("dots" in item or "..." in item for item in items):
        stem = re.match(r"\s*(.+?)_", items[0])
        items = [stem[1] + "_i"] if stem else []
    found = []
    for item in items:
        with suppress(ReadError):
            tree = usage.read(item)[0]
            tree = node("index", sym(tree.text[:-2]), sym("i")) if tree.text.endswith("_i") else tree
            found += [tree.args[0] if tree.op in ("apply", "density") else tree] if slot(tree) else []
    return found


def _typical(latex: str) -> str:
    r"""The i-th item of a list such as `\sigma_1^2,\ldots,\sigma_n^2`."""
    return re.sub(r"_(?:1|\{1\})", "_i", latex.split(",")[0]) if "dots" in latex else latex


def worded(said: Said, usage: Usage) -> Iterator[Node]:
    """What a phrase says of each subject: relations, and `property` nodes with a trait for their text."""
    size = re.search(r"\$([^$]+)\\times([^$]+)\$|\$([^$]+)\$\s*-\s*dimensional", said.words)
    noun = re.split(r"\b(?:with|of|following|having|whose)\b", said.words)[0]
    kind = described(noun, in_notes=True).kind()
    for subject in (subject for chain in said.subjects for subject in subjects(chain, usage)):
        traits = [name for name, words in _MATRIX_WORDS.items() if re.search(words, noun)]
        if kind and re.search(r"matri|vector|variable|scalar|function|densit|event", noun):
            traits += [kind.kind] + ["random"] * kind.random
        with suppress(ReadError):
            if size and kind and kind.kind in ("vector", "matrix"):
                yield node("in", subject, node("space", *(parse(side) for side in size.groups() if side)))
        # Such a vector is made of its entries, so that a mean of one of them needs no others.
        standard = subject.op == "sym" and bool(re.search("standard (normal|gaussian) (random )?vector", noun.lower()))
        for trait in said.description.traits:
            word = trait.word(kind)
            with suppress(ReadError):
                parameters = [usage.read(_typical(each))[0] for each in trait.parameters]
                if word.name:
                    yield node("property", subject, *parameters, text=word.name)
                    traits += ["random"] * bool(word.subject and word.subject.random and len(trait.words) == 1)
                elif word.means and not (standard or (word.subject and word.subject.kind in ("matrix", "vector"))):
                    letters = dict(zip("xyz", [subject, *parameters], strict=False))
                    meaning = rewrite(parse(word.means), lambda part: Node(part.op, part.args, part.text))
                    yield from _asserted(substitute(meaning, letters))
        if standard:
            yield node("sim", node("index", subject, sym("i")), node("law", num(0), num(1), text="normal"))
        yield from (node("property", subject, text=trait) for trait in traits)
