"""The calculations of a worked example: terms with numbers put in, and the values that they rest on."""

import re
from collections.abc import Container, Mapping, Sequence, Set
from contextlib import suppress
from fractions import Fraction

from checks.errors import ReadError
from checks.language.normal import unfold
from checks.language.notation import Notation
from checks.language.printer import latex
from checks.language.tree import BINDERS, ORDERS, PROPOSITIONS, Node, node, num, substitute, sym
from checks.proof.steps import Abbreviation
from checks.proof.translation.binding import exposed
from checks.proof.translation.explicit import extent
from checks.proof.wording.abbreviating import rules_for, spoken
from checks.search.numerals import MOST_TERMS, as_numeral, equated, introduced, is_rounded
from checks.search.showing import Formula, typeset
from checks.values.arrays.linear import is_array
from checks.values.digits import show
from checks.values.evaluate import Value, evaluate, judge
from checks.values.numbers import ZERO, Undefined, Unknown, is_exact, is_germ, is_number
from checks.values.probability.chance import source_of
from checks.values.probability.chi import Chi
from checks.values.probability.quantities import Quantity
from checks.values.protocols import offers
from checks.values.sets import Region
from checks.values.work import allowance

# What a reader does with numbers on paper. Any other term is given a value of its own.
_ARITHMETIC = {"add", "mul", "neg", "div", "pow", "sqrt", "exp", "log", "abs", "max", "min", "binom", "factorial"}
_ARITHMETIC |= {"gamma", "floor", "ceil", "sin", "cos", "tan", "sinh", "cosh", "tanh", "indicator", "num", "const"}
_ARITHMETIC |= {*ORDERS, "eq", "ne", "and", "or"}
_PLAIN = ("transpose", "matrix", "tuple", "identity", "neg")
_MEANS = ("prob", "expect", "var")
_WORK, _LONGEST = 200_000, 160
_FACTOR = re.compile(r"(?<=[0-9])(?=\(|\\left\(|\\log|\\exp|\\sqrt|\|[-0-9])")
_BRACKETS = re.compile(r"(?<!\\left)\(((?>(?:[^()\[\]]|\([^()\[\]]*+\))*))\)")
_PROBE = r"\operatorname{probe}"


def is_private(name: str) -> bool:
    """Whether it is a catalogue's name for a formula, which the author does not know."""
    return name.startswith(r"\operatorname")


def _is_made(meaning: Node) -> bool:
    """Whether it is the catalogue's construction, such as a fit, and no formula of the author's."""
    return meaning.op == "project" or any(map(is_private, meaning.free))


class Worksheet:
    """`definitions` give the symbols that `env` lacks, and `equations` are the author's forms of some of them.

    `derived` gathers a sentence for each term whose value was needed on the way, and `unvalued` the names that
    were met and have none to show. It is `symbolic` along a family.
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
        self.derived: dict[Node, str] = {}
        self.unvalued: list[str] = []
        self._seen: set[Node] = set()
        self._rounded = False

    def latex(self, tree: Node) -> str:
        text = latex(tree, self.notation)
        text = _BRACKETS.sub(lambda pair: rf"\left({pair[1]}\right)" if r"\frac" in pair[1] else pair[0], text)
        return text if tree.free else _FACTOR.sub(r"\\cdot", text)

    def closed(self, tree: Node) -> Node:
        with suppress(ReadError):
            return unfold(tree, self.definitions, self.notation)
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
            telling = tree.op in ("sum", "prod") or any(name.startswith(r"\chi") for name in opened.free)
            line = self._line([*stages, opened] if telling else stages, value)
            line = line and f"${line}$"
        elif offers(value, Formula):
            line = f"${self.latex(node('eq', *stages))}$" if told and meaning.op == "sym" else None
            line = line or introduced(self.latex(tree), value, "", self.digits)
        elif isinstance(value, Region):
            made = defined and self.closed(tree).op not in ("add", "mul", "setof", "cap")
            line = introduced(self.latex(tree), value, "", self.digits) if made else None
        else:
            line = introduced("=".join(map(self.latex, stages)), value, "", self.digits)
        self._rounded = outer
        return line

    def rests_on(self, tree: Node, names: Set[str]) -> bool:
        """Whether its value is that at one outcome of some of these symbols."""
        return any(self._is_random(sym(name)) for name in exposed(self.closed(tree)) & names)

    def _terms(self, tree: Node) -> Node:
        """A short sum or product, written out."""
        if tree.op not in ("sum", "prod") or len(tree.bound) != 1:
            return tree
        limits, size = tree.args[1].args, extent(tree.bound[0], tree.args[2], self.notation)
        if [each.op for each in limits] == ["le", "le"]:
            first, last = self.value(limits[0].args[0]), self.value(limits[1].args[1])
        else:
            first, last = (self.value(num(1)), self.value(size)) if size and not limits else (None, None)
        if not (is_exact(first) and is_exact(last) and 0 <= last - first < MOST_TERMS):
            return tree
        indices = [Fraction(str(first)) + k for k in range(int(last - first) + 1)]
        terms = [substitute(tree.args[2], {tree.bound[0]: num(index)}) for index in indices]
        return node("add" if tree.op == "sum" else "mul", *terms) if terms[1:] else terms[0]

    def _law(self, term: Node) -> Node:
        """A random term as a multiple of a chi variable, if it is one."""
        seen: list[Value] = []

        def probe(value: Value) -> Value:
            seen.append(value)
            return ZERO

        self.value(node("expect", node("apply", sym(_PROBE), term)), **{_PROBE: probe})
        found = seen[0] if len(seen) == 1 else None
        if isinstance(found, Quantity) and isinstance(found.law, Chi) and len(found.terms) == 1 and not found.signed:
            ((power, factor),) = found.terms.items()
            if power in (1, 2) and (scale := as_numeral(factor, self.digits)):
                self._rounded |= is_rounded(factor)
                variable = sym(rf"\chi{'^2' * (power == 2)}_{{{show(found.law.freedom)}}}")
                return variable if scale == num(1) else node("mul", scale, variable)
        return term

    def _is_random(self, tree: Node) -> bool:
        return source_of(self.closed(tree), self.env) is not None

    def _inside(self, tree: Node) -> Node:
        """The argument of a mean, with numbers for the parts that are not random."""
        fixed = tree.op not in PROPOSITIONS and not self._is_random(tree)
        if fixed or tree.op in _MEANS:
            return self.with_numbers(tree) if tree.op in _MEANS else self._grounded(tree)
        if tree.op not in PROPOSITIONS and (known := self._law(tree)) is not tree:
            return known
        return tree.with_args(map(self._inside, tree.args)) if tree.op in _ARITHMETIC else tree

    def _grounded(self, tree: Node) -> Node:
        self.ground(tree)
        return self.numeral(tree)

    def numeral(self, tree: Node) -> Node:
        if tree.op in ("num", "const"):
            return tree
        numeral = as_numeral(value := self.value(tree), self.digits)
        self._rounded |= numeral is not None and is_rounded(value)
        return numeral or tree

    def _opened(self, tree: Node) -> Node:
        """One step from a term towards its value: a mean by its law, or a sum or an integral with numbers in it."""
        closed = self.closed(tree)
        if tree.op in _MEANS:
            return tree.with_args(map(self._inside, tree.args))
        if closed.op in _MEANS and (law := self._law(closed.args[0])) is not closed.args[0]:
            return closed.with_args([law])
        if (terms := self._terms(tree)) is not tree:
            return self.with_numbers(terms)
        if tree.op == "apply" and (name := tree.args[0].text) in self.definitions:
            body = substitute(tree, {name: self.meaning(name)})
            return self.with_numbers(body) if body.op == "add" else tree
        if tree.op in ("integral", "limit", "sum", "prod"):
            fixed = (sym(name) for name in tree.free & self.env.keys() if not self._is_random(sym(name)))
            return substitute(tree, {each.text: self.numeral(each) for each in fixed})
        return tree

    def with_numbers(self, tree: Node, whole: bool = False) -> Node:
        """Terms that are not arithmetic are derived, unless one is the `whole` side."""
        if (terms := self._terms(tree)) is not tree and (whole or tree.args[1].args):
            return self.with_numbers(terms)
        arrays = [part for part in tree.args if tree.op not in BINDERS and is_array(self.value(part))]
        if tree.op in _ARITHMETIC and not arrays:
            return tree.with_args(map(self.with_numbers, tree.args))
        for part in arrays:
            if part.args and part.op not in _PLAIN and not self._is_entry(part):
                self.derive(part)
        self.ground(tree)
        if whole:
            return self._opened(tree)
        if tree.op != "sym" and not self._is_entry(tree):
            self.derive(tree)
        return self.numeral(tree)

    def _is_entry(self, tree: Node) -> bool:
        """Whether it can be read off a vector or a list that is shown."""
        if tree.op not in ("index", "apply") or any(place.op != "num" for place in tree.args[1:]):
            return False
        return tree.op == "index" or tree.args[0].text.endswith(r"_\cdot")

    def _line(self, stages: Sequence[Node], value: Value) -> str | None:
        """The stages of a calculation, less any that say nothing new, and its result."""
        head, *texts = dict.fromkeys(map(self.latex, stages))
        near = as_numeral(value, self.digits)
        texts = [text for text in texts if len(text) < _LONGEST and text != typeset(value, self.digits)]
        rounded = bool(texts) and self._rounded
        if not (rounded and near):
            return equated((r"\approx " if rounded else "=").join([head, *texts]), value, self.digits)
        return r"\approx ".join(dict.fromkeys([head, *texts, latex(as_numeral(value, self.digits, True) or near)]))

    def side(self, tree: Node, value: Value) -> str | None:
        """The formula, the formula with numbers put in, and the value."""
        self._rounded = False
        if self.symbolic:
            self.ground(tree)
            return equated(self.latex(tree), value, self.digits)
        stages = [tree, self.with_numbers(tree, whole=True)]
        terms = (part.args[0] if part.op == "neg" else part for part in stages[1].args)
        if tree.op == "add" and is_number(value) and any(term.op not in ("num", "neg") for term in terms):
            stages.append(tree.with_args(map(self.numeral, tree.args)))
        return self._line(stages, value)
