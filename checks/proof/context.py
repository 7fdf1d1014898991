"""What is known at one point of a proof, and whether z3 can get a goal from it."""

from __future__ import annotations

from collections.abc import Iterator
from contextlib import suppress
from dataclasses import dataclass, replace
from functools import cached_property

from checks.language.tree import Node, conjuncts, node, num
from checks.proof.axioms import ARITHMETIC, Axioms, atoms_of
from checks.proof.binding import exposed
from checks.proof.formulas import Reader
from checks.proof.learning import learn
from checks.proof.quantifiers import Instances
from checks.proof.solver import Solver, script
from checks.proof.terms import Term, Unsupported, terms

# z3's limits on one call, for a side question and for a goal.
GLANCE, EFFORT = 30_000, 200_000
# What it costs to set up one problem, in the same units.
ATTEMPT = 10_000


@dataclass(frozen=True)
class Fact:
    """It holds for every outcome if `always`, or else at the one in hand; and for all values of the `general` symbols."""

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

    def entails(self, goal: Node, limit: int = EFFORT) -> bool:
        if self.knows(goal):
            return True
        reader, table = self.reader, self.reader.table
        denial = table.negate(table.every(part for part in _parts(reader.holds(goal)) if part not in self.clauses))
        trees = [goal, *(fact.formula for fact in reversed(self.facts))]
        schemas = [(fact.formula, fact.general) for fact in self.facts if fact.general]
        instances = Instances(reader, trees, self.arbitrary).of([denial, *self.clauses], schemas)
        clauses = _parts(table.every([*self.clauses, *instances]))
        for formulas, rich in _attempts(denial, clauses):
            self.solver.spend(ATTEMPT)
            problem = script([*formulas, *Axioms(reader, formulas).all(rich)])
            for tactic in ("nlsat", "smt"):
                answer = self.solver.refutes(problem, tactic, limit)
                if answer:
                    return True
                if answer is not None:
                    break
        return False

    def positive(self, expression: Node) -> bool:
        return self.entails(node("gt", expression, num(0)), GLANCE)


def _parts(formula: Term) -> list[Term]:
    return terms(formula) if formula.op == "and" else [formula]


def _attempts(denial: Term, clauses: list[Term]) -> Iterator[tuple[list[Term], bool]]:
    """Ever larger sets of clauses: those about the goal's atoms only, those that share one with it, and all."""

    def opaque(formula: Term) -> set[Term]:
        return {atom for atom in atoms_of([formula]) if atom.op not in ARITHMETIC and atom.op not in ("sym", "const")}

    wanted, about = opaque(denial), {clause: opaque(clause) for clause in clauses}
    near = wanted.union(*(atoms for atoms in about.values() if atoms & wanted))
    previous = None
    for atoms in (wanted, near, wanted.union(*about.values())):
        chosen = [denial, *(clause for clause in clauses if about[clause] <= atoms)]
        if chosen != previous:
            yield chosen, False
        previous = chosen
    yield chosen, True
