"""What a model may say about its own objects, so that a worked example can be followed. No verdict depends on it."""

import re
from collections.abc import Iterable, Mapping, Set
from typing import Protocol, runtime_checkable

from checks.language.tree import Node
from checks.values.evaluate import Environment, Value
from checks.values.numbers import Number
from checks.values.probability.quantities import Law

# The LaTeX of a lower and of an upper bound. They are the same text for what is known exactly, and either may be empty.
Bounds = tuple[str, str]
_BUILT_IN = {
    "project": "the least-squares fit, which is the point of #1 nearest to #2",
    "quantile": "$F_{$#1$}^{-1}($#2$)$",
}
# Properties that are named by a verb.
_VERBS = re.compile(r"(?:has|contains)-.*")
_MATH = re.compile(r"\$([^$]*)\$")
_NESTING = re.compile(r"\\text\{[^{}]*\}|\\(?:left|right)(?![a-z])|\\(?:begin|end)\{\w+\}|\\?[{}()\[\]]")


@runtime_checkable
class Narrator(Protocol):
    """A model offers one as the entry "narrator" of its environment. Prose has its formulas between dollars.

    `phrases` put its operators into prose, by their names, with #1, #2 and so on for the arguments.
    """

    phrases: Mapping[str, str]

    def describe(self, value: Value) -> str:
        """What follows "is" to introduce an object, or nothing if its own words will do."""

    def reasons(self, subject: str, value: Value, used: Set[str], env: Environment) -> Iterable[str]:
        """How the operators and symbols that are `used` come out on a set, whose LaTeX is `subject`."""

    def legend(self, shown: Set[str]) -> Iterable[str]:
        """What those of these symbols mean that the document lacks."""

    def variable(self, law: Law) -> Bounds:
        """A variable of that law, in terms of the noise."""

    def tail(self, law: Law, level: Number) -> Bounds: ...

    def moment(self, law: Law, power: Number) -> Bounds: ...


def narrator_of(env: Environment) -> Narrator | None:
    return found if isinstance(found := env.get("narrator"), Narrator) else None


def is_private(name: str) -> bool:
    """Whether it is a catalogue's name for a formula, which the author does not know."""
    return name.startswith(r"\operatorname")


def is_property(tree: Node) -> bool:
    """Of a proposition."""
    return tree.op == "apply" and len(tree.args) == 2 and is_private(tree.args[0].text)


def word_of(tree: Node) -> str:
    """The name of the operator at its root."""
    named = tree.op == "apply" and is_private(tree.args[0].text)
    return tree.args[0].text.partition("{")[2].rstrip("}") if named else tree.op


def phrase_for(tree: Node, narrator: Narrator | None, *, asserted: bool = False) -> str:
    """The prose for the operator at its root, if it has any. A property that is `asserted` always has."""
    word = word_of(tree)
    own = narrator.phrases.get(word) if narrator and tree.op == "apply" else _BUILT_IN.get(word)
    if own and f"#{len(tree.args) + (tree.op != 'apply')}" not in own:
        return own
    if not (asserted and is_property(tree)):
        return ""
    return f"#1 {word.replace('-', ' ') if _VERBS.fullmatch(word) else f'is {word}'}"


def filled(phrase: str, arguments: Iterable[str]) -> str:
    """As LaTeX."""
    texts = list(arguments)
    prose = re.sub(r"#(\d)", lambda match: f"${texts[int(match[1]) - 1]}$", phrase).replace("$$", " ")
    return "".join(part if k % 2 else rf"\text{{{part}}}" for k, part in enumerate(_MATH.split(prose)) if part)


def as_prose(text: str) -> str:
    """With the words that stand at the top of a formula taken out of it, so that a line can break among them."""

    def opened(formula: re.Match[str]) -> str:
        depth = 0

        def token(match: re.Match[str]) -> str:
            nonlocal depth
            if match[0].startswith(r"\text"):
                return match[0] if depth else f"$ {match[0][6:-1]} $"
            depth += 1 if match[0].startswith((r"\left", r"\begin")) or match[0][-1] in "{([" else -1
            return match[0]

        return f"${_NESTING.sub(token, formula[1])}$"

    if r"\text{" not in text:
        return text
    parts = _MATH.split(_MATH.sub(opened, text))
    words = "".join((part.strip() and f"${part}$") if k % 2 else part for k, part in enumerate(parts))
    return re.sub(r" (?=[,;]|-\w)", "", " ".join(words.split()))
