"""The other plausible readings of a statement, where the one that we took rests on a guess.

A pass has to survive each more general reading, and a refutation each more special one.
"""

from __future__ import annotations

import re
from collections.abc import Callable, Iterator, Sequence
from contextlib import suppress
from dataclasses import dataclass, field, replace

from checks.errors import ReadError
from checks.language import prose
from checks.language.ambiguities import stronger_readings
from checks.language.closing.characterising import arbitrary_points, for_all
from checks.language.closing.domains import within
from checks.language.closing.ranging import RANGING, ranging_symbols, wholeness
from checks.language.conventions import other_conventions
from checks.language.customs import customary, special
from checks.language.declarations import names_in
from checks.language.hypotheses import bounded_below
from checks.language.notation import REAL, Notation
from checks.language.printer import latex
from checks.language.sequences import endless_terms
from checks.language.standalone import read_closure, read_statement
from checks.language.statement import Statement
from checks.language.subjects import items
from checks.language.tokens import canonical
from checks.language.tree import MIRRORED, ORDERS, Node, conjunction, conjuncts, node, num, rewrite, sym
from checks.language.typecheck import known_type
from checks.language.usage.arrays import beside_arrays
from checks.language.usage.letters import COUNT_LETTERS, is_capital, letter
from checks.language.usage.randomness import lawless, only_averaged
from checks.language.usage.selections import possible_selections
from checks.language.vocabulary.word import Word

_ANY_FUNCTION = frozenset({"f", "g", "h", "F", "G", "u", "v", r"\ell"})
_MAY_BE_RANDOM = frozenset({*"ABFNRyz", r"\epsilon", r"\xi", r"\zeta"})
# Two shapes of one letter. Most authors mean one symbol by them, and some two.
_TWINS = [(rf"\{word}", rf"\var{word}") for word in ("epsilon", "phi", "rho")] + [("ϵ", "ε"), ("ϕ", "φ")]
_HALF_LINE = re.compile(r"([^=<>]+)\\in\\mathbb (N|R_\+)")
_DIRECTION = re.compile(r"([^=<>:(]+?) ?\\to(?![a-z]).+")
_PLAIN_LOG = re.compile(r"\\log(?![a-zA-Z]|\s*_)")
_BRACED = re.compile(r"(^|[=<>+-]|\\[lg]eq?) *\\\{([a-z])\\\}")
_PROXY = re.compile(r"(?:parameter|constant)( ?\} ?)(v|\\nu|V)(?![\^a-z])")
_SPARE_LETTERS = (r"\varsigma", r"\varkappa", r"\varpi")


@dataclass(frozen=True)
class Rival:
    """`question` asks what would settle the matter. A reading with no `statement` cannot be checked.

    It casts doubt on a `refutation`, on a `passing` verdict, or on both. With `whole`, it does so only if the witness
    has one of those symbols at a value that is no count, and with `growing`, only if its family moves one of those.
    With `to_prove`, its statement is no other reading, but what has to hold, as surely as ours, for that to stand.
    """

    question: str
    statement: Statement | None = None
    refutation: bool = False
    passing: bool = False
    whole: tuple[str, ...] = ()
    growing: tuple[str, ...] = ()
    to_prove: bool = False


def _listed(names: Sequence[str]) -> str:
    return ", ".join(f"`{name}`" for name in names)


@dataclass(frozen=True)
class Source:
    """A statement as its author wrote it. The `context` is those of the `given` that were not said of it alone.

    In an outer scope it takes types from the `notation`, and `close` reads it through what else the scope holds.
    """

    text: str
    given: Sequence[str]
    context: Sequence[str] = ()
    notation: Notation = field(default_factory=dict)
    close: Callable[[str, Sequence[str]], Statement] = read_statement


class _Guesses:
    def __init__(self, source: Source) -> None:
        closure = read_closure(source.text, source.given, source.notation)
        self.source, self.text, self.given, self.read = source, source.text, source.given, closure.statement
        self.closed = source.close(self.text, self.given) if source.notation else self.read
        self.guessed = {fact.head.text for fact in closure.guesses if fact.kind == "type"} - source.notation.keys()
        self.types, self.hypotheses = self.read.notation, self.read.hypotheses
        self.trees = [self.read.conclusion, *self.hypotheses]
        self.own = self.read.free - source.notation.keys()

    def _as(self, rival: Rival, text: str, given: Sequence[str]) -> Iterator[Rival]:
        """A reading that is ill-formed is not plausible."""
        with suppress(ReadError):
            if (other := self.source.close(text, given)) != self.closed:
                yield replace(rival, statement=other)

    def _with(self, question: str, *added: str, refutation: bool = False, passing: bool = False) -> Iterator[Rival]:
        return self._as(Rival(question, None, refutation, passing), self.text, [*self.given, *added])

    def spellings(self) -> Iterator[Rival]:
        texts = [self.text, *self.given]
        said = " ".join(texts)
        spare = next((each for each in _SPARE_LETTERS if each not in said), "")
        for first, second in _TWINS:
            if spare and first in said and second in said:
                question = f"are `{first}` and `{second}` one symbol? Spell them alike, or give one another letter"
                text, *given = (each.replace(second, f"{spare} ") for each in texts)
                yield from self._as(Rival(question, None, True, True), text, given)

    def contexts(self) -> Iterator[Rival]:
        """A letter that the context restricts may have been taken again, for a variable that runs freely."""
        for name in sorted(ranging_symbols(self.read.conclusion) - self.read.conclusion.free):
            about = [each for each in self.source.context if any(n.whole == name for n, _ in names_in(each))]
            if about:
                question = f"does `{about[0]}` restrict the `{name}` that is bound here? Write its range beside it"
                rest = [each for each in self.given if each not in about]
                yield from self._as(Rival(question, None, True, True), self.text, rest)

    def counts(self) -> Iterator[Rival]:
        fractions = [
            link.args if link.op[0] == "l" else link.args[::-1] for link in self.hypotheses if link.op in ORDERS
        ]
        told = {low.text for low, high in fractions if high == num(1)} | {*self.read.constants, *self.types}
        told |= {link.args[0].text for link in self.hypotheses if link.op == "eq"}
        if names := sorted((self.read.free & COUNT_LETTERS) - told):
            starts = [rf"{name}\ge1" for name in names if name not in bounded_below(self.hypotheses)]
            question = rf"is {_listed(names)} whole? Add `{names[0]}\in\mathbb N` or `{names[0]}\in\mathbb R`"
            added = (rf"{name}\in\mathbb Z" for name in names)
            rival = Rival(question, refutation=True, whole=tuple(names))
            yield from self._as(rival, self.text, [*self.given, *added, *starts])

    def ranges(self) -> Iterator[Rival]:
        binders = (part for part in self.read.conclusion.walk() if part.op in RANGING)
        found = {name: wholeness(part, name, self.types) for part in binders for name in part.bound}
        for name, (whole, sure) in found.items():
            if not sure and name not in self.read.conclusion.free:
                question = rf"does `{name}` run over whole numbers? Add `{name}\in\mathbb Z` or `{name}\in\mathbb R`"
                yield from self._with(question, rf"{name}\in\mathbb {'ZR'[whole]}", refutation=True, passing=True)

    def matrices(self) -> Iterator[Rival]:
        mentioned = frozenset().union(*(each.free for each in self.hypotheses))
        unsure = {name for name, _ in beside_arrays(self.trees, self.types)} - self.source.notation.keys()
        for name in sorted(unsure - mentioned - {"N"}):
            question = rf"is `{name}` a number? Add `{name}\in\mathbb R`, or `{name}\text{{ is a matrix}}`"
            yield from self._with(question, rf"{name}\text{{ is a matrix}}", passing=True)

    def functions(self) -> Iterator[Rival]:
        integrated = (
            each.args[0].free for each in self.hypotheses if each.op == "eq" and each.args[0].op == "integral"
        )
        for name in sorted((self.guessed & self.read.free).difference(*integrated)):
            if self.types[name].kind == "function" and (letter(name) not in _ANY_FUNCTION or "^" in name):
                question = rf"is `{name}` any function? Define it, or add `{name}\text{{ is a function}}`"
                yield Rival(question, refutation=True)
        for name in sorted(name for name in self.own if self.types.get(name, REAL).kind == "family"):
            small = letter(name)
            if (
                small.islower()
                and self.types.get(small.upper(), REAL).kind == "matrix"
                and self.types[name].item != REAL
            ):
                yield Rival(f"are the `{small}_i` rows or columns of `{small.upper()}`? Write them so", refutation=True)

    def sequences(self) -> Iterator[Rival]:
        """An equation for a series is seldom about any terms, and a capital is more often a famous sequence."""
        mentioned = frozenset().union(*(each.free for each in self.hypotheses))
        equation = any(link.op == "eq" for link in conjuncts(self.read.conclusion))
        for term in endless_terms(self.read.conclusion, self.types):
            if (name := term.args[0].text) in self.own - mentioned and (equation or is_capital(name)):
                shown = latex(term, self.types)
                yield Rival(rf"is `{shown}` any sequence? Define it, or add `{shown}\in\mathbb R`", refutation=True)

    def points(self) -> Iterator[Rival]:
        found = {each: points for each in self.hypotheses if (points := arbitrary_points(each, self.types))}
        if found:
            first, points = next(iter(found.items()))
            question = rf"is `{latex(first)}` meant at all points? Then put `\forall {','.join(sorted(points))}:` first"
            general = [latex(for_all(each, points), self.types) for each, points in found.items()]
            yield from self._with(f"{question}; if not, mark the point, as in x_0", *general, refutation=True)

    def optima(self) -> Iterator[Rival]:
        functions = [name for name in sorted(self.read.free) if self.types.get(name, REAL).kind == "function"]
        tied = {name for each in self.hypotheses if each.op in ("eq", "property") for name in each.free}
        tied |= {each.args[0].text for each in self.hypotheses if each.op == "in" and each.args[1].op.startswith("arg")}
        for name in sorted(name for name in self.own - tied if name.endswith(("^*", "_*")) and name not in functions):
            for added in (rf"{name}\text{{ is a minimiser of }}{function}" for function in functions[:1]):
                yield from self._with(f"what is `{name}`? Add `{added}`, or take its star away", added, refutation=True)

    def randomness(self) -> Iterator[Rival]:
        stated = {name: kind for name, kind in self.types.items() if name not in self.guessed}
        for name, sure in lawless(self.trees, self.trees[:1], stated, set()).items():
            if not sure and name in self.guessed:
                yield from self._with(_is_random(name), rf"{name}\text{{ is fixed}}", refutation=True)
        said = "".join(self.given)
        for name in sorted(only_averaged(self.read.conclusion, self.types) - self.types.keys()):
            likely = letter(name) in _MAY_BE_RANDOM or name.startswith(r"\widehat")
            if likely and all(name not in each.free for each in self.hypotheses) and rf"{name}\text" not in said:
                yield from self._with(_is_random(name), rf"{name}\text{{ is random}}", passing=True)

    def copies(self) -> Iterator[Rival]:
        laws = {each.args[0].text: each for each in self.hypotheses if each.op == "sim" and each.args[0].op == "sym"}
        mentioned = frozenset().union(*(each.free for each in self.hypotheses))
        random = sorted(name for name in self.read.free if self.types.get(name, REAL).random)
        for name in (name for name in random if name not in mentioned):
            kin = [other for other in random if other != name and letter(other) == letter(name)]
            if model := next((other for other in kin if other in laws or name == other + "'"), ""):
                copy = rf"{name}\text{{ is an independent copy of }}{model}"
                lawful = [latex(node("sim", sym(name), laws[model].args[1]))] if model in laws else []
                added = [*lawful, rf"{name},{model}\text{{ are independent}}"] if lawful else [copy]
                question = rf"what is `{name}`? Add `{'` and `'.join(added)}`, or `{name}\text{{ is random}}`"
                yield from self._with(question, *added, refutation=True) if name in self.guessed else ()

    def zeros(self) -> Iterator[Rival]:
        """Authors differ on whether the natural numbers and the half line hold zero."""
        said = [canonical(each) for each in self.given]
        for symbols, space in (match.groups() for match in map(_HALF_LINE.fullmatch, said) if match):
            listed = (name.whole for name, _ in names_in(symbols) if name.whole in self.own)
            if names := tuple(name for name in listed if not _from_zero(name, "".join(said))):
                question = rf"does `\mathbb {space}` hold 0? Add `{names[0]}>0` or `{names[0]}\ge0`"
                rival = Rival(question, refutation=True, whole=names)
                yield from self._as(rival, self.text, [*self.given, *(f"{name}>0" for name in names)])

    def words(self) -> Iterator[Rival]:
        for words, added in stronger_readings([self.text, *self.given], self.types):
            yield from self._with(f"what does `{words}` say here? Add `{added}`, or a formula", added, refutation=True)

    def narrowings(self) -> Iterator[Rival]:
        for text in (self.text, *self.given):
            for word in (word for _, word, _ in _words_in(text) if word.narrowed):
                question = f"only {word.narrowed} were tried for `{text}`; state what it means as a formula"
                yield Rival(question, refutation=text is self.text, passing=True)

    def orders(self) -> Iterator[Rival]:
        """Eigenvalues that are only listed are taken to fall. Many authors let them rise."""
        said = canonical(" ".join(self.given))
        for clause, word, parameters in (each for text in self.given for each in _words_in(text)):
            listed = items(parameters[0] if word.name.startswith("with") else clause) if "values" in word.name else []
            if listed[1:] and not re.search(rf"{re.escape(canonical(listed[0]))}(\\[lg]e|[<>])", said):
                falling, rising = (sign.join(listed) for sign in (r"\ge ", r"\le "))
                question = f"in which order are they listed? Add `{falling}` or `{rising}`"
                yield from self._with(question, rising, refutation=True, passing=True)

    def domains(self) -> Iterator[Rival]:
        """Our functions have their properties everywhere, which tells nothing beyond where they are said to."""
        trees = (self.closed.conclusion, *self.closed.hypotheses)
        for said in self.read.restrictions:
            name, region = said.args[0].args[0].text, said.args[1]
            uses = (within(tree, name, region, self.types, slopes_only=said.text != "on") for tree in trees)
            needed = list(dict.fromkeys(each for found in uses for each in found))
            question = f"is `{name}` taken only on `{latex(region)}`? Bound its arguments, or drop that set"
            if None in needed or not name:
                yield Rival(question, passing=True)
            elif needed:
                plain = tuple(each for each in self.closed.hypotheses if name not in each.free)
                statement = Statement(conjunction(filter(None, needed)), plain, self.closed.notation)
                yield Rival(question, statement, passing=True, to_prove=True)

    def letters(self) -> Iterator[Rival]:
        written = {name.whole for text in (self.text, *self.given) for name, _ in names_in(text)}
        if usual := dict(customary(self.read, self.own, written)):
            question = f"what is {_listed(list(usual))}? Add `{'` and `'.join(usual.values())}`, or give the range"
            yield from self._with(question, *usual.values(), refutation=True)
        for name, words in special(self.read, self.own):
            yield Rival(f"is `{name}` {words}? Define it, or give it another letter", refutation=True)

    def subscripts(self) -> Iterator[Rival]:
        for index, stem in possible_selections([self.text, *self.given]).items():
            if stem in self.own and self.types.get(stem, REAL).kind == "vector" and index not in self.read.free:
                added = rf"{index}\text{{ is a set}}"
                question = f"is `{index}` a set of indices? Add `{added}`, or give the vector another letter"
                yield next(self._with(question, added, refutation=True), Rival(question, refutation=True))

    def braces(self) -> Iterator[Rival]:
        if (match := _BRACED.search(self.text)) and all(part.op != "set" for part in self.read.conclusion.walk()):
            question = rf"is `\{{{match[2]}\}}` the fractional part? Write `{match[2]}-\lfloor {match[2]}\rfloor`"
            text = _BRACED.sub(r"\1(\2-\\lfloor \2\\rfloor)", self.text)
            yield from self._as(Rival(question, None, True, True), text, self.given)

    def proxies(self) -> Iterator[Rival]:
        """A scale is written as a sigma, a K or the like. A v is more often its square."""
        for k, match in ((k, match) for k, each in enumerate(self.given) if (match := _PROXY.search(each))):
            question = f'is `{match[2]}` a variance proxy? Write "with variance proxy", or `{match[2]}^2`'
            given = [*self.given[:k], _PROXY.sub(r"variance proxy\1\2", self.given[k]), *self.given[k + 1 :]]
            yield from self._as(Rival(question, refutation=True), self.text, given)

    def centres(self) -> Iterator[Rival]:
        """A variable with light tails is drawn centred, as some definitions have it. By others it has any mean."""
        parts = [part for each in self.hypotheses for part in each.walk()]
        equations = (part for part in parts if part.op in ("eq", "sim"))
        told = {name for each in equations for side in each.args for name in _averaged(each, side)}
        tails = (part for part in parts if part.op == "property" and part.text in ("sub-gaussian", "sub-exponential"))
        subjects = (each for part in tails for each in part.args[0].args if each.op in ("sym", "index"))
        terms = {each: None for each in subjects if (each.args or (each,))[0].text in self.own - told}
        numbers = [latex(each) for each in terms if (known_type(each, self.types) or REAL).kind == "real"]
        if numbers and (spare := [each for each in _SPARE_LETTERS if each not in self.read.free]):
            question = rf"is `{numbers[0]}` centred? Add `\mathbb E[{numbers[0]}]=0`, or subtract its mean"
            yield from self._with(question, *(rf"\mathbb E[{each}]={spare[0]}" for each in numbers), passing=True)

    def directions(self) -> Iterator[Rival]:
        """Where nothing is a limit or a rate, a symbol that is said to tend somewhere has been left free."""
        for match in map(_DIRECTION.fullmatch, map(canonical, self.given)) if not self.read.constants else ():
            free = match and match[1] in self.read.free and "chain" not in match[0]
            if match and free and all(each.op != "to" for each in self.hypotheses):
                yield Rival(f"is it meant only in the limit `{match[0]}`? Write it with `\\lim`", refutation=True)

    def bases(self) -> Iterator[Rival]:
        """Only an equation shows another base: many a false bound would hold with one."""
        if all(link.op == "eq" for link in conjuncts(self.read.conclusion)):
            for base in ("2", "{10}"):
                text, *given = (_PLAIN_LOG.sub(rf"\\log_{base} ", each) for each in (self.text, *self.given))
                question = rf"is `\log` to the base {base.strip('{}')}? Write `\log_{base}` or `\ln`"
                yield from self._as(Rival(question, refutation=True), text, given)

    def conventions(self) -> Iterator[Rival]:
        trees = (self.closed.conclusion, *self.closed.hypotheses)
        for question, rule in other_conventions(self.closed):
            conclusion, *hypotheses = others = tuple(rewrite(tree, rule) for tree in trees)
            if others != trees and all(known_type(each, self.closed.notation) for each in others):
                yield Rival(question, replace(self.closed, conclusion=conclusion, hypotheses=tuple(hypotheses)), True)

    def constants(self) -> Iterator[Rival]:
        """A constant cannot depend on what its own side of the bound shows, but it may on anything else."""
        texts = "".join([self.text, *self.given])
        if not self.read.constants or any(word in texts for word in ("universal", "absolute", "sim", r"\asymp")):
            return
        links = [link for link in conjuncts(self.read.conclusion) if link.op in MIRRORED]
        sides = [side for link in links for side in link.args if not side.free.isdisjoint(self.read.constants)]
        shown = frozenset().union(*(rewrite(side, _without_exponent).free for side in sides))
        numbers = {name for name in self.read.free if self.types.get(name, REAL).kind in ("real", "integer")}
        numbers = {name for name in numbers if not self.types.get(name, REAL).random} - set(self.read.constants)
        numbers |= {name for name in self.read.free if self.types.get(name, REAL).kind == "function"}
        if (shown - set(self.read.constants) or len(numbers) > 1) and (hidden := sorted(numbers - shown)):
            question = f"may the constant depend on {_listed(hidden)}? If not, call it a universal constant"
            yield Rival(question, refutation=True, growing=tuple(hidden))


def _words_in(text: str) -> Iterator[tuple[str, Word, tuple[str, ...]]]:
    """Each word, between its subjects and its parameters."""
    for clause in prose.sentence(text).clauses():
        traits = clause.description.traits if clause.description else ()
        yield from ((clause.subjects, trait.words[0], trait.parameters) for trait in traits)


def _from_zero(name: str, said: str) -> bool:
    return any(words.replace(" ", "") in said.replace(" ", "") for words in (rf"{name}\ge0", rf"0\le{name}"))


def _averaged(equation: Node, side: Node) -> frozenset[str]:
    """The symbols whose means this side of an equation or a law settles."""
    plain = side.op == "expect" and side.args[0].op in ("sym", "index")
    return side.free if plain or equation.op == "sim" or side.op in ("sym", "index") else frozenset()


def _is_random(name: str) -> str:
    return rf"is `{name}` random? Add `{name}\text{{ is random}}` or `{name}\text{{ is fixed}}`"


def _without_exponent(tree: Node) -> Node:
    """The p of a p-th power is a parameter, where the n of a geometric rate is the variable."""
    return tree.args[0] if tree.op == "pow" and tree.args[1].free.isdisjoint({*COUNT_LETTERS, "t"}) else tree


def is_read_in_part(source: Source) -> bool:
    """Whether its hypotheses were read as saying more than they do, so that a pass needs weighing."""
    guesses = _Guesses(source)
    return bool(guesses.read.restrictions) or any(guesses.narrowings())


def rivals(source: Source) -> list[Rival]:
    """Raises ReadError if the statement itself cannot be read."""
    guesses = _Guesses(source)
    kinds = [guesses.spellings, guesses.contexts, guesses.functions, guesses.constants, guesses.counts, guesses.ranges]
    kinds += [guesses.sequences, guesses.matrices, guesses.points, guesses.optima, guesses.randomness, guesses.copies]
    kinds += [guesses.zeros, guesses.words, guesses.letters, guesses.subscripts, guesses.braces]
    kinds += [guesses.narrowings, guesses.orders, guesses.domains]
    kinds += [guesses.proxies, guesses.centres, guesses.directions, guesses.bases, guesses.conventions]
    return [rival for kind in kinds for rival in kind()]
