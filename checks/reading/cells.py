"""Lone terms that assert something: a density that words name, and the cells of a table of laws.

In such a table a row names a law, a column a quantity of it, and each cell says what that comes to.
"""

from __future__ import annotations

import re
from collections.abc import Iterator, Sequence
from contextlib import suppress
from dataclasses import replace

from checks.documents.model import Formula, Frame
from checks.errors import ReadError
from checks.language.parser import parse
from checks.language.tokens import spelling
from checks.reading.clauses import Chain, clauses
from checks.reading.sentences import Sentence

_QUANTITIES = {
    "mean|expect": r"\mathbb E[X]",
    "variance": r"\operatorname{Var}(X)",
    "density|mass|pdf|pmf": "f_X(x)",
    "cdf|distribution function": "F_X(x)",
}


def _cell(sentence: Sentence) -> Frame | None:
    return next((frame for frame in reversed(sentence.block.path) if frame.kind == "cell"), None)


def _chain(latex: str, like: Formula) -> Chain:
    return next(each for each in clauses(Formula(latex, like.source, like.place)) if isinstance(each, Chain))


def _law(sentence: Sentence) -> Chain | None:
    for chain in (chain for chain in sentence.chains[:1] if not chain.signs):
        with suppress(ReadError):
            if (tree := parse(latex := rf"X\sim {chain.text()}")).op == "sim" and tree.args[1].op == "law":
                return _chain(latex, chain.formula)
    return None


def _quantity(head: Sentence, like: Formula) -> Chain | None:
    if head.chains:
        return head.chains[0] if "X" in head.chains[0].text() and not head.chains[0].signs else None
    return next(
        (_chain(latex, like) for words, latex in _QUANTITIES.items() if re.search(words, head.text.lower())), None
    )


def _equated(quantity: Chain, term: Chain) -> Chain:
    start = term.spans[0][0]
    return replace(term, spans=((start, start), *term.spans), signs=("eq",), after=quantity)


def _asserting(sentence: Sentence, law: Chain, quantity: Chain) -> Sentence:
    """What else the cell has is the range on which its formula holds."""
    first, *ranges = sentence.chains
    if first.signs:
        return sentence
    stated = _equated(quantity, first)
    text = "Let §0 , then §1 " + "".join(f", for §{k + 2} " for k in range(len(ranges)))
    return Sentence(sentence.block, text, [law, stated, *ranges], commented=sentence.commented, aside=True)


def _name_densities(sentence: Sentence) -> None:
    for match in re.finditer(r"\bha(?:s|ve) (?:the )?(?:probability )?density (?:function )?\s*§(\d+)", sentence.text):
        chain = sentence.chains[k := int(match[1])]
        if not (chain.signs or chain.listed) and "x" in spelling(chain.text()):
            sentence.chains[k] = _equated(_chain("f(x)", chain.formula), chain)


def with_cells(sentences: Sequence[Sentence]) -> Iterator[Sentence]:
    heads: dict[tuple[object, int], Sentence] = {}
    laws: dict[tuple[object, int], Chain] = {}
    for sentence in sentences:
        _name_densities(sentence)
        if cell := _cell(sentence):
            head, law = heads.setdefault((cell.table, cell.column), sentence), laws.get((cell.table, cell.row))
            if law is None and (law := _law(sentence)):
                laws[cell.table, cell.row] = law
            elif law and sentence.chains and (quantity := _quantity(head, sentence.chains[0].formula)):
                sentence = _asserting(sentence, law, quantity)
            sentence.aside = True
        yield sentence
