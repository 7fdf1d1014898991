"""What is known at one point of a proof, and whether z3 can get a goal from it."""

from __future__ import annotations

from contextlib import suppress
from dataclasses import dataclass, replace
from functools import cached_property

from checks.language.tree import Node, conjuncts, node, num
from checks.proof.algebra.terms import Term, Untranslatable, literals
from checks.proof.solver.axioms import in_logarithms, with_axioms
from checks.proof.solver.quantifiers import Instances
from checks.proof.solver.relevance import parts, propagated, selections
from checks.proof.solver.smt import Solver, linear_script, script
from checks.proof.translation.binding import exposed
from checks.proof.translation.hypotheses import guarded, may_be_infinite, shown_finite
from checks.proof.translation.learning import learn
from checks.proof.translation.reader import Reader

# z3's limits on one call, for a side question and for a goal.
GLANCE, EFFORT = 30_000, 200_000
# What it costs to set up one problem, and each of its clauses, in the same units.
ATTEMPT, CLAUSE = 4_000, 400
# A problem with more formulas than this is first tried as a linear one.
SMALL = 25


@dataclass(frozen=True)
class Known:
    """It holds for every outcome if `always`, else for the one in hand; and for all values of the `general` symbols."""

    formula: Node
    always: bool
    general: tuple[str, ...] = ()


@dataclass(frozen=True)
class Context:
    reader: Reader
    solver: Solver
    facts: tuple[Known, ...] = ()
    arbitrary: tuple[str, ...] = ()

    def assume(self, *formulas: Node, always: bool = False, local: frozenset[str] = frozenset()) -> Context:
        """A formula that the prover cannot read is left out."""
        new = []
        for part in (part for formula in formulas for part in conjuncts(formula)):
            with suppress(Untranslatable):
                self.reader.holds(part)
                certain = always or not exposed(part) & self.reader.table.random
                sure = part.op == "eq" and part.args[0].op == "prob" and part.args[1] == num(1)
                for each in [part, *(conjuncts(part.args[0].args[0]) if sure else ())]:
                    new.append(Known(each, certain, tuple(sorted(part.free & local))))
        facts = (*self.facts, *(fact for fact in new if fact not in self.facts))
        reader = learn(self.reader, *([fact.formula for fact in some if fact.always] for some in (new, facts)))
        return replace(self, reader=reader, facts=facts)

    def suppose(self, *hypotheses: Node, always: bool = False) -> Context:
        """As `assume`, for formulas that may hold with an infinite side."""
        plain, doubted = list[Node](), list[Node]()
        for hypothesis in hypotheses:
            with suppress(Untranslatable):
                (doubted if may_be_infinite(self.reader, hypothesis) else plain).append(hypothesis)
        context = self.assume(*plain, always=always)
        # What one hypothesis shows finite may bound a side of another.
        for _ in range(2 if doubted else 0):
            with suppress(Untranslatable):
                context = context.assume(*shown_finite(context.reader, doubted), always=always)
        return context.assume(*(guarded(context.reader, each, context.knows) for each in doubted), always=always)

    @cached_property
    def general(self) -> Context:
        """The part that holds for every outcome."""
        facts = tuple(fact for fact in self.facts if fact.always)
        return self if len(facts) == len(self.facts) else replace(self, facts=facts)

    @cached_property
    def clauses(self) -> list[Term]:
        formulas = []
        for fact in self.facts:
            with suppress(Untranslatable):
                formulas.append(self.reader.holds(fact.formula))
        return parts(self.reader.table.every(formulas))

    def knows(self, goal: Node) -> bool:
        return set(parts(self.reader.holds(goal))) <= set(self.clauses) or self.reader.table.false in self.clauses

    def entails(self, goal: Node, limit: int = GLANCE, wide: bool = False) -> bool:
        """Quantified facts are used at the goal's terms, or if `wide` at all the terms in play."""
        if self.knows(goal):
            return True
        reader, table = self.reader, self.reader.table
        denial = table.negate(table.every(part for part in parts(reader.holds(goal)) if part not in self.clauses))
        facts = [fact.formula for fact in reversed(self.facts)]
        schemas = [(fact.formula, fact.general) for fact in self.facts if fact.general]
        instances = Instances(reader, goal, facts, self.arbitrary, wide).of(denial, self.clauses, schemas)
        if wide and not instances:
            return False
        known = propagated(table, parts(table.every([*self.clauses, *instances])))
        clauses = propagated(table, parts(table.every([*known, denial])))
        if table.false in clauses:
            return True
        if any(literal.op == "forall" for literal, _ in literals(denial)):
            # What the denial of a quantifier unlocks is as near to the goal as the denial itself.
            denial = table.every([denial, *(clause for clause in clauses if clause not in known)])
        if (linear := in_logarithms(reader, denial, clauses)) and self._refuted(linear, GLANCE):
            return True
        attempts = selections(denial, clauses, limit > GLANCE)
        return any(self._refuted(with_axioms(reader, formulas, rich), limit) for formulas, rich in attempts)

    def _refuted(self, formulas: list[Term], limit: int) -> bool:
        self.solver.spend(ATTEMPT + CLAUSE * len(formulas))
        sign = self.reader.scalars.sign
        if len(formulas) > SMALL and self.solver.refutes(linear_script(formulas, sign), "smt", GLANCE):
            return True
        problem = script(formulas)
        answer = self.solver.refutes(problem, "nlsat", limit)
        # Linearisation succeeds at once or not at all, and counts its work poorly when it goes on.
        return bool(self.solver.refutes(problem, "smt", GLANCE) if answer is None else answer)

    def require(self, *conditions: Node) -> None:
        if not all(self.entails(condition) for condition in conditions):
            raise Untranslatable("a closed form has conditions that were not shown")

    def positive(self, expression: Node) -> bool:
        return self.entails(node("gt", expression, num(0)))
