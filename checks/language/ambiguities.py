"""Words with a second meaning that we do not read. Where it may be meant, a refutation would rest on a guess."""

from collections.abc import Sequence

from checks.errors import ReadError
from checks.language import prose
from checks.language.declarations import names_in
from checks.language.names import Name
from checks.language.notation import REAL, Notation
from checks.language.tree import Node
from checks.language.typecheck import ARRAYS
from checks.language.usage.randomness import AVERAGES
from checks.language.vocabulary.word import Word


def _is_small(name: Name) -> bool:
    """Whether its letter is in lower case, whatever accent or font it has."""
    return name.stem.split()[-1].lstrip("\\{")[:1].islower()


def _other_meaning(word: Word, name: Name, several: bool, types: Notation, conclusion: Node) -> str:
    whole = name.whole if name.whole in types else name.stem
    kind, family = types.get(whole, REAL), name.subscript and name.stem + r"_\cdot" in types
    averaged = any(part.op in AVERAGES for part in conclusion.walk())
    indexed = any(part.op == "index" and part.args[0].text == whole for part in conclusion.walk())
    if word.name in ("constant", "deterministic") and kind.random:
        return f"`{name.whole}` is said to be both random and {word.name}; give its value, as in {name.whole}=c"
    unchanging = word.pattern == "constant" and not averaged and (family or indexed)
    if word.name == "constant" and (unchanging or (kind.kind == "function" and not family)):
        return "`constant` may mean not random or unchanging; write `deterministic`, or give a formula"
    if word.pattern.startswith("ortho(") and (_is_small(name) or (several and kind.random)):
        return r"`orthogonal` is read of matrices only; give a formula, such as \langle x,y\rangle=0"
    if word.pattern.startswith("cent") and kind.kind in ARRAYS and whole in conclusion.free and not averaged:
        return "`centred` may speak of the mean or of the sum of the entries; give a formula"
    return ""


def refuse_ambiguous(texts: Sequence[str], types: Notation, conclusion: Node) -> None:
    for clause in (clause for text in texts for clause in prose.sentence(text).clauses()):
        subjects = [name for item in prose.items(clause.subjects) for name, _ in list(names_in(item))[:1]]
        for trait in clause.description.traits if clause.description else ():
            for name in subjects:
                if message := _other_meaning(trait.words[0], name, len(subjects) > 1, types, conclusion):
                    raise ReadError(message)
