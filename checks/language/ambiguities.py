"""Words that may mean more than we read, or something else. A refutation under one would rest on a guess."""

import re
from collections.abc import Iterator, Sequence

from checks.errors import ReadError
from checks.language import prose
from checks.language.declarations import names_in
from checks.language.names import Name
from checks.language.notation import REAL, Notation
from checks.language.phrases import Trait
from checks.language.predicates import parameters_of
from checks.language.printer import latex
from checks.language.subjects import items
from checks.language.tokens import canonical
from checks.language.tree import Node
from checks.language.typecheck import ARRAYS, known_type
from checks.language.usage.randomness import AVERAGES
from checks.language.vocabulary.functions import MODULUS
from checks.language.vocabulary.word import Word

# What some authors mean besides, of the subject @, of the statement's function #, or of the two sides of a matrix.
_STRONGER = {
    "natural numbers?": "@>0",
    "whole": r"@\ge0",
    "isotropic": r"\mathbb E[@]=0",
    "lower semi-?continuous|closed(?= convex| function| proper)": r"@\text{ is continuous}",
    "unique (global )?minim": r"#\text{ is strictly convex}",
    "unique (global )?maxim": r"#\text{ is strictly concave}",
    "(?<!orthogonal )projection matri": r"@\text{ is symmetric}",
    "square matri|orthogonal matri": "&",
}


def stronger_readings(texts: Sequence[str], types: Notation) -> Iterator[tuple[str, str]]:
    """Some words of a hypothesis, with a further hypothesis that makes sure of all that they may mean."""
    functions = [name for name in sorted(types) if types[name].kind == "function"]
    for text in texts:
        names = [name.whole for clause in prose.sentence(text).clauses() for name in _subjects(clause)]
        for pattern, added in _STRONGER.items():
            for name in names if (match := re.search(rf"\b(?:{pattern})\w*", text)) else ():
                assert match
                if "continuous" in added and types.get(name, REAL).kind == "set":
                    continue
                sides = dict.fromkeys(map(latex, types.get(name, REAL).shape))
                if (added != "&" or len(sides) == 2) and ("#" not in added or functions):
                    filled = "=".join(sides) if added == "&" else added.replace("@", name)
                    yield match[0], filled.replace("#", "".join(functions[:1]))


def _subjects(clause: prose.Predication) -> list[Name]:
    listed = items(clause.subjects) if clause.description else ()
    return [name for item in listed for name, _ in list(names_in(item))[:1]]


def _is_small(name: Name) -> bool:
    """Whether its letter is in lower case, whatever accent or font it has."""
    return name.stem.split()[-1].lstrip("\\{")[:1].islower()


def _other_meaning(word: Word, name: Name, several: bool, types: Notation, conclusion: Node) -> str:
    whole = name.whole if name.whole in types else name.stem
    kind, family = types.get(whole, REAL), name.subscript and name.stem + r"_\cdot" in types
    averaged = any(part.op in AVERAGES for part in conclusion.walk())
    indexed = any(part.op == "index" and part.args[0].text == whole for part in conclusion.walk())
    member = types.get(name.stem + r"_\cdot", kind)
    vector = not member.random and (member.item or member).kind == "vector"
    if word.name in ("constant", "deterministic") and kind.random:
        return f"`{name.whole}` is said to be both random and {word.name}; give its value, as in {name.whole}=c"
    unchanging = word.pattern == "constant" and not averaged and (family or indexed)
    if word.name == "constant" and (unchanging or (kind.kind == "function" and not family)):
        return "`constant` may mean not random or unchanging; write `deterministic`, or give a formula"
    if word.pattern.startswith("ortho(") and (_is_small(name) or (several and kind.random)) and not vector:
        return (
            r"`orthogonal` is read of matrices and of fixed vectors only; give a formula, such as \langle x,y\rangle=0"
        )
    if word.pattern.startswith("cent") and kind.kind in ARRAYS and whole in conclusion.free and not averaged:
        return "`centred` may speak of the mean or of the sum of the entries; give a formula"
    return ""


def _refuse_smoother(trait: Trait, texts: Sequence[str]) -> None:
    """Above 1, a Hölder exponent speaks of derivatives, and authors differ on which."""
    if trait.words[0].means == MODULUS:
        exponent = canonical(parameters_of(trait)[0])
        bounded = rf"(?<![-+/]){re.escape(exponent)}((\\le|<)1(?![0-9.])|\\in[(\[]0,1[)\]])"
        if not re.fullmatch(r"1|0?\.[0-9]+|1/[0-9]+|\\frac\{?1\}?\{?[2-9]\}?", exponent) and not any(
            re.search(bounded, canonical(text)) for text in texts
        ):
            raise ReadError(rf"Hölder is read for an exponent up to 1; add `{exponent}\le1`, or give a formula")


def refuse_ambiguous(texts: Sequence[str], types: Notation, conclusion: Node) -> None:
    for entry in (part.args[0] for part in conclusion.walk() if part.op == "transpose" and part.args[0].op == "index"):
        if (known_type(entry, types) or REAL).kind not in ARRAYS and len(entry.args) == 2:
            array, index = map(latex, entry.args)
            advice = rf"write `{array}_{{\cdot {index}}}` for a column, or give its space"
            raise ReadError(
                f"`{latex(entry)}` may be a row, a column or one of several vectors; {advice}", entry.span or (0, 0)
            )
    for clause in (clause for text in texts for clause in prose.sentence(text).clauses()):
        subjects = _subjects(clause)
        for trait in clause.description.traits if clause.description else ():
            _refuse_smoother(trait, texts)
            for name in subjects:
                if message := _other_meaning(trait.words[0], name, len(subjects) > 1, types, conclusion):
                    raise ReadError(message)
