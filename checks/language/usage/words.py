"""The types that prose gives to its subjects and parameters."""

from __future__ import annotations

from collections.abc import Callable, Iterator, Sequence
from dataclasses import replace
from itertools import islice

from checks.language import names, prose
from checks.language.declarations import names_in
from checks.language.notation import REAL, VECTOR, Notation, Type, family, function
from checks.language.phrases import merged
from checks.language.subjects import is_formula, items
from checks.language.tokens import canonical
from checks.language.usage.letters import letter
from checks.language.vocabulary.word import Word

_MEMBERS = ("integer", "boolean", "vector")


def add_described(texts: Sequence[str], types: dict[str, Type], *, guessing: bool) -> None:
    """Add what prose says of its subjects and parameters."""
    followers = {(name.whole, after) for text in texts for name, after in names_in(text)}
    for clause in (clause for text in texts for clause in prose.sentence(text).clauses()):
        if clause.description is None:
            continue
        subjects = [name for item in items(clause.subjects) for name in leading_name(item)]
        types |= {
            name.stem + name.subscript: function() for name in subjects if name.primes and _is_of_function(clause)
        }
        subjects = [name for name in subjects if not (name.primes and _is_of_function(clause))]
        for name in (name for name in subjects if name.stem + r"_\cdot" not in types or not name.subscript):
            types |= _of_subject(name, clause, types, followers, guessing=guessing)
        for trait in clause.description.traits:
            for text in trait.parameters[:1]:
                if (kind := trait.words[0].parameter) and not kind.random:
                    types[canonical(text)] = merged(types.get(canonical(text)), kind) or kind


def _is_of_function(clause: prose.Predication) -> bool:
    """Then a prime on its subject is a derivative."""
    traits = clause.description.traits if clause.description else ()
    return letter(clause.subjects) in "fgh" or any(trait.words[0].subject == function() for trait in traits)


def _of_subject(
    name: names.Name, clause: prose.Predication, types: Notation, followers: set[tuple[str, str]], *, guessing: bool
) -> dict[str, Type]:
    """What a clause shows of one subject. `followers` has each name in the formulas with the token after it."""
    assert clause.description is not None
    run = name.subscript and (name.subscript[1:] in "ij" or types.get(name.stem, REAL).kind == "vector")
    old = types.get(name.stem if run else name.whole)
    if (name.whole, "(") in followers and name.whole in "fgh" and _has_word(clause, _is_of_values):
        return {name.whole: old or function()}
    if run and not old and name.stem.islower() and _has_word(clause, lambda word: bool(word.onward)):
        bare = any(whole == name.stem for whole, _ in followers)
        return {name.stem: VECTOR} if bare else {name.stem + r"_\cdot": family()}
    if guessing and not old and name.stem[-1].islower() and _has_word(clause, _is_of_vectors):
        old = VECTOR
    if not run:
        kind = clause.description.kind(old, guessing=guessing)
        return {name.whole: kind} if kind and kind != REAL else {}
    if not (kind := clause.description.kind(guessing=guessing)) or kind.kind == "function":
        return {}
    item = replace(kind, random=False) if kind.kind in _MEMBERS else (old or VECTOR).item
    item = old.item if old and old.item and item == VECTOR else item
    return {name.stem: replace(old or VECTOR, item=item, random=kind.random or (old or VECTOR).random)}


def _has_word(clause: prose.Predication, wanted: Callable[[Word], bool]) -> bool:
    traits = clause.description.traits if clause.description else ()
    return any(wanted(word) for trait in traits for word in trait.words)


def _is_of_values(word: Word) -> bool:
    """Whether it says where a function or a random variable lies."""
    return r"\in" in word.means and "infty" not in word.means


def _is_of_vectors(word: Word) -> bool:
    return bool(word.pairs) and word.subject == VECTOR


def leading_name(item: str) -> Iterator[names.Name]:
    """The symbol that a subject is, or that a relation is about."""
    for name, after in islice(names_in(item), 1):
        if is_formula(item) or (not after and canonical(item) == name.whole):
            yield name
