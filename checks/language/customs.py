"""Letters with a customary meaning, which an author may leave unsaid. We read them as free, and that is a guess."""

import re
from collections.abc import Collection, Iterator

from checks.language.notation import REAL
from checks.language.statement import Statement
from checks.language.tree import conjuncts
from checks.language.usage.letters import letter

# By the name and the kind of a symbol.
_NAMED = {
    (r"z_.*\\alpha.*", "real"): "a quantile of the normal law",
    (r"e_[0-9]", "vector"): "a basis vector",
    (r"H_[nk]", "real"): "a harmonic number",
    (r"\\Delta.*", "set"): "the simplex",
}


def _unmentioned(statement: Statement, own: Collection[str]) -> list[str]:
    """To be in a space is no mention of an array."""
    links = (link for each in statement.hypotheses for link in conjuncts(each))
    said = (link for link in links if link.op != "in" or link.args[1].op not in ("space", "sym"))
    return sorted(set(own).difference(*(link.free for link in said)))


def customary(statement: Statement, own: Collection[str]) -> Iterator[tuple[str, str]]:
    """Each symbol that no hypothesis speaks of, with the hypothesis that custom would add."""
    types, names = statement.notation, _unmentioned(statement, own)
    random = [name for name in sorted(statement.free) if types.get(name, REAL).random and letter(name) != "S"]
    variable = random[0] if len(random) == 1 else ""
    one = variable if variable and types[variable].kind == "real" else ""
    laws = [part for each in statement.hypotheses for part in each.walk() if part.op == "law"]
    for name in names:
        kind = types.get(name, REAL).kind
        meanings = {
            (r"\mu", "real"): one and rf"\mu=\mathbb E[{one}]",
            (r"\sigma", "real"): one and rf"\sigma=\sqrt{{\operatorname{{Var}}({one})}}",
            ("q", "real"): "q=1-p" * any("p" in law.free for law in laws),
            ("S_n", "real"): variable and not one and rf"S_n=\sum_{{i=1}}^n{variable}_i",
            (r"\Sigma", "matrix"): r"\Sigma\succeq0",
            ("C", "real"): rf"{name}\text{{ is a constant}}",
        }
        if added := meanings.get(("C" if letter(name) == "C" else name, kind)):
            yield name, str(added)


def special(statement: Statement, own: Collection[str]) -> Iterator[tuple[str, str]]:
    """As `customary`, with words for a meaning that we cannot add."""
    for name in _unmentioned(statement, own):
        kind = statement.notation.get(name, REAL).kind
        yield from (
            (name, words) for (pattern, of), words in _NAMED.items() if of == kind and re.fullmatch(pattern, name)
        )
