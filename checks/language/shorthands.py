"""Hypotheses in a customary shorthand, written out."""

import re

from checks.language.tokens import canonical

_LONGEST = 300
_SYMMETRIC = re.compile(r"(.+)\\in\\mathbb S(?=[_^])(?:_(\+|\{\+\+\}))?\^(\w)(?:_(\+|\{\+\+\}))?")
_SIGNS = re.compile(
    r"(\\?[a-z]+) ?(?:\\sim\\(?:text|operatorname)\{Unif(?:orm)?\}|\\text\{is uniform(?:ly distributed)? on\})"
    r"\(?\\\{(?:-1,\+?1|\\pm1)\\\}\^([a-z])\)?"
)
_ROUND = re.compile(r"([a-z](?:,[a-z])*)\\in ?(?:(?:\\mathbb )?S\^\{([a-z])-1\}|(?:\\mathbb )?B_2\^([a-z]))")
_SMOOTH = re.compile(r"([fgh](?:,[fgh])*)\\in ?C(?:\^([12]))?(?:\(\[([^][]+)\]\)|\[([^][]+)\])")
# On a bounded interval, each function that we try is square integrable. For the others, see `depends_on_poles`.
_INTEGRABLE = re.compile(r"([fgh](?:,[fgh])*)\\in ?L[_^]2(?:\(\[([^][]+)\]\)|\[([^][]+)\])")
# What these say of each subject. The measures that we try all have the same null sets.
_SPACES = (
    (r"([U-Z](?:,[U-Z])*)\\in ?L[_^](\w)", r"\mathbb E|@|^#<\infty"),
    (r"([fgh](?:,[fgh])*)\\in ?C\^(1)", r"@\text{ is differentiable}"),
    (r"([fgh](?:,[fgh])*)\\in ?C\^(2)", r"@\text{ is twice differentiable}"),
    (r"([PQ])\\ll ?([PQ])", r"@,#\text{ are probability measures}"),
    (
        r"([U-Z](?:_i)?(?:,[U-Z])*)\\sim\\(?:text|operatorname)\{(?:[sS]ubG|SG)\}\(([^,()]+)\)",
        r"@\text{ is centred and sub-Gaussian with variance proxy }#",
    ),
)


def written_out(text: str) -> list[str]:
    if len(text) >= _LONGEST:
        return [text]
    spelled = canonical(text)
    if match := _SYMMETRIC.fullmatch(spelled):
        cone = {None: "symmetric", "+": "positive semidefinite"}.get(match[2] or match[4], "positive definite")
        return [rf"{match[1]}\in\mathbb R^{{{match[3]}\times {match[3]}}}", rf"{match[1]}\text{{ is {cone}}}"]
    if match := _SIGNS.fullmatch(spelled):
        return [rf"{match[1]}_1,\ldots,{match[1]}_{match[2]}\text{{ are i.i.d. Rademacher}}"]
    if match := _ROUND.fullmatch(spelled):
        size, sign = match[2] or match[3], "=1" if match[2] else r"\le1"
        return [rf"{match[1]}\in\mathbb R^{size}", *(rf"\|{each}\|{sign}" for each in match[1].split(","))]
    if match := _SMOOTH.fullmatch(spelled):
        words = {None: "continuous", "1": "differentiable", "2": "twice differentiable"}[match[2]]
        return [rf"{match[1]}:[{match[3] or match[4]}]\to\mathbb R", rf"{match[1]}\text{{ is {words}}}"]
    if match := _INTEGRABLE.fullmatch(spelled):
        return [rf"{match[1]}:[{match[2] or match[3]}]\to\mathbb R"]
    for pattern, meaning in _SPACES:
        if match := re.fullmatch(pattern, spelled):
            return [meaning.replace("#", match[2]).replace("@", each) for each in match[1].split(",")]
    return [text]
