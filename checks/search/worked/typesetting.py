"""Trees as the LaTeX of a worked example: with a reader's signs and words in place of the printer's names."""

import re
from collections.abc import Container

from checks.language.notation import Notation
from checks.language.printer import latex
from checks.language.tree import PROPOSITIONS, Node, replaced, sym
from checks.search.narration import Narrator, filled, phrase_for
from checks.search.showing import dotted

# The printer's names, which read back as what they are, and the signs that a reader knows.
_SIGNS = {"entropy": "H", "information": "I", "chisq": r"\chi^2", "probit": r"\Phi^{-1}", "expm": r"\exp"}
_NAME = re.compile(r"\\operatorname\{(\w+)\}")
_BRACKETS = re.compile(r"(?<!\\left)\(((?>(?:[^()\[\]]|\([^()\[\]]*+\))*))\)")


class Typesetter:
    """`arities` are the numbers of arguments that the author gives to defined functions."""

    def __init__(self, notation: Notation, narrator: Narrator | None, taken: Container[str]) -> None:
        self.notation, self.narrator, self.taken = notation, narrator, taken
        self.arities: dict[str, int] = {}

    def latex(self, tree: Node) -> str:
        text = latex(self._in_words(tree), self.notation)
        text = _NAME.sub(lambda name: _SIGNS.get(name[1], name[0]), text)
        text = _BRACKETS.sub(lambda pair: rf"\left({pair[1]}\right)" if r"\frac" in pair[1] else pair[0], text)
        return text if tree.free else dotted(text)

    def _in_words(self, tree: Node, inner: bool = False) -> Node:
        """Within a term, words need brackets around them."""
        if tree.op == "project" and not self.narrator:
            return sym(r"\Pi_{{{}}}({})".format(*map(self.latex, tree.args)))
        if made := [name for name in tree.bound if "''" in name]:
            tree = replaced(tree, sym(made[0]), self.letter("uvwz"))
        if (words := self.phrased(tree)) is not tree:
            return sym(f"({words.text})") if inner and r"\text" in words.text else words
        return (
            tree.with_args(self._in_words(arg, tree.op not in PROPOSITIONS) for arg in tree.args) if tree.args else tree
        )

    def phrased(self, tree: Node, *, asserted: bool = False) -> Node:
        """With words for the operator at its root, if that is a catalogue's."""
        if tree.op == "apply" and len(tree.args) < self.arities.get(tree.args[0].text, 0) and tree.args[2:]:
            return sym(latex(tree))  # with its argument left out, all that remains is a subscript
        if not (phrase := phrase_for(tree, self.narrator, asserted=asserted)):
            return tree
        arguments = (self.latex(each).replace(r"_\cdot", "_j") for each in tree.args[tree.op == "apply" :])
        return sym(filled(phrase, arguments))

    def letter(self, letters: str) -> Node:
        """The first of them that stands for nothing yet."""
        return sym(next((each for each in (*letters, r"\xi", r"\zeta") if each not in self.taken), r"\varpi"))
