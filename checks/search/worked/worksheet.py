"""The calculations of a worked example: terms with numbers put in, and the values that they rest on."""

from collections.abc import Container, Mapping, Sequence, Set
from contextlib import suppress
from fractions import Fraction

from checks.errors import ReadError
from checks.language.laws.arguments import exposed
from checks.language.normal import normalise, with_definitions
from checks.language.notation import Notation
from checks.language.parser import parse
from checks.language.printer import latex
from checks.language.tree import BINDERS, ORDERS, PROPOSITIONS, Node, node, num, substitute, sym
from checks.proof.steps import Abbreviation
from checks.proof.translation.explicit import extent
from checks.proof.wording.abbreviating import rules_for, spoken
from checks.proof.wording.tidying import tidied
from checks.search.narration import is_private, narrator_of
from checks.search.showing import HasFormula, typeset
from checks.search.worked import calculus, integrals, means
from checks.search.worked.folding import folded
from checks.search.worked.numerals import MOST_TERMS, as_numeral, equated, introduced, is_rounded
from checks.search.worked.randomness import Laws
from checks.search.worked.staircase import staircase
from checks.search.worked.typesetting import Typesetter
from checks.values.arrays.linear import is_array
from checks.values.evaluate import Value, evaluate, judge
from checks.values.numbers import (
    ZERO,
    Bracket,
    Symbolic,
    Undefined,
    Unknown,
    ball,
    bounds,
    is_exact,
    is_germ,
    is_infinite,
    is_number,
)
from checks.values.probability.chance import source_of
from checks.values.probability.world import World
from checks.values.protocols import offers
from checks.values.sets import Region
from checks.values.work import allowance

# What a reader does with numbers on paper. Any other term is given a value of its own.
_ARITHMETIC = {"add", "mul", "neg", "div", "pow", "sqrt", "exp", "log", "abs", "max", "min", "binom", "factorial"}
_ARITHMETIC |= {"gamma", "floor", "ceil", "sin", "cos", "tan", "sinh", "cosh", "tanh", "indicator", "num", "const"}
_ARITHMETIC |= {*ORDERS, "eq", "ne", "and", "or"}
_PLAIN = ("transpose", "matrix", "tuple", "identity", "neg")
_FOLDED = {"sum": "add", "prod": "mul", "sup": "max", "inf": "min"}
# Their arguments have no values of their own.
_CLOSED = BINDERS | {"density", "kl", "tv", "chisquare", "hellinger"}
_MEANS = ("prob", "expect", "var")
_WORK, _LONGEST = 200_000, 260
_PROBE = r"\operatorname{probe}"


def _is_made(meaning: Node) -> bool:
    """Whether it is the catalogue's construction, such as a fit, and no formula of the author's."""
    return meaning.op == "project" or any(map(is_private, meaning.free))


def _is_member(tree: Node) -> bool:
    """Of a vector or of a family."""
    return tree.op == "index" or (tree.op == "apply" and tree.args[0].text.endswith(r"_\cdot"))


def _counts(extremum: Node) -> bool:
    """Whether it runs over whole numbers, as it does over a subscript."""
    places = (place for part in extremum.walk() if _is_member(part) for place in part.args[1:])
    return any(extremum.bound[0] in place.free for place in places)


class Worksheet:
    """`definitions` give the symbols that `env` lacks, and `equations` are the author's forms of some of them.

    `derived` gathers a sentence for each term whose value was needed on the way, and `unvalued` the names that
    were met and have none to show. `regions` are the sets among them. It is `symbolic` along a family,
    and `normal` if terms are evaluated in their normal form, as a catalogue's are.
    """

    def __init__(
        self,
        notation: Notation,
        env: Mapping[str, Value],
        digits: int = 5,
        definitions: Mapping[str, Node] | None = None,
        equations: Mapping[str, Node] | None = None,
    ) -> None:
        self.notation, self.env, self.digits = notation, env, digits
        self.definitions, self.equations = definitions or {}, equations or {}
        self.rules = rules_for([Abbreviation(*each) for each in self.definitions.items()], notation)
        self.symbolic = any(map(is_germ, env.values()))
        self.narrator = narrator_of(env)
        self.derived: dict[Node, str] = {}
        self.laws = Laws(self.narrator, {*env, *self.definitions}, self.derived, digits)
        self.normal = True
        self.typesetter = Typesetter(notation, self.narrator, {*env, *self.definitions, *notation})
        self.latex, self.letter = self.typesetter.latex, self.typesetter.letter
        self.regions: dict[str, Value] = {}
        self.unvalued: list[str] = []
        self._seen: set[Node] = set()
        self._rounded = False

    def closed(self, tree: Node) -> Node:
        with suppress(ReadError):
            tree = with_definitions(tree, self.definitions)
            return normalise(tree, self.notation) if self.normal else tree
        return tree

    def spoken(self, tree: Node, names: Container[str] | None = None) -> Node:
        """A closed tree in the author's abbreviations, or in those of them that have these `names`."""
        known = (rule for rule in self.rules if names is None or rule.abbreviation.name in names)
        return spoken(tree, [rule for rule in known if not is_private(rule.abbreviation.name)], self.notation, {})

    def value(self, tree: Node, **more: Value) -> Value:
        """None if it cannot be computed."""
        with suppress(Unknown, Undefined), allowance(_WORK):
            return evaluate(self.closed(tree), {**self.env, **more})
        return None

    def truth(self, formula: Node) -> bool | None:
        with suppress(Unknown, Undefined), allowance(_WORK):
            return judge(self.closed(formula), self.env).holds
        return None

    def meaning(self, name: str) -> Node:
        """Of two names for one thing, the later means the earlier."""
        if name in self.equations:
            return self.equations[name].args[1]
        names, value = list(self.definitions), self.closed(sym(name))
        later = {each for each in names[names.index(name) :] if self.closed(sym(each)) == value}
        return self.spoken(value, set(names) - later)

    def ground(self, tree: Node) -> None:
        """Derive the defined symbols of a tree, each after those in its own definition."""
        for name in sorted(tree.free & self.definitions.keys()):
            self.derive(sym(name))

    def derive(self, tree: Node) -> None:
        """Note the value of a term, after those that it rests on."""
        if tree in self._seen:
            return
        self._seen.add(tree)
        defined = tree.op == "sym" and (tree.text in self.definitions or tree.text in self.equations)
        meaning = self.meaning(tree.text) if defined else tree
        self.ground(meaning)
        value = None if meaning.op == "lambda" else self.value(tree)
        if value is not None and (line := self._sentence(tree, meaning, value)):
            self.derived[tree] = line
        elif defined and not is_private(tree.text) and (meaning.op == "lambda" or _is_made(meaning)):
            self.unvalued.append(tree.text)

    def _sentence(self, tree: Node, meaning: Node, value: Value) -> str | None:
        defined = meaning is not tree
        outer, self._rounded = self._rounded, False
        told = defined and not _is_made(meaning)
        stages = [tree, meaning] if told else [tree]
        if is_number(value):
            opened = tree if tree.op == "apply" and self.closed(tree).op not in _MEANS else self._opened(tree)
            telling = tree.op in _FOLDED or any(map(self.laws.names, opened.free))
            further = self._further(meaning if told else tree)
            line = self._line([*stages, *([opened, *self._solved(tree)] if telling else ()), *further], value)
            line = line and f"${line}$" + self._steps(tree, value)
        elif offers(value, HasFormula):
            line = f"${self.latex(node('eq', *stages))}$" if told and meaning.op == "sym" else None
            line = line or introduced(self.latex(tree), value, "", self.digits)
        elif isinstance(value, Region):
            op = self.closed(tree).op
            own = defined and op not in ("add", "mul", "cap")
            self.regions |= {self.latex(tree): value} if own else {}
            line = introduced(self.latex(tree), value, "", self.digits) if own and op != "setof" else None
        else:
            line = introduced("=".join(map(self.latex, stages)), value, "", self.digits)
        self._rounded = outer
        return line

    def _steps(self, tree: Node, value: Value) -> str:
        """The bounds on the integrand, piece by piece, of an integral that is known only from those."""
        if tree.op != "integral" or not isinstance(value, Bracket) or is_germ(value):
            return ""
        pieces: list[tuple[Value, Value]] = []

        def probe(place: Value, height: Value) -> Value:
            pieces.append((place, height))
            return height

        probed = node("apply", sym(_PROBE), sym(tree.bound[0]), tree.args[1])
        self.value(tree.with_args([tree.args[0], probed, *tree.args[2:]]), **{_PROBE: probe})
        return staircase(pieces, self.digits)

    def rests_on(self, tree: Node, names: Set[str]) -> bool:
        """Whether its value is that at one outcome of some of these symbols."""
        return bool(exposed(self.closed(tree), frozenset(name for name in names if self._is_random(sym(name)))))

    def terms(self, tree: Node, most: int = MOST_TERMS) -> Node:
        """A short sum, product or extremum, written out."""
        if tree.op not in _FOLDED or len(tree.bound) != 1:
            return tree
        limits, size = tree.args[1].args, extent(tree.bound[0], tree.args[2], self.notation)
        if tree.op in ("sup", "inf") and not _counts(tree):
            return tree
        if [each.op for each in limits] == ["le", "le"]:
            first, last = self.value(limits[0].args[0]), self.value(limits[1].args[1])
        else:
            first, last = (self.value(num(1)), self.value(size)) if size and not limits else (None, None)
        if not (is_exact(first) and is_exact(last) and 0 <= last - first < most):
            return tree
        indices = [Fraction(str(first)) + k for k in range(int(last - first) + 1)]
        terms = [substitute(tree.args[2], {tree.bound[0]: num(index)}) for index in indices]
        return node(_FOLDED[tree.op], *terms) if terms[1:] else terms[0]

    def _random(self, term: Node) -> Value:
        """What a term is under a mean."""
        seen: list[Value] = []

        def probe(value: Value) -> Value:
            seen.append(value)
            return ZERO

        self.value(node("expect", node("apply", sym(_PROBE), term)), **{_PROBE: probe})
        return seen[0] if len(seen) == 1 else None

    def _law(self, term: Node) -> Node:
        """A random term as a multiple of a variable whose law can be told, if it is one."""
        if not (found := self.laws.multiple(self._random(term), f"${self.latex(term)}$")):
            return term
        self._rounded |= found.rounded
        return found.tree

    def _solved(self, tree: Node, end: int | None = None) -> list[Node]:
        """A probability, with its event solved for the variable, if that can be done."""
        closed = self.closed(tree)
        if closed.op != "prob" or len(closed.args) != 1 or (event := closed.args[0]).op not in ORDERS:
            return []
        gap = self._random(node("add", event.args[0], node("neg", event.args[1])))
        if not (found := self.laws.solved(gap, event.op, end)):
            return []
        self._rounded |= found.rounded
        return [found.tree]

    def _further(self, tree: Node) -> list[Node]:
        """The working of a mean, an integral, a derivative or a long sum."""
        if self.narrator or self.symbolic:
            return []
        closed = self.closed(tree)
        own = tree if tree.op == closed.op and tree.free.isdisjoint(self.definitions) else closed
        with suppress(Unknown, Undefined), allowance(_WORK):
            calculus.note_long_sum(self, closed)
            calculus.note_optimiser(self, closed)
            steps = means.stages(self, own) or integrals.by_cells(self, closed)
            return steps or calculus.differentiated(self, closed) or calculus.term_by_term(self, own)
        return []

    def _is_random(self, tree: Node) -> bool:
        return source_of(self.closed(tree), self.env) is not None

    def _varies(self, tree: Node) -> bool:
        """Whether it is random though it may be a mean, as one that is conditional is."""
        closed = self.closed(tree)
        return isinstance(world := source_of(closed, self.env), World) and world.is_random(closed)

    def _inside(self, tree: Node) -> Node:
        """The argument of a mean, with numbers for the parts that are not random."""
        fixed = tree.op not in PROPOSITIONS and not self._is_random(tree)
        if tree.op in _MEANS and self._varies(tree):
            return tree
        if fixed or tree.op in _MEANS:
            return self.with_numbers(tree) if tree.op in _MEANS else self._grounded(tree)
        if tree.op not in PROPOSITIONS and (known := self._law(tree)) is not tree:
            return known
        return tree.with_args(map(self._inside, tree.args)) if tree.op in _ARITHMETIC else tree

    def _grounded(self, tree: Node) -> Node:
        self.ground(tree)
        return self.numeral(tree)

    def numeral(self, tree: Node, end: int | None = None) -> Node:
        """Of a term that is known only between bounds, the one at that `end`."""
        if tree.op in ("num", "const"):
            return tree
        value = self.value(tree)
        if isinstance(value, Bracket) and not is_germ(value):
            if end is None:
                self._rounded = True
                return sym(typeset(value, self.digits) or "")
            value = bounds(value)[end]
        if isinstance(value, Symbolic) and tree.op == "sym" and not is_germ(value):
            return parse(self.written(value), {})
        numeral = as_numeral(value, self.digits)
        self._rounded |= numeral is not None and is_rounded(value)
        return numeral or tree

    def _opened(self, tree: Node) -> Node:
        """One step from a term towards its value: a mean by its law, or a sum or an integral with numbers in it."""
        closed = self.closed(tree)
        if closed.op == "expect":
            subject = f"${self.latex(tree.args[0])}$" if tree.op == "expect" else f"what ${self.latex(tree)}$ averages"
            self.laws.note_mean(self._random(closed.args[0]), subject)
        if tree.op in _MEANS:
            return tree.with_args(tidied(self._inside(arg)) for arg in tree.args)
        if closed.op in _MEANS and (law := self._law(closed.args[0])) is not closed.args[0]:
            return closed.with_args([law])
        if (terms := self.terms(tree)) is not tree:
            return self.with_numbers(terms)
        if tree.op == "apply" and (name := tree.args[0].text) in self.definitions:
            body = substitute(tree, {name: self.meaning(name)})
            return self.with_numbers(self.terms(body)) if self.terms(body).op in ("add", "max", "min") else tree
        if tree.op in ("integral", "limit", "sum", "prod"):
            return folded(self.numbered(tree))
        if tree.op in ("apply", "quantile") and any(arg.args and is_number(self.value(arg)) for arg in tree.args[1:]):
            return tree.with_args([tree.args[0], *(self._argument(arg) for arg in tree.args[1:])])
        return tree

    def _argument(self, tree: Node) -> Node:
        self.with_numbers(tree)
        return self.numeral(tree)

    def numbered(self, tree: Node) -> Node:
        """With numbers for the symbols that are not random."""
        fixed = (sym(name) for name in tree.free & self.env.keys() if not self._is_random(sym(name)))
        return substitute(tree, {each.text: self.numeral(each) for each in fixed})

    def figure(self, value: Value, *, decimal: bool = False) -> Node:
        """The numeral of a number."""
        if is_infinite(value):
            return node("const", text="inf") if value > 0 else node("neg", node("const", text="inf"))
        if not (numeral := as_numeral(value, self.digits, decimal)):
            raise Unknown("this value has no numeral")
        self._rounded |= is_rounded(value) or (decimal and self.value(numeral) != value)
        return numeral

    def written(self, value: Value) -> str:
        return typeset(value, self.digits) or ""

    def agrees(self, stage: Node, value: Value) -> bool:
        """To the digits that are shown."""
        own = self.value(stage)
        if not (is_number(own) and is_number(value)):
            return False
        return bool(abs(ball(own - value)) <= abs(ball(value)) * 10.0 ** (2 - self.digits) + 1e-30)

    def with_numbers(self, tree: Node, whole: bool = False) -> Node:
        """Terms that are not arithmetic are derived, unless one is the `whole` side."""
        if (terms := self.terms(tree)) is not tree and (whole or tree.args[1].args):
            return self.with_numbers(terms)
        arrays = [part for part in tree.args if tree.op not in _CLOSED and is_array(self.value(part))]
        if tree.op in _ARITHMETIC and not arrays:
            return tree.with_args(map(self.with_numbers, tree.args))
        for part in arrays:
            inner = part.args[0] if part.op in ("neg", "transpose") else part
            if inner.args and inner.op not in _PLAIN and not self._is_entry(inner):
                self.with_numbers(inner)
        for start in range(len(tree.args) - 2, 0, -1) if tree.op == "mul" and len(arrays) > 2 else ():
            self.derive(node("mul", *tree.args[start:]))
        self.ground(tree)
        if whole:
            return self._opened(tree)
        if tree.op != "sym" and not self._is_entry(tree):
            self.derive(tree)
        return self.numeral(tree)

    def _is_entry(self, tree: Node) -> bool:
        """Whether it can be read off a vector or a list that is shown."""
        return _is_member(tree) and all(place.op == "num" for place in tree.args[1:])

    def _result(self, working: str, value: Value, end: int | None) -> str | None:
        if end is None or not isinstance(value, Bracket) or r"\in" not in (equated("", value, self.digits) or "")[:3]:
            return equated(working, value, self.digits)
        return working + (r"\ge ", r"\le ")[end] + (typeset(bounds(value)[end], self.digits) or "")

    def _line(self, stages: Sequence[Node], value: Value, end: int | None = None) -> str | None:
        """The stages of a calculation, less any that say nothing new, and its result."""
        head, *later = {self.latex(stage): stage for stage in stages}.items()
        near, own = as_numeral(value, self.digits), {part for part in stages[0].walk() if part.op == "num"}
        line, rounded = head[0], False
        for text, stage in later:
            if len(text) < _LONGEST and text != typeset(value, self.digits):
                symbolic = stage.free and stage.free <= stages[0].free
                rounded |= self._rounded and not (symbolic and own.issuperset(x for x in stage.walk() if x.op == "num"))
                line += (r"\approx " if rounded else "=") + text
        if not (rounded and near):
            return self._result(line, value, end)
        last = rf"\approx {latex(as_numeral(value, self.digits, True) or near)}"
        return line.removesuffix(last) + last

    def side(self, tree: Node, value: Value, end: int | None = None) -> str | None:
        """The formula, the formula with numbers put in, and the value. Of bounds on that, one `end` may be enough."""
        self._rounded = False
        if any(is_germ(self.env[name]) for name in self.closed(tree).free & self.env.keys()):
            self.ground(tree)
            for term in (part for part in tree.walk() if part.op == "apply" and _is_member(part)):
                if term.free <= self.env.keys() and not self._is_entry(term):
                    self.derive(term)
            return self._result(self.latex(tree), value, end)
        stages = [tree, self.with_numbers(tree, whole=True), *self._solved(tree, end), *self._further(tree)]
        terms = (part.args[0] if part.op == "neg" else part for part in stages[1].args)
        if tree.op == "add" and is_number(value) and any(term.op not in ("num", "neg") for term in terms):
            stages.append(tree.with_args(map(self.numeral, tree.args)))
        return self._line(stages, value, end)
