"""The types of the symbols in some formulas. Reading needs types and types need reading, so the two take turns."""

from __future__ import annotations

import re
from collections.abc import Iterator, Mapping, Sequence
from contextlib import suppress
from dataclasses import dataclass, field, replace
from itertools import islice

from checks.errors import ReadError
from checks.language import prose
from checks.language.declarations import complete, infer, listed_vectors, names_in
from checks.language.definitions import defined, definition, means
from checks.language.hypotheses import opened
from checks.language.notation import REAL, SET, Notation, Type, family, function
from checks.language.sequences import families
from checks.language.subjects import items
from checks.language.tokens import canonical, spelling
from checks.language.tree import RELATIONS, Node, conjuncts, num, rewrite, substitute, sym
from checks.language.typecheck import ARRAYS, type_of
from checks.language.usage.arrays import add_arrays, sets, well_typed
from checks.language.usage.calls import called, measures
from checks.language.usage.letters import is_term, letter
from checks.language.usage.randomness import events, lawless, under_norm
from checks.language.usage.selections import selections
from checks.language.usage.words import add_described, leading_name
from checks.language.writing import Unfolder

Aliases = Mapping[str, tuple[str, Type]]

_ROUNDS = 14
_NEXT_ITERATE = re.compile(r"\s*([a-z]\^(?:\+|\{\+\}))\s*:?=(?!\s*\\max)")
_SCALAR_FORMS = ("integral", "sum", "expect", "div", "num", "neg", "indicator")
_PROJECTION = re.compile(r"\\Pi_\{?([CKST]|\\mathcal [A-Z])\}?\(")
_RAISED_T = re.compile(r"\^\s*(?:T|\{\s*T\s*\})")


def types_from_use(
    hypotheses: Sequence[str], assertions: Sequence[str], known: Notation | None = None, aliases: Aliases | None = None
) -> tuple[dict[str, Type], set[str]]:
    """The types of the symbols that the formulas mention, and the names of those whose type no hypothesis gives.

    `known` types stay as they are. A symbol with no entry is a real number. Unreadable formulas show nothing.
    """
    stems = {letter(name.stem) for text in (*hypotheses, *assertions) for name, _ in names_in(text)}
    given = {name: kind for name, kind in (known or {}).items() if letter(name) in stems or r"\|" in name}
    inference = _Inference(hypotheses, assertions, given, aliases or {})
    types = inference.settled()
    if inference.has_only_raised_t() and not inference.fits(types, arrays=True):
        spelled = ([_RAISED_T.sub(r"^\\top ", text) for text in texts] for texts in (hypotheses, assertions))
        other = _Inference(next(spelled), next(spelled), given, aliases or {})
        if other.fits(arrays := other.settled()):
            return arrays, other.guessed & arrays.keys()
    return types, inference.guessed & types.keys()


def read(text: str, types: Notation, aliases: Aliases) -> Node:
    """The letters in `aliases` stand for the entries of other arrays."""
    listed = {alias: sym(owner) for alias, (owner, _) in aliases.items() if alias.endswith(r"_\cdot")}
    entries = {
        alias: family() if alias in listed else types.get(owner, kind) for alias, (owner, kind) in aliases.items()
    }

    def entry(part: Node) -> Node:
        named = part.op == "apply" and part.args[0].text in listed
        return Node("index", (listed[part.args[0].text], *part.args[1:]), span=part.span) if named else part

    tree = prose.read(text, {**types, **entries})
    if any(name.startswith(r"\overline") for name in tree.free):
        tree = Unfolder(means({**types, **entries})).written(tree)[0]
    tree = rewrite(tree, entry) if listed else tree
    return substitute(tree, {alias: sym(owner) for alias, (owner, _) in aliases.items()})


@dataclass
class _Inference:
    hypotheses: Sequence[str]
    assertions: Sequence[str]
    known: Notation
    aliases: Aliases
    guessed: set[str] = field(default_factory=set)

    @property
    def texts(self) -> list[str]:
        return [*self.assertions, *self.hypotheses]

    def has_only_raised_t(self) -> bool:
        """Then T is no number, unless the formulas make no sense with transposes."""
        raised = any(_RAISED_T.search(text) for text in self.texts)
        return raised and "T" not in self.known and all("T" not in spelling(text) for text in self.texts)

    def fits(self, types: Notation, *, arrays: bool = False) -> bool:
        """Whether all formulas are well typed. With `arrays`, none may have T for a number."""
        trees = self._readable(self.texts, types)
        typed = len(trees) == len(self.texts) and well_typed(trees, types)
        return typed and not (arrays and any("T" in tree.free for tree in trees))

    def _readable(self, texts: Sequence[str], types: Notation) -> list[Node]:
        trees = []
        for text in texts:
            with suppress(ReadError):
                trees.append(read(text, types, self.aliases))
        return trees

    def _constants(self) -> set[str]:
        """Those that prose calls so. A bracket after one is a factor."""
        clauses = (clause for text in self.texts for clause in prose.sentence(text).clauses())
        return {
            name.whole
            for clause in clauses
            if clause.description and any("constant" in trait.words[0].name for trait in clause.description.traits)
            for item in items(clause.subjects)
            for name in leading_name(item)
        }

    def _spelled(self) -> dict[str, Type]:
        """What can be told before any formula is parsed."""
        types: dict[str, Type] = {}
        for text in self.texts:
            types |= {self.aliases.get(name, (name,))[0]: kind for name, kind in listed_vectors(text).items()}
        sequences = families(self.hypotheses, self.assertions)
        types = {name: kind for name, kind in types.items() if name + r"_\cdot" not in sequences}
        own = {
            name.partition("_")[0]
            for text in self.hypotheses
            for name in defined(text, set())
            if "_" in name and r"\cdot" not in name
        }
        own |= {name.partition("_")[0] for name in self.known}
        types |= {name: kind for name, kind in sequences.items() if name.removesuffix(r"_\cdot") not in own}
        bare = {name.stem for text in self.texts for name, _ in names_in(text) if not name.subscript}
        taken = bare | types.keys() | self.aliases.keys()
        types = {name: kind for text in self.hypotheses for name, kind in defined(text, taken).items()} | types
        # A barred letter that a hypothesis defines is not the mean.
        heads = [head for text in self.hypotheses for head in islice(names_in(text), 1)]
        types |= {name.whole: REAL for name, after in heads if after == "=" and name.stem.startswith(r"\overline")}
        spelled = "".join(word for text in self.texts for word in spelling(text))
        varying = (name.whole for name, after in heads if after == "=")
        types = {name: REAL for name in varying if re.search(rf"\{{(d|\\partial){re.escape(name)}\}}", spelled)} | types
        # The next iterate is no positive part.
        types |= {canonical(match[1]): REAL for text in self.hypotheses if (match := _NEXT_ITERATE.match(text))}
        types |= {match[1]: SET for text in self.texts for match in _PROJECTION.finditer(canonical(text))}
        add_described(self.texts, types, guessing=False)
        formulas = [part for text in self.texts for part in _formulas(text)]
        types = measures(formulas) | types
        calls = {
            name: kind
            for name, kind in called(formulas).items()
            if name not in {*types, *self.known, *self._constants()}
        }
        calls = {name: kind for name, kind in calls.items() if name.partition("_")[0] + r"_\cdot" not in types}
        self.guessed |= calls.keys()
        return selections(formulas) | types | calls | dict(self.known)

    def settled(self) -> dict[str, Type]:
        """Read, infer and read again until nothing changes, so that the order of the hypotheses is free."""
        types = self._spelled()
        for _ in range(_ROUNDS):
            hypotheses = [part for tree in self._readable(self.hypotheses, types) for part in conjuncts(tree)]
            conclusions = []
            for text in self.assertions:
                for tree in self._readable([text], types):
                    tree, hypotheses = opened(tree, hypotheses, text)
                    conclusions.append(tree)
            inferred = self._stated(hypotheses, conclusions, types)
            if inferred == types:
                self._used(hypotheses, conclusions, inferred)
                self.guessed |= {name for name, kind in inferred.items() if types.get(name, REAL).kind != kind.kind}
                self.guessed |= {name for name, kind in inferred.items() if types.get(name, REAL).random != kind.random}
                if inferred == types:
                    break
            types = inferred
        return types

    def _stated(self, hypotheses: Sequence[Node], conclusions: Sequence[Node], types: Notation) -> dict[str, Type]:
        inferred = dict.fromkeys(_redefined(hypotheses), REAL) | infer(hypotheses, conclusions, types) | {**self.known}
        for name, body in filter(None, (definition(tree, types) for tree in hypotheses)):
            with suppress(ReadError):
                if name not in self.known and body.op == "lambda":
                    inferred[name] = replace(types[name], item=replace(type_of(body.args[1], types), random=False))
        parts = (part for tree in (*hypotheses, *conclusions) for part in tree.walk() if part.op in _OF_FUNCTIONS)
        inferred = {part.args[0].text: function() for part in parts if part.args[0].op == "sym"} | inferred
        return {
            name: kind for name, kind in inferred.items() if name in self.known or not _is_selection(name, inferred)
        }

    def _counts_from_zero(self, name: str) -> bool:
        """Whether the letter has other subscripts too."""
        return any(
            each.stem == name and each.subscript not in ("", "_0") for text in self.texts for each, _ in names_in(text)
        )

    def _used(self, hypotheses: Sequence[Node], conclusions: Sequence[Node], types: dict[str, Type]) -> None:
        """Add what only use shows, a kind of evidence at a time: the formulas may then read otherwise."""
        before, trees = dict(types), [*hypotheses, *conclusions]
        fixed = {*self.known, *(name for tree in hypotheses for name in _not_random(tree))}

        def add_random(*, sure: bool, letters: str = "") -> None:
            found = lawless(trees, conclusions, types, fixed).items()
            for name in (
                name for name, certain in found if (certain or not sure) and (not letters or letter(name) in letters)
            ):
                kind = types.get(name) or under_norm(name, trees)
                if name not in types and kind == REAL and any(each.kind in ARRAYS for each in types.values()):
                    add_arrays(trees, beside := dict(types), self.known)
                    kind = beside.get(name, REAL)
                types[name] = replace(kind, random=True)

        add_random(sure=True, letters="XYZ")
        types |= sets(trees, types) | dict(self.known)
        add_described(self.texts, types, guessing=True)
        types |= events(trees, types)
        types |= sets(trees, types) | dict(self.known)
        # There is no component 0, so x_0 is a symbol of its own.
        firsts = (
            part.args[0] for tree in trees for part in tree.walk() if part.op == "index" and part.args[1:] == (num(0),)
        )
        types |= {
            f"{array.text}_0": REAL for array in firsts if array.op == "sym" and not self._counts_from_zero(array.text)
        }
        heads = (part.args[0].text for tree in trees for part in tree.walk() if is_term(part))
        types |= {name: family() for name in heads if name not in types}
        if types == before:
            add_random(sure=True)
        if types == before:
            complete(trees, types, self.known)
        if types == before:
            add_random(sure=False)


_OF_FUNCTIONS = ("gradient", "hessian", "jacobian", "subdifferential", "inverse")


def _is_selection(name: str, types: Notation) -> bool:
    """Whether this is `x_S`, which passed for a symbol before x was known to be an array and S a set."""
    stem, _, subscript = name.partition("_")
    letters = (each.stem for each, _ in names_in(subscript))
    return types.get(stem, REAL).kind in ARRAYS and any(types.get(each, REAL).kind == "set" for each in letters)


def _formulas(text: str) -> Iterator[str]:
    """The parts in which a bare letter is a number, which the subject of a clause need not be."""
    whole = prose.sentence(text)
    yield whole.skeleton
    for clause in whole.clauses():
        traits = clause.description.traits if clause.description else ()
        parts = [clause.subjects, *(each for trait in traits for each in trait.parameters)]
        yield from (part for part in parts if "(" in part)


def _redefined(hypotheses: Sequence[Node]) -> Iterator[str]:
    r"""`e`, `\pi` and `I` are symbols like any other if a hypothesis is about them."""
    for link in (link for link in hypotheses if link.op in RELATIONS):
        yield from ["I"] * (link.op == "eq" and link.args[0] == Node("identity") and link.args[1].op in _SCALAR_FORMS)
        for side, other in (link.args, link.args[::-1]):
            subject = side is link.args[0] and link.op in ("eq", "in", "sim")
            if side.op == "const" and side.text != "inf" and (subject or not other.free):
                yield "e" if side.text == "e" else r"\pi"


def _not_random(hypothesis: Node) -> frozenset[str]:
    """The symbols that are said to be fixed, or that are the parameters of a law."""
    if hypothesis.op == "property":
        fixed = hypothesis.text in ("deterministic", "constant", "some constant")
        return hypothesis.free if fixed else frozenset()
    return hypothesis.args[1].free if hypothesis.op == "sim" else frozenset()
