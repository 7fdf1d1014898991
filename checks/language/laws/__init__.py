"""One record for each named law. `formulas` gives what a record says as trees."""

import re

from checks.language.laws import arrays, continuous, discrete
from checks.language.laws.record import Convention, LawRecord, Role

__all__ = ["LAWS", "Convention", "LawRecord", "Role", "spelled"]

LAWS = {law.name: law for module in (continuous, discrete, arrays) for law in module.RECORDS}


def spelled(latex: str) -> dict[int, LawRecord]:
    r"""The laws of a name such as `\mathrm{Gam}`, `\ln\mathcal N` or `\chi^2`, by their numbers of parameters."""
    word = re.sub(r"\\(?:operatorname|text[a-z]*|math[a-z]+)|[\\{}^\s-]", "", latex).lower()
    return {len(law.parameters): law for law in LAWS.values() if word in law.spellings.split()}
