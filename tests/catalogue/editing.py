"""The bundled statements as a reader would have them, with no labels, and edits of them."""

import re
from pathlib import Path

from checks.catalogue.binding import bind
from checks.checking.check import check_documents
from checks.checking.plan import make_plan
from checks.documents.read import parse_document
from checks.options import Options
from theorems.catalogue import catalogue

NOTES = re.sub(r" \[[a-z][a-z0-9-]*\]", "", catalogue.statements.read_text("utf-8"))


def edited(*changes, text=NOTES):
    for old, new in zip(changes[::2], changes[1::2], strict=True):
        assert old in text
        text = text.replace(old, new)
    return parse_document(text, Path("notes.md"))


def differences(*changes):
    """What the edit makes of each label that it changes: a formula, properties, "deleted", or "doubt"."""
    binding = bind(catalogue, edited(*changes))
    return {
        label: "doubt"
        if quote.doubt
        else quote.properties
        if quote.properties is not None
        else quote.latex or quote.state
        for label, quote in binding.reading.items()
        if quote != binding.own.reading[label]
        and not (label in binding.parts and binding.unchanged(label) and not quote.doubt)
    }


def statements(document):
    """What each claim would be judged on, or its verdict if it cannot be."""
    cases = make_plan(document, Options()).cases
    return {case.entry.id: case.problem.statement if case.problem else case.entry.verdict for case in cases}


def checked(name, *changes):
    result = check_documents([edited(*changes)], Options(only=(name,), effort="quick", jobs=1)).result
    return result.claims[0], {finding.kind for finding in result.findings}


def section(title):
    return re.search(rf"## {title}\n.*?(?=\n## )", NOTES, re.DOTALL)[0]
