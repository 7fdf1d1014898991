"""What a clause is about: a list of terms, or a relation that introduces them."""

import re
from itertools import pairwise

from checks.language.parser import is_relation
from checks.language.tokens import outside, pairs, tokenize

SPACE = re.compile(r"\\[,;:! ]|\\q?quad|~")
# A sequence by its general term, as in (a_k) or \{a_k\}_{k\ge1}.
_SEQUENCE = re.compile(
    r"(?:\(|\\\{) ?(\\?[A-Za-z]+)_\{?([a-z])\}? ?(?:\)|\\\})"
    r"(?:_(?:\2|\{\2(?:(?:=|\\geq? ?)[01]|\\in ?\\mathbb ?\{?N\}?)\}(?:\^(?:\\infty|[a-zA-Z]|\{\\infty\}))?))?"
)


def top_level(latex: str) -> list[tuple[int, int, str]]:
    """The range and the text of each token outside all brackets and scripts."""
    tokens = tokenize(latex)
    places = (k for k in outside(pairs(tokens), 0, len(tokens)) if not k or tokens[k - 1].text not in "^_")
    return [(tokens[k].start, tokens[k].end, tokens[k].text) for k in places]


def trimmed(latex: str) -> str:
    return SPACE.sub(" ", latex + " ").strip(" ,.;\n")


def items(latex: str) -> list[str]:
    """The parts of a list, or of a chain of arrows."""
    arrow = all(text != ":" for _, _, text in top_level(latex))
    cuts = [(start, end) for start, end, text in top_level(latex) if text == "," or (arrow and text == r"\to")]
    parts = (trimmed(latex[a[1] : b[0]]) for a, b in pairwise([(0, 0), *cuts, (len(latex), 0)]))
    return [
        f"{match[1]}_i" if (match := _SEQUENCE.fullmatch(part)) and match[1] not in "fgh" else part for part in parts
    ]


def is_formula(latex: str) -> bool:
    """Whether these subjects come in a statement of their own, as in `k\\ge2` or `f:X\\to Y`."""
    return any(map(is_relation, items(latex)))
