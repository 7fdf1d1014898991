"""Proves a statement for all values and all dimensions, from its hypotheses and the steps of a proof."""

from collections.abc import Sequence
from contextlib import suppress

from checks.language.notation import REAL
from checks.language.printer import latex
from checks.language.statement import Statement
from checks.language.tree import RELATIONS, Node, conjuncts, node, num, substitute, sym
from checks.proof.algebra.terms import Table, Unsupported
from checks.proof.citing.automatic import applicable, by_citing
from checks.proof.citing.premises import at, instance, lawful, random_symbols
from checks.proof.probability.laws import with_laws
from checks.proof.solver.context import GLANCE, Context
from checks.proof.solver.smt import Exhausted, Solver
from checks.proof.steps import Choice, Lemma, Premise, Proof, Step
from checks.proof.tactics.goals import MAX_DEPTH, Unshown, shown, tried
from checks.proof.translation.assumed import Assumed
from checks.proof.translation.binding import INFINITY, OVER_OUTCOMES, differentiates, exposed
from checks.proof.translation.explicit import explicit
from checks.proof.translation.hypotheses import open_means
from checks.proof.translation.reader import Reader
from checks.proof.wording import said, typeset, unshown

# The budget for the search behind one link, and behind one condition of a premise.
LINK, CONDITION = 1_500_000, 250_000


def prove(statement: Statement, steps: Sequence[Step] = ()) -> Proof:
    """The premises are taken to be true; everything else is shown."""
    attempt = _Attempt(statement, steps)
    try:
        attempt.run()
    except Unshown as failure:
        obstacle = unshown(failure)
    except Unsupported as reason:
        obstacle = f"the prover cannot follow this: {reason}"
    except (Exhausted, RecursionError):
        obstacle = "the prover ran out of budget"
    else:
        methods = [method for method in dict.fromkeys(attempt.methods) if method != "algebra"]
        cites, assuming = tuple(dict.fromkeys(attempt.cites)), tuple(attempt.assuming)
        return Proof(True, ", ".join(methods) or "algebra", tuple(attempt.chain), "", cites, assuming)
    return Proof(False, chain=tuple(attempt.chain), obstacle="; ".join([obstacle, *attempt.remarks]))


class _Attempt:
    def __init__(self, statement: Statement, steps: Sequence[Step]) -> None:
        self.statement, self.steps = statement, steps
        self.chain: list[str] = []
        self.remarks: list[str] = []
        self.cites: list[str] = []
        self.assuming: list[str] = []
        self.methods: list[str] = []
        self.premises = [step for step in steps if isinstance(step, Premise)]
        self.choices = {step.constant: step.value for step in steps if isinstance(step, Choice)}
        self.table = Table(dict(statement.notation))
        self.notation = dict(statement.notation)
        self.fixed = set(statement.free)
        self.work = LINK

    def run(self) -> None:
        statement = self.statement
        self._declare()
        # The conditions that the prover puts on a derivative are sufficient, but do not follow from its existence.
        usable = (part for part in conjuncts(node("and", *statement.hypotheses)) if not differentiates(part))
        hypotheses = []
        for hypothesis in usable:
            with suppress(Unsupported):
                hypotheses.append(self._read(hypothesis))
        conclusion = self._read(statement.conclusion)
        self.context = Context(Reader(self.table, Assumed(self.table, hypotheses)), Solver(LINK))
        self._constants()
        # A choice has to be positive whatever the other symbols are.
        chosen = frozenset().union(*(value.free for value in self.choices.values()))
        self._choose(self.context.suppose(*(each for each in hypotheses if each.free and each.free <= chosen)))
        # With no law to contradict it, a hypothesis on a random variable is about all its values.
        drawn = lawful(statement.hypotheses) & self.table.random
        self.context = self.context.suppose(*(each for each in hypotheses if not exposed(each) & drawn), always=True)
        self.context = self.context.suppose(*(each for each in hypotheses if exposed(each) & drawn))
        self.context = with_laws(self.context, hypotheses)
        for step in self.steps:
            if isinstance(step, Premise):
                self._premise(step)
            elif isinstance(step, Lemma):
                self._lemma(step)
        if not self.steps:
            self._take_means_as_finite(conclusion)
        for link in conjuncts(conclusion):
            if self.steps or not self._cite(link, hypotheses):
                self._show(link, "Hence")

    def _take_means_as_finite(self, conclusion: Node) -> None:
        """Of variables with no law, in a statement that is not about being finite and would hold with a tie."""
        lawless = self.table.random - lawful(self.statement.hypotheses)
        if INFINITY in conclusion.walk() or any(link.op in ("lt", "gt", "ne") for link in conjuncts(conclusion)):
            return
        for mean in open_means(self.context.reader, conclusion):
            if mean.free & self.table.random <= lawless and not self.context.knows(node("defined", mean)):
                self.context = self.context.assume(node("defined", mean))
                size = (
                    mean.args[0]
                    if self.context.reader.scalars.sign(self.context.reader.number(mean))
                    else node("abs", *mean.args)
                )
                self.assuming.append(typeset(node("lt", node("expect", size), INFINITY)))

    def _cite(self, goal: Node, hypotheses: Sequence[Node]) -> bool:
        """Whether the goal was shown by picking general facts. A named fact is preferred to the prover's own rules."""
        context = self.context
        context.solver.work = LINK
        citations = applicable(context, goal, hypotheses)
        if not citations or tried(context, goal, CONDITION, GLANCE, MAX_DEPTH):
            return False
        for condition in context.reader.domain(goal) if goal.op in RELATIONS else ():
            if not tried(context, condition, CONDITION):
                return False
            context = context.assume(condition)
        chosen, methods = by_citing(context, goal, citations, MAX_DEPTH)
        if not methods:
            chosen, methods = by_citing(context, goal, citations, 0)
        for citation in chosen:
            self.cites.append(citation.premise.name)
            self.chain.append(f"By {citation.premise.title}, {said(citation.conclusion)}.")
        if methods:
            self._note(goal, "Hence", methods, context.general is context)
        return bool(methods)

    def _declare(self) -> None:
        """Give each new symbol of a premise the premise's type, and settle which symbols are random."""
        statement = self.statement
        for premise in self.premises:
            for name in sorted(premise.statement.free):
                value = premise.values.get(name, sym(name))
                if value.op == "sym" and value.text not in self.fixed and value.text not in self.notation:
                    self.notation[value.text] = at(premise.statement.notation.get(name, REAL), premise.values)
        self.table.types.update(self.notation)
        for type in self.notation.values():
            self.fixed.update(*(size.free for size in (*type.shape, *(type.item or REAL).shape)))
        trees = [statement.conclusion, *(step.formula for step in self.steps if isinstance(step, Lemma))]
        for premise in self.premises:
            trees += [premise.statement.conclusion, *premise.values.values()]
        given = [tree for source in (statement, *(p.statement for p in self.premises)) for tree in source.hypotheses]
        trees += [tree for tree in given if tree.op != "sim" or tree not in statement.hypotheses]
        # Where nothing is averaged there is only the outcome in hand, and a random symbol is like any other.
        if any(part.op in OVER_OUTCOMES for tree in trees for part in tree.walk()):
            self.table.random = random_symbols(self.notation, statement.hypotheses)

    def _constants(self) -> None:
        """A premise's constant is some positive number. The statement's is its choice, or else any positive number.

        A constant may depend on the symbol in its subscript, and on nothing else but other constants.
        """
        statement = self.statement
        owners: dict[str, tuple[Statement, Node | None]] = {}
        for premise in self.premises:
            for name in premise.statement.constants:
                value, argument = premise.values.get(name, sym(name)), _argument(name, premise.statement)
                owner = premise.statement, argument and substitute(argument, premise.values)
                taken = value.text in self.fixed and (
                    value.text not in statement.constants or value.text in self.choices
                )
                if value.op != "sym" or taken or owners.setdefault(value.text, owner) != owner:
                    raise Unsupported(f"the constant {name} of {premise.name} needs a name of its own in `values`")
        needs = {name: argument.free if argument else frozenset() for name, (_, argument) in owners.items()}
        names = [*owners, *(name for name in statement.constants if name not in self.choices)]
        if any(self.table.type(name).kind != "real" or name in self.table.random for name in names):
            raise Unsupported("a constant is not declared as a real number")
        self.fixed.update(names, *needs.values())
        self.context = self.context.assume(*(node("gt", sym(name), num(0)) for name in names))
        for name in dict.fromkeys([*self.choices, *statement.constants]):
            value, argument = self.choices.get(name, sym(name)), _argument(name, statement)
            used = value.free.difference(names).union(*(needs.get(other, ()) for other in value.free))
            if name not in statement.constants or not used <= (argument.free if argument else set()):
                raise Unsupported(f"{name} is not a constant, or its value depends on more than other constants")

    def _choose(self, context: Context) -> None:
        for name, value in self.choices.items():
            if not tried(context, node("gt", self._read(value), num(0)), LINK):
                raise Unsupported(f"the value of {name} is not shown to be positive")
            self.chain.append(rf"Take \({name}={latex(value)}\).")

    def _read(self, tree: Node) -> Node:
        return explicit(substitute(tree, self.choices), self.notation, self.table, self.statement.hypotheses)

    def _assume(self, formula: Node, always: bool) -> None:
        local = formula.free - self.fixed - self.table.random
        self.context = self.context.assume(formula, always=always, local=local)

    def _premise(self, premise: Premise) -> None:
        try:
            values = {name: self._read(value) for name, value in premise.values.items()}
            conditions, conclusion = instance(premise, values, self.context.reader)
            for formula in (*conditions, conclusion):
                self.context.reader.holds(formula)
        except Unsupported as reason:
            self.remarks.append(f"{premise.name} does not apply: {reason}")
            return
        general, pending = self.context.general, []
        for condition in conditions:
            if not tried(general, condition, CONDITION, GLANCE):
                pending.append(condition)
            elif condition.op == "forall":
                general = general.assume(condition, always=True)
        self._assume(node("wherever", node("and", *pending), conclusion) if pending else conclusion, always=True)
        needs = " and ".join(map(said, pending))
        self.chain.append(f"By {premise.name}, {said(conclusion)}{f' wherever {needs}' if pending else ''}.")
        if unmet := [condition for condition in pending if not self.context.knows(condition)]:
            self.remarks.append(f"{premise.name} needs {' and '.join(map(said, unmet))}")

    def _lemma(self, lemma: Lemma) -> None:
        try:
            for link in conjuncts(self._read(lemma.formula)):
                self._show(link, "Then")
        except Unshown as failure:
            # What follows a failed lemma is likely to fail too.
            self.work = max(self.work // 2, CONDITION)
            self.remarks.append(f"in a lemma, {unshown(failure)}")
        except Unsupported as reason:
            self.remarks.append(f"a lemma was skipped: {reason}")

    def _show(self, goal: Node, opening: str) -> None:
        context = self.context
        everywhere = opening == "Then" and context.general is not context and exposed(goal) & self.table.random
        methods = tried(context.general, goal, self.work) if everywhere else []
        always = bool(methods) or context.general is context
        methods = methods or shown(context, goal, self.work)
        self._note(goal, opening, methods, always)

    def _note(self, goal: Node, opening: str, methods: list[str], always: bool) -> None:
        self.methods += methods
        self.chain.append(f"{opening} {said(goal)}, by {', '.join(dict.fromkeys(methods))}.")
        self._assume(goal, always)


def _argument(constant: str, statement: Statement) -> Node | None:
    """The symbol that the constant depends on: C, for the constant c_C of a statement about C."""
    subscript = constant.partition("_")[2].strip("{}'")
    return sym(subscript) if subscript in statement.free - set(statement.constants) else None
