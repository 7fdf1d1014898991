"""What is in force at one place: symbols, definitions and hypotheses, each with its origin."""

from __future__ import annotations

from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, field, replace
from functools import cached_property
from itertools import chain

from checks.language.bearing import About, bearing
from checks.language.closing.finishing import finished
from checks.language.closing.ranging import ranging_symbols
from checks.language.definitions import means
from checks.language.facts import EQUATIONS, RELATIONS, STATED, Fact, slot
from checks.language.facts import Origin as Origin
from checks.language.laws.attached import attached, subjects
from checks.language.normal import defined_name, solve_definition
from checks.language.notation import REAL, Notation, Type
from checks.language.statement import Statement
from checks.language.tree import Node, conjuncts, substitute, sym
from checks.language.writing import Unfolder

# Of what was said about one subject, the first stays, and so many of the latest.
_VERSIONS = 8


@dataclass(frozen=True)
class Closure:
    """A statement, and all that it was read through."""

    statement: Statement
    facts: tuple[Fact, ...]

    @property
    def guesses(self) -> list[Fact]:
        return [fact for fact in self.facts if fact.is_guessed]


@dataclass(frozen=True, eq=False)
class Scope:
    """Immutable: a nested block extends its parent's scope, which stays as it was.

    `about` has, for each slot or term, its facts in the order said. Later ones hide earlier ones of their key. The
    `loose` facts are kept apart, since nothing exact follows from them. Nothing is checked until a statement reaches
    it, so that a faulty definition spoils only what uses it.
    """

    notation: Notation = field(default_factory=dict)
    origins: Mapping[str, Origin] = field(default_factory=dict)
    about: About = field(default_factory=dict)
    relations: tuple[Fact, ...] = ()
    loose: tuple[Fact, ...] = ()
    # Only so many of the latest relations stay in force, as in running text. With 0, all do.
    recalls: int = 0

    def knowing(self, facts: Iterable[Fact], *, loosely: bool = False) -> Scope:
        about, relations, loose = dict(self.about), list(self.relations), list(self.loose)
        for fact in facts:
            if fact.loose and not loosely:
                loose.append(fact)
            elif fact.kind in RELATIONS:
                relations.append(fact)
            else:
                kept = about.get(fact.subject, ())
                about[fact.subject] = (*kept[:1], *kept[1:][-_VERSIONS:], fact)
        latest = slice(-self.recalls, None)
        return replace(self, about=about, relations=tuple(relations[latest]), loose=tuple(loose[latest]))

    def keeping(self, wanted: Callable[[Fact], bool]) -> Scope:
        about = {subject: kept for subject, facts in self.about.items() if (kept := tuple(filter(wanted, facts)))}
        relations, loose = (tuple(filter(wanted, facts)) for facts in (self.relations, self.loose))
        return replace(self, about=about, relations=relations, loose=loose)

    @property
    def facts(self) -> Iterator[Fact]:
        return chain(*self.about.values(), self.relations, self.loose)

    def knowing_only(self, facts: Iterable[Fact], *, loosely: bool = False) -> Scope:
        return replace(self, about={}, relations=(), loose=()).knowing(facts, loosely=loosely)

    def loosened(self) -> Scope:
        """With the loose facts in force like the others."""
        return self.knowing_only(sorted(self.facts, key=lambda fact: fact.step), loosely=True)

    def under(self, other: Scope) -> Scope:
        """With the facts of the other in force wherever it has any."""
        return replace(other, about={**self.about, **other.about}, loose=tuple(dict.fromkeys(self.loose + other.loose)))

    def declare(self, types: Mapping[str, Type], origin: Origin = STATED) -> Scope:
        origins = {**self.origins, **dict.fromkeys(types, origin)}
        return replace(self, notation={**self.notation, **types}, origins=origins)

    def assume(self, hypothesis: Node, origin: Origin = STATED) -> Scope:
        return self.knowing(Fact("condition", part, part, origin=origin) for part in conjuncts(hypothesis))

    def define(self, name: str, value: Node, origin: Origin = STATED) -> Scope:
        """The value of a function is a lambda. What was said through an earlier definition keeps that meaning."""
        scope = self.knowing([Fact("definition", sym(name), value, origin=origin)])
        if name not in self.about or not (old := self.definitions.get(name)) or old.body == value:
            return scope

        def settled(fact: Fact) -> Fact:
            if name not in fact.body.free:
                return fact
            return replace(fact, body=substitute(fact.body, {name: old.body}), through=(*fact.through, old))

        return scope.knowing_only(map(settled, scope.facts))

    def define_by(self, equation: Node, origin: Origin = STATED, name: str = "") -> Scope:
        """Define the symbol on the left, or the one named. Raises ReadError if the equation does not give it."""
        name = name or defined_name(equation)
        plain = equation.op == "eq" and equation.args[0] == sym(name)
        return self.define(name, equation.args[1] if plain else solve_definition(equation, name, self.notation), origin)

    def undefine(self, names: Iterable[str]) -> Scope:
        """The symbols become free again."""
        gone = self.about.keys() & set(names)
        return self.keeping(lambda fact: fact.kind != "definition" or fact.subject not in gone) if gone else self

    def has(self, fact: Fact) -> bool:
        return fact in self.relations or fact in self.loose or fact in self.about.get(fact.subject, ())

    @cached_property
    def definitions(self) -> dict[str, Fact]:
        """The latest of each symbol that has one."""
        facts = (fact for found in self.about.values() for fact in found if fact.kind == "definition")
        return {fact.head.text: fact for fact in facts if fact.head.op == "sym"}

    def equations(self, head: Node) -> list[Fact]:
        """What the term has been said to equal, the latest first."""
        facts = (*self.about.get(slot(head), ()), *self.about.get(head, ()))
        return sorted((fact for fact in reversed(facts) if fact.kind in EQUATIONS), key=lambda fact: -fact.step)

    def bearing(self, mentions: Iterable[str | Node], kinds: Sequence[str], *, first: bool = False) -> tuple[Fact, ...]:
        """The latest facts of these kinds, or the `first` ones, on what is mentioned and on what those rest on."""
        return bearing(self.about, mentions, kinds, first=first)

    @cached_property
    def _writer(self) -> Unfolder:
        return Unfolder({name: fact.body for name, fact in self.definitions.items()})

    def written_out(self, tree: Node) -> Node:
        """With no defined symbol left. Raises ReadError if the definitions are circular, or the result too large."""
        return self._writer.written(tree)[0]

    def _symbols(self, tree: Node) -> set[str]:
        """Those that the value of a tree rests on: through definitions, and through the sizes of arrays."""
        found = set(self._writer.reach(tree.free))
        sizes = [name for each in found for side in self.notation.get(each, REAL).shape for name in side.free]
        return found | self._writer.reach(sizes)

    @cached_property
    def _places(self) -> dict[str, list[int]]:
        """For each symbol, the places of the hypotheses that bear on it. Those with no symbols are under ""."""
        found: dict[str, list[int]] = {}
        for k, fact in enumerate(self.relations):
            for name in self._writer.reach(_subjects(fact.body)) or [""]:
                found.setdefault(name, []).append(k)
        return found

    def relevant(self, trees: Iterable[Node]) -> list[Fact]:
        """The hypotheses that share symbols with the trees, directly or through each other."""
        seen = {""}.union(*map(self._symbols, trees))
        pending, kept = list(seen), set[int]()
        while pending:
            for k in set(self._places.get(pending.pop(), ())) - kept:
                kept.add(k)
                new = self._symbols(self.relations[k].body) - seen
                seen |= new
                pending += new
        return [self.relations[k] for k in sorted(kept)]

    def gather(self, conclusion: Node, own: Sequence[Node] = (), about: Iterable[str] = ()) -> Closure:
        """The conclusion with definitions written out, under its `own` hypotheses and those relevant to it.

        Those `about` some further symbols count as relevant too.
        """
        facts = self.relevant([conclusion, *own, *map(sym, about)])
        written = [self._writer.written(tree) for tree in (conclusion, *(fact.body for fact in facts), *own)]
        hypotheses = dict.fromkeys(part for tree, _ in written[1:] for part in conjuncts(tree))
        statement = Statement(written[0][0], tuple(hypotheses), self.notation)
        facts += [self.definitions[name] for name in sorted(set[str]().union(*(used for _, used in written)))]
        typed = sorted(statement.free & self.origins.keys())
        facts += [Fact("type", sym(name), sym(name), origin=self.origins[name]) for name in typed]
        return Closure(statement, tuple(dict.fromkeys(_with_hidden(facts))))

    @cached_property
    def _with_means(self) -> Scope:
        origin = Origin("guessed", note="a bar over a vector is its mean")
        usual = [(name, value) for name, value in means(self.notation).items() if name not in self.definitions]
        return self.knowing(Fact("definition", sym(n), value, origin=origin) for n, value in usual) if usual else self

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
        added = (Fact("condition", tree, tree, origin=Origin("implied")) for tree in implied)
        return Closure(statement, (*gathered.facts, *added))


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
