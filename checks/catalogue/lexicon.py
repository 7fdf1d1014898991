"""The senses of words, as `lexicon.toml` gives them."""

import re
import tomllib
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass
from functools import cache
from pathlib import Path
from typing import Generic, TypeVar

import snowballstemmer

T = TypeVar("T")
stem = cache(snowballstemmer.stemmer("english").stemWord)

# Every vocabulary has these. Each names a relation.
COMPARISONS = {
    r"at most|no (?:more|larger|greater|bigger) than|(?:less|smaller) than or equal to|not (?:larger|greater) than"
    r"|(?:does not|do not|never|cannot|not) exceed(?:s|ing)?|bounded(?: from)?(?: above)? by"
    r"|dominated by|upper bounds?": "le",
    r"at least(?! as well)(?: as (?:large|big|great) as)?|no (?:less|smaller|fewer) than|not (?:less|smaller) than"
    r"|(?:greater|larger) than or equal to|bounded(?: from)? below by|lower bounds?": "ge",
    r"above|(?:strictly )?(?:greater|larger|bigger|more) than|exceed(?:s|ing)?": "gt",
    r"below|(?:strictly )?(?:less|smaller|fewer) than": "lt",
}


def spelled(word: str) -> str:
    """British and American spellings are one word."""
    word = re.sub(r"(?<=...)is(?=e[drs]?s?$|ing$|ations?$)", "iz", word.lower().replace("’", "'"))
    return re.sub(r"centre(s?)$", r"center\1", word)


@dataclass(frozen=True)
class Sense:
    """`kind` is a table of the lexicon, or "unknown"."""

    kind: str
    name: str


class Phrases(Generic[T]):
    """Phrases and what they stand for. A phrase that is spelled the same goes before one that only has its stems."""

    def __init__(self, entries: Iterable[tuple[str, T]]) -> None:
        self.exact: dict[tuple[str, ...], T] = {}
        self.stemmed: dict[tuple[str, ...], T] = {}
        for phrase, value in entries:
            self.exact.setdefault(words := tuple(map(spelled, phrase.split())), value)
            self.stemmed.setdefault(tuple(map(stem, words)), value)
        self.longest = max(map(len, self.exact), default=0)

    def at(self, words: Sequence[str], start: int) -> tuple[int, T] | None:
        """The length and the value of the longest phrase that starts there."""
        for length in range(min(self.longest, len(words) - start), 0, -1):
            phrase = tuple(words[start : start + length])
            for table, key in ((self.exact, phrase), (self.stemmed, tuple(map(stem, phrase)))):
                if key in table:
                    return length, table[key]
        return None


def listed(table: Mapping[str, T]) -> Phrases[T]:
    """Each key lists its phrases, with commas between."""
    return Phrases((phrase, value) for phrases, value in table.items() for phrase in phrases.split(","))


@cache
def senses() -> Phrases[Sense]:
    tables = tomllib.loads(Path(__file__).with_name("lexicon.toml").read_text("utf-8"))
    plain = [(word.replace("_", " "), Sense("plain", "")) for word in tables.pop("plain")["words"].split()]
    others = [
        (phrase, Sense(kind, name))
        for kind, table in tables.items()
        for name, phrases in table.items()
        for phrase in phrases.split(",")
    ]
    return Phrases([*others, *plain])
