"""Which undeclared letters are functions."""

from __future__ import annotations

import re
from collections.abc import Sequence

from checks.errors import ReadError
from checks.language import names
from checks.language.notation import DENSITY, Type, function
from checks.language.parser import parse
from checks.language.tokens import pairs, spelling, tokenize
from checks.language.usage.letters import letter

FUNCTION_LETTERS = frozenset({"f", "g", "F", "G", "H", r"\phi", r"\Psi"})
_DIVERGENCE = re.compile(r"[(|]([PQ](?:_\w)?)(?:\\\||,|-)([PQ](?:_\w)?)(?:\)|\\\|)")


def called(texts: Sequence[str]) -> dict[str, Type]:
    """The letters that only ever stand before a parenthesis, where a product would need none or is not the custom."""
    calls, others = set[str](), set[str]()
    for text in texts:
        tokens = tokenize(text)
        words, paired = [token.text for token in tokens], pairs(tokens)
        k = 0
        while k < len(words):
            name = names.read_name(words, paired, k, len(words))
            if name is None or words[k - 1 : k] in (["_"], ["^"]):
                ranged = words[k - 2 : k - 1] in ([r"\sup"], [r"\inf"], [r"\max"], [r"\min"])
                others.add(name.stem if name and not ranged else "")
                k += 1
                continue
            law = r"\sim" in "".join(words[k - 1 : k])
            whole, start, k = name.stem + name.subscript, tokens[k].start, name.end
            k += 5 * (words[k : k + 5] == ["^", "{", "-", "1", "}"] and words[k + 5 : k + 6] == ["("])
            k += 2 * (words[k : k + 3] == ["^", "2", "("] and name.stem in FUNCTION_LETTERS)
            if words[k : k + 1] != ["("] or k not in paired:
                member = law or (words[k : k + 1] == [r"\in"] and r"\mathcal" in "".join(words[k : k + 2]))
                if (
                    not member
                    and words[k : k + 1] != [":"]
                    and not {r"\nabla", r"\partial"} & {*words[max(k - 4, 0) : k]}
                ):
                    others.add(whole)
            elif name.stem == "D" and words[k : paired[k]].count(r"\|") % 2:  # a divergence
                others.add(whole)
            elif name.primes or name.stem in FUNCTION_LETTERS or {"+", "-"}.isdisjoint(words[k : paired[k]]):
                (others if _is_built_in(text[start : tokens[paired[k]].end], whole) else calls).add(whole)
    return {name: function() for name in sorted(calls - others) if _may_be_function(name)}


def measures(texts: Sequence[str]) -> dict[str, Type]:
    """The P and Q of a divergence, where one of them is also taken of a set or differentiated."""
    spelled = " ".join("".join(spelling(text)) for text in texts)
    found = {name for match in _DIVERGENCE.finditer(spelled) for name in match.groups()}
    used = any(re.search(rf"{re.escape(name)}\([ABCES][)^\\]|\{{d{re.escape(name)}\}}", spelled) for name in found)
    return dict.fromkeys(sorted(found), DENSITY) if used else {}


def _is_built_in(call: str, name: str) -> bool:
    """As the entropy H(X) is."""
    try:
        return letter(name) not in map(letter, parse(call).free)
    except ReadError:
        return False


def _may_be_function(name: str) -> bool:
    special = (*names.CALLED_LETTERS, *"EPIOoN", r"\mathcal N", r"\mathcal O", r"\mathcal U")
    # An eigenvalue, a Jacobian or a projection.
    operator = name.partition("_")[0] in (*names.SPECTRA, "J", r"\Pi") and "_" in name
    return not (letter(name) in special or operator or names.is_word(name) or name.startswith((r"\mathbb", r"\chi")))
