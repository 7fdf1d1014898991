"""Letters with a customary meaning, which an author may leave unsaid. We read them as free, and that is a guess."""

import re
from collections.abc import Collection, Iterator

from checks.language.notation import REAL, Type
from checks.language.statement import Statement
from checks.language.tree import Node, conjuncts, sym
from checks.language.usage.letters import letter

# By the name and the kind of a symbol.
_NAMED = {
    (r"z_.*\\alpha.*", "real"): "a quantile of the normal law",
    (r"e_[0-9]", "vector"): "a basis vector",
    (r"H_[nk]", "real"): "a harmonic number",
    (r"\\Delta.*", "set"): "the simplex",
    (r".*_\{-[0-9]\}", "vector"): "a vector less one entry",
    (r"[A-E]'", "boolean"): "a complement",
}
_EXTREME = re.compile(r"(.+)_\{?\\(min|max)\}?")
_SPECTRAL = re.compile(r"(\\lambda|\\sigma)(?:_\{?(\\min|\\max|[12n])\}?)?")


def _unmentioned(statement: Statement, own: Collection[str]) -> list[str]:
    """To be in a space is no mention of an array, and to be a count none of a size."""
    links = (link for each in statement.hypotheses for link in conjuncts(each))
    said = (link for link in links if link.op != "in" or link.args[1].op not in ("space", "sym"))
    return sorted(set(own).difference(statement.constants, *(link.free for link in said)))


class _Customs:
    """Each method gives, for one symbol, the hypothesis that custom would add, or nothing."""

    def __init__(self, statement: Statement, written: Collection[str]) -> None:
        self.statement, self.written = statement, written
        self.parts = [part for tree in (statement.conclusion, *statement.hypotheses) for part in tree.walk()]
        self.random = [name for name in sorted(statement.free) if self.type(name).random and letter(name) != "S"]

    def type(self, name: str) -> Type:
        return self.statement.notation.get(name, REAL)

    def of_kind(self, kind: str) -> list[str]:
        return [name for name in sorted(self.statement.free) if self.type(name).kind == kind]

    def moment(self, name: str) -> str:
        stem, _, owner = name.partition("_")
        variables = [each for each in self.random if owner in ("", each)]
        if stem == r"\rho" and len(variables) == 2 and all(self.type(each).kind == "real" for each in variables):
            return rf"{name}=\operatorname{{Corr}}({','.join(variables)})"
        if len(variables) != 1:
            return ""
        one = variables[0] + "_1" * (self.type(variables[0]).kind == "vector")
        if name == "S_n" and one != variables[0]:
            return rf"S_n=\sum_{{i=1}}^n{variables[0]}_i"
        meanings = {r"\mu": rf"\mathbb E[{one}]", r"\sigma": rf"\sqrt{{\operatorname{{Var}}({one})}}"}
        return f"{name}={meanings[stem]}" if stem in meanings else ""

    def partner(self, name: str) -> str:
        """The q that goes with a chance or an exponent p."""
        if name == "q" and any(part.op == "law" and "p" in part.free for part in self.parts):
            return "q=1-p"
        orders = {part.args[1] for part in self.parts if part.op in ("norm", "pow") and part.args[1:]}
        return "q=p/(p-1)" * (name == "q" and {sym("p"), sym("q")} <= orders)

    def size(self, name: str) -> str:
        """We chose n for the length of the vectors, where the author did not. An s counts a set S."""
        if name == "s" and self.type("S").kind == "set":
            return "s=|S|"
        vectors = [each for each in self.of_kind("vector") if self.type(each).shape == (sym("n"),)]
        orders = {part.args[1] for part in self.parts if part.op == "norm" and part.args[1:]}
        free = name in "dp" and "n" not in self.written and sym(name) not in orders
        return rf"{vectors[0]}\in\mathbb R^{name}" if free and vectors else ""

    def extreme(self, name: str) -> str:
        matrices = self.of_kind("matrix")
        if (match := _SPECTRAL.fullmatch(name)) and match[2] and len(matrices) == 1:
            return f"{name}={name}({matrices[0]})"
        if not (match := _EXTREME.fullmatch(name)):
            return ""
        if self.type(match[1]).kind == "vector":
            return rf"{name}=\{match[2]}_l{match[1]}_l"
        other = name.replace(r"\min", r"\max")
        return rf"{name}\le {other}" if other != name and other in self.statement.free else ""

    def fit(self, name: str) -> str:
        """The least squares estimate, and its fitted values."""
        if self.type("X").kind != "matrix" or self.type("y").kind != "vector":
            return ""
        if name == r"\widehat y" and r"\widehat\beta" in self.statement.free:
            return r"\widehat y=X\widehat\beta"
        return r"X^\top X\widehat\beta=X^\top y" * (name == r"\widehat\beta")

    def plain(self, name: str) -> str:
        kind = self.type(name).kind
        if (letter(name), kind) == ("C", "real"):
            return rf"{name}\text{{ is a constant}}"
        meanings = {(r"\Sigma", "matrix"): r"\Sigma\succeq0", (r"\Omega", "boolean"): r"\mathbb P(\Omega)=1"}
        return meanings.get((name, kind), "")

    def of(self, name: str) -> str:
        rules = (self.moment, self.partner, self.size, self.extreme) if self.type(name).kind == "real" else (self.fit,)
        return next(filter(None, (rule(name) for rule in (*rules, self.plain))), "")


def customary(statement: Statement, own: Collection[str], written: Collection[str]) -> Iterator[tuple[str, str]]:
    """Each symbol that no hypothesis speaks of, with the hypothesis that custom would add.

    The `written` symbols are those that the author used.
    """
    customs = _Customs(statement, written)
    return ((name, added) for name in _unmentioned(statement, own) if (added := customs.of(name)))


def _meanings(name: str, statement: Statement) -> Iterator[str]:
    kinds = {each: statement.notation.get(each, REAL).kind for each in statement.free}
    yield from (words for (pattern, of), words in _NAMED.items() if of == kinds[name] and re.fullmatch(pattern, name))
    if name in (r"\lambda", r"\sigma") and kinds[name] == "vector" and [*kinds.values()].count("matrix") == 1:
        yield "the list of the matrix's " + ("eigenvalues" if name == r"\lambda" else "singular values")
    if match := _EXTREME.fullmatch(name):
        entry = not kinds.keys().isdisjoint(f"{match[1]}_{index}" for index in "ijk")
        if entry or (kinds.get(match[1]) == "vector" and _is_of_sizes(statement.conclusion)):
            yield "an extreme of the entries, or of their sizes"


def _is_of_sizes(tree: Node) -> bool:
    return any(part.op == "abs" and part.args[0].op == "index" for part in tree.walk())


def special(statement: Statement, own: Collection[str]) -> Iterator[tuple[str, str]]:
    """As `customary`, with words for a meaning that we cannot add."""
    return ((name, words) for name in _unmentioned(statement, own) for words in _meanings(name, statement))
