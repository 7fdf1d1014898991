"""A certified instance as a worked example in the author's symbols. No verdict depends on it.

It gives the objects, what follows from them, the hypotheses with numbers put in, and a line of working for each side.
"""

from collections.abc import Iterable, Iterator, Mapping, Sequence
from contextlib import suppress
from contextvars import copy_context
from dataclasses import dataclass, field
from itertools import combinations

from flint import fmpq

from checks.errors import ReadError
from checks.language import prose
from checks.language.printer import latex
from checks.language.statement import Statement
from checks.language.tree import (
    CONNECTIVES,
    MATRIX_ORDERS,
    ORDERS,
    RELATIONS,
    Node,
    conjuncts,
    node,
    num,
    substitute,
    sym,
)
from checks.proof.wording.abbreviating import called
from checks.proof.wording.tidying import denied
from checks.search.complements import OneMinus
from checks.search.model import Model
from checks.search.narration import as_prose, is_private, is_property, word_of
from checks.search.numerals import as_numeral, delimited, digits_apart, introduced, is_rounded
from checks.search.showing import GROWING_NAME, typeset, written
from checks.search.spaces import Growing
from checks.search.trial import SEARCH_BITS, Trial, along, attempt
from checks.search.witness import Instance, load_point
from checks.search.worksheet import Worksheet
from checks.values.arrays.linear import determinant, is_array
from checks.values.evaluate import Value
from checks.values.judgement import Judgement, order
from checks.values.numbers import (
    ONE,
    Number,
    at_most,
    bounds,
    is_exact,
    is_germ,
    is_infinite,
    is_number,
    lift,
    precision,
    symbolically,
)
from checks.values.protocols import Repeating, carries
from checks.values.sets import Region
from checks.values.sets.regions import Scaled

_COMPARISONS = (*ORDERS, "eq", "ne")
_MOST_STEPS = 16


@dataclass(frozen=True)
class Wording:
    """How the author has a statement: its `reading`, the definitions and hypotheses of its `context`, all in LaTeX.

    `definitions` give the meaning of the symbols that the statement itself has written out.
    """

    reading: str = ""
    context: Sequence[str] = ()
    definitions: Mapping[str, Node] = field(default_factory=dict)


class _Example:
    def __init__(self, statement: Statement, wording: Wording, trial: Trial, failure: Judgement) -> None:
        self.statement, self.failure = statement, failure
        self.among: Node | None = None
        self.reading = self.read(wording.reading)
        self.context = [part for text in wording.context for tree in self.read(text) for part in conjuncts(tree)]
        env = {**trial.env, **dict(failure.at)}
        equations = {tree.args[0].text: tree for tree in self.context if tree.op == "eq" and tree.args[0].op == "sym"}
        equations = {name: tree for name, tree in equations.items() if name not in tree.args[1].free}
        own = {name: _as_closed(tree.args[1], statement) for name, tree in equations.items() if name not in env}
        digits = digits_apart(failure.sides)
        self.sheet = Worksheet(statement.notation, env, digits, own | dict(wording.definitions), equations)
        heads = (tree.args[0] for tree in self.context if tree.op == "eq" and tree.args[0].op == "apply")
        self.sheet.arities = {head.args[0].text: len(head.args) for head in heads}
        known = set(statement.hypotheses)
        self.assumed = [tree for tree in self.context if known.issuperset(conjuncts(self.sheet.closed(tree)))]

    def read(self, text: str) -> list[Node]:
        try:
            return [prose.read(text, self.statement.notation)]
        except ReadError:
            return []

    def spelled_out(self, tree: Node) -> Node:
        """With a catalogue's own names, such as that of a loss, replaced by the formulas that they stand for."""
        sheet = self.sheet
        names = [name for name in tree.free & sheet.definitions.keys() if is_private(name)]
        return substitute(tree, {name: sheet.meaning(name) for name in names})

    def follows(self, name: str) -> bool:
        """Whether a symbol of the statement only abbreviates a term in others that are shown."""
        equations = self.sheet.equations
        term = equations[name].args[1] if name in equations else sym(name)
        return bool(term.args) and term.free <= self.sheet.env.keys() - equations.keys()

    def link(self, witness: Instance) -> tuple[Node | None, list[Node]]:
        """The author's form of the relation that fails, and the conditions under which it is asserted."""
        sheet, failed = self.sheet, self.failure.link
        trees = [*self.read(witness["link"])[: bool(witness["span"])], *self.reading]
        parts = [part for tree in trees for part in self.spelled_out(tree).walk()]
        found = next((part for part in parts if part.args and sheet.closed(part) == failed), None)
        if failed and not found and all(certified := [typeset(side) for side in self.failure.sides]) and certified:
            alike = (part for part in parts if part.op == failed.op and part.op in RELATIONS)
            found = next((part for part in alike if [typeset(sheet.value(x)) for x in part.args] == certified), None)
        around = [part for part in parts if part.op in CONNECTIVES and found and found in part.walk()]
        self.among = next((part for part in around if part.op in ("or", "iff")), None)
        guards = (part.args[0] for part in around if part.op == "implies" and found and found in part.args[1].walk())
        conditions = [condition for guard in guards for condition in conjuncts(guard)]
        return found or (failed and sheet.spoken(failed)), conditions

    def hypotheses(self, conditions: Sequence[Node]) -> Iterator[str]:
        """Those that the values do not show at a glance."""
        for tree in (*map(self.spelled_out, self.assumed), *conditions):
            # The hypotheses around a formula that the author added come with all definitions written in.
            tree = self.sheet.spoken(tree) if tree == self.sheet.closed(tree) and tree.op != "eq" else tree
            if not (tree.op == "eq" and tree.args[0].op == "sym" and tree.args[0] in self.sheet.derived):
                yield from filter(None, self._held(tree))

    def _held(self, tree: Node) -> Iterator[str]:
        sheet = self.sheet
        tree = denied(tree.args[0]) if tree.op == "not" else tree
        if tree.op == "forall" and not tree.args[1].args and all(map(is_property, conjuncts(tree.args[2]))):
            yield from (f"each {each}" for part in conjuncts(tree.args[2]) for each in self._held(part))
        elif is_property(tree):
            yield f"${self.asserted(tree)}$"
        elif tree.op in _COMPARISONS:
            yield self._compared(tree)
        elif tree.op == "forall" and len(tree.bound) == 1 and tree.free & sheet.definitions.keys():
            (index,), at = tree.bound, sheet.numeral(sym(tree.bound[0])) if tree.bound[0] in sheet.env else num(1)
            numbers = self._numbers(substitute(tree.args[2], {index: at}))
            yield f"${sheet.latex(tree)}$" + f" (at ${index}={latex(at)}$: ${numbers}$)" * bool(numbers)
        elif not (
            tree.op == "in"
            and (
                tree.args[1].op in ("domain", "space")
                or (tree.args[1].op == "cap" and tree.args[1].args[0].op == "domain")
            )
        ):
            sheet.ground(tree)
            yield f"${sheet.latex(_unguarded(tree))}$"

    def asserted(self, tree: Node) -> str:
        return self.sheet.latex(self.sheet.phrased(tree, asserted=True))

    def _compared(self, tree: Node) -> str:
        """Nothing for a comparison of plain symbols and numbers, whose values are there to see."""
        sheet = self.sheet
        if all(not side.free or (side.op == "sym" and side.text in sheet.env) for side in tree.args):
            return ""
        numbers = self._numbers(tree)
        return f"${sheet.latex(tree)}$" + f" (${numbers}$)" * bool(numbers)

    def _numbers(self, comparison: Node, equal: bool = False) -> str:
        sheet = self.sheet
        if comparison.op not in _COMPARISONS or sheet.symbolic or not is_number(sheet.value(comparison.args[0])):
            return ""
        for side in comparison.args:
            sheet.with_numbers(side)
        ends = zip(comparison.args, _ends(comparison.op), strict=True)
        sides = comparison.with_args(sheet.numeral(side, end) for side, end in ends)
        telling = not sides.free and (equal or sides.op != "eq") and sides.args[1].op != "const"
        return sheet.latex(sides) if telling else ""

    def definitions(self) -> Iterator[str]:
        """Of the names that were used and have no value to show, as the author has them if there is such a form."""
        sheet = self.sheet
        equations = [tree for tree in self.context if tree.op == "eq" and tree not in self.assumed]
        for name in sheet.unvalued:
            head, meaning = sym(name), sheet.meaning(name)
            if meaning.op == "lambda":
                head, meaning = called(name, meaning.args[0].args, sheet.notation), meaning.args[1]
            own = (tree for tree in equations if name in tree.args[0].free)
            equation = next(own, node("eq", head, meaning))
            left, right = map(sheet.latex, equation.args)
            yield f"${left}$ is ${right}$" if right.startswith(r"\text") else f"${sheet.latex(equation)}$"

    def introduction(self, name: str, text: str) -> str:
        sheet, value = self.sheet, self.sheet.env.get(name)
        subject, member = _one(name, value)
        if sheet.narrator and (words := sheet.narrator.describe(member)):
            return f"{'each ' * name.endswith('cdot')}${subject}$ is {words}"
        if carries(value, Repeating) and value.identical and member is not value:
            return f"each {introduced(subject, member, text, sheet.digits)}"
        return introduced(name, value, text, sheet.digits)

    def reasons(self, names: Iterable[str], needed: Node) -> Iterator[str]:
        """What the model says about the sets among these symbols, and among those that were derived."""
        sheet = self.sheet
        used = {word for part in needed.walk() for word in (word_of(part), part.text)}
        for subject, value in (*(_one(name, sheet.env.get(name)) for name in names), *sheet.regions.items()):
            if sheet.narrator and isinstance(value, Region):
                yield from sheet.narrator.reasons(subject, value, used, sheet.env)

    def sides(self, link: Node) -> list[str]:
        values = self.failure.sides or [self.sheet.value(side) for side in link.args]
        if link.op not in (*_COMPARISONS, *MATRIX_ORDERS) or any(value is None for value in values):
            return []
        near_one = [each for each in values if isinstance(each, OneMinus)]
        if len(near_one) == len(values) and any(map(_is_far_from_one, near_one)):
            values = [1 - each.value for each in near_one]
        holds = all(map(is_number, values)) and link.op in ORDERS and order(link.op, *values).true
        ends = _ends(link.op)[:: 1 if holds else -1]
        lines = [self.sheet.side(*each) for each in zip(link.args, values, ends, strict=False)]
        if all(map(is_number, values)) and any(not is_exact(value) or fmpq(value).q > 20 for value in values):
            # A fraction is hard to hold against a decimal, or against a long fraction.
            for k, value in enumerate(values):
                near = as_numeral(value, self.sheet.digits, decimal=True)
                if (line := lines[k]) and near and line.endswith("}") and not is_rounded(value):
                    lines[k] = line + ("=" if self.sheet.value(near) == value else r"\approx ") + latex(near)
        return [line for line in lines if line] if all(lines) else []

    def as_written(self, link: Node, text: str) -> list[str]:
        """What to put before each side, where the text has symbols that were read as something else."""
        own = [tree for tree in self.read(text) if tree.op == link.op]
        pairs = zip(own[0].args if own else link.args, link.args, strict=False)
        return [f"{text[slice(*x.span)]}=" if x.span and not x.free <= ours.free else "" for x, ours in pairs]

    def alternatives(self, whole: Node) -> Iterator[str]:
        """How each comparison of a disjunction or an equivalence comes out."""
        if whole.op in CONNECTIVES:
            yield from (line for part in whole.args for line in self.alternatives(part))
        elif (holds := self.sheet.truth(whole)) is not None:
            numbers = self._numbers(whole if holds else denied(whole), equal=True)
            yield f"${self.sheet.latex(whole)}$ is {str(holds).lower()}" + f" (${numbers}$)" * bool(numbers)

    def upshot(self, link: Node, remarks: Sequence[str], sides: Sequence[str]) -> Iterator[str]:
        """Why it fails, where two numbers do not say so."""
        sheet, values = self.sheet, self.failure.sides
        said = [f"${formula}$" if (formula := typeset(value)) else delimited(written(value)) for value in values]
        if link.op in ("subset", "supset") and "point" in sheet.env:
            inner, outer = map(sheet.latex, link.args[:: 1 if link.op == "subset" else -1])
            yield f"the point ${typeset(sheet.env['point'])}$ lies in ${inner}$ but not in ${outer}$"
        elif link.op in ("in", "notin") and values:
            member = sheet.side(link.args[0], values[0]) or sheet.latex(link.args[0])
            yield f"${member}$ {'does not lie' if link.op == 'in' else 'lies'} in ${sheet.latex(link.args[1])}$"
        elif sides and link.op in MATRIX_ORDERS:
            yield from _indefinite(*values[:: 1 if link.op.startswith("succ") else -1])
        elif sides and sheet.symbolic:
            yield from _in_the_limit(*values)
        elif is_property(link) and len(values) == 2 and not is_number(values[1]):
            lacks = f"to be {word_of(link)} it would have to contain {said[0]}"
            yield f"${sheet.latex(link.args[1])}$ is {said[1]}, and {lacks}"
        elif not sides and values and not (is_property(link) and all(is_number(x) and is_infinite(x) for x in values)):
            what = ", ".join(remarks) or ("the parameter of the law" if link.op == "sim" else "the deciding value")
            yield f"{what} is {' against '.join(said)}"
        elif is_property(link):
            subject = link.args[1].args[0] if link.args[1].op == "tuple" and not link.args[1].args[1:] else link.args[1]
            sheet.derive(subject)
            yield f"it is false that {next(self._held(link.with_args([link.args[0], subject])))}"
        elif not sides:
            yield f"it is false that ${sheet.latex(link)}$"


def _as_closed(meaning: Node, statement: Statement) -> Node:
    """The statement gives an optimiser the range that its definition leaves to be understood."""
    if meaning.op not in ("argmin", "argmax") or meaning.args[1].args:
        return meaning
    alike = {part for part in statement.conclusion.walk() if (part.op, part.bound) == (meaning.op, meaning.bound)}
    return alike.pop() if len(alike) == 1 else meaning


def _is_far_from_one(chance: OneMinus) -> bool:
    return not is_germ(chance.value) and at_most(fmpq(1, 100), chance.value)


def _one(name: str, value: Value) -> tuple[str, Value]:
    """A member that speaks for a family of equal ones. Of a multiple of a set, the set itself."""
    if name.endswith(r"_\cdot") and carries(value, Repeating) and value.identical and callable(value):
        name, value = name.removesuffix(r"\cdot") + "j", value(ONE)
    if isinstance(value, Scaled) and is_exact(value.factor):
        return f"{typeset(1 / fmpq(value.factor))}{name}", value.base
    return name, value


def _unguarded(tree: Node) -> Node:
    """Without a condition that only repeats the range of the indices."""
    if tree.op != "forall" or not tree.args[1].args or (body := tree.args[2]).op != "implies":
        return tree
    ranges = all(each.op == "in" and each.args[0].text in tree.bound for each in conjuncts(body.args[0]))
    known = ranges and body.args[0].free <= tree.args[1].free
    return tree.with_args([*tree.args[:2], body.args[1]]) if known else tree


def _ends(relation: str) -> tuple[int | None, int | None]:
    """Which bound on each side shows that it holds: 0 for the lower, and 1 for the upper."""
    return (None, None) if relation not in ORDERS else (1, 0) if relation[0] == "l" else (0, 1)


def _indefinite(larger: Value, smaller: Value) -> Iterator[str]:
    if not (is_array(larger) and is_array(smaller) and len(larger) <= 8):
        return
    gap = larger - smaller
    for rows in (list(rows) for size in range(len(gap)) for rows in combinations(range(len(gap)), size + 1)):
        if is_exact(minor := determinant(gap[rows][:, rows])) and minor < 0:
            where = "" if len(rows) == len(gap) else f" in the rows and columns {', '.join(str(k + 1) for k in rows)}"
            yield f"their difference ${typeset(gap)}$ has the negative determinant ${typeset(minor)}${where}"
            return


def _in_the_limit(left: Number, right: Number) -> Iterator[str]:
    import sympy

    from checks.values.germs import GROWING

    larger = order("gt", left, right).true
    top, bottom = (lift(end).expression for end in (bounds(left)[not larger], bounds(right)[larger]))
    with suppress(NotImplementedError, sympy.PoleError):
        if (limit := sympy.limit(top / bottom, GROWING.expression, sympy.oo)) in (0, sympy.oo):
            yield f"the left side over the right tends to ${sympy.latex(limit)}$"


def _trial(statement: Statement, model: Model, witness: Instance) -> Trial:
    if witness["kind"] != "family":
        return attempt(statement, model, load_point(model, witness))
    from checks.values.germs import GROWING, any_positive

    constants = {name: any_positive(f"{{{name}}}" if "'" in name else name) for name in statement.constants}
    return attempt(statement, model, along(load_point(model, witness), GROWING), constants)


def work_out(statement: Statement, model: Model, witness: Instance, wording: Wording) -> list[dict[str, str]]:
    """The steps, for the field `worked`."""
    return copy_context().run(_work_out, statement, model, witness, wording)


def _work_out(statement: Statement, model: Model, witness: Instance, wording: Wording) -> list[dict[str, str]]:
    family = witness["kind"] == "family"
    if witness["values"].get("t", "t") != "t":
        GROWING_NAME.set(next((letter for letter in "mNkMq" if letter not in statement.free), "t"))
    with precision(SEARCH_BITS * (1 if family else 4)), symbolically(wanted=family):
        trial = _trial(statement, model, witness)
        if trial.status == "undefined":
            steps = _undefined(_Example(statement, wording, trial, Judgement(False)), witness, trial)
        elif trial.failure is None:
            return []
        else:
            steps = _steps(_Example(statement, wording, trial, trial.failure), witness)
    if family:
        growing = any(isinstance(value, Growing) for value in load_point(model, witness).values())
        steps["take"] = [f"a whole number ${GROWING_NAME.get()}$ that grows without bound"] * growing + steps["take"]
        steps["so"] += ["and no constant can mend it" if steps["so"] else "no constant can mend it"]
    return [{"role": role, "text": as_prose(text)} for role, texts in steps.items() for text in dict.fromkeys(texts)]


def _undefined(example: _Example, witness: Instance, trial: Trial) -> dict[str, list[str]]:
    """Of an instance on which the hypotheses hold, and a term of the conclusion has no value."""
    sheet = example.sheet
    term = f"${sheet.latex(sheet.spoken(trial.culprit))}$" if trial.culprit else "the formula"
    objects = [example.introduction(name, text) for name, text in witness["values"].items()]
    return {"take": objects, "so": [f"{term} is undefined ({trial.trouble})"]}


def _steps(example: _Example, witness: Instance) -> dict[str, list[str]]:
    sheet, failure = example.sheet, example.failure
    link, conditions = example.link(witness)
    follow = [name for name in witness["values"] if example.follows(name)]
    for name in follow:
        sheet.derive(sym(name))
    sheet.ground(link or node("and"))
    sides = example.sides(link) if link and witness["kind"] != "confidence" else []
    if link and sides and witness["span"]:
        sides = [own + side for own, side in zip(example.as_written(link, witness["link"]), sides, strict=False)]
    if link and link.op in _COMPARISONS and not sides:
        sides = list(filter(None, map(typeset, failure.sides)))
    held = list(example.hypotheses(conditions))
    # What is not a symbol says what was compared, such as a moment of two laws.
    remarks = [name for name, _ in failure.at if " " in name or name in ("compared", "point")]
    needed = node("and", *example.statement.hypotheses, *conditions, failure.link or example.statement.conclusion)
    idle = example.statement.free - sheet.closed(needed).free - _sizes(example.statement)
    objects = {
        name: example.introduction(name, text)
        for name, text in witness["values"].items()
        if name not in (*follow, *idle) and text != name
    }
    compared = [objects.pop(name).removeprefix("the compared: ") for name in remarks if name in objects]
    upshot = list(example.upshot(link, compared, sides)) if link else []
    if example.among:
        link, sides, upshot = example.among, [], list(example.alternatives(example.among))
    elif link and link.op in _COMPARISONS and all(map(is_number, failure.sides)) and len(failure.sides) == 2:
        link = denied(link) if order(link.op, *failure.sides).true else link
    unseen = example.statement.free - witness["values"].keys()
    derived = {tree: line for tree, line in sheet.derived.items() if not sheet.rests_on(tree, unseen)}
    sets = [derived.pop(tree) for tree in list(derived) if sheet.latex(tree) in sheet.regions]
    shown = {*objects, *sheet.unvalued, *example.statement.constants}
    reasons = example.reasons(objects, sheet.closed(needed))
    return {
        "fails": [example.asserted(link)] if link else [],
        "where": [*example.definitions(), *(sheet.narrator.legend(shown) if sheet.narrator else ())],
        "take": [*objects.values(), *(compared if sides or not upshot else ())],
        "then": [*sets, *reasons, *list(derived.values())[-_MOST_STEPS:]],
        "holds": held[:_MOST_STEPS],
        **{role: [f"${side}$"] for role, side in zip(("left", "right"), sides, strict=False) if len(sides) == 2},
        "so": upshot,
    }


def _sizes(statement: Statement) -> set[str]:
    return {name for kind in statement.notation.values() for size in kind.shape for name in size.free}
