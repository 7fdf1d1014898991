"""Proves a statement for all values and all dimensions, from its hypotheses and the steps of a proof."""

from collections.abc import Sequence

from checks.language.notation import REAL
from checks.language.printer import latex
from checks.language.statement import Statement
from checks.language.tree import Node, conjuncts, node, num, substitute, sym
from checks.proof.binding import OVER_OUTCOMES, differentiates, explicit, exposed, law_parameters
from checks.proof.context import EFFORT, GLANCE, Context
from checks.proof.formulas import Reader
from checks.proof.laws import declare_laws, with_laws
from checks.proof.premises import at, instance, random_symbols
from checks.proof.solver import Exhausted, Solver
from checks.proof.steps import Choice, Lemma, Premise, Proof, Step
from checks.proof.tactics import Unshown, show
from checks.proof.terms import Table, Unsupported
from checks.proof.wording import said, unshown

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
        return Proof(True, ", ".join(methods) or "algebra", tuple(attempt.chain))
    return Proof(False, chain=tuple(attempt.chain), obstacle="; ".join([obstacle, *attempt.remarks]))


class _Attempt:
    def __init__(self, statement: Statement, steps: Sequence[Step]) -> None:
        self.statement, self.steps = statement, steps
        self.chain: list[str] = []
        self.remarks: list[str] = []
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
        hypotheses = list(map(self._read, usable))
        conclusion = self._read(statement.conclusion)
        self.context = Context(Reader(self.table), Solver(LINK))
        declare_laws(self.context.reader, hypotheses)
        self._constants()
        self.context = with_laws(self.context.assume(*hypotheses), hypotheses)
        for step in self.steps:
            if isinstance(step, Premise):
                self._premise(step)
            elif isinstance(step, Lemma):
                self._lemma(step)
        for link in conjuncts(conclusion):
            self._show(link, "Hence")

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
        """A premise's constant is some positive number. The statement's is its choice, or else any positive number."""
        statement = self.statement
        owners: dict[str, Statement] = {}
        for premise in self.premises:
            for name in premise.statement.constants:
                value = premise.values.get(name, sym(name))
                taken = value.text in self.fixed and (
                    value.text not in statement.constants or value.text in self.choices
                )
                if value.op != "sym" or taken or owners.setdefault(value.text, premise.statement) != premise.statement:
                    raise Unsupported(f"the constant {name} of {premise.name} needs a name of its own in `values`")
        names = [*owners, *(name for name in statement.constants if name not in self.choices)]
        if any(self.table.type(name).kind != "real" or name in self.table.random for name in names):
            raise Unsupported("a constant is not declared as a real number")
        self.fixed.update(names)
        self.context = self.context.assume(*(node("gt", sym(name), num(0)) for name in names))
        for name, value in self.choices.items():
            if name not in statement.constants or not value.free <= set(names):
                raise Unsupported(f"{name} is not a constant, or its value depends on more than other constants")
            _shown(self.context, node("gt", self._read(value), num(0)))
            self.chain.append(rf"Take \({name}={latex(value)}\).")

    def _read(self, tree: Node) -> Node:
        return explicit(
            substitute(tree, self.choices), self.notation, self.table, law_parameters(self.statement.hypotheses)
        )

    def _assume(self, formula: Node, always: bool) -> None:
        unfixed = formula.free - self.fixed - self.table.random
        local = frozenset(name for name in unfixed if self.table.type(name).kind in ("real", "integer", "vector"))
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
            if not _tried(general, condition, CONDITION, GLANCE):
                pending.append(condition)
            elif condition.op == "forall":
                general = general.assume(condition, always=True)
        self._assume(node("given", node("and", *pending), conclusion) if pending else conclusion, always=True)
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
        methods = _tried(context.general, goal, self.work) if everywhere else []
        always = bool(methods) or context.general is context
        methods = methods or _shown(context, goal, self.work)
        self.methods += methods
        self.chain.append(f"{opening} {said(goal)}, by {', '.join(dict.fromkeys(methods))}.")
        self._assume(goal, always)


def _shown(context: Context, goal: Node, work: int = LINK, limit: int = EFFORT) -> list[str]:
    context.solver.work = work
    try:
        return show(context, goal, limit=limit)
    except Exhausted:
        raise Unshown(goal) from None


def _tried(context: Context, goal: Node, work: int, limit: int = EFFORT) -> list[str]:
    try:
        return _shown(context, goal, work, limit)
    except (Unshown, Unsupported):
        return []
