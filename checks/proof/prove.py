"""Proves a statement for all values and all dimensions, from its hypotheses and the steps of a proof."""

import gc
from collections.abc import Sequence
from contextlib import suppress
from dataclasses import replace

from checks.language.notation import REAL
from checks.language.statement import Statement
from checks.language.tree import Node, conjunction, conjuncts, node, num, substitute, sym
from checks.proof.algebra.terms import Term, TermTable, Untranslatable
from checks.proof.citing.automatic import cited
from checks.proof.citing.constants import borrowed, settled
from checks.proof.citing.premises import instance, lawful, random_symbols, with_new_symbols
from checks.proof.probability.laws import with_laws
from checks.proof.solver.context import EFFORT, GLANCE, Context, Known
from checks.proof.solver.problem import ARITHMETIC, atoms_of
from checks.proof.solver.smt import Exhausted, Solver
from checks.proof.steps import Abbreviation, ChosenConstant, Lemma, LemmaInstance, Premise, Proof, Step, flattened
from checks.proof.tactics.goals import Unshown, shown, tried, with_domain
from checks.proof.translation.assumed import Assumed
from checks.proof.translation.binding import INFINITY, OVER_OUTCOMES, differentiates, exposed
from checks.proof.translation.explicit import explicit
from checks.proof.translation.hypotheses import open_means
from checks.proof.translation.reader import Reader
from checks.proof.wording.writer import SOLVER, ProofWriter

# The budget for the search behind one link, and behind one condition of a premise.
LINK, CONDITION = 1_500_000, 250_000


def prove(statement: Statement, steps: Sequence[Step] = ()) -> Proof:
    """The premises are taken to be true; everything else is shown."""
    proof = Attempt(statement, steps).outcome()
    # The attempt is a cycle of few objects, which would seldom rouse the collector, but it holds 17 MB of z3's.
    gc.collect(1)
    return proof


class Attempt:
    """One proof, step by step. `fixed` symbols keep their values; a step holds for all values of its others."""

    def __init__(self, statement: Statement, steps: Sequence[Step]) -> None:
        self.statement, self.steps = (
            statement,
            [step for step in steps if not isinstance(step, ChosenConstant | Abbreviation)],
        )
        self.premises = [step for step in flattened(steps) if isinstance(step, Premise)]
        self.choices = {step.constant: step.value for step in steps if isinstance(step, ChosenConstant)}
        self.notation = with_new_symbols(statement, self.premises)
        self.table = TermTable(dict(self.notation), self._random())
        self.writer = ProofWriter(statement, self.notation, [step for step in steps if isinstance(step, Abbreviation)])
        types = self.notation.values()
        self.fixed = statement.free.union(
            *(size.free for type in types for size in (*type.shape, *(type.item or REAL).shape))
        )
        self.hypotheses: list[Node] = []
        self.remarks: list[str] = []
        self.methods: list[str] = []
        self.cites: list[str] = []
        self.assuming: list[str] = []
        self.lemmas: dict[Node, tuple[Known | None, int]] = {}
        self.work = LINK
        self.restated: list[tuple[str, Node]] = []
        self.instances: list[str] = []

    def outcome(self) -> Proof:
        writer = self.writer
        try:
            self._run()
        except Unshown as failure:
            obstacle = writer.unshown(failure.goal, failure.domain)
        except Untranslatable as reason:
            obstacle = f"the prover cannot follow this: {reason}"
        except (Exhausted, RecursionError):
            obstacle = "the prover ran out of budget"
        else:
            chain = (*writer.lines, *[SOLVER] * ("z3" in self.methods))
            return Proof(True, self._method(), chain, "", tuple(dict.fromkeys(self.cites)), tuple(self.assuming))
        return Proof(False, chain=tuple(writer.lines), obstacle="; ".join([obstacle, *self.remarks]))

    def _method(self) -> str:
        """It names the facts of which the links are instances."""
        ways = ", ".join(method for method in dict.fromkeys(self.methods) if method != "algebra") or "algebra"
        facts = " and of ".join(dict.fromkeys(filter(None, self.instances)))
        if all(self.instances):
            return f"an instance of {facts}"
        return f"{ways}, in part an instance of {facts}" if facts else ways

    def _instance_of(self, goal: Node) -> str:
        """The restated fact that speaks of all that the goal speaks of. A lone link needs no such test."""
        if self.restated and len(conjuncts(self.statement.conclusion)) == 1:
            return self.restated[0][0]
        while goal.op in ("implies", "forall"):
            goal = goal.args[-1]
        own = self._subjects(goal) if self.restated else set()
        return next((name for name, fact in self.restated if own and own <= self._subjects(fact)), "")

    def _subjects(self, formula: Node) -> set[Term]:
        atoms = atoms_of([self.context.reader.holds(formula)])
        return {atom for atom in atoms if atom.op not in ("sym", *ARITHMETIC)}

    def _random(self) -> frozenset[str]:
        """Where nothing is averaged there is only the outcome in hand, and a random symbol is like any other."""
        statement = self.statement
        trees = [statement.conclusion, *(step.formula for step in flattened(self.steps) if isinstance(step, Lemma))]
        trees += [
            tree for premise in self.premises for tree in (premise.statement.conclusion, *premise.values.values())
        ]
        given = [tree for source in (statement, *(p.statement for p in self.premises)) for tree in source.hypotheses]
        trees += [tree for tree in given if tree.op != "sim" or tree not in statement.hypotheses]
        averages = any(part.op in OVER_OUTCOMES for tree in trees for part in tree.walk())
        return random_symbols(self.notation, statement.hypotheses) if averages else frozenset()

    def opened(self) -> Context:
        """What the hypotheses give."""
        statement, hypotheses = self.statement, self.hypotheses
        for hypothesis in conjuncts(node("and", *statement.hypotheses)):
            # The conditions that the prover puts on a derivative are sufficient, but do not follow from its existence.
            with suppress(Untranslatable):
                hypotheses += [] if differentiates(hypothesis) else [self.read(hypothesis)]
        self.context = Context(Reader(self.table, Assumed(self.table, hypotheses)), Solver(LINK))
        hypotheses += self.context.reader.assumed.at_first(hypotheses)
        self._constants(hypotheses)
        # With no law to contradict it, a hypothesis on a random variable is about all its values.
        drawn = lawful(statement.hypotheses) & self.table.random
        self.context = self.context.suppose(*(each for each in hypotheses if not exposed(each) & drawn), always=True)
        self.context = self.context.suppose(*(each for each in hypotheses if exposed(each) & drawn))
        self.context = with_laws(self.context, hypotheses)
        return self.context

    def _run(self) -> None:
        links = [(link, self.read(link)) for link in conjuncts(self.statement.conclusion)]
        self.opened()
        self._take(self.steps)
        if not self.steps:
            self._take_means_as_finite(node("and", *(goal for _, goal in links)))
        for link, goal in links:
            citations, methods = ([], []) if self.steps else cited(self.context, goal, self.hypotheses)
            for citation in citations:
                self.cites.append(citation.premise.name)
                alone = len(citations) == 1 and set(methods) == {"algebra"}
                self.restated += [(citation.premise.name, citation.conclusion)] * alone
                self.writer.cite(citation.premise, citation.conclusion)
            self.instances.append(self._instance_of(goal))
            self.writer.conclude("Hence", link, self._show(goal, methods=methods), self.instances[-1])

    def _constants(self, hypotheses: list[Node]) -> None:
        names, arguments = settled(self.statement, self.premises, self.choices)
        if any(self.table.type(name).kind != "real" or name in self.table.random for name in names):
            raise Untranslatable("a constant is not declared as a real number")
        self.fixed = self.fixed.union(names, arguments)
        self.context = self.context.assume(*(node("gt", sym(name), num(0)) for name in names))
        for name, owner in borrowed(self.statement, self.premises).items():
            self.writer.add(rf"Let \({name}\) be a constant for which {owner} holds.")
        for name, value in self.choices.items():
            # It has to be positive whatever the symbols outside it are.
            known = self.context.suppose(*(each for each in hypotheses if each.free and each.free <= value.free))
            shown(known, node("gt", self.read(value), num(0)), LINK)
            self.writer.add(rf"Take \({name}={self.writer.latex(value)}\).")

    def _take_means_as_finite(self, conclusion: Node) -> None:
        """Of variables with no law, in a statement that is not about being finite and would hold with a tie."""
        lawless = self.table.random - lawful(self.statement.hypotheses)
        endless = (each for each in self.hypotheses if each.op not in ("lt", "gt") and INFINITY in each.args)
        if (
            any(endless)
            or INFINITY in conclusion.walk()
            or any(link.op in ("lt", "gt", "ne") for link in conjuncts(conclusion))
        ):
            return
        for mean in open_means(self.context.reader, conclusion):
            if mean.free & self.table.random <= lawless and not self.context.knows(node("defined", mean)):
                self.context = self.context.assume(node("defined", mean))
                signed = not self.context.reader.scalars.sign(self.context.reader.number(mean))
                size = node("expect", node("abs", *mean.args)) if signed else mean
                self.assuming.append(self.writer.latex(node("lt", size, INFINITY)))

    def read(self, tree: Node) -> Node:
        return explicit(substitute(tree, self.choices), self.notation, self.table, self.statement.hypotheses)

    def _assume(self, formula: Node, always: bool) -> None:
        self.context = self.context.assume(formula, always=always, local=formula.free - self.fixed - self.table.random)

    def _take(self, steps: Sequence[Step]) -> None:
        for step in steps:
            if isinstance(step, Premise):
                self._premise(step)
            elif isinstance(step, Lemma):
                self._lemma(step)
            elif isinstance(step, LemmaInstance):
                self._instance(step)

    def _instance(self, step: LemmaInstance) -> None:
        fact, number = self.lemmas.get(step.formula, (None, 0))
        if fact not in self.context.general.facts or not set(fact.general if fact else ()).issuperset(step.values):
            self.remarks.append(f"{self.writer.said(step.formula)} is not there to be used at other values")
            return
        *conditions, conclusion = step.formula.args if step.formula.op == "implies" else (step.formula,)
        statement = Statement(conclusion, tuple(conditions), self.notation)
        self._premise(Premise(f"step {number}", statement, step.values))

    def _relevant(self, premise: Premise) -> Premise:
        """Without the links about a function that neither the statement nor any other kind of step mentions."""
        statement, known = premise.statement, set(self.statement.free)
        for step in flattened(self.steps):
            if isinstance(step, Premise):
                known.update(*(value.free for value in step.values.values()))
            if isinstance(step, Lemma) or (isinstance(step, Premise) and step.name != premise.name):
                known |= step.formula.free if isinstance(step, Lemma) else step.statement.free
        foreign = {name for name in statement.free - known - set(premise.values) if name.startswith(r"\operatorname")}
        links = [link for link in conjuncts(statement.conclusion) if link.free.isdisjoint(foreign)]
        return replace(premise, statement=replace(statement, conclusion=conjunction(links))) if links else premise

    def _premise(self, premise: Premise) -> None:
        premise = self._relevant(premise)
        try:
            values = {name: self.read(value) for name, value in premise.values.items()}
            conditions, conclusion = instance(premise, values, self.context.reader)
            for formula in (*conditions, conclusion):
                self.context.reader.holds(formula)
        except Untranslatable as reason:
            self.remarks.append(f"{premise.name} does not apply: {reason}")
            return
        general, pending = self.context.general, []
        for condition in conditions:
            if not tried(general, condition, CONDITION, GLANCE):
                pending.append(condition)
            elif condition.op == "forall":
                general = general.assume(condition, always=True)
        self._assume(node("wherever", node("and", *pending), conclusion) if pending else conclusion, always=True)
        self.restated += [(premise.name, conclusion)] * premise.restated
        unmet = [condition for condition in pending if not self.context.knows(condition)]
        unmet = self._as_stated(premise, unmet)
        self.writer.cite(premise, substitute(premise.statement.conclusion, premise.values), unmet)
        if unmet:
            self.remarks.append(f"{premise.name} needs {self.writer.listed(unmet)}")

    def _as_stated(self, premise: Premise, conditions: list[Node]) -> list[Node]:
        """Those that are hypotheses of the premise, in the form that its abbreviations fit."""
        holds, stated = self.context.reader.holds, {}
        for hypothesis in conjuncts(node("and", *premise.statement.hypotheses)) if conditions else ():
            with suppress(Untranslatable):
                own = substitute(hypothesis, premise.values)
                stated[holds(self.read(own))] = own
        return [stated.get(holds(condition), condition) for condition in conditions]

    def _lemma(self, lemma: Lemma) -> None:
        outside, fixed, links, methods = self.context, self.fixed, list[Node](), list[str]()
        try:
            if lemma.steps:
                return self._block(lemma)
            for link in conjuncts(lemma.formula):
                methods += self._show(self.read(link), everywhere=True)
                outside = self.context
                links.append(link)
        except Unshown as failure:
            # What follows a failed lemma is likely to fail too.
            self.work = max(self.work // 2, CONDITION)
            self.remarks.append(f"in a lemma, {self.writer.unshown(failure.goal, failure.domain)}")
        except Untranslatable as reason:
            self.remarks.append(f"a lemma was skipped: {reason}")
        self.context, self.fixed = outside, fixed
        if links:
            self.writer.conclude("Then", conjunction(links), methods)

    def _block(self, lemma: Lemma) -> None:
        """A lemma with steps of its own is shown from what holds for every outcome, at fixed values of its symbols."""
        outside, fixed, whole = self.context, self.fixed, self.read(lemma.formula)
        self.writer.open(lemma.formula)
        self.context, self.fixed, goal, methods = outside.general, fixed | whole.free, whole, None
        try:
            if whole.op == "implies":
                self.context.solver.work = self.work
                condition, goal = whole.args
                self.context = with_domain(self.context, condition, 0, EFFORT).assume(condition)
            self._take(lemma.steps)
            methods = [way for link in conjuncts(goal) for way in self._show(link)]
        finally:
            number = self.writer.close(methods)
        self.context, self.fixed = outside, fixed
        if whole.op == "implies" and any(part.op == "forall" for part in whole.args[0].walk()):
            # In this form the quantifier is the same atom as where it is assumed.
            whole = node("wherever", *whole.args)
        self._assume(whole, always=True)
        self.lemmas[lemma.formula] = next((fact for fact in self.context.facts if fact.formula == whole), None), number

    def _show(self, goal: Node, everywhere: bool = False, methods: Sequence[str] = ()) -> list[str]:
        """Show it, unless `methods` have, and assume it. `everywhere` asks for a try at all outcomes first."""
        context = self.context
        always = context.general is context
        if everywhere and not always and exposed(goal) & self.table.random:
            always = bool(methods := tried(context.general, goal, self.work))
        methods = list(methods or shown(context, goal, self.work))
        self.methods += methods
        self._assume(goal, always)
        return methods
