"""The parts of a worked example: the objects, what follows from them, the hypotheses, and each side."""

from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, field

from flint import fmpq

from checks.errors import ReadError
from checks.language import prose
from checks.language.laws.arguments import exposed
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
    substitute,
    sym,
)
from checks.proof.wording.abbreviating import called
from checks.proof.wording.tidying import denied
from checks.search.complements import OneMinus
from checks.search.model import Model
from checks.search.narration import as_prose, is_private, narrator_of, word_of
from checks.search.showing import GROWING_NAME, growing_as, typeset
from checks.search.spaces import Growing
from checks.search.trial import SEARCH_BITS, Trial, along, attempt
from checks.search.witness import Instance, load_point
from checks.search.worked.hypotheses import COMPARISONS, asserted, ends, held
from checks.search.worked.laws import introduced_density, introduced_laws
from checks.search.worked.numerals import as_numeral, digits_apart, introduced
from checks.search.worked.upshots import alternatives, upshot
from checks.search.worked.worksheet import Worksheet
from checks.values.arrays.linear import is_array
from checks.values.digits import show
from checks.values.evaluate import Value
from checks.values.judgement import Judgement, order
from checks.values.mappings.sequences import Cycle, Recursion
from checks.values.numbers import (
    ONE,
    at_most,
    is_exact,
    is_germ,
    is_number,
    precision,
    symbolically,
)
from checks.values.probability.chance import law_key
from checks.values.probability.densities import Density
from checks.values.probability.world import World
from checks.values.protocols import Repeating, carries
from checks.values.sets import Region
from checks.values.sets.regions import Scaled

_MOST_STEPS = 16
# The precision, and whether closed forms are kept. Each is tried until the relation is seen to fail.
_SETTINGS = (4 * SEARCH_BITS, False), (16 * SEARCH_BITS, False), (SEARCH_BITS, True)
_ADVICE = r"if the variables are meant to be independent, say so, as in: $X,Y\text{ are independent}$"


@dataclass(frozen=True)
class AsWritten:
    """How the author has a statement: its `reading`, the definitions and hypotheses of its `context`, all in LaTeX.

    `definitions` give the meaning of the symbols that the statement itself has written out.
    """

    reading: str = ""
    context: Sequence[str] = ()
    definitions: Mapping[str, Node] = field(default_factory=dict)


class _Example:
    def __init__(
        self, statement: Statement, wording: AsWritten, trial: Trial, failure: Judgement, automatic: bool
    ) -> None:
        self.statement, self.failure = statement, failure
        self.among: Node | None = None
        self.reading = self.read(wording.reading)
        self.context = [part for text in wording.context for tree in self.read(text) for part in conjuncts(tree)]
        self.worlds = list(dict.fromkeys(value for value in trial.env.values() if isinstance(value, World)))
        self.idle = _averaged_out(statement, trial, failure)
        env = {name: value for name, value in (*trial.env.items(), *failure.at) if name not in self.idle}
        equations = {tree.args[0].text: tree for tree in self.context if tree.op == "eq" and tree.args[0].op == "sym"}
        equations = {name: tree for name, tree in equations.items() if name not in tree.args[1].free}
        own = {name: _as_closed(tree.args[1], statement) for name, tree in equations.items() if name not in env}
        digits = digits_apart(failure.sides)
        self.sheet = Worksheet(statement.notation, env, digits, own | dict(wording.definitions), equations)
        whole = node("and", statement.conclusion, *statement.hypotheses)
        self.sheet.normal = self.sheet.closed(whole) == whole or not automatic
        heads = (tree.args[0] for tree in self.context if tree.op == "eq" and tree.args[0].op == "apply")
        self.sheet.typesetter.arities = {head.args[0].text: len(head.args) for head in heads}
        known = set(statement.hypotheses)
        self.assumed = [tree for tree in self.context if known.issuperset(conjuncts(self.sheet.closed(tree)))]
        worded = (tree for tree in statement.hypotheses if tree.op == "forall" and tree.args[2].op == "property")
        self.assumed += [tree for tree in worded if tree not in self.assumed]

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
                yield from held(self.sheet, tree)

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
        if isinstance(value, Density) and (words := introduced_density(name, value)):
            return words
        if any(name in world.owners for world in self.worlds):
            return f"the outcome {introduced(name, value, text, sheet.digits)}"
        if isinstance(value, Cycle | Recursion):
            return text.removesuffix(", …")
        if carries(value, Repeating) and value.identical and member is not value:
            return f"each {introduced(subject, member, text, sheet.digits)}"
        return introduced(name, value, text, sheet.digits)

    def laws(self) -> list[str]:
        """Independence is said unless a hypothesis does."""
        said = any(part.op == "independent" or part.text == "iid" for tree in self.assumed for part in tree.walk())
        return [words for world in self.worlds for words in introduced_laws(world, self.sheet.env, apart=not said)]

    def reasons(self, names: Iterable[str], needed: Node) -> Iterator[str]:
        """What the model says about the sets among these symbols, and among those that were derived."""
        sheet = self.sheet
        used = {word for part in needed.walk() for word in (word_of(part), part.text)}
        for subject, value in (*(_one(name, sheet.env.get(name)) for name in names), *sheet.regions.items()):
            if sheet.narrator and isinstance(value, Region):
                yield from sheet.narrator.reasons(subject, value, used, sheet.env)

    def sides(self, link: Node) -> list[str]:
        values = self.failure.sides or [self.sheet.value(side) for side in link.args]
        if link.op not in (*COMPARISONS, *MATRIX_ORDERS) or any(value is None for value in values):
            return []
        near_one = [each for each in values if isinstance(each, OneMinus)]
        if len(near_one) == len(values) and any(map(_is_far_from_one, near_one)):
            values = [1 - each.value for each in near_one]
        holds = all(map(is_number, values)) and link.op in ORDERS and order(link.op, *values).true
        wanted = ends(link.op)[:: 1 if holds else -1]
        lines = [self.sheet.side(*each) for each in zip(link.args, values, wanted, strict=False)]
        if all(map(is_number, values)) and any(not is_exact(value) or fmpq(value).q > 20 for value in values):
            # A fraction is hard to hold against a decimal, or against a long fraction.
            for k, value in enumerate(values):
                near = as_numeral(value, self.sheet.digits, decimal=True)
                if (line := lines[k]) and near and line.endswith("}") and is_exact(value) and "/" in show(value):
                    lines[k] = line + ("=" if self.sheet.value(near) == value else r"\approx ") + latex(near)
        return [line for line in lines if line] if all(lines) else []

    def is_restated(self, link: Node, text: str) -> bool:
        """Whether its sides are not those of the text: a gradient is taken along a direction, an order by a limit."""
        own = node("and", *self.read(text))
        signs = {part.op for part in own.walk()}
        if any(part.op == "prime" and part.args[0].op == "lambda" for part in link.walk()):
            return "gradient" in signs or any(is_array(self.sheet.env.get(name)) for name in link.free - own.free)
        return link.op == "eq" and not signs.isdisjoint({"bigO", "littleo", "Theta", "Omega"})

    def as_written(self, link: Node, text: str) -> list[str]:
        """What to put before each side, where the text has symbols that were read as something else."""
        own = [tree for tree in self.read(text) if tree.op == link.op]
        pairs = zip(own[0].args if own else link.args, link.args, strict=False)
        return [f"{text[slice(*x.span)]}=" if x.span and not x.free <= ours.free else "" for x, ours in pairs]


def _averaged_out(statement: Statement, trial: Trial, failure: Judgement) -> frozenset[str]:
    """The random symbols that a catalogue's model gave an outcome, on which nothing rests."""
    if not narrator_of(trial.env):
        return frozenset()
    random = frozenset(name for name in statement.free if name in trial.env and law_key(name).of(trial.env))
    parts = (*statement.hypotheses, failure.link or statement.conclusion, *conjuncts(statement.conclusion))
    return random - exposed(node("and", *parts), random)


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


def _trial(statement: Statement, model: Model, witness: Instance) -> Trial:
    if witness["kind"] != "family":
        return attempt(statement, model, load_point(model, witness))
    from checks.values.germs import GROWING, any_positive

    constants = {name: any_positive(f"{{{name}}}" if "'" in name else name) for name in statement.constants}
    return attempt(statement, model, along(load_point(model, witness), GROWING), constants)


def work_out(statement: Statement, model: Model, witness: Instance, wording: AsWritten) -> list[dict[str, str]]:
    """The steps, for the field `worked`."""
    letter = GROWING_NAME.get()
    if witness["values"].get("t", "t") != "t":
        letter = next((each for each in "mNkMq" if each not in statement.free), "t")
    with growing_as(letter):
        return _work_out(statement, model, witness, wording)


def _work_out(statement: Statement, model: Model, witness: Instance, wording: AsWritten) -> list[dict[str, str]]:
    family = witness["kind"] == "family"
    for bits, closed in [(SEARCH_BITS, True)] if family else _SETTINGS:
        with precision(bits), symbolically(wanted=closed):
            trial = _trial(statement, model, witness)
            if trial.status == "undefined":
                steps = _undefined(
                    _Example(statement, wording, trial, Judgement(False), model.automatic), witness, trial
                )
                break
            if trial.failure is not None and (trial.failure.certain or closed or witness["kind"] == "confidence"):
                steps = _steps(_Example(statement, wording, trial, trial.failure, model.automatic), witness)
                break
    else:
        return []
    if family:
        growing = any(isinstance(value, Growing) for value in load_point(model, witness).values())
        steps["take"] = [f"a whole number ${GROWING_NAME.get()}$ that grows without bound"] * growing + steps["take"]
        steps["so"] += ["and no constant can mend it" if steps["so"] else "no constant can mend it"]
    return [{"role": role, "text": as_prose(text)} for role, texts in steps.items() for text in dict.fromkeys(texts)]


def _undefined(example: _Example, witness: Instance, trial: Trial) -> dict[str, list[str]]:
    """Of an instance on which the hypotheses hold, and a term of the conclusion has no value."""
    sheet = example.sheet
    term = f"${sheet.latex(sheet.spoken(trial.culprit))}$" if trial.culprit else "the formula"
    values = ((name, text) for name, text in witness["values"].items() if not name.startswith("law of "))
    objects = [*example.laws(), *(example.introduction(name, text) for name, text in values)]
    return {"take": objects, "so": [f"{term} is undefined ({trial.trouble})"]}


def _steps(example: _Example, witness: Instance) -> dict[str, list[str]]:
    sheet, failure = example.sheet, example.failure
    link, conditions = example.link(witness)
    follow = [name for name in witness["values"] if example.follows(name)]
    for name in follow:
        sheet.derive(sym(name))
    sheet.ground(link or node("and"))
    sides = example.sides(link) if link and witness["kind"] != "confidence" else []
    restated = (
        [f"the relation says that ${sheet.latex(link)}$"] if link and example.is_restated(link, witness["link"]) else []
    )
    if link and sides and witness["span"] and not restated:
        sides = [own + side for own, side in zip(example.as_written(link, witness["link"]), sides, strict=False)]
    if link and link.op in COMPARISONS and not sides:
        sides = list(filter(None, map(typeset, failure.sides)))
    assumed = list(example.hypotheses(conditions))
    # What is not a symbol says what was compared, such as a moment of two laws.
    remarks = [name for name, _ in failure.at if " " in name or name in ("compared", "point")]
    needed = node("and", *example.statement.hypotheses, *conditions, failure.link or example.statement.conclusion)
    idle = _idle(example, sheet.closed(needed), link or needed)
    objects = {
        name: example.introduction(name, text)
        for name, text in witness["values"].items()
        if name not in (*follow, *idle) and text != name and not name.startswith("law of ")
    }
    compared = [objects.pop(name).removeprefix("the compared: ") for name in remarks if name in objects]
    why = list(upshot(sheet, link, failure, compared, sides=bool(sides))) if link else []
    if example.among:
        link, sides, why = example.among, [], list(alternatives(sheet, example.among))
    elif link and link.op in COMPARISONS and all(map(is_number, failure.sides)) and len(failure.sides) == 2:
        link = denied(link) if order(link.op, *failure.sides).true else link
    unseen = (example.statement.free - witness["values"].keys()) | example.idle
    worked = {side for side in link.args if side.args} if link and sides else set()
    derived = {k: line for k, line in sheet.derived.items() if k not in worked and not sheet.rests_on(k, unseen)}
    sets = [derived.pop(tree) for tree in list(derived) if sheet.latex(tree) in sheet.regions]
    shown = {*objects, *sheet.unvalued, *example.statement.constants}
    legend = sheet.narrator.legend(shown) if sheet.narrator else ()
    reasons = example.reasons(objects, sheet.closed(needed))
    return {
        "fails": [asserted(sheet, link)] if link else [],
        "where": [
            *example.definitions(),
            *restated,
            *legend,
        ],
        "take": [*example.laws(), *objects.values(), *(compared if sides or not why else ())],
        "then": [*sets, *reasons, *list(derived.values())[-_MOST_STEPS:]],
        "holds": assumed[:_MOST_STEPS],
        **{role: [f"${side}$"] for role, side in zip(("left", "right"), sides, strict=False) if len(sides) == 2},
        "so": why + [_ADVICE] * any(world.coupling is not None for world in example.worlds),
    }


def _idle(example: _Example, needed: Node, link: Node) -> set[str]:
    """The symbols whose values play no part."""
    statement = example.statement
    sizes = {name for kind in statement.notation.values() for size in kind.shape for name in size.free}
    moving = {name for part in needed.walk() if part.op == "limit" for name in part.bound} - link.free
    moving |= {"n"} if link.op == "converges" else set()
    return {*(statement.free - needed.free - sizes), *example.idle, *moving}
