r"""Formulas with short clauses of prose in them, such as `f\text{ is }L\text{-smooth}`.

The parser sees a slot in the place of each clause, and the clause's meaning is put in afterwards.
"""

from __future__ import annotations

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from functools import cache
from itertools import groupby, pairwise

from checks.errors import ReadError
from checks.language import names
from checks.language.notation import REAL, Notation, Type
from checks.language.parser import is_relation, parse
from checks.language.phrases import Description, Trait, described
from checks.language.tokens import outside, pairs, tokenize
from checks.language.tree import Node, conjunction, conjuncts, node, num, rewrite, substitute, sym
from checks.language.typecheck import type_of
from checks.language.vocabulary.functions import MODULUS
from checks.language.vocabulary.word import Word

_WORDS = re.compile(r"\\(?:text(?:rm|it|up|normal)?|mbox)\s*\{((?:[^{}]|\{[^{}]*\})*)\}|\\mathrm\s*\{(i\.?i\.?d\.?)\}")
_SPACE = re.compile(r"\\[,;:! ]|\\q?quad|~")
_VERB = r"(?:is|are|be|has|have|forms?|takes?|minimi[sz]es|maximi[sz]es)\b"
_SOME = re.compile(r"[\s,]*for (?:some|an?) ([a-z ]*constants?)\s*")
_ASIDE = re.compile(r"[\s,]*(?:where|if|as|when(?:ever)?|provided(?: that)?)\s*")
# The end of one clause's phrase: before another subject and its verb, or before a formula that stands alone.
_NEXT = re.compile(rf"(?:,|\b(?:and|with|such that|where)\b)[\s,]*(?=\$([^$]*)\$\s*({_VERB})?)")
_CHANCE = re.compile(r"[\s,]*(?:holds )?(?:[Ww]ith prob(?:ability|\.)|w\.p\.)\s*(at least|at most|)\s*")
_SURELY = re.compile(r"[\s,]*(?:holds )?(?:almost surely|a\.\s?s\.?|with probability (?:one|1))[\s.]*")
_FOR_ALL = re.compile(r"[\s,]*[Ff]or (?:all|any|each|every)\s*")
_CONNECTIVES = (r"\implies", r"\iff", r"\land", r"\lor")


@dataclass(frozen=True)
class Predication:
    """`subjects` is a list of terms, or a relation about them. With no description it is a plain formula."""

    subjects: str
    description: Description | None = None


@dataclass(frozen=True)
class Worded:
    """`skeleton` has the slot `@k;` for the clauses at place k. The `asides` are conditions on all of it.

    With a `chance`, such as ("ge", "1-p"), it is an event whose probability stands so to that formula, at each of
    the `levels`, such as "0<p<1".
    """

    skeleton: str
    parts: tuple[tuple[Predication, ...], ...] = ()
    asides: tuple[Worded, ...] = ()
    chance: tuple[str, str] | None = None
    levels: str = ""

    def clauses(self) -> Iterator[Predication]:
        yield from (clause for part in self.parts for clause in part)
        yield from (clause for aside in self.asides for clause in aside.clauses())


def _top_level(latex: str) -> list[tuple[int, int, str]]:
    """The range and the text of each token outside all brackets and scripts."""
    tokens = tokenize(latex)
    places = (k for k in outside(pairs(tokens), 0, len(tokens)) if not k or tokens[k - 1].text not in "^_")
    return [(tokens[k].start, tokens[k].end, tokens[k].text) for k in places]


def _words(latex: str) -> list[re.Match[str]]:
    starts = {start for start, _, _ in _top_level(latex)}
    return [match for match in _WORDS.finditer(latex) if match.start() in starts]


def _said(match: re.Match[str]) -> str:
    return _SPACE.sub(" ", match[1] or match[2] or "")


def _trimmed(latex: str) -> str:
    return _SPACE.sub(" ", latex + " ").strip(" ,.;\n")


def items(latex: str) -> list[str]:
    """The parts of a list, or of a chain of arrows."""
    arrow = all(text != ":" for _, _, text in _top_level(latex))
    cuts = [(start, end) for start, end, text in _top_level(latex) if text == "," or (arrow and text == r"\to")]
    return [_trimmed(latex[a[1] : b[0]]) for a, b in pairwise([(0, 0), *cuts, (len(latex), 0)])]


def is_formula(latex: str) -> bool:
    """Whether these subjects come in a statement of their own, as in `k\\ge2` or `f:X\\to Y`."""
    return any(map(is_relation, items(latex)))


def _phrase(latex: str) -> str:
    """Words, with the formulas among them between dollar signs."""
    matches, result, at = _words(latex), "", 0
    for start, end, words in [*((*match.span(), _said(match)) for match in matches), (len(latex), 0, "")]:
        formula = _trimmed(latex[at:start])
        result += " ," * latex[at:start].lstrip().startswith(",") + f" ${formula}$ " * bool(formula) + words
        at = end
    return result


def _clauses(subjects: str, phrase: str) -> Iterator[Predication]:
    listed = items(subjects)
    last = max((k for k, item in enumerate(listed) if is_relation(item)), default=-1)
    if 0 <= last < len(listed) - 1 and r"\ldots" not in (token.text for token in tokenize("".join(listed[last:]))):
        yield Predication(",".join(listed[: last + 1]))
        subjects = ",".join(listed[last + 1 :])
    following = next((match for match in _NEXT.finditer(phrase) if match[2] or is_relation(match[1])), None)
    yield Predication(subjects, described(phrase[: following.start()] if following else phrase))
    if following:
        yield from _clauses(following[1], phrase[following.end() + len(following[1]) + 2 :])


def _opens_clause(match: re.Match[str], latex: str) -> bool:
    """Whether these words start to describe what stands before them."""
    before = tokenize(latex[: match.start()])
    if not before or before[-1].text in (r"\sim", "="):
        return False
    description = described(_said(match))
    return bool(re.match(rf"[\s,]*{_VERB}", _said(match)) or (description.traits and not description.unknown))


def _part(latex: str) -> tuple[Predication, ...]:
    opening = next((match for match in _words(latex) if _opens_clause(match, latex)), None)
    if opening is None:
        return ()
    subjects = _WORDS.sub(
        lambda match: "," if _said(match).strip(" ,") == "and" else match[0], latex[: opening.start()]
    )
    return tuple(_clauses(_trimmed(subjects), _phrase(latex[opening.start() :])))


def _quantified(latex: str) -> int:
    r"""The length of an opening such as `\forall i:`, if words then describe a term and no formula."""
    tokens, words = _top_level(latex), _words(latex)
    colon = next((end for _, end, text in tokens if text == ":"), 0)
    if not (colon and words and tokens[0][2] == r"\forall" and colon < words[0].start()):
        return 0
    return 0 if is_formula(latex[colon : words[0].start()]) else colon


def _likely(latex: str, words: re.Match[str], relation: str) -> Worded:
    """The event stands before the words, or after the level that follows them."""
    after = [(start, end, text) for start, end, text in _top_level(latex) if start >= words.end()]
    signed = bool(after) and after[0][2] in (r"\ge", r"\le", ">", "<")
    relation = names.RELATION_SIGNS[after[0][2]] if signed else relation
    first, event, last = after[0][1] if signed else words.end(), latex[: words.start()], len(latex)
    if not _trimmed(event):
        last, end = next(((start, end) for start, end, text in after if text in (",", ":")), (last, last))
        event = " " * end + latex[end:]
    return replace(sentence(event), chance=(relation, latex[first:last]))


def _at_every_level(latex: str, words: re.Match[str]) -> Worded | None:
    """With "for all" just before the words on a chance, or at the end, and about the symbol of that chance."""
    for match in (each for each in _words(latex) if _FOR_ALL.fullmatch(_said(each))):
        first = match.start() < words.start()
        if first and _trimmed(latex[: match.start()]):
            continue
        end = words.start() if first else len(latex)
        levels = _trimmed(latex[match.end() : end])
        rest = sentence(latex[: match.start()] + " " * (end - match.start()) + latex[end:])
        letters = {token.text for token in tokenize(levels) if names.is_letter(token.text)}
        if rest.chance and len(items(levels)) == 1 and letters & {token.text for token in tokenize(rest.chance[1])}:
            return replace(rest, levels=levels)
    return None


@cache
def sentence(latex: str) -> Worded:
    if not _WORDS.search(latex):
        return Worded(latex)
    for match in _words(latex):
        head, tail = latex[: match.start()], latex[match.end() :]
        if some := _SOME.fullmatch(_said(match)):
            named = rf"{tail}\text{{ is a generic constant, {some[1]}}}"
            return replace(sentence(head), asides=(sentence(named),))
        if _ASIDE.fullmatch(_said(match)) and head.strip():
            return replace(sentence(head), asides=(sentence(tail),))
    for match in _words(latex):
        if _SURELY.fullmatch(_said(match)) and not _trimmed(latex[match.end() :]):
            return replace(sentence(latex[: match.start()]), chance=("ge", "1"))
        if words := _CHANCE.fullmatch(_said(match)):
            relation = {"at least": "ge", "at most": "le"}.get(words[1], "eq")
            return _at_every_level(latex, match) or _likely(latex, match, relation)
    signs = [(start, end) for start, end, text in _top_level(latex) if text in _CONNECTIVES]
    cuts = [(start, end) for start, end in signs if not _WORDS.match(latex, start)]
    skeleton, parts = latex, list[tuple[Predication, ...]]()
    for (_, start), (end, _) in pairwise([(0, 0), *cuts, (len(latex), 0)]):
        start += _quantified(latex[start:end])
        if clauses := _part(latex[start:end]):
            skeleton = skeleton[:start] + f"@{len(parts)};".ljust(end - start) + skeleton[end:]
            parts.append(clauses)
    return Worded(skeleton, tuple(parts))


def read(latex: str, notation: Notation | None = None) -> Node:
    """As `parse`, with prose. Raises ReadError, which names any property that the vocabulary lacks."""
    return _read(sentence(latex), notation or {})


def _read(whole: Worded, notation: Notation) -> Node:
    def filled(part: Node) -> Node:
        if part.op != "slot" or not part.text.isdecimal() or int(part.text) >= len(whole.parts):
            return part
        try:
            meaning = conjunction(tree for clause in whole.parts[int(part.text)] for tree in _meaning(clause, notation))
        except ReadError as error:
            raise ReadError(str(error), part.span or (0, 0)) from error
        return unplaced(meaning)

    tree = parse(whole.skeleton, notation)
    tree = rewrite(tree, filled) if whole.parts else tree
    if whole.chance:
        tree = Node(whole.chance[0], (node("prob", tree), unplaced(parse(whole.chance[1], notation))), span=tree.span)
    if whole.levels:
        binder = unplaced(parse(rf"\forall {whole.levels}:0=0", notation))
        tree = replace(binder.with_args((*binder.args[:2], tree)), span=tree.span)
    for aside in whole.asides:
        tree = Node("implies", (unplaced(_read(aside, notation)), tree), span=tree.span)
    return tree


def unplaced(tree: Node) -> Node:
    """For parts whose spans would point at the wrong text."""
    return rewrite(tree, lambda part: replace(part, span=None))


def _meaning(clause: Predication, notation: Notation) -> Iterator[Node]:
    if clause.description is None or is_formula(clause.subjects):
        yield (stated := parse(clause.subjects, notation))
        subjects = list(dict.fromkeys(_about(stated)))
    else:
        subjects = _subjects([parse(item, notation) for item in items(clause.subjects)], notation)
    if clause.description is None:
        return
    if unknown := clause.description.unknown:
        raise ReadError(f"the property `{unknown[0]}` is not known; state what it means as a formula")
    for trait in clause.description.traits:
        yield from _asserted(trait, subjects, notation)


def _about(relation: Node) -> Iterator[Node]:
    """The terms that a relation introduces: the first in each link that is no number."""
    for link in conjuncts(relation):
        if link.op == "forall":
            yield from _about(link.args[2])
        else:
            yield from [side for side in link.args if side.free][:1]


def _subjects(terms: Sequence[Node], notation: Notation) -> list[Node]:
    r"""`X_1,\ldots,X_n` is one subject: the slice of X from 1 to n."""
    if all(term.op != "dots" for term in terms):
        return list(terms)
    found: list[Node] = []
    named = [term for term in terms if term.op != "dots"]
    if all(term.op == "apply" for term in named):
        return list(dict.fromkeys(node("apply", term.args[0], sym("i")) for term in named))
    for array, members in groupby(named, lambda term: term.args[0] if term.op == "index" else None):
        run = list(members)
        if array is None:
            found += run
        else:
            last = _size(array, notation) if terms[-1].op == "dots" else run[-1].args[1]
            found.append(node("slice", array, run[0].args[1], last))
    if all(term.op != "slice" for term in found):
        raise ReadError(r"a list with dots is read in the form X_1,\ldots,X_n")
    return found


def _size(array: Node, notation: Notation) -> Node:
    return (*type_of(array, notation).shape, sym("n"))[0]


def _member_kind(subject: Node, notation: Notation) -> Type:
    if subject.op in ("slice", "index"):
        whole = type_of(subject.args[0], notation)
        return replace(whole.item or REAL, random=whole.random)
    return type_of(subject, notation)


def parameters_of(trait: Trait) -> Sequence[str]:
    """A Hölder exponent and its constant may come as a pair, in which a capital is the constant."""
    if trait.words[0].means != MODULUS or trait.parameters[1:]:
        return trait.parameters
    pair = items(re.sub(r"^(\\left)?\(|(\\right)?\)$", "", trait.parameters[0]))
    if len(pair) != 2:
        raise ReadError(r"a Hölder function needs its constant, as in f\text{ is }(\alpha,L)\text{-Hölder}")
    return sorted(pair, key=names.is_capital)


def _asserted(trait: Trait, subjects: Sequence[Node], notation: Notation) -> Iterator[Node]:
    parameters = [parse(text, notation) for text in parameters_of(trait)]
    word = trait.word(_member_kind(subjects[0], notation) if subjects else None)
    if word.joint:
        members = [*(_as_run(subject, notation) for subject in subjects), *parameters]
        yield node("independent", *members) if word.name == "independent" else _property(word, members, [])
        return
    for subject in subjects if word.name or word.means else ():
        kind = _member_kind(subject, notation)
        if subject.op != "slice":
            yield _holds(trait.word(kind), subject, kind, parameters)
            continue
        array, first, last = subject.args
        whole = first == num(1) and last == _size(array, notation)
        limits = [] if whole else [node("le", first, sym("i")), node("le", sym("i"), last)]
        each = _holds(trait.word(kind), node("index", array, sym("i")), kind, parameters)
        yield node("forall", node("tuple", sym("i")), node("and", *limits), each)


def _as_run(subject: Node, notation: Notation) -> Node:
    """In "the X_i are independent", X_i stands for all the components."""
    if subject.op == "index" and len(subject.args) == 2 and subject.args[1].text in ("i", "j", "k", "t"):
        return node("slice", subject.args[0], num(1), _size(subject.args[0], notation))
    return subject


def _property(word: Word, subjects: Sequence[Node], parameters: Sequence[Node]) -> Node:
    return node("property", node("tuple", *subjects), *parameters, text=word.name)


def _holds(word: Word, subject: Node, kind: Type, parameters: Sequence[Node]) -> Node:
    named = _property(word, [subject], parameters) if word.name and not word.means else node("and")
    if not (formula := word.means or word.also):
        return named
    template = parse(formula, {"x": kind if word.fits(kind) else word.subject or REAL, "y": word.parameter or REAL})
    meant = substitute(template, dict(zip("xyz", [subject, *parameters], strict=False)))
    return meant if word.means else node("and", named, meant)
