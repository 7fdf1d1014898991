"""The sentences of a proof."""

from collections.abc import Iterable, Sequence

from checks.language.notation import Notation
from checks.language.printer import latex
from checks.language.statement import Statement
from checks.language.tree import RELATIONS, Node, conjuncts, node, sym
from checks.proof.citing.library import GENERAL_FACTS
from checks.proof.steps import Abbreviation, Premise
from checks.proof.wording.abbreviating import Rule, called, rules_for, spoken, with_given_names

# What each way to go on adds to a step. Algebra needs no mention.
REASONS = {
    "comparison for each outcome": "comparing outcome by outcome",
    "comparison of terms": "comparing term by term",
    "monotonicity": "the monotonicity of means and chances",
    "closed forms": "evaluating in closed form",
    "sign of a derivative": "the sign of a derivative",
    "both inclusions": "showing both inclusions",
    "squaring": "squaring both sides",
    "clearing an inverse": "multiplying out an inverse",
    "induction": "induction",
}
SOLVER = (
    "What has no reason beside it follows from the lines before by real arithmetic, which the solver z3 has checked."
)


def _by(methods: Sequence[str]) -> str:
    reasons = " and ".join(dict.fromkeys(REASONS[method] for method in methods if method in REASONS))
    return reasons and f", by {reasons}"


def _title(name: str) -> str:
    return GENERAL_FACTS[name].title if name in GENERAL_FACTS else name


def _is_plain(meaning: Node) -> bool:
    """Whether it only gives the norm or the inner product of a space a subscript."""
    body = meaning.args[1] if meaning.op == "lambda" else meaning
    return body.op in ("norm", "inner") and body.args == tuple(map(sym, meaning.bound))


class ProofWriter:
    """A line within a block is indented by two spaces for each block around it."""

    def __init__(self, statement: Statement, notation: Notation, abbreviations: Sequence[Abbreviation]) -> None:
        self.notation, self.rules = notation, rules_for(abbreviations, notation)
        self._meanings = {rule.abbreviation: rule.value for rule in self.rules}
        self.lines: list[str] = []
        self._open: list[int] = []
        self._used: dict[Abbreviation, None] = {}
        self.latex(node("and", statement.conclusion, *statement.hypotheses))
        self._introduced, self._used = {each for each in self._used if each.authors}, {}

    def latex(self, tree: Node, rules: Sequence[Rule] | None = None) -> str:
        return latex(spoken(tree, self.rules if rules is None else rules, self.notation, self._used), self.notation)

    def said(self, formula: Node) -> str:
        if formula.op == "always":
            return self.said(formula.args[0]) + ("" if formula.text else " for every outcome")
        if formula.op in ("defined", "invertible"):
            return f"{self.said(formula.args[0])} is {'finite' if formula.op == 'defined' else formula.op}"
        return rf"\({self.latex(formula)}\)"

    def listed(self, formulas: Iterable[Node]) -> str:
        texts = {self.said(each): each.op in ("or", "implies", "iff", "forall") for each in formulas}
        *others, last = (f"({text})" if wide and len(texts) > 1 else text for text, wide in texts.items())
        return f"{', '.join(others)} and {last}" if others else last

    def parts(self, formula: Node) -> str:
        """A conjunction as a list, though a chain of relations stays whole."""
        groups: list[list[Node]] = []
        for part in conjuncts(formula):
            chained = groups and {part.op, groups[-1][-1].op} <= RELATIONS and groups[-1][-1].args[1] == part.args[0]
            groups[len(groups) - bool(chained) :] = [[*groups[-1], part] if chained else [part]]
        parts = [node("and", *group, text="chain") if group[1:] else group[0] for group in groups]
        return self.listed(parts)

    def unshown(self, goal: Node, domain: bool) -> str:
        clause = goal.op in ("defined", "invertible")
        return f"{'that ' * clause}{self.said(goal)} was not shown" + (
            ", which a side needs to be defined" if domain else ""
        )

    def add(self, line: str) -> None:
        """After the meaning of each name that it is the first to use, and that the statement lacks."""
        self._introduce()
        self.lines.append("  " * len(self._open) + line)

    def open(self, formula: Node) -> None:
        condition = f"if {self.parts(formula.args[0])}, then " if formula.op == "implies" else ""
        self.add(f"We show that {condition}{self.parts(formula.args[1] if condition else formula)}.")
        self._open.append(len(self.lines))

    def close(self, methods: Sequence[str] | None) -> int:
        """With no methods for a block that failed. Returns the number of the step that opened it."""
        step = self._open[-1]
        self.add(f"Step {step} was not shown." if methods is None else f"Step {step} follows{_by(methods)}.")
        return self._open.pop()

    def _introduce(self) -> None:
        used, self._used = self._used, {}
        for each in (each for each in used if each not in self._introduced):
            self._introduced.add(each)
            if not _is_plain(self._meanings[each]):
                self.add(f"Write {self._equation(each.name, self._meanings[each], '=', each)}.")

    def _equation(self, name: str, value: Node, sign: str, without: Abbreviation | None = None) -> str:
        """Empty if it would say that a symbol is itself."""
        head = sym(name)
        if value.op == "lambda":
            value = with_given_names(value)
            head, value = called(name, value.args[0].args, self.notation), value.args[1]
        rules = [rule for rule in self.rules if not without or rule.abbreviation.value != without.value]
        left, right = latex(head, self.notation), self.latex(value, rules)
        return "" if left == right else rf"\({left}{sign}{right}\)"

    def cite(self, premise: Premise, conclusion: Node, pending: Sequence[Node] = ()) -> None:
        values = ((name, value) for name, value in premise.values.items() if name in premise.statement.free)
        equations = [self._equation(name, value, ":=") for name, value in values if "operatorname" not in name]
        substitution = f" with {', '.join(filter(None, equations))}" if any(equations) else ""
        stated = [each for each in pending if all(part.op != "defined" for part in each.walk())]
        provisos = [self.listed(stated)] if stated else []
        provisos += ["its means, sums and integrals are finite"] * (len(stated) < len(pending))
        proviso = f", provided that {', and that '.join(provisos)}" * bool(provisos)
        self.add(f"By {_title(premise.name)}{substitution}: {self.parts(conclusion)}{proviso}.")

    def conclude(self, opening: str, formula: Node, methods: Sequence[str], fact: str = "") -> None:
        self.add(f"{opening} {self.parts(formula)}{f', as an instance of {_title(fact)}' if fact else _by(methods)}.")
