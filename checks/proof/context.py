"""What is known at one point of a proof, and whether z3 can get a goal from it."""

from __future__ import annotations

from collections.abc import Iterator
from contextlib import suppress
from dataclasses import dataclass, replace
from functools import cached_property

from checks.language.tree import Node, conjuncts, node, num
from checks.proof.axioms import in_logarithms, with_axioms
from checks.proof.binding import exposed
from checks.proof.formulas import Reader
from checks.proof.learning import learn
from checks.proof.problem import ARITHMETIC, atoms_of
from checks.proof.quantifiers import Instances
from checks.proof.solver import Solver, script
from checks.proof.terms import Table, Term, Unsupported, literals, terms

# z3's limits on one call, for a side question and for a goal.
GLANCE, EFFORT = 30_000, 200_000
# What it costs to set up one problem, and each of its clauses, in the same units.
ATTEMPT, CLAUSE = 4_000, 400


@dataclass(frozen=True)
class Fact:
    """It holds for every outcome if `always`, else for the one in hand; and for all values of the `general` symbols."""

    formula: Node
    always: bool
    general: tuple[str, ...] = ()


@dataclass(frozen=True)
class Context:
    reader: Reader
    solver: Solver
    facts: tuple[Fact, ...] = ()
    arbitrary: tuple[str, ...] = ()

    def assume(self, *formulas: Node, always: bool = False, local: frozenset[str] = frozenset()) -> Context:
        """A formula that the prover cannot read is left out."""
        new = []
        for part in (part for formula in formulas for part in conjuncts(formula)):
            with suppress(Unsupported):
                self.reader.holds(part)
                certain = always or not exposed(part) & self.reader.table.random
                new.append(Fact(part, certain, tuple(sorted(part.free & local))))
        facts = (*self.facts, *(fact for fact in new if fact not in self.facts))
        reader = learn(self.reader, *([fact.formula for fact in some if fact.always] for some in (new, facts)))
        return replace(self, reader=reader, facts=facts)

    @cached_property
    def general(self) -> Context:
        """The part that holds for every outcome."""
        facts = tuple(fact for fact in self.facts if fact.always)
        return self if len(facts) == len(self.facts) else replace(self, facts=facts)

    @cached_property
    def clauses(self) -> list[Term]:
        formulas = []
        for fact in self.facts:
            with suppress(Unsupported):
                formulas.append(self.reader.holds(fact.formula))
        return _parts(self.reader.table.every(formulas))

    def knows(self, goal: Node) -> bool:
        return set(_parts(self.reader.holds(goal))) <= set(self.clauses) or self.reader.table.false in self.clauses

    def entails(self, goal: Node, limit: int = EFFORT, wide: bool = False) -> bool:
        """Quantified facts are used at the goal's terms, or if `wide` at all the terms in play."""
        if self.knows(goal):
            return True
        reader, table = self.reader, self.reader.table
        denial = table.negate(table.every(part for part in _parts(reader.holds(goal)) if part not in self.clauses))
        facts = [fact.formula for fact in reversed(self.facts)]
        schemas = [(fact.formula, fact.general) for fact in self.facts if fact.general]
        instances = Instances(reader, goal, facts, self.arbitrary, wide).of(denial, self.clauses, schemas)
        if wide and not instances:
            return False
        known = _propagated(table, _parts(table.every([*self.clauses, *instances])))
        clauses = _propagated(table, _parts(table.every([*known, denial])))
        if table.false in clauses:
            return True
        if any(literal.op == "forall" for literal, _ in literals(denial)):
            # What the denial of a quantifier unlocks is as near to the goal as the denial itself.
            denial = table.every([denial, *(clause for clause in clauses if clause not in known)])
        if (linear := in_logarithms(reader, denial, clauses)) and self._refuted(linear, GLANCE):
            return True
        attempts = _attempts(denial, clauses, limit > GLANCE)
        return any(self._refuted(with_axioms(reader, formulas, rich), limit) for formulas, rich in attempts)

    def _refuted(self, formulas: list[Term], limit: int) -> bool:
        self.solver.spend(ATTEMPT + CLAUSE * len(formulas))
        problem = script(formulas)
        answer = self.solver.refutes(problem, "nlsat", limit)
        return bool(self.solver.refutes(problem, "smt", limit) if answer is None else answer)

    def require(self, *conditions: Node) -> None:
        if not all(self.entails(condition, GLANCE) for condition in conditions):
            raise Unsupported("a closed form has conditions that were not shown")

    def positive(self, expression: Node) -> bool:
        return self.entails(node("gt", expression, num(0)), GLANCE)


def _parts(formula: Term) -> list[Term]:
    return terms(formula) if formula.op == "and" else [formula]


def _propagated(table: Table, clauses: list[Term]) -> list[Term]:
    """The clauses without the alternatives that others deny, and without those that others grant."""
    while True:
        units = {clause for clause in clauses if clause.op != "or"}
        kept = [
            table.some(part for part in terms(clause) if table.negate(part) not in units)
            if clause.op == "or"
            else clause
            for clause in clauses
            if clause.op != "or" or units.isdisjoint(terms(clause))
        ]
        if kept == clauses:
            return clauses
        clauses = _parts(table.every(kept))


def _attempts(denial: Term, clauses: list[Term], thorough: bool) -> Iterator[tuple[list[Term], bool]]:
    """Ever larger sets of clauses: about the goal's atoms only, sharing one with it, connected with it, and all."""

    def topics(formula: Term) -> set[Term | str]:
        atoms = [atom for atom in atoms_of([formula]) if atom.op not in ("sym", "const")]
        return {atom for atom in atoms if atom.op not in ARITHMETIC} | {
            "exp" for atom in atoms if atom.op in ("exp", "log")
        }

    def widened(known: set[Term | str]) -> set[Term | str]:
        return known.union(*(found for found in about.values() if found & known))

    def kind(topic: Term | str) -> Term | str:
        return (
            topic
            if isinstance(topic, str)
            else terms(topic)[0]
            if topic.op == "apply" and terms(topic)
            else {"zero": "inner"}.get(topic.op, topic.op)
        )

    wanted, about = topics(denial), {clause: topics(clause) for clause in clauses}
    everything = wanted.union(*about.values())
    sharing = (found for clause, found in about.items() if clause.free & denial.free)
    near = connected = widened(wanted) if wanted else wanted.union(*sharing)
    for _ in range(3):
        # Atoms of one kind may be equal by congruence, or bound each other.
        kinds = set(map(kind, connected))
        connected = widened({topic for topic in everything if kind(topic) in kinds})
    previous = None
    for atoms in (wanted, near, connected, *[everything] * thorough):
        chosen = [denial, *(clause for clause in clauses if about[clause] <= atoms)]
        if chosen != previous:
            yield chosen, False
        previous = chosen
    yield chosen, True
