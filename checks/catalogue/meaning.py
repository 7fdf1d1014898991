"""Whether a rewritten clause still says what it did, apart from the formulas and properties that are read from it."""

from __future__ import annotations

import re
from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import cached_property
from itertools import combinations

from checks.catalogue.clauses import ClausePart
from checks.catalogue.gists import Gist, gist
from checks.catalogue.lexicon import senses
from checks.catalogue.renaming import units
from checks.catalogue.restating import Restatement
from checks.language.tokens import spelling
from checks.language.tree import MIRRORED

_DENYING = ("marked:not", "marked:only")
_WAIVING = ("rider:waived", "rider:maybe", "rider:any")
_ASSUMING = ("let", "if", "where")
# What a clause can conclude in words alone.
_OUTCOMES = ("marked:unique", "term:exists")
# Terms that claim something by themselves.
_CLAIMING = ("best", "minimax", "zero", "one", "first", "second", "interior", "exterior", "singular", "lipschitz")
# An unknown word may be a noun or a verb of exposition, but not if it looks like a quality, a number or a sign.
_QUALITY = re.compile(
    r"^(?:un|non|in[^t]|im|ir|dis|mis|sub|super|semi|anti|multi)|(?:ble|ous|ive|ic|al|ar|ary|ent|ant|less|est|ly|er|th)$"
    r"|[^a-z']|^(?:five|six|seven|eight|nine|ten|hundred|odd|big|huge|tiny|small|large|long|short|flat|smooth|sparse)$"
)


def _quoted(senses: Sequence[str]) -> str:
    return ", ".join(f'"{sense.partition(":")[2] or sense[1:]}"' for sense in dict.fromkeys(senses))


def _within(tokens: Sequence[str], others: Sequence[Sequence[str]]) -> bool:
    return any(f" {' '.join(tokens)} " in f" {' '.join(other)} " for other in others)


def _is_symbol(text: str) -> bool:
    """One symbol, or a list with dots."""
    return len([unit for unit in units(text) if unit != "'"]) == 1 or "dots" in text


@dataclass
class Meaning:
    """`topic` has the senses and the `$formulas` of the passage around the clauses."""

    restated: Restatement
    topic: set[str]

    @property
    def old(self) -> list[Gist]:
        return self.restated.revision.old

    @cached_property
    def new(self) -> list[Gist]:
        labels = {part: label for label, part in self.restated.parts.items()}
        return [gist(clause, labels, self.restated.renaming) for clause in self.restated.revision.new]

    @cached_property
    def before(self) -> Counter[str]:
        return Counter(sense for each in self.old for sense in each.senses)

    @cached_property
    def after(self) -> Counter[str]:
        """With the senses that formulas have, by the glossary."""
        found = Counter(sense for each in self.new for sense in each.senses)
        spelled = {tokens for tokens in self._formulas if not _is_symbol(" ".join(tokens))}
        for phrases, formulas in self.restated.catalogue.glossary.items():
            if not spelled.isdisjoint(map(spelling, formulas)):
                found.update(sense for sense in self.before if self._has(phrases.split(",")[0], sense))
        return found

    @staticmethod
    def _has(phrase: str, sense: str) -> bool:
        words = phrase.split()
        named = (found[1].name for k in range(len(words)) if (found := senses().at(words, k)))
        return sense.partition(":")[2] in {*words, *named, *(["le"] if "at most" in phrase else [])}

    @cached_property
    def _formulas(self) -> list[tuple[str, ...]]:
        return [self.restated.spelled(token.part) for token in self.restated.tokens if token.part]

    @cached_property
    def _known(self) -> set[tuple[str, ...]]:
        """The formulas that say nothing new."""
        catalogue, own = self.restated.catalogue, self.restated.own
        had = (tuple(text[1:].split(" ")) for each in self.old for _, text in each.marks if text[0] == "$")
        glossed = (spelling(formula) for formulas in catalogue.glossary.values() for formula in formulas)
        nearby = (tuple(text[1:].split(" ")) for text in self.topic if text[0] == "$")
        return {*had, *nearby, *glossed, *(part.tokens for part in own.parts.values() if part.relation)}

    def _lost_formulas(self, each: Gist) -> Iterator[str]:
        for text in (text for _, text in each.marks if text[0] == "$"):
            tokens = tuple(text[1:].split(" "))
            kept = tokens in self._formulas or tokens in self.restated.named
            # A property of a derivative is not one of the function, though the same letter is there.
            needed = (
                text in each.subjects
                if "'" in tokens
                else not (_is_symbol(text[1:]) or _within(tokens, self._formulas))
            )
            if needed and not kept:
                yield text

    @cached_property
    def lost(self) -> list[str]:
        """A clause with no label, or with a conclusion that stands alone, may lose all but a denial or a case."""
        found = []
        for each in self.old:
            read = Counter(f"property:{name}" for label in each.slots for name in each.properties(label))
            gone = [sense for sense in Counter(each.senses) - read if sense not in self.after]
            if not set(each.labels) <= self.restated.catalogue.self_contained:
                kinds = ("marked", "unknown", "property", "term")
                found += [sense for sense in gone if sense.startswith(kinds) and sense not in each.reasons]
                found += self._lost_formulas(each)
            elif each.labels and "term:case" in gone:
                found.append("term:case")
            elif 2 * len(gone) <= len(set(each.senses)) + 1:
                found += [sense for sense in gone if sense in _DENYING]
        return [sense for sense in found if not (self.freed and sense == "marked:universal")]

    @cached_property
    def freed(self) -> list[str]:
        """The unspecified constants that were said to exist, and are now said to be any number."""
        catalogue, revision = self.restated.catalogue, self.restated.revision
        if "marked:universal" not in self.before or "marked:universal" in self.after:
            return []
        constants = {
            name for claim in catalogue.claims if {*claim.labels} & {*revision.labels} for name in claim.constants
        }
        return sorted(constants.intersection(name for clause in revision.new for name in clause.ranging))

    def _is_gain(self, token: ClausePart) -> bool:
        if token.sense in _DENYING:
            return self.after[token.sense] > self.before[token.sense]
        if token.part:
            tokens, others = self.restated.spelled(token.part), self._labelled
            return not (tokens in self._known or _is_symbol(token.part.latex) or _within(tokens, others))
        known = self.topic if token.kind == "term" else self.before
        return token.content and token.kind != "name" and token.sense not in known

    @cached_property
    def _labelled(self) -> list[tuple[str, ...]]:
        own = self.restated.own.parts
        return [
            own[label].tokens
            for label in (*self.restated.revision.labels, *self.restated.revision.beside)
            if label in own
        ]

    @cached_property
    def gained(self) -> list[ClausePart]:
        """Formulas among them are those that nothing accounts for."""
        words = (token for token in self.restated.tokens if not token.part and token not in self.restated.explained)
        found = [token for token in (*words, *self.restated.free()) if self._is_gain(token)]
        return [token for token in found if not (token.sense.startswith(_WAIVING) and self._waived)]

    @cached_property
    def restated_formulas(self) -> list[ClausePart]:
        return [token for token in self.restated.free() if token not in self.gained]

    @cached_property
    def dropped(self) -> list[str]:
        """The labels of the hypotheses that are gone, and of the properties that are no longer all there."""
        restated = self.restated
        formulas = [
            text[1:]
            for each in self.old
            for _, text in each.marks
            if text[0] == "@" and text[1:] not in restated.parts and text[1:] not in restated.formulas
        ]
        slots = [(label, each.properties(label)) for each in self.old for label in each.slots]
        return formulas + [label for label, had in slots if not set(had) <= set(restated.properties[label])]

    @cached_property
    def _waived(self) -> bool:
        """Whether the clause names the symbols of a dropped hypothesis in order to do without it."""
        own = self.restated.own.parts
        named = {unit for tokens in self._formulas for unit in units(" ".join(tokens))}
        concerned = any(label in own and units(own[label].latex)[0] in named for label in self.dropped)
        return concerned and any(token.sense == "rider:waived" for token in self.restated.tokens)

    def _declares(self, token: ClausePart) -> bool:
        r"""Whether it only says what kind of thing a symbol is, as `f:D\to\mathbb R` does."""
        return token.part is not None and token.part.tokens[-2:] == (r"\to", r"\mathbb R")

    def narrows(self, token: ClausePart) -> bool:
        """Whether a gain is only a further hypothesis, a reason, or a name for something that is already there."""
        if part := token.part:
            hypotheses = [label for label in self.restated.revision.labels if label in self.restated.catalogue.assuming]
            ours = (self.restated.own.parts[label].latex for label in hypotheses if label in self.restated.own.parts)
            theirs = {unit for unit in units(part.latex) if unit.lstrip("\\")[0].isalpha()} - {r"\le", r"\ge", r"\in"}
            declares = not {r"\in", r"\to", r"\subset"}.isdisjoint(part.tokens) or part.tokens[-2:] == (">", "0")
            before = self.restated.tokens[: self.restated.tokens.index(token)][-1:]
            supposed = token.cue in (*_ASSUMING, "for") or [each.sense for each in before] == ["cue:every"]
            return declares and supposed and not any(theirs <= set(units(text)) for text in ours)
        if token.kind == "rider" or (token.sense in _DENYING and token.cue != "why"):
            return False
        if token.cue == "why" or token.kind == "term":
            return token.cue == "why" or token.name not in _CLAIMING or token.cue in _ASSUMING
        if token.kind == "unknown":
            return not _QUALITY.search(token.written)
        following = self.restated.tokens[self.restated.tokens.index(token) + 1 :][:1]
        describes = token.kind == "property" and any(each.kind == "name" for each in following)
        return not token.compares and (token.cue in _ASSUMING or describes)

    def _turned(self) -> bool:
        """Whether a conclusion has become a condition, or a hypothesis the consequence of a conclusion."""
        catalogue, own, tokens = self.restated.catalogue, self.restated.own, self.restated.tokens
        labels = [label for label in self.restated.revision.labels if label in own.parts and own.parts[label].relation]
        conclusions = {*(set(labels) - catalogue.assuming - catalogue.defining), *(set(_OUTCOMES) & set(self.before))}
        # What a condition is sufficient for is its conclusion.
        conclusions |= {
            sense
            for each in self.old
            if "name:sufficient" in each.senses
            for sense in each.senses
            if sense.startswith("term:")
        }
        was, now = ({x for each in side for x in each.supposed} for side in (self.old, self.new))
        if conclusions & (now - was):
            return True
        was, now = ({x for each in side for x in each.derived} for side in (self.old, self.new))
        slots = {label: names for label, names in self.restated.properties.items() if label in catalogue.assuming}
        assumed = {f"property:{name}" for names in slots.values() for name in names} | (
            set(labels) & catalogue.assuming
        )
        bound = {part: label for label, part in self.restated.parts.items()}
        order = [(bound.get(token.part, "") if token.part else token.sense, token.cue) for token in tokens]
        results = conclusions | {
            f"property:{n}" for k, ns in self.restated.properties.items() if k not in slots for n in ns
        }
        first = next(
            (k for k, (name, cue) in enumerate(order) if name in results - assumed and cue != "then"), len(order)
        )
        return any(name in assumed - was and cue == "then" for name, cue in order[first:])

    def _exchanged(self) -> bool:
        """Whether one term stands in the place of another, or two expressions in each other's."""
        outlined = len(self.old) == len(self.new) == 1 and self.old[0].outline == self.new[0].outline
        if outlined and self.old[0].order != self.new[0].order:
            return True
        old, new = (
            {label: set(near) for each in side for label, near in each.near.items()} for side in (self.old, self.new)
        )
        return any(
            len(old[a] & new[b]) + len(old[b] & new[a]) > len(old[a] & new[a]) + len(old[b] & new[b])
            for a, b in combinations(sorted(old.keys() & new.keys()), 2)
        )

    @property
    def _gains_names(self) -> bool:
        """Whether it speaks of new things, which may put a formula into words."""
        return not self._waived and any(
            t.content and t.sense not in self.before for t in self.restated.tokens if t not in self.restated.explained
        )

    def difference(self) -> str:
        """How the meaning may have changed, if at all. A new relation is judged by itself."""
        gains = [token for token in self.gained if not (self.narrows(token) or (token.part and token.part.relation))]
        sides = [
            label for label in self.dropped if set(self.restated.own.reading[label].properties or ()) & {*MIRRORED}
        ]
        unread = [label for label in sides if not self.restated.properties[label]]
        if self.lost or gains:
            told = [f"no longer says {_quoted(self.lost)}"] if self.lost else []
            told += [f"now says {_quoted([f':{token.written}' for token in gains])}"] if gains else []
            return " and ".join(told)
        if unread:
            return "no longer compares the two sides in words that we know"
        had = {
            name
            for each in self.old
            for label in each.slots
            if label in self.dropped
            for name in each.properties(label)
        }
        read = {name for label in self.dropped for name in self.restated.properties.get(label, ())}
        strays = [
            t
            for t in self.restated.tokens
            if t.kind == "property" and t.name in had - read and t not in self.restated.explained
        ]
        if strays and not self.restated.framed:
            return f'may now say "{strays[0].written}" of something else'
        # A hypothesis counts as deleted only if no new words could be the same thing.
        formula = any(label in self.restated.own.parts for label in self.dropped)
        if (self.dropped and any(not self._declares(token) for token in self.gained)) or (
            formula and self._gains_names
        ):
            return "has lost something that other new words may stand for"
        if self._turned():
            return "has a condition and a conclusion the other way round"
        return "has one term in the place of another" if self._exchanged() else ""
