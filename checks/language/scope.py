"""What is in force at one place: symbols, definitions and hypotheses, each with its origin."""

from __future__ import annotations

from collections.abc import Hashable, Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, field, replace
from functools import cached_property
from typing import Literal, TypeVar

from checks.language.closing.finishing import finished
from checks.language.closing.ranging import ranging_symbols
from checks.language.definitions import means
from checks.language.laws.attached import attached, subjects
from checks.language.normal import defined_name, solve_definition
from checks.language.notation import REAL, Notation, Type
from checks.language.statement import Statement
from checks.language.tree import Node, conjuncts, substitute, sym
from checks.language.writing import Writer

T = TypeVar("T")


@dataclass(frozen=True)
class Origin:
    """`place` is where the text says it, and `note` says what implied it or what it was guessed from."""

    how: Literal["stated", "implied", "guessed"] = "stated"
    place: Hashable = None
    note: str = ""


STATED = Origin()


@dataclass(frozen=True)
class Fact:
    """The type of a symbol, the value that defines it, or a hypothesis, which has no name.

    `through` holds the definitions that were written into it when later ones hid them.
    """

    role: Literal["type", "definition", "hypothesis"]
    name: str
    tree: Node
    origin: Origin
    through: tuple[Fact, ...] = field(default=(), compare=False)


@dataclass(frozen=True)
class Closure:
    """A statement, and all that it was read through."""

    statement: Statement
    facts: tuple[Fact, ...]

    @property
    def guesses(self) -> list[Fact]:
        return [fact for fact in self.facts if fact.origin.how == "guessed"]


@dataclass(frozen=True, eq=False)
class Scope:
    """Immutable: a nested block extends its parent's scope, which stays as it was.

    Nothing is checked until a statement reaches it, so that a faulty definition spoils only what uses it.
    """

    notation: Notation = field(default_factory=dict)
    origins: Mapping[str, Origin] = field(default_factory=dict)
    definitions: Mapping[str, Fact] = field(default_factory=dict)
    hypotheses: tuple[Fact, ...] = ()

    def declare(self, types: Mapping[str, Type], origin: Origin = STATED) -> Scope:
        origins = {**self.origins, **dict.fromkeys(types, origin)}
        return replace(self, notation={**self.notation, **types}, origins=origins)

    def assume(self, hypothesis: Node, origin: Origin = STATED) -> Scope:
        facts = (Fact("hypothesis", "", part, origin) for part in conjuncts(hypothesis))
        return replace(self, hypotheses=(*self.hypotheses, *facts))

    def define(self, name: str, value: Node, origin: Origin = STATED) -> Scope:
        """The value of a function is a lambda. What was said through an earlier definition keeps that meaning."""
        new, old = Fact("definition", name, value, origin), self.definitions.get(name)
        if old is None or old.tree == value:
            return replace(self, definitions={**self.definitions, name: new})

        def settled(fact: Fact) -> Fact:
            if name not in fact.tree.free:
                return fact
            return replace(fact, tree=substitute(fact.tree, {name: old.tree}), through=(*fact.through, old))

        definitions = {key: settled(fact) for key, fact in {**self.definitions, name: new}.items()}
        return replace(self, definitions=definitions, hypotheses=tuple(map(settled, self.hypotheses)))

    def define_by(self, equation: Node, origin: Origin = STATED, name: str = "") -> Scope:
        """Define the symbol on the left, or the one named. Raises ReadError if the equation does not give it."""
        name = name or defined_name(equation)
        plain = equation.op == "eq" and equation.args[0] == sym(name)
        return self.define(name, equation.args[1] if plain else solve_definition(equation, name, self.notation), origin)

    def undefine(self, names: Iterable[str]) -> Scope:
        """The symbols become free again."""
        return replace(self, definitions=_without(self.definitions, set(names)))

    def forget(self, names: Iterable[str]) -> Scope:
        """The letters are put to a new use: all that was said of them, or defined through them, is gone."""
        gone = set(names)
        while more := {name for name, fact in self.definitions.items() if name not in gone and gone & fact.tree.free}:
            gone |= more
        hypotheses = tuple(fact for fact in self.hypotheses if gone.isdisjoint(fact.tree.free))
        return Scope(
            _without(self.notation, gone), _without(self.origins, gone), _without(self.definitions, gone), hypotheses
        )

    @cached_property
    def _writer(self) -> Writer:
        return Writer({name: fact.tree for name, fact in self.definitions.items()})

    def written_out(self, tree: Node) -> Node:
        """With no defined symbol left. Raises ReadError if the definitions are circular, or the result too large."""
        return self._writer.written(tree)[0]

    def _symbols(self, tree: Node) -> set[str]:
        """Those that the value of a tree rests on: through definitions, and through the sizes of arrays."""
        found = set(self._writer.reach(tree.free))
        sizes = [name for each in found for side in self.notation.get(each, REAL).shape for name in side.free]
        return found | self._writer.reach(sizes)

    @cached_property
    def _about(self) -> dict[str, list[int]]:
        """For each symbol, the places of the hypotheses that bear on it. Those with no symbols are under ""."""
        found: dict[str, list[int]] = {}
        for k, fact in enumerate(self.hypotheses):
            for name in self._writer.reach(_subjects(fact.tree)) or [""]:
                found.setdefault(name, []).append(k)
        return found

    def relevant(self, trees: Iterable[Node]) -> list[Fact]:
        """The hypotheses that share symbols with the trees, directly or through each other."""
        seen = {""}.union(*map(self._symbols, trees))
        pending, kept = list(seen), set[int]()
        while pending:
            for k in set(self._about.get(pending.pop(), ())) - kept:
                kept.add(k)
                new = self._symbols(self.hypotheses[k].tree) - seen
                seen |= new
                pending += new
        return [self.hypotheses[k] for k in sorted(kept)]

    def gather(self, conclusion: Node, own: Sequence[Node] = (), about: Iterable[str] = ()) -> Closure:
        """The conclusion with definitions written out, under its `own` hypotheses and those relevant to it.

        Those `about` some further symbols count as relevant too.
        """
        facts = self.relevant([conclusion, *own, *map(sym, about)])
        written = [self._writer.written(tree) for tree in (conclusion, *(fact.tree for fact in facts), *own)]
        hypotheses = dict.fromkeys(part for tree, _ in written[1:] for part in conjuncts(tree))
        statement = Statement(written[0][0], tuple(hypotheses), self.notation)
        facts += [self.definitions[name] for name in sorted(set[str]().union(*(used for _, used in written)))]
        typed = sorted(statement.free & self.origins.keys())
        facts += [Fact("type", name, sym(name), self.origins[name]) for name in typed]
        return Closure(statement, tuple(dict.fromkeys(_with_hidden(facts))))

    @cached_property
    def _with_means(self) -> Scope:
        origin = Origin("guessed", note="a bar over a vector is its mean")
        usual = {name: Fact("definition", name, value, origin) for name, value in means(self.notation).items()}
        return replace(self, definitions={**usual, **self.definitions}) if usual else self

    def close(self, conclusion: Node, own: Sequence[Node] = (), *, given: Notation | None = None) -> Closure:
        """As `gather`, then in plain form and with what the mathematics implies. Raises ReadError.

        Nothing is implied about the symbols that are `given` by a model.
        """
        about = {each for tree in (conclusion, *own) for name in tree.free for each in subjects(name, self.notation)}
        gathered = self._with_means.gather(conclusion, own, about=[*ranging_symbols(conclusion), *sorted(about)])
        trees, random = attached([gathered.statement.conclusion, *gathered.statement.hypotheses], self.notation)
        conclusion, *hypotheses = map(self.written_out, trees) if random else trees
        statement, implied = finished(
            Statement(conclusion, tuple(hypotheses), {**self.notation, **random}), given or {}
        )
        added = (Fact("hypothesis", "", tree, Origin("implied")) for tree in implied)
        return Closure(statement, (*gathered.facts, *added))


def _without(entries: Mapping[str, T], names: set[str]) -> dict[str, T]:
    return {name: entry for name, entry in entries.items() if name not in names}


def _with_hidden(facts: Iterable[Fact]) -> Iterator[Fact]:
    for fact in facts:
        yield fact
        yield from _with_hidden(fact.through)


def _subjects(hypothesis: Node) -> frozenset[str]:
    """A law or a space only introduces its variable, and is of no concern to a statement about its parameters."""
    if hypothesis.op == "forall":
        return _subjects(hypothesis.args[2]) - set(hypothesis.bound) or hypothesis.free
    if hypothesis.op in ("sim", "maps") or (hypothesis.op == "in" and hypothesis.args[1].op == "space"):
        return hypothesis.args[0].free
    return hypothesis.free
