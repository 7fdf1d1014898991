"""The names on a card that the author's text lacks, with what they stand for."""

import re
from collections.abc import Iterable, Iterator

from checks.checking.cases import Case
from checks.language.printer import latex
from checks.results import Entry

_NAME = re.compile(r"\\operatorname\{[\w-]+\}")


def shown_in(entry: Entry) -> list[str]:
    worked = (step["text"] for found in (entry.witness, entry.example) if found for step in found.get("worked", ()))
    return [entry.reading, *entry.hypotheses, *entry.definitions, *entry.chain, *worked]


def glossary(case: Case, texts: Iterable[str], *, defined: bool = True) -> Iterator[str]:
    """A sentence for each operator in the texts that the catalogue has words for, or, if `defined`, a formula."""
    if not (case.claim and case.compiler):
        return
    from checks.proof.wording.abbreviating import called
    from checks.search.worked.worksheet import Worksheet

    words, notation, names = case.compiler.catalogue.meanings, case.claim.context.notation, _names(texts)
    sheet = Worksheet(notation, {}, definitions=case.definitions if defined else {})
    for name in names:
        if name in sheet.definitions and (meaning := sheet.meaning(name)).op == "lambda":
            head, body = called(name, meaning.args[0].args, notation), meaning.args[1]
            yield f"${latex(head, notation)}$ stands for ${latex(body, notation)}$"
            names += [other for other in _names([latex(body)]) if other not in names]
        elif name in words:
            yield words[name]


def _names(texts: Iterable[str]) -> list[str]:
    return list(dict.fromkeys(name for text in texts for name in _NAME.findall(text)))
