r"""Formulas with short clauses of prose in them, such as `f\text{ is }L\text{-smooth}`.

The parser sees a slot in the place of each clause, and the clause's meaning is put in afterwards.
"""

from __future__ import annotations

import re
from collections.abc import Iterator
from dataclasses import dataclass, replace
from functools import cache
from itertools import pairwise

from checks.errors import ReadError
from checks.language import names
from checks.language.notation import Notation
from checks.language.parser import is_relation, parse
from checks.language.phrases import Description, described
from checks.language.predicates import meaning
from checks.language.subjects import SPACE, is_formula, items, top_level, trimmed
from checks.language.tokens import tokenize
from checks.language.tree import Node, conjunction, node, rewrite

_WORDS = re.compile(r"\\(?:text(?:rm|it|up|normal)?|mbox)\s*\{((?:[^{}]|\{[^{}]*\})*)\}|\\mathrm\s*\{(i\.?i\.?d\.?)\}")
_VERB = r"(?:is|are|be|has|have|forms?|takes?|denotes?|follows?|sums?|lies?|belongs?|minimi[sz]es|maximi[sz]es)\b"
_SOME = re.compile(r"[\s,]*for (?:some|an?) ([a-z ]*constants?)\s*")
_ASIDE = re.compile(r"[\s,]*(?:where|if|as|when(?:ever)?|provided(?: that)?)\s*")
# The end of one clause's phrase: before another subject and its verb, or before a formula that stands alone.
_NEXT = re.compile(rf"(?:,|\b(?:and|with|such that|satisfying|where)\b)[\s,]*(?=\$([^$]*)\$\s*({_VERB})?)")
_CHANCE = re.compile(r"[\s,]*(?:holds )?(?:[Ww]ith prob(?:ability|\.)|w\.p\.)\s*(at least|at most|)\s*")
_SURELY = re.compile(r"[\s,]*(?:holds )?(?:almost surely|a\.\s?s\.?|with probability (?:one|1))[\s.]*")
_FOR_ALL = re.compile(r"[\s,]*[Ff]or (?:all|any|each|every)\s*")
_RESTRICTING = re.compile(r"[\s,]*(?:with|such that|s\.t\.|satisfying|for which)\s*")
_VECTOR = re.compile(r"(\\?[A-Za-z]+?) ?(\\in ?\\mathbb ?\{?R\}?\^\{?\w\}?)?")
_OF_ENTRIES = re.compile(
    r"(?:has|(?:is an? (?:random )?vector )?with) (.*?)\b(?:entries|coordinates|components)\b(.*)"
    r"|is an? (?:random )?vector of (.*)"
)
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


def _words(latex: str) -> list[re.Match[str]]:
    starts = {start for start, _, _ in top_level(latex)}
    return [match for match in _WORDS.finditer(latex) if match.start() in starts]


def _said(match: re.Match[str]) -> str:
    return SPACE.sub(" ", match[1] or match[2] or "")


def _phrase(latex: str) -> str:
    """Words, with the formulas among them between dollar signs."""
    matches, result, at = _words(latex), "", 0
    for start, end, words in [*((*match.span(), _said(match)) for match in matches), (len(latex), 0, "")]:
        formula = trimmed(latex[at:start])
        result += " ," * latex[at:start].lstrip().startswith(",") + f" ${formula}$ " * bool(formula) + words
        at = end
    return result


def _predications(subjects: str, phrase: str) -> Iterator[Predication]:
    """What a phrase says of the entries of a vector is said of its general component."""
    vector = _VECTOR.fullmatch(subjects)
    sure = (
        vector
        and (vector[2] or vector[1].islower() or "vector" in phrase)
        and "at most" not in phrase.partition("entries")[0]
    )
    if vector and sure and (match := _OF_ENTRIES.fullmatch(phrase.strip())):
        yield from [Predication(subjects)] * bool(vector[2])
        yield Predication(f"{vector[1]}_i", described(" ".join(filter(None, match.groups()))))
    else:
        yield Predication(subjects, described(phrase))


def _clauses(subjects: str, phrase: str) -> Iterator[Predication]:
    listed = items(subjects)
    last = max((k for k, item in enumerate(listed) if is_relation(item)), default=-1)
    if 0 <= last < len(listed) - 1 and r"\ldots" not in (token.text for token in tokenize("".join(listed[last:]))):
        yield Predication(",".join(listed[: last + 1]))
        subjects = ",".join(listed[last + 1 :])
    following = next((match for match in _NEXT.finditer(phrase) if match[2] or is_relation(match[1])), None)
    yield from _predications(subjects, phrase[: following.start()] if following else phrase)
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
    return tuple(_clauses(trimmed(subjects), _phrase(latex[opening.start() :])))


def _quantified(latex: str) -> int:
    r"""The length of an opening such as `\forall i:`, if words then describe a term and no formula."""
    tokens, words = top_level(latex), _words(latex)
    colon = next((end for _, end, text in tokens if text == ":"), 0)
    if not (colon and words and tokens[0][2] == r"\forall" and colon < words[0].start()):
        return 0
    return 0 if is_formula(latex[colon : words[0].start()]) else colon


def _likely(latex: str, words: re.Match[str], relation: str) -> Worded:
    """The event stands before the words, or after the level that follows them."""
    after = [(start, end, text) for start, end, text in top_level(latex) if start >= words.end()]
    signed = bool(after) and after[0][2] in (r"\ge", r"\le", ">", "<")
    relation = names.RELATION_SIGNS[after[0][2]] if signed else relation
    first, event, last = after[0][1] if signed else words.end(), latex[: words.start()], len(latex)
    if not trimmed(event):
        last, end = next(((start, end) for start, end, text in after if text in (",", ":")), (last, last))
        event = " " * end + latex[end:]
    return replace(sentence(event), chance=(relation, latex[first:last]))


def _at_every_level(latex: str, words: re.Match[str]) -> Worded | None:
    """With "for all" just before the words on a chance, or at the end, and about the symbol of that chance."""
    for match in (each for each in _words(latex) if _FOR_ALL.fullmatch(_said(each))):
        first = match.start() < words.start()
        if first and trimmed(latex[: match.start()]):
            continue
        end = words.start() if first else len(latex)
        levels = trimmed(latex[match.end() : end])
        rest = sentence(latex[: match.start()] + " " * (end - match.start()) + latex[end:])
        letters = {token.text for token in tokenize(levels) if names.is_letter(token.text)}
        if rest.chance and len(items(levels)) == 1 and letters & {token.text for token in tokenize(rest.chance[1])}:
            return replace(rest, levels=levels)
    return None


def _unrestricted(latex: str) -> str:
    """After a trailing "for all", a comma stands for "with" or "such that"."""
    starts = [match.start() for match in _words(latex) if _FOR_ALL.fullmatch(_said(match))]
    starts += [start for start, _, text in top_level(latex) if text == r"\forall"]
    first = min((start for start in starts if trimmed(latex[:start])), default=len(latex))
    for match in (match for match in _words(latex) if match.start() > first and _RESTRICTING.fullmatch(_said(match))):
        latex = latex[: match.start()] + ",".ljust(len(match[0])) + latex[match.end() :]
    return latex


@cache
def sentence(latex: str) -> Worded:
    if not _WORDS.search(latex):
        return Worded(latex)
    latex = _unrestricted(latex)
    for match in _words(latex):
        head, tail = latex[: match.start()], latex[match.end() :]
        if some := _SOME.fullmatch(_said(match)):
            named = rf"{tail}\text{{ is a generic constant, {some[1]}}}"
            return replace(sentence(head), asides=(sentence(named),))
        if _ASIDE.fullmatch(_said(match)) and head.strip():
            return replace(sentence(head), asides=(sentence(tail),))
    for match in _words(latex):
        if _SURELY.fullmatch(_said(match)) and not trimmed(latex[match.end() :]):
            return replace(sentence(latex[: match.start()]), chance=("ge", "1"))
        if words := _CHANCE.fullmatch(_said(match)):
            relation = {"at least": "ge", "at most": "le"}.get(words[1], "eq")
            return _at_every_level(latex, match) or _likely(latex, match, relation)
    signs = [(start, end) for start, end, text in top_level(latex) if text in _CONNECTIVES]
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
            meant = conjunction(
                tree
                for clause in whole.parts[int(part.text)]
                for tree in meaning(clause.subjects, clause.description, notation)
            )
        except ReadError as error:
            raise ReadError(str(error), part.span or (0, 0)) from error
        return unplaced(meant)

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
