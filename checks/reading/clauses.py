"""Cutting a formula into chains of relations and the words between them, as if it were part of its sentence."""

from __future__ import annotations

import re
from collections.abc import Iterator
from dataclasses import dataclass, replace

from checks.documents.model import Formula, Place
from checks.language import names
from checks.language.tokens import WIDE, Token, outside, pairs, tokenize

Span = tuple[int, int]

SIGNS = {sign: names.RELATION_TEXTS.get(sign) or op for sign, op in names.RELATION_SIGNS.items()}
SIGNS |= dict.fromkeys((*names.VAGUE_SIGNS, r"\mapsto", r"\leftarrow"), "vague") | {r"\equiv": "define"}
_LOGIC = {r"\implies": " implies ", r"\iff": " iff ", r"\forall": " for all ", r"\exists": " for some "}
_LOGIC |= {r"\Leftarrow": " if ", r"\Longleftarrow": " if ", r"\therefore": " therefore ", r"\because": " because "}
_CONNECTIVE = re.compile(
    r"\W*(and|or|if|iff|for|where|with|when(ever)?|then|so|since|because|as|by|thus|hence|but|else|otherwise|under|is|are"
    r"|i\.e|e\.g|s\.t|a\.s|a\.e|w\.p|i\.?i\.?d|vs|versus|subject|such|given|provided|while|implies|independent(ly)?|on)\b",
    re.IGNORECASE,
)
_TEXT = re.compile(r"\\(?:text[a-z]*|mbox|mathrm|operatorname)\s*\{([^{}]*)\}")
_HOLDING = re.compile(r"(\\(?:text[a-z]*|mbox)\{[^${}]*)\$([^$]*)\$[^${}]*\}")
_OPTIMISE = re.compile(r"\\(?:operatorname\*?|mathrm|text)\s*\{([Mm]in|[Mm]ax)(?:imi[sz]e)?\s*\}")
_DEFINING = re.compile(r":\s*=|=\s*:|coloneq|eqqcolon|triangleq|def|≔")
_SPACE = r"(?:\s|~|\{\}|\\[,;:! ]|\\q?quad\b|\\hspace\*?\{[^{}]*\}|\\displaystyle\b)"
_PADDED = re.compile(rf"(?>(?:{_SPACE}|\}})*)(.*?)(?:(?<!\\){_SPACE}|\{{)*", re.DOTALL)
_OPERATORS = frozenset({"+", "-", "/", r"\cdot", r"\times", "^", "_", r"\frac"})


@dataclass(frozen=True, eq=False)
class Chain:
    """Sides with a sign between each two; a lone term has none. A `listed` one has commas, as in `x,y>0`.

    One that begins with a sign may go on `after` another.
    """

    formula: Formula
    spans: tuple[Span, ...]
    signs: tuple[str, ...] = ()
    listed: bool = False
    after: Chain | None = None

    def text(self, first: int = 0, last: int = -1) -> str:
        return self.formula.latex[self.spans[first][0] : self.spans[last][1]]

    def side(self, k: int) -> str:
        return self.text(k, k)

    def place(self, k: int) -> Place:
        return self.formula.locate(self.spans[k][0])


class _Cutter:
    def __init__(self, formula: Formula) -> None:
        self.formula, self.tokens = formula, tokenize(formula.latex)
        self.paired = pairs(self.tokens)
        self.top = list(outside(self.paired, 0, len(self.tokens)))

    def raw(self, token: Token) -> str:
        return self.formula.latex[token.start : token.end]

    def text(self, k: int) -> str:
        return self.tokens[k].text if 0 <= k < len(self.tokens) else ""

    def words(self, k: int) -> str:
        """What the token says, if it is no part of a term."""
        text, before = self.text(k), self.text(k - 1)
        if before in ("^", "_"):
            return ""
        if said := _TEXT.fullmatch(self.raw(self.tokens[k])):
            words = re.sub(r"\\[,;! ]|~", " ", said[1])
            operand = before in _OPERATORS or before in SIGNS or self.text(k + 1) in (*SIGNS, "(", "[", "_", "^")
            phrase = (" " in words.strip() and not operand) or words.rstrip().endswith(":")
            return f" {words} " if (_CONNECTIVE.match(words) and len(words.strip()) > 1) or phrase else ""
        if text == ":":
            after = [self.text(j) for j in self.top if j > k]
            return "" if r"\to" in after[:8] or after[:1] == ["="] else ": "
        if text == "." and not names.is_number(self.text(k + 1)):
            return ". "
        return _LOGIC.get(text, "")

    def stretches(self) -> Iterator[list[int] | str]:
        """Runs of outermost tokens, parted by words and by wide spaces."""
        run: list[int] = []
        for k in self.top:
            words, text, before = self.words(k), self.text(k), self.text(k - 1)
            carried = text in SIGNS or before in SIGNS or text in _OPERATORS or before in _OPERATORS
            spaced = self.tokens[k].gap == WIDE and (before in (",", ";") or not carried or self._is_fresh(k))
            if not words and self._starts_range(k, run):
                yield from (run, " for ")
                run = []
            if run and (words or (spaced and (self._relates(run) or before in (",", ";")))):
                yield run
                run = []
                if not words:
                    yield ", "
            if words:
                yield words
            else:
                run.append(k)
        if run:
            yield run

    def _starts_range(self, k: int, run: list[int]) -> bool:
        r"""Whether a term ends here, and a range such as `\quad x>0` follows it."""
        gap, rest = self.tokens[k].gap, self.top[self.top.index(k) :] if self.tokens[k].gap else []
        bounded = 2 < len(rest) < 8 and names.is_letter(self.text(k)) and self.text(k + 1) in ("<", ">", r"\ge", r"\in")
        return (
            bounded and names.ends_operand(self.text(k - 1)) and len(run) > 2 * (gap != WIDE) and not self._relates(run)
        )

    def _is_fresh(self, k: int) -> bool:
        """Whether a minus after a wide space starts a relation of its own."""
        return self.text(k) == "-" and self.text(k - 1) not in SIGNS and self.text(k + 1) == r"\infty"

    def _relates(self, run: list[int]) -> bool:
        return any(self._is_sign(k) for k in run)

    def _is_sign(self, k: int) -> bool:
        return self.text(k) in SIGNS and self.text(k - 1) not in ("^", "_")

    def items(self, run: list[int]) -> Iterator[Chain | str]:
        """Commas part relations, but hold the terms of a list together with the relation that covers them."""
        pieces: list[list[int]] = [[]]
        for k in run:
            pieces[-1].append(k)
            if self.text(k) in (",", ";"):
                pieces.append([])
        groups: list[list[int]] = []
        pending: list[int] = []
        for piece in filter(None, pieces):
            if not self._relates(piece):
                pending += piece
                continue
            if groups and pending and any(self.text(k) == r"\ldots" for k in pending) and self._counts(groups[-1]):
                groups[-1], pending = groups[-1] + pending, []
            if groups and self._shares_bounds(groups[-1], piece):
                groups[-1] += pending + piece
            else:
                groups.append(pending + piece)
            pending = []
        if pending and groups:
            groups[-1] += pending
        for group in groups or [pending]:
            closed = self.text(group[-1]) in (",", ";")
            if group := group[: len(group) - closed]:
                yield from self.chains(group)
            if closed:
                yield ", "

    def _counts(self, group: list[int]) -> bool:
        return [self.text(k) for k in group[1:3]] in (["=", "1"], ["=", "0"], ["=", "2"])

    def _shares_bounds(self, group: list[int], piece: list[int]) -> bool:
        """As in `0<a,b<1`."""
        first, second = ([self.text(k) for k in part] for part in (group, piece))
        return len(first) == 4 and names.is_number(first[0]) and {first[1], *second[1:2]} <= {"<", r"\le"}

    def chains(self, group: list[int]) -> Iterator[Chain | str]:
        start, stop = group[0], self.paired.get(group[-1], group[-1]) + 1
        inner = list(outside(self.paired, start + 1, stop - 1))
        if len(group) == 1 and self.text(start) in ("(", "{") and self._relates(inner):
            yield " for " if self.text(start) == "(" and start else " "
            yield from self.items(inner)
            return
        # A condition in brackets may trail a relation.
        aside = list(outside(self.paired, group[-1] + 1, stop - 1))
        if (
            self.text(group[-1]) == "("
            and self.tokens[group[-1]].gap
            and self._relates(aside)
            and self._relates(group[:-1])
            and self.text(group[-2]) not in (r"\mathbb P", r"\mathbf 1", *_OPERATORS)
        ):
            yield from self.chains(group[:-1])
            yield from self.chains(group[-1:])
            return
        spans, signs, k = [], list[str](), start
        for sign in (j for j in group if self._is_sign(j)):
            if signs and sign == k and self.text(sign) == self.text(k - 1):
                k += 1  # a row may end with the sign that the next begins with
                continue
            spans.append(self._span(k, sign - (self.text(sign - 1) in (":", r"\not"))))
            signs.append(self._sign(sign))
            k = sign + 1
        listed = any(self.text(j) in (",", ";") for j in group)
        yield Chain(self.formula, (*spans, self._span(k, stop)), tuple(signs), listed)

    def _sign(self, k: int) -> str:
        """A mark over a sign may make it a demand, a question or a matter of some hypothesis."""
        op, token = SIGNS[self.text(k)], self.tokens[k]
        if self.text(k - 1) == r"\not" or token.note:
            return "demand" if op == "eq" and token.note == "!" else "vague"
        defining = self.text(k - 1) == ":" or ("ref" not in self.raw(token) and _DEFINING.search(self.raw(token)))
        return "define" if op == "eq" and defining else op

    def _span(self, first: int, stop: int) -> Span:
        """All that stands between the tokens around these, since a token need not cover the braces around it."""
        latex = self.formula.latex
        start = self.tokens[first - 1].end if first else 0
        end = self.tokens[stop].start if stop < len(self.tokens) else len(latex)
        kept = _PADDED.fullmatch(latex, start, max(start, end))
        return kept.span(1) if kept else (start, end)


def _opened(match: re.Match[str]) -> str:
    """Words that hold a formula end before it. The length stays, and so every offset does."""
    return f"{match[1]}}}{match[2]}".ljust(len(match[0]))


def clauses(formula: Formula) -> list[Chain | str]:
    latex = _OPTIMISE.sub(lambda match: rf"\{match[1].lower()}".ljust(len(match[0])), formula.latex)
    latex = _HOLDING.sub(_opened, latex) if "$" in latex else latex
    cutter = _Cutter(formula if latex == formula.latex else replace(formula, latex=latex))
    return [item for run in cutter.stretches() for item in ([run] if isinstance(run, str) else cutter.items(run))]
